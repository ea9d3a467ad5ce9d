package storetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/testkit/cases"
	"github.com/earmark-go/earmark/token"
)

var eventTests = []test{
	everyOverrideIsRecorded, nothingElseIsRecorded, blockRecordsItsOverrides, eventPages, eventsHaveNoGap, eventsWait,
}

const day = 24 * time.Hour

func everyOverrideIsRecorded(t *testing.T, db Database) {
	f := start(t, db)
	ctx, e := earmark.WithActor(t.Context(), "on call"), f.On(1)
	tokens, bobs, change := f.Fund(1, 2, 4), f.Deposit(f.Mint("bob", 8)), f.Mint(cases.Wallet, 1)
	f.Secure("job", "h1", tokens[0])
	f.Secure("stuck", "stuck hash", tokens[1])
	both := ids([]token.Token{tokens[2], bobs[0]})
	require.NoError(t, errors.Join(
		errorOf(e.Pin(ctx, earmark.PinRequest{Tx: "job", Ref: "h2", Replaces: "h1", Inputs: ids(tokens[:1])})),
		errorOf(e.Release(ctx, earmark.ReleaseRequest{Tx: "stuck hash", Force: true, Reason: "evicted"})),
		errorOf(e.Freeze(ctx, earmark.FreezeRequest{IDs: both, Reason: "audit"})),
		errorOf(e.Unfreeze(ctx, earmark.FreezeRequest{IDs: ids(bobs), Reason: "cleared"})),
		errorOf(e.Settle(ctx, earmark.SettleRequest{Tx: "rival", Inputs: ids(tokens[:1]), Outputs: change})),
		errorOf(e.Revert(ctx, earmark.RevertRequest{IDs: ids(bobs), Reason: "orphaned"})),
	))
	now := f.Status(tokens[0]).SpentAt
	alice := []string{cases.Wallet}
	got := f.Events(earmark.EventsRequest{})
	want := []earmark.Event{
		{Kind: earmark.EventReplace, Reason: "replaces h1", Tx: "job", Ref: "h2", IDs: ids(tokens[:1]), Wallets: alice},
		{Kind: earmark.EventForceRelease, Reason: "evicted", Tx: "stuck", Ref: "stuck hash", IDs: ids(tokens[1:2]), Wallets: alice},
		{Kind: earmark.EventFreeze, Reason: "audit", IDs: both, Wallets: []string{cases.Wallet, "bob"}},
		{Kind: earmark.EventUnfreeze, Reason: "cleared", IDs: ids(bobs), Wallets: []string{"bob"}},
		{Kind: earmark.EventDisplaced, Tx: "job", By: "rival", IDs: ids(tokens[:1]), Wallets: alice},
		{Kind: earmark.EventRevert, Reason: "orphaned", IDs: ids(bobs), Wallets: []string{"bob"}},
	}
	require.Len(t, got, len(want))
	for i := range want {
		require.WithinDuration(t, now, got[i].At, time.Minute)
		want[i].ID, want[i].At, want[i].Actor = uint64(i+1), got[i].At, "on call"
	}
	require.Equal(t, want, got)

	f.Revert("rival")
	f.Settle("h1", tokens[:1])
	got = f.Events(earmark.EventsRequest{After: 6})
	f.Advance(2 * day)
	require.NoError(t, errorOf(e.Prune(ctx, earmark.PruneRequest{OlderThan: day, Reason: "disk"})))
	got = append(got, f.Events(earmark.EventsRequest{After: 7})...)
	require.Equal(t, []earmark.EventKind{earmark.EventRevert, earmark.EventPrune}, cases.Kinds(got))
	require.Equal(t, "rival", got[0].Tx)
	require.Subset(t, got[0].IDs, ids(change))
	require.NotContains(t, []string{"", "on call"}, got[0].Actor, "it is the process's user")
	require.Contains(t, got[1].Reason, "disk")
	require.Equal(t, earmark.Event{ID: 8, At: got[1].At, Kind: earmark.EventPrune, Actor: "on call", Reason: got[1].Reason, IDs: []token.ID{}, Wallets: []string{}}, got[1])
}

func nothingElseIsRecorded(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(1, 2, 4)
	f.Secure("paid", "hash", tokens[0])
	f.Settle("hash", tokens[:1])
	f.Select(0, pay("dropped", 2))
	f.Release("dropped")
	f.Force("unknown")
	f.Force("hash")
	f.Revert("unknown")
	f.Unfreeze(tokens[1])
	require.Error(t, errorOf(f.Any().Freeze(t.Context(), earmark.FreezeRequest{IDs: ids(tokens)})))
	require.Empty(t, f.Events(earmark.EventsRequest{}))

	f.Secure("stuck", "", tokens[1])
	for range 2 {
		f.Force("stuck")
		f.Freeze("", tokens[2])
		f.Revert("hash")
	}
	require.Len(t, f.Events(earmark.EventsRequest{}), 3, "a repeat adds none")
	require.Empty(t, f.Events(earmark.EventsRequest{TMS: token.TMSID{Network: "other"}}))
}

