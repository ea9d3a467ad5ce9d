package driver_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/token"
)

func TestManager(t *testing.T) {
	run(t, []scenario{
		{name: "Pin", on: unwrapped, test: pin, settings: noWait},
		{name: "Extend", on: unwrapped, test: extend, settings: noWait},
		{name: "Quota", on: unwrapped, test: quota, settings: config.Selector{MaxLocksPerWallet: 5}},
		{name: "BadInput", on: inMemory, test: badInput},
		{name: "Precision", on: inMemory, test: precision, settings: config.Selector{Precision: 8}},
	})
}

func inMemory(s setup) bool { return s.store == "memory" || s.store == "map" }

func (r *replica) leases() token.LeaseManager { return r.SelectorManager.(token.LeaseManager) }

func pin(t *testing.T, w *world) {
	a, b := w.pair()
	ctx, ten := t.Context(), w.fund(10)[0]
	a.pay("stalled", 10)
	w.advance(t, lease+time.Second)
	b.pay("b", 10)
	require.ErrorIs(t, a.leases().Pin(ctx, "stalled", &ten), token.ErrLeaseLost)
	require.ErrorIs(t, a.leases().Pin(ctx, "b"), token.ErrInvalid)
	require.ErrorIs(t, a.leases().Pin(ctx, "b", nil), token.ErrInvalid)

	require.NoError(t, a.leases().Pin(ctx, "b", &ten))
	b.unlock("b")
	w.advance(t, 2*lease)
	a.refused("c", 10, errLocked)
	until, err := b.leases().Extend(ctx, "b", 0)
	require.NoError(t, err)
	require.Zero(t, until)

	require.NoError(t, b.leases().ForceUnlock(ctx, "b"))
	require.Equal(t, []token.ID{ten}, a.pay("c", 10))
}

func extend(t *testing.T, w *world) {
	a, b := w.pair()
	ctx := t.Context()
	w.fund(10)
	a.pay("a", 10)
	byDefault, err := b.leases().Extend(ctx, "a", 0)
	require.NoError(t, err)
	longer, err := b.leases().Extend(ctx, "a", 2*lease)
	require.NoError(t, err)
	require.GreaterOrEqual(t, longer.Sub(byDefault), lease)
	_, err = b.leases().Extend(ctx, "a", -time.Second)
	require.ErrorIs(t, err, token.ErrInvalid)

	w.advance(t, lease+time.Second)
	a.refused("b", 10, errLocked)
	w.advance(t, lease)
	a.pay("b", 10)
	_, err = b.leases().Extend(ctx, "a", 0)
	require.ErrorIs(t, err, token.ErrLeaseLost)
}

func quota(t *testing.T, w *world) {
	a, b := w.pair()
	w.fund(times(12, 1)...)
	w.fundWallet("bob", 1)
	require.ErrorIs(t, together(12, func(i int) error {
		_, err := w.replicas[i%2].try(fmt.Sprint("pay", i), 1)
		return err
	}), token.SelectorRateLimited)
	held := w.held()
	require.Len(t, held, 5)
	_, err := a.tryFrom(t.Context(), "bob", "other", 1)
	require.NoError(t, err)

	for tx := range held {
		b.unlock(tx)
	}
	require.Len(t, a.pay("a", 5), 5)
}

func badInput(t *testing.T, w *world) {
	a, _ := w.pair()
	w.fund(10)
	_, err := a.NewSelector("")
	require.ErrorIs(t, err, token.ErrInvalid)
	require.ErrorIs(t, a.Unlock(t.Context(), ""), token.ErrInvalid)

	s, err := a.NewSelector("a")
	require.NoError(t, err)
	invalid := func(owner token.OwnerFilter, quantity string, typ token.Type) {
		_, _, err := s.Select(t.Context(), owner, quantity, typ)
		require.ErrorIs(t, err, token.ErrInvalid, "%v %q %q", owner, quantity, typ)
	}
	for _, quantity := range []string{"", "0", "-1", "1.5", "ten", "18446744073709551616"} {
		invalid(token.Wallet(alice), quantity, eur)
	}
	invalid(nil, "1", eur)
	invalid(token.Wallet("a\x00"), "1", eur)
	invalid(token.Wallet(alice), "1", "")
	require.NoError(t, s.Close())
	require.NoError(t, s.Close())
	invalid(token.Wallet(alice), "1", eur)
	require.Empty(t, w.held())
}

func precision(t *testing.T, w *world) {
	a, _ := w.pair()
	w.fund(200, 200)
	a.refused("a", 256, token.ErrInvalid)
	tms := w.tmsOf(0, w.tms)
	tms.Precision = 16
	require.Len(t, w.join(a.service, tms).pay("a", 256), 2)
	tms.Precision = token.MaxPrecision + 1
	_, err := a.service.SelectorManager(tms)
	require.ErrorIs(t, err, token.ErrInvalid)
}
