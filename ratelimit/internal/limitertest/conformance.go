// Package limitertest is the suite that every limiter passes. It asserts only what holds however
// slowly it runs.
package limitertest

import (
	"crypto/rand"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/token"
)

// Slow is a rate at which no request is earned back during a test.
const Slow = 0.001

// Factory makes a limiter that lasts as long as the test.
type Factory func(testing.TB, ratelimit.Config) ratelimit.Limiter

// Run tests what all limiters have in common.
func Run(t *testing.T, newLimiter Factory) {
	t.Run("a denial says how long to wait", func(t *testing.T) {
		l, scope := newLimiter(t, ratelimit.Config{Rate: Slow, Burst: 3}), rand.Text()
		start := time.Now()
		require.Equal(t, 3, Drain(t, l, scope, "alice"))
		wait := Denied(t, l, scope, "alice")
		require.InDelta(t, 1000, wait.Seconds(), time.Since(start).Seconds()+0.001)
	})

	t.Run("a caller that waits as told gets through", func(t *testing.T) {
		l, scope := newLimiter(t, ratelimit.Config{Rate: 50, Burst: 1}), rand.Text()
		for range 3 {
			// Each local bucket runs a round trip ahead of the store's, so each may ask for a wait.
			for waits := 0; ; waits++ {
				err := l.Allow(t.Context(), scope, "alice")
				if err == nil {
					break
				}
				require.Less(t, waits, 6)
				time.Sleep(retryAfter(t, err, "alice"))
			}
		}
	})

	t.Run("each wallet in each TMS is apart", func(t *testing.T) {
		l, unique := newLimiter(t, ratelimit.Config{Rate: Slow, Burst: 2}), rand.Text()
		long := strings.Repeat("x", 10_000)
		for _, id := range [][2]string{
			{"a", "b"},
			{"b", "a"},
			{"a", "a"},
			{"b", "b"},
			{"a", "B"},
			{"a:b", "c"},
			{"a", "b:c"},
			{"ab", "c"},
			{"a", "bc"},
			{"a", "{b}"},
			{"a", "b\x00"},
			{"a", "\xff'é"},
			{"a", long + "1"},
			{"a", long + "2"},
		} {
			require.Equal(t, 2, Drain(t, l, unique+id[0], id[1]), "%.20q", id)
		}
	})

	t.Run("the empty wallet id is never throttled", func(t *testing.T) {
		l := newLimiter(t, ratelimit.Config{Rate: Slow, Burst: 1})
		for range 10 {
			require.NoError(t, l.Allow(t.Context(), "tms", ""))
		}
	})

	t.Run("named wallets have their own limits", func(t *testing.T) {
		l, scope := newLimiter(t, ratelimit.Config{Rate: Slow, Burst: 3, Wallets: map[string]ratelimit.Limit{
			"both": {Rate: Slow / 10, Burst: 5}, "rate": {Rate: Slow / 10}, "burst": {Burst: 7}, "neither": {},
		}}), rand.Text()
		for wallet, burst := range map[string]int{"both": 5, "rate": 1, "burst": 7, "neither": 3, "unnamed": 3} {
			require.Equal(t, burst, Drain(t, l, scope, wallet), wallet)
			require.Equal(t, wallet == "both" || wallet == "rate", Denied(t, l, scope, wallet) > time.Hour, wallet)
		}
	})

	t.Run("a refill that takes decades is exact", func(t *testing.T) {
		l, scope := newLimiter(t, ratelimit.Config{Rate: 1e-9, Burst: 3}), rand.Text()
		require.Equal(t, 3, Drain(t, l, scope, "alice"))
		require.InDelta(t, 1e9, Denied(t, l, scope, "alice").Seconds(), 1000)
	})

	t.Run("racing callers get exactly the burst", func(t *testing.T) {
		l := newLimiter(t, ratelimit.Config{Rate: Slow, Burst: 100})
		require.Equal(t, 100, race(t, l))
	})
}

// race has 64 callers ask 10 times each for one new wallet.
func race(t *testing.T, l ratelimit.Limiter) int {
	scope := rand.Text()
	var passed atomic.Int64
	var callers sync.WaitGroup
	for range 64 {
		callers.Go(func() {
			for range 10 {
				if l.Allow(t.Context(), scope, "alice") == nil {
					passed.Add(1)
				}
			}
		})
	}
	callers.Wait()
	return int(passed.Load())
}

// Drain asks until it is denied, and returns how many requests passed.
func Drain(t testing.TB, l ratelimit.Limiter, scope, wallet string) int {
	t.Helper()
	for passed := range 10_000 {
		if err := l.Allow(t.Context(), scope, wallet); err != nil {
			retryAfter(t, err, wallet)
			return passed
		}
	}
	require.FailNow(t, "the wallet is never denied")
	return 0
}

// Denied requires a request to be denied, and returns how long it is told to wait.
func Denied(t testing.TB, l ratelimit.Limiter, scope, wallet string) time.Duration {
	t.Helper()
	return retryAfter(t, l.Allow(t.Context(), scope, wallet), wallet)
}

func retryAfter(t testing.TB, err error, wallet string) time.Duration {
	t.Helper()
	var denial *token.RateLimitError
	require.ErrorAs(t, err, &denial)
	require.ErrorIs(t, err, token.SelectorRateLimited)
	require.NotErrorIs(t, err, token.ErrUnavailable)
	require.ErrorContains(t, err, denial.RetryAfter.String())
	require.Equal(t, wallet, denial.Wallet)
	require.Positive(t, denial.RetryAfter)
	return denial.RetryAfter
}