func blockRecordsItsOverrides(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(1, 2)
	f.Secure("job", "hash", tokens[0])
	require.NoError(t, errorOf(f.Any().Block(earmark.WithActor(t.Context(), "node"), earmark.BlockRequest{
		Follower: cases.Follower, Position: "1",
		Reverts: []earmark.Reversal{{IDs: ids(tokens[1:])}}, Settles: []earmark.Settlement{settlement("rival", tokens[:1])}, Releases: []string{"hash"},
	})))
	got := f.Events(earmark.EventsRequest{Wallet: cases.Wallet})
	require.Equal(t, []earmark.EventKind{earmark.EventRevert, earmark.EventDisplaced, earmark.EventForceRelease}, cases.Kinds(got))
	for _, e := range got {
		require.Equal(t, "node", e.Actor)
	}
}

func eventIDs(events []earmark.Event) (numbers []uint64) {
	for _, e := range events {
		numbers = append(numbers, e.ID)
	}
	return numbers
}

func eventPages(t *testing.T, db Database) {
	f := start(t, db)
	for i := range 12 { // past 9, so that an order by text shows
		f.Freeze("", f.Deposit(f.Mint([]string{"bob", "carol", "carol", "carol", "carol"}[i%5], 1))...)
	}
	for _, limit := range []int{0, 1, 5, 12} {
		require.Equal(t, ladder(12), eventIDs(f.Events(earmark.EventsRequest{Limit: limit})))
		require.Equal(t, []uint64{1, 6, 11}, eventIDs(f.Events(earmark.EventsRequest{Limit: limit, Wallet: "bob"})))
		require.Equal(t, []uint64{11, 6, 1}, eventIDs(f.Events(earmark.EventsRequest{Limit: limit, Wallet: "bob", Newest: true})))
		require.Equal(t, []uint64{3, 2, 1}, eventIDs(f.Events(earmark.EventsRequest{Limit: limit, After: 4, Newest: true})))
	}
	page, err := f.Any().Events(t.Context(), earmark.EventsRequest{After: 12})
	require.NoError(t, err)
	require.Equal(t, earmark.EventPage{Events: []earmark.Event{}, Next: 12}, page)
	for _, r := range []earmark.EventsRequest{{Limit: -1}, {Limit: earmark.MaxPageSize + 1}, {Wallet: "\x00"}, {Wait: 1000 * time.Hour}} {
		require.ErrorIs(t, errorOf(f.Any().Events(t.Context(), r)), token.ErrInvalid, "%+v", r)
	}
}

// eventsHaveNoGap has a consumer resume again and again while writers commit, and fail, on every replica.
func eventsHaveNoGap(t *testing.T, db Database) {
	const writes = 45
	f := start(t, db)
	tokens := f.Fund(cases.Times(writes, 1)...)
	var seen []earmark.Event
	consume := func() error {
		for r := (earmark.EventsRequest{Limit: 7, Wait: time.Minute}); len(seen) < writes; {
			page, err := f.Any().Events(t.Context(), r)
			if err != nil || len(page.Events) == 0 {
				return fmt.Errorf("no more events after %v: %w", eventIDs(seen), err)
			}
			seen, r.After = append(seen, page.Events...), page.Next
		}
		return nil
	}
	require.NoError(t, errors.Join(cases.Together(writes+1, func(i int) error {
		if i == writes {
			return consume()
		}
		bad := earmark.FreezeRequest{IDs: []token.ID{tokens[i].ID, {TxId: "unknown"}}}
		if err := errorOf(f.On(i).Freeze(t.Context(), bad)); !errors.Is(err, token.ErrInvalid) {
			return fmt.Errorf("a freeze of an unknown token ended with %w", err)
		}
		return errorOf(f.On(i).Freeze(t.Context(), earmark.FreezeRequest{IDs: bad.IDs[:1]}))
	})...))
	require.Equal(t, ladder(writes), eventIDs(seen))
	var named []token.ID
	for _, e := range seen {
		named = slices.Concat(named, e.IDs)
	}
	require.ElementsMatch(t, ids(tokens), named)
}

func eventsWait(t *testing.T, db Database) {
	const wait = 3 * time.Second
	f := start(t, db)
	alices, bobs := f.Fund(1), f.Deposit(f.Mint("bob", 1))
	began := time.Now()
	require.Empty(t, f.Events(earmark.EventsRequest{Wait: wait}))
	tookAbout(t, began, wait)

	got := make(chan earmark.EventPage, 1)
	go func() {
		page, _ := f.On(0).Events(t.Context(), earmark.EventsRequest{Wallet: "bob", Wait: time.Minute})
		got <- page
	}()
	for _, tokens := range [][]token.Token{alices, bobs} {
		time.Sleep(time.Second)
		began = time.Now()
		require.NoError(t, errorOf(f.On(1).Freeze(t.Context(), earmark.FreezeRequest{IDs: ids(tokens)})))
	}
	require.Equal(t, []uint64{2}, eventIDs((<-got).Events))
	require.Less(t, time.Since(began), time.Second)

	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	require.ErrorIs(t, errorOf(f.On(0).Events(ctx, earmark.EventsRequest{After: 2, Wait: time.Minute})), context.DeadlineExceeded)
}
