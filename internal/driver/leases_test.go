package driver_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/selector/simple"
	"github.com/earmark-go/earmark/selector/tokenlockdb"
	"github.com/earmark-go/earmark/token"
)

// TestLockers calls our two Lockers directly.
func TestLockers(t *testing.T) {
	of := func(driver string) func(setup) bool {
		return func(s setup) bool { return s.driver == driver && s.locker == ours }
	}
	run(t, []scenario{
		{name: "Locker", on: of("simple"), test: directLocker},
		{name: "Reclaim", on: of("simple"), test: reclaim},
		{name: "LockStore", on: of("sherdlock"), test: directLockStore},
		{name: "Cleanup", on: of("sherdlock"), test: cleanup},
		{name: "BesideASelector", on: unwrapped, test: besideASelector, settings: config.Selector{RetryInterval: -1, MaxLocksPerWallet: 2}},
	})
}

func directLocker(t *testing.T, w *world) {
	ctx, ids := t.Context(), w.fund(1, 2, 3)
	here, there := simple.NewLocker(w.stores[0], w.tms), simple.NewLocker(w.stores[1], w.tms)
	for i, wallet := range []string{alice, ""} {
		holder, err := here.Lock(ctx, wallet, &ids[i], "a", false)
		require.NoError(t, err)
		require.Empty(t, holder)
	}
	for _, tx := range []string{"a", "b"} {
		holder, err := there.Lock(ctx, alice, &ids[0], tx, true)
		require.ErrorContains(t, err, "already locked")
		require.Equal(t, "a", holder)
	}
	require.True(t, there.IsLocked(&ids[0]))
	require.False(t, there.IsLocked(&ids[2]))
	require.False(t, there.IsLocked(nil))
	require.False(t, simple.NewLocker(w.stores[1], token.TMSID{}).IsLocked(&ids[0]))
	_, err := here.Lock(ctx, alice, nil, "a", false)
	require.ErrorIs(t, err, token.ErrInvalid)
	_, err = here.Lock(ctx, alice, &ids[2], "", false)
	require.ErrorIs(t, err, token.ErrInvalid)

	require.Empty(t, there.UnlockIDs(ctx, alice))
	require.Equal(t, ids[2:], values(there.UnlockIDs(ctx, alice, &ids[0], &ids[2])))
	w.holds("a", ids[1])
	there.UnlockByTxID(ctx, "a")
	require.Empty(t, w.held())
}

func reclaim(t *testing.T, w *world) {
	ctx, id := t.Context(), &w.fund(1)[0]
	l := simple.NewLocker(w.stores[0], w.tms)
	_, err := l.Lock(ctx, alice, id, "a", false)
	require.NoError(t, err)
	w.advance(t, lease+time.Second)
	require.False(t, l.IsLocked(id))
	holder, err := l.Lock(ctx, alice, id, "b", false)
	require.Error(t, err)
	require.Equal(t, "a", holder)
	_, err = l.Lock(ctx, alice, id, "b", true)
	require.NoError(t, err)
	l.UnlockByTxID(ctx, "a")
	w.holds("b", *id)
}

func directLockStore(t *testing.T, w *world) {
	ctx, id := t.Context(), &w.fund(1)[0]
	here, there := tokenlockdb.New(w.stores[0], w.tms), tokenlockdb.New(w.stores[1], w.tms)
	require.NoError(t, here.Lock(ctx, id, "a", alice))
	require.ErrorContains(t, there.Lock(ctx, id, "b", alice), "already locked")
	require.NoError(t, there.UnlockByTxID(ctx, "b"))
	w.holds("a", *id)
	require.NoError(t, there.UnlockByTxID(ctx, "a"))
	require.NoError(t, there.Lock(ctx, id, "b", ""))
	w.holds("b", *id)
	if !w.ownTable {
		w.replicas[0].spend("b", []token.ID{*id})
		require.ErrorContains(t, here.Lock(ctx, id, "c", alice), "spent")
	}
}

func cleanup(t *testing.T, w *world) {
	ctx, ids := t.Context(), w.fund(1, 2, 3)
	s := tokenlockdb.New(w.stores[0], w.tms)
	require.NoError(t, s.Lock(ctx, &ids[0], "a", alice))
	require.NoError(t, s.Lock(ctx, &ids[1], "a", alice))
	require.NoError(t, w.replicas[1].leases().Pin(ctx, "a", &ids[1]))
	w.advance(t, 2*time.Minute)
	require.NoError(t, s.Lock(ctx, &ids[2], "a", alice))
	require.NoError(t, s.Cleanup(ctx, time.Minute))
	w.holds("a", ids[1:]...)
}

// A direct lock knows no quota, and a selector respects it.
func besideASelector(t *testing.T, w *world) {
	a, _ := w.pair()
	ids, s := w.fund(1, 2, 3), tokenlockdb.New(w.stores[1], w.tms)
	for i := range ids {
		require.NoError(t, s.Lock(t.Context(), &ids[i], "direct", alice))
	}
	a.refused("a", 1, errLocked)
	a.unlock("direct")
	require.Equal(t, ids[:1], a.pay("a", 1))
	require.Error(t, s.Lock(t.Context(), &ids[0], "direct", alice))
}
