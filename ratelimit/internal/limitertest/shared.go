package limitertest

import (
	"context"
	"crypto/rand"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/token"
)

// Opener is the Open function of a store's package.
type Opener func(context.Context, string, ratelimit.SharedConfig) (*ratelimit.SharedLimiter, error)

// Strict returns a limiter that lasts as long as the test, and cannot pass it by falling back.
func (open Opener) Strict(t testing.TB, url string, cfg ratelimit.Config) *ratelimit.SharedLimiter {
	t.Helper()
	l, err := open(t.Context(), url, strict(cfg))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, l.Close()) })
	return l
}

func strict(cfg ratelimit.Config) ratelimit.SharedConfig {
	return ratelimit.SharedConfig{Config: cfg, DenyOnFailure: true, Timeout: time.Minute}
}

// RunShared is Run, and what limiters on one store have in common.
func RunShared(t *testing.T, open Opener, url string) {
	t.Run("alone", func(t *testing.T) {
		Run(t, func(t testing.TB, cfg ratelimit.Config) ratelimit.Limiter { return open.Strict(t, url, cfg) })
	})
	// One limiter's own buckets would hide a store that admitted too much.
	t.Run("replicas in turn", func(t *testing.T) {
		Run(t, func(t testing.TB, cfg ratelimit.Config) ratelimit.Limiter {
			return &inTurn{replicas: [...]ratelimit.Limiter{open.Strict(t, url, cfg), open.Strict(t, url, cfg), open.Strict(t, url, cfg)}}
		})
	})

	t.Run("replicas race over many wallets", func(t *testing.T) {
		cfg, scope := ratelimit.Config{Rate: Slow, Burst: 4}, rand.Text()
		replicas := []ratelimit.Limiter{open.Strict(t, url, cfg), open.Strict(t, url, cfg), open.Strict(t, url, cfg)}
		var verdicts [200][9]error
		var callers sync.WaitGroup
		for i := range verdicts {
			for j := range verdicts[i] {
				callers.Go(func() { verdicts[i][j] = replicas[j%3].Allow(t.Context(), scope, strconv.Itoa(i)) })
			}
		}
		callers.Wait()
		for i, errs := range verdicts {
			passed := len(errs)
			for _, err := range errs {
				if err != nil {
					retryAfter(t, err, strconv.Itoa(i))
					passed--
				}
			}
			require.Equal(t, cfg.Burst, passed, "wallet %d", i)
		}
	})

	t.Run("a raised limit applies at once", func(t *testing.T) {
		scope := rand.Text()
		Drain(t, open.Strict(t, url, ratelimit.Config{Rate: Slow, Burst: 2}), scope, "alice")
		raised := open.Strict(t, url, ratelimit.Config{Rate: 100, Burst: 2})
		wait := Denied(t, raised, scope, "alice")
		require.LessOrEqual(t, wait, 10*time.Millisecond)
		time.Sleep(wait)
		require.NoError(t, raised.Allow(t.Context(), scope, "alice"))
	})

	t.Run("a bad setting is refused", func(t *testing.T) {
		_, err := open(t.Context(), url, strict(ratelimit.Config{Rate: -1}))
		require.ErrorIs(t, err, token.ErrInvalid)
		require.ErrorContains(t, err, "rateLimit ")
	})
}

// inTurn sends each request to the next replica.
type inTurn struct {
	replicas [3]ratelimit.Limiter
	requests atomic.Int64
}

func (l *inTurn) Allow(ctx context.Context, scope, wallet string) error {
	return l.replicas[l.requests.Add(1)%3].Allow(ctx, scope, wallet)
}

// HidesPasswords opens URLs that cannot work, on a server at addr that is down or refuses them.
func HidesPasswords(t *testing.T, open Opener, scheme, addr string) {
	for _, rest := range []string{
		"user:hunter2@" + addr, "user:hunter2%zz@" + addr, "user:hunter2@" + addr + "x",
		"user:hunter2@" + addr + "/?db=x&sslmode=x", "user:x@" + addr + "/hunter2@" + addr,
	} {
		_, err := open(t.Context(), scheme+"://"+rest, ratelimit.SharedConfig{})
		require.ErrorContains(t, err, "rateLimitStore", rest)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

// Recovers waits until a Strict limiter, whose store has come back, admits a request again.
func Recovers(t *testing.T, l ratelimit.Limiter) {
	t.Helper()
	require.Eventually(t, func() bool { return l.Allow(t.Context(), "tms", rand.Text()) == nil }, time.Minute, 20*time.Millisecond)
}
