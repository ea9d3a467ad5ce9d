package storetest

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/testkit/cases"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

var upkeepTests = []test{tidyClearsOnlyDeadLeases, pruneForgetsOnlyOldHistory, pruneManyPages, pruneForgetsOldEvents}

// rows lists what is stored.
func (f *fixture) rows(q store.Query) (rows []*store.Row) {
	f.t.Helper()
	require.NoError(f.t, errorOf(f.spy(0).Scan(f.t.Context(), q, func(row *store.Row) bool {
		rows = append(rows, row)
		return true
	})))
	return rows
}

func (f *fixture) names(q store.Query) (names []string) {
	for _, row := range f.rows(q) {
		names = append(names, row.Name)
	}
	return names
}

func tidyClearsOnlyDeadLeases(t *testing.T, db Database) {
	const period = 10 * time.Minute
	f := startWith(t, db, config.Selector{LeaseCleanupTickPeriod: period, MaxLocksPerWallet: 1000})
	dead := f.Deposit(f.Mint("bob", cases.Times(150, 1)...))
	for _, one := range dead {
		f.Hold(one.ID.String(), time.Minute, one)
	}
	tokens := f.Fund(1, 2, 4, 8, 16)
	f.Secure("pinned", "hash", tokens[0])
	f.Hold("pinned", time.Minute, tokens[1])
	f.Hold("extended", time.Minute, tokens[2])
	require.NoError(t, errorOf(f.Any().Extend(t.Context(), earmark.ExtendRequest{Tx: "extended", TTL: 5 * time.Hour})))
	f.Settle("settled", tokens[3:4])
	f.Advance(5 * time.Minute)
	time.Sleep(period + time.Second)
	synctest.Wait()

	require.ElementsMatch(t, []string{"pinned", "extended"}, f.names(store.Query{Kind: rules.KindTx}))
	require.Equal(t, []string{cases.Wallet}, f.names(store.Query{Kind: rules.KindQuota}))
	var holders []string
	for _, row := range f.rows(store.Query{Kind: store.Token}) {
		if row.Holder != "" {
			holders = append(holders, row.Holder)
		}
	}
	require.Equal(t, []string{"pinned", "extended"}, holders)
	require.Equal(t, earmark.StatePinned, f.Tx("hash").State)
	require.Equal(t, earmark.StateSettled, f.Tx("settled").State)
	f.CanPay(2 + 16)
}

func pruneForgetsOnlyOldHistory(t *testing.T, db Database) {
	f := startWith(t, db, config.Selector{MinHistory: time.Hour})
	tokens := f.Fund(1, 2, 4, 8)
	f.Secure("old", "old hash", tokens[0])
	f.Secure("recent", "recent hash", tokens[1])
	f.Secure("open", "open hash", tokens[2])
	f.Secure("rejected", "rejected hash", tokens[3])
	f.Force("rejected")
	f.Settle("old", tokens[:1])
	f.Advance(2 * time.Hour)
	f.Settle("recent", tokens[1:2])

	require.Zero(t, f.Prune(3*time.Hour))
	require.Equal(t, earmark.Pruned{Tokens: 1, Transactions: 1}, f.Prune(time.Hour))
	require.Zero(t, f.Prune(time.Hour))
	require.ElementsMatch(t, []string{"open hash", "recent", "recent hash"}, f.names(store.Query{Kind: rules.KindTx, Archived: true}))
	require.Equal(t, earmark.StateNone, f.Tx("old").State)
	require.Equal(t, earmark.Deposited{Added: 1, Known: 3}, f.deposit(tokens...))
	f.CanPay(1 + 8)
	require.ErrorIs(t, errorOf(f.Any().Prune(t.Context(), earmark.PruneRequest{OlderThan: time.Hour - 1})), token.ErrInvalid)
}

func pruneManyPages(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(cases.Times(2200, 1)...)
	f.Settle("large", tokens[140:])
	for i := range 140 {
		f.Settle(fmt.Sprint("small", i), tokens[i:i+1])
	}
	f.Advance(2 * day)
	require.Equal(t, earmark.Pruned{Tokens: 2200, Transactions: 141}, f.Prune(day))
	require.Empty(t, f.Tokens(earmark.TokensRequest{}))
}

func pruneForgetsOldEvents(t *testing.T, db Database) {
	const old = 140
	f := start(t, db)
	tokens := f.Fund(cases.Times(old+1, 1)...)
	for _, one := range tokens[:old] {
		f.Freeze("", one)
	}
	f.Advance(2 * day)
	f.Freeze("", tokens[old])
	for range 2 {
		require.Zero(t, f.Prune(day))
		require.Len(t, f.rows(store.Query{Kind: rules.KindEvent, Archived: true}), 2)
	}
	for _, r := range []earmark.EventsRequest{{}, {After: 7}, {After: old}, {Newest: true}} {
		r.Limit = 2
		page, err := f.Any().Events(t.Context(), r)
		require.NoError(t, err)
		require.ElementsMatch(t, []earmark.EventKind{earmark.EventFreeze, earmark.EventPrune}, cases.Kinds(page.Events))
		require.EqualValues(t, old+1, min(page.Events[0].ID, page.Events[1].ID), "a consumer can tell that it has missed some")
		require.False(t, page.More)
	}
	require.Empty(t, f.Events(earmark.EventsRequest{After: 7, Newest: true}))
}
