package driver_test

import (
	"context"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/token"
)

// twoRequests is a burst of two that does not refill during a test.
var twoRequests = config.Selector{RateLimit: 0.0001, RateLimitBurst: 2}

func TestLimiter(t *testing.T) {
	run(t, []scenario{
		{name: "OneUnitPerSelect", on: anywhere, test: oneUnitPerSelect, settings: twoRequests},
		{name: "ShutdownKeepsDebts", on: anywhere, test: shutdownKeepsDebts},
		{name: "Denial", on: inMemory, test: denial, settings: twoRequests},
		{name: "SeparateAllowances", on: inMemory, test: separateAllowances, settings: twoRequests},
		{name: "Choice", on: inMemory, test: choiceOfLimiter},
		{name: "OwnLimiter", on: inMemory, test: ownLimiter},
		{name: "BadConfiguration", on: inMemory, test: badConfiguration},
	})
}

func oneUnitPerSelect(t *testing.T, w *world) {
	a, _ := w.pair()
	unmetered := w.start(nil)
	w.fund(times(30, 1)...)
	for i := range 3 {
		unmetered.pay(fmt.Sprint("holder", i), 6)
	}
	result := a.queue(t.Context(), "a", 25)
	for i := range 3 {
		unmetered.unlock(fmt.Sprint("holder", i))
	}
	require.Len(t, w.served(result), 25)
	a.pay("b", 1)
	a.refused("c", 1, token.SelectorRateLimited)
}

func shutdownKeepsDebts(_ *testing.T, w *world) {
	callers := ratelimit.New(ratelimit.ConfigOf(twoRequests))
	for _, r := range []*replica{w.start(twoRequests), w.start(nil, ratelimit.WithLimiter(callers))} {
		r.refused("a", 1, errInsufficient)
		r.service.Shutdown()
		r.refused("a", 1, errInsufficient)
		r.service.Shutdown()
		r.refused("a", 1, token.SelectorRateLimited)
		w.join(r.service, w.tmsOf(0, w.tms)).refused("a", 1, token.SelectorRateLimited)
	}
}

func denial(t *testing.T, w *world) {
	a, _ := w.pair()
	w.fund(1, 1, 1)
	a.pay("a", 1)
	a.pay("a", 1)
	calls := w.lockCalls.Load()
	err := a.refusal("b", 1, token.SelectorRateLimited)
	require.NotErrorIs(t, err, errInsufficient)
	require.Equal(t, calls, w.lockCalls.Load())
	w.holds("b")

	require.NoError(t, a.Close("a"))
	a.unlock("a")
	require.Empty(t, w.held())

	var denied *token.RateLimitError
	require.ErrorAs(t, err, &denied)
	require.ErrorContains(t, err, denied.RetryAfter.String())
	w.advance(t, denied.RetryAfter-time.Second)
	a.refused("b", 1, token.SelectorRateLimited)
	w.advance(t, time.Second)
	a.pay("b", 1)
}

// admitted counts how many of 300 back-to-back requests of an unfunded wallet pass the limiter.
func (r *replica) admitted(wallet string) (n int) {
	for ; n < 300; n++ {
		_, err := r.tryFrom(r.w.t.Context(), wallet, "a", 1)
		if _, poor := err.(*token.FundsError); !poor { //nolint:errorlint // It is not wrapped.
			require.ErrorIs(r.w.t, err, token.SelectorRateLimited)
			break
		}
	}
	return n
}

func separateAllowances(t *testing.T, w *world) {
	a, b := w.pair()
	require.Equal(t, 2, a.admitted(alice))
	require.Equal(t, 2, a.admitted("bob"))
	require.Equal(t, 300, a.admitted(""))
	require.Equal(t, 2, b.admitted(alice))
	other := w.tms
	other.Namespace = "other"
	require.Equal(t, 2, w.join(a.service, w.tmsOf(0, other)).admitted(alice))
}

func parse(t *testing.T, keys string) config.Provider {
	file, err := config.Parse([]byte("token: {selector: {" + keys + "}}"))
	require.NoError(t, err)
	return file
}

func choiceOfLimiter(t *testing.T, w *world) {
	for _, c := range []struct {
		keys   string
		option ratelimit.Option
		want   int
	}{
		{"", nil, 300},
		{"rateLimitEnabled: true", nil, 200},
		{"rateLimit: 3", nil, 6},
		{"rateLimit: 3, rateLimitBurst: 4, rateLimitMaxBuckets: 16", nil, 4},
		{"rateLimit: 3", ratelimit.WithDefaultLimiter(), 200},
		{"rateLimit: 3", ratelimit.WithLimiter(ratelimit.New(ratelimit.Config{Rate: 5, Burst: 9})), 9},
		{"rateLimit: 3", ratelimit.WithLimiter(nil), 300},
	} {
		require.Equal(t, c.want, w.start(parse(t, c.keys), c.option).admitted(alice), c.keys)
	}
}

// refuser is a Limiter that denies everything.
type refuser struct {
	asked   [][2]string
	stopped bool
}

func (l *refuser) Allow(_ context.Context, scope, wallet string) error {
	l.asked = append(l.asked, [2]string{scope, wallet})
	return errDenied
}

func (l *refuser) Stop() { l.stopped = true }

func ownLimiter(t *testing.T, w *world) {
	limiter := &refuser{}
	r := w.start(nil, ratelimit.WithLimiter(limiter))
	w.fund(10)
	require.Same(t, errDenied, r.refusal("a", 1, token.SelectorRateLimited))
	r.unlock("a")
	r.service.Shutdown()
	require.Equal(t, &refuser{asked: [][2]string{{w.tms.String(), alice}}}, limiter)
}

func badConfiguration(t *testing.T, w *world) {
	for _, c := range []struct {
		cfg config.Provider
		key string
	}{
		{parse(t, "rateLimit: fast"), "rateLimit"},
		{config.Selector{RateLimit: math.NaN()}, "rateLimit"},
		{parse(t, "rateLimitBrust: 5"), "rateLimitBrust"},
		{parse(t, "rateLimitStore: 'redis://127.0.0.1'"), "rateLimitStore"},
	} {
		_, err := w.service(0, c.cfg).SelectorManager(w.tmsOf(0, w.tms))
		require.ErrorIs(t, err, token.ErrInvalid)
		require.ErrorContains(t, err, c.key)
	}
}
