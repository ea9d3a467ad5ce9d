package storetest

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"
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

var boundTests = []test{
	scopedLookUpsReadOwnWallets, leasesFollowOwnWallets, filteredEventsTakeFewReads,
	lookUpsDelayNoPayment, refusalReadsLittle, refusalSparesTheCache, largeWriteSparesOtherWallets, floodOfRepeatsCostsNothing,
}

var allocationTests = []test{hopelessWaitersCostLittle, quotaRefusalCostsTheSame, selectsInOneTransactionScale, displacingScales}

// few is more rows than any step should need that does not depend on a wallet's size.
const few = 50

// rowsRead returns how many rows a replica got from its store during work.
func (f *fixture) rowsRead(replica int, work func()) int64 {
	synctest.Wait()
	before := f.spy(replica).rows.Load()
	work()
	synctest.Wait()
	return f.spy(replica).rows.Load() - before
}

func allocated(work func()) (bytes float64) {
	var before, after runtime.MemStats
	synctest.Wait()
	runtime.ReadMemStats(&before)
	work()
	synctest.Wait()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// payAndRelease makes one small select.
func (f *fixture) payAndRelease(replica int, tms token.TMSID, wallet string) {
	f.t.Helper()
	r := cases.From(wallet, payNow("small", 1))
	r.TMS = tms
	f.Select(replica, r)
	require.NoError(f.t, errorOf(f.On(replica).Release(f.t.Context(), earmark.ReleaseRequest{TMS: tms, Tx: r.Tx})))
}

// holdEach leases each token to a transaction of its own, and pins it if asked.
func (f *fixture) holdEach(tokens []token.Token, pin bool) {
	f.t.Helper()
	for _, err := range cases.Together(len(tokens), func(i int) error {
		lock := earmark.LockRequest{Tx: tokens[i].ID.String(), Inputs: ids(tokens[i : i+1]), TTL: time.Hour}
		if err := errorOf(f.On(0).Lock(f.t.Context(), lock)); err != nil || !pin {
			return err
		}
		return errorOf(f.On(0).Pin(f.t.Context(), earmark.PinRequest{Tx: lock.Tx, Inputs: lock.Inputs}))
	}) {
		require.NoError(f.t, err)
	}
}

func scopedLookUpsReadOwnWallets(t *testing.T, db Database) {
	f := start(t, db)
	own := f.Fund(1)
	for _, wallet := range []string{"aaron", "bob"} {
		others := f.Deposit(f.Mint(wallet, cases.Times(300, 1)...))
		f.Settle(wallet, others[:100])
		f.holdEach(others[100:160], false)
	}
	ctx, e := f.asAlice(), f.On(1)
	for call, lookUp := range map[string]func() error{
		"Balance": func() error { return errorOf(e.Balance(ctx, earmark.BalanceRequest{})) },
		"Tokens":  func() error { return errorOf(e.Tokens(ctx, earmark.TokensRequest{})) },
		"Diff":    func() error { return errorOf(e.Diff(ctx, token.TMSID{}, cases.Stream(own))) },
	} {
		require.Less(t, f.rowsRead(1, func() { require.NoError(t, lookUp()) }), int64(few), call)
	}
	require.Less(t, f.rowsRead(1, func() { require.NoError(t, errorOf(e.Balance(t.Context(), earmark.BalanceRequest{}))) }), int64(few), "totals come from the store")
}

func leasesFollowOwnWallets(t *testing.T, db Database) {
	const others = 300
	f := start(t, db)
	own, e := f.Fund(cases.Times(8, 1)...), f.On(1)
	f.holdEach(f.Deposit(f.Mint("bob", cases.Times(others, 1)...)), true)
	f.holdEach(own[:4], false)
	f.Secure("pinned", "hash", own[4])
	f.Secure("displaced", "", own[5])
	f.Settle("rival", own[5:6])
	f.Settle("reverted", own[6:7])
	f.Revert("reverted")
	f.Hold("joint", time.Hour, own[7], f.Deposit(f.Mint("carol", 1))[0])
	mine := []string{"pinned", "displaced", "reverted"}
	for _, one := range own[:4] {
		mine = append(mine, one.ID.String())
	}
	list := func(ctx context.Context, r earmark.LeasesRequest) (txs []string) {
		for more := true; more; more = r.Next != "" {
			page, err := e.Leases(ctx, r)
			require.NoError(t, err)
			txs, r.Next = append(txs, txsOf(page.Leases)...), page.Next
		}
		return txs
	}
	lists := func() {
		require.ElementsMatch(t, mine, list(f.asAlice(), earmark.LeasesRequest{}))
		require.ElementsMatch(t, append(mine, "joint"), list(t.Context(), earmark.LeasesRequest{Wallet: cases.Wallet, Limit: 3}))
		require.Equal(t, []string{"displaced"}, list(f.asAlice(), earmark.LeasesRequest{Displaced: true}))
	}
	crowd := func() { f.holdEach(f.Deposit(f.Mint("aaron", cases.Times(others, 1)...)), false) }
	crowd()
	before := f.rowsRead(1, lists)
	crowd()
	require.Equal(t, before, f.rowsRead(1, lists), "other wallets have more transactions")

	// Each way in or out of being displaced keeps the wallet's list of them right.
	displaced := func(want ...string) {
		require.Equal(t, want, list(f.asAlice(), earmark.LeasesRequest{Displaced: true}))
		require.Equal(t, want, f.names(store.Query{Kind: rules.KindDisplaced}))
	}
	f.Revert("rival")
	displaced("rival")
	f.Force("rival")
	displaced()
	f.Settle("thief", own[4:5])
	displaced("pinned")
	f.Settle("hash", f.Fund(1))
	displaced()
}

func filteredEventsTakeFewReads(t *testing.T, db Database) {
	f := start(t, db)
	bobs, own := f.Deposit(f.Mint("bob", cases.Times(few, 1)...)), f.Fund(1, 2)
	for _, one := range append(bobs, own...) {
		f.Freeze("", one)
	}
	before := f.spy(0).loads.Load()
	page, err := f.On(0).Events(f.asAlice(), earmark.EventsRequest{Limit: 1})
	require.NoError(t, err)
	require.Less(t, f.spy(0).loads.Load()-before, int64(few/5))
	require.Len(t, page.Events, 1)
	require.Equal(t, earmark.EventPage{Events: page.Events, Next: few + 1, More: true}, page)
}

func lookUpsDelayNoPayment(t *testing.T, db Database) {
	const callers, slow = 32, 100 * time.Millisecond
	f := start(t, db)
	var running, most atomic.Int64
	f.spy(0).onTotals = func(_ context.Context, _ store.TotalsQuery, next func() error) error {
		n := running.Add(1)
		defer running.Add(-1)
		most.Store(max(n, most.Load()))
		time.Sleep(slow)
		return next()
	}
	f.Fund(1)
	done := make(chan error, callers)
	for range callers {
		go func() { done <- errorOf(f.On(0).Balance(t.Context(), earmark.BalanceRequest{})) }()
	}
	synctest.Wait()
	began := time.Now()
	f.payAndRelease(0, token.TMSID{}, cases.Wallet)
	require.NoError(t, f.cluster.nodes[0].Ping(t.Context()))
	tookAbout(t, began, 0)
	for range callers {
		require.NoError(t, <-done)
	}
	require.Less(t, most.Load(), int64(usualConns), "they must leave connections for payments")
}

func refusalReadsLittle(t *testing.T, db Database) {
	const size = 2000
	f := start(t, db)
	f.Fund(cases.Times(size, 1)...)
	for want, r := range map[error]earmark.SelectRequest{insufficient: pay("a", size+1), token.ErrTooManyInputs: cases.Capped(5, pay("a", 6))} {
		f.cluster.restart(0)
		require.Less(t, f.rowsRead(0, func() { f.Refused(0, r, want) }), int64(size/2), "%v at first", want)
		require.Less(t, f.rowsRead(0, func() { f.Refused(0, r, want) }), int64(size/2), "%v again", want)
	}
}

func refusalSparesTheCache(t *testing.T, db Database) {
	const size = 3000
	f := startWith(t, db, config.Selector{FetcherCacheSize: size / 3})
	f.Fund(cases.Times(size, 1)...)
	f.Deposit(f.Mint("bob", cases.Times(2*few, 1)...))
	f.payAndRelease(0, token.TMSID{}, "bob")
	f.Refused(0, pay("a", size+1), insufficient)
	require.Less(t, f.rowsRead(0, func() { f.payAndRelease(0, token.TMSID{}, "bob") }), int64(few))
}

func largeWriteSparesOtherWallets(t *testing.T, db Database) {
	const size = 2000
	f := start(t, db)
	other := token.TMSID{Network: "other"}
	f.Deposit(f.Mint("bob", cases.Times(2*few, 1)...))
	require.NoError(t, errorOf(f.On(0).Deposit(t.Context(), earmark.DepositRequest{TMS: other, Tokens: f.Mint(cases.Wallet, cases.Times(2*few, 1)...)})))
	bystanders := func() {
		for range 2 { // A replica may hear of others' writes only with its own.
			f.payAndRelease(1, token.TMSID{}, "bob")
			f.payAndRelease(1, other, cases.Wallet)
			time.Sleep(promptly)
		}
	}
	bystanders()
	f.Refused(1, pay("a", 1), insufficient)

	require.NoError(t, errorOf(f.On(0).Import(t.Context(), token.TMSID{}, cases.Stream(f.Mint(cases.Wallet, cases.Times(size, 1)...)))))
	require.Less(t, f.rowsRead(1, bystanders), int64(few), "after an import")
	f.payAndRelease(1, token.TMSID{}, cases.Wallet)
	f.Select(0, pay("large", size))
	require.Less(t, f.rowsRead(1, bystanders), int64(few), "after a select")
	f.Refused(1, payNow("a", 1), locked)
}

func floodOfRepeatsCostsNothing(t *testing.T, db Database) {
	f := startWith(t, db, config.Selector{RateLimitEnabled: true, RateLimit: 0.0001, RateLimitBurst: 1})
	f.Fund(10, 10)
	r := cases.Keyed("k", pay("a", 10))
	for range 1 + 8 {
		f.Select(0, r)
	}
	before := f.spy(0).calls()
	for i := range 200 {
		f.Refused(0, r, token.SelectorRateLimited)
		f.Refused(0, cases.Keyed("k", pay(fmt.Sprint("tx", i), 10)), token.SelectorRateLimited)
	}
	require.Equal(t, before, f.spy(0).calls())
}

// hopelessWaitersCostLittle has waiters whom no small token can help, while small tokens come and go.
func hopelessWaitersCostLittle(t *testing.T, db Database) {
	const wait, payments = 2 * time.Second, 20
	size, waiters := cases.Volume(t, 1000, 20_000), cases.Volume(t, 100, 1000)
	f := startWith(t, db, config.Selector{MaxInputs: size / 2})
	f.Fund(cases.Times(size, 1)...)
	f.Hold("holder", time.Hour, f.Fund(1e9)...)
	f.Deposit(f.Mint("bob", 1))
	small := func() {
		for range payments {
			f.payAndRelease(0, token.TMSID{}, cases.Wallet)
			f.payAndRelease(0, token.TMSID{}, "bob")
			synctest.Wait()
		}
	}
	small()
	alone := allocated(small)

	began, done := time.Now(), make(chan error, waiters)
	for i := range waiters {
		go func() { done <- errorOf(f.Try(0, cases.Within(wait, pay(fmt.Sprint("tx", i), uint64(size*3/4))))) }()
	}
	time.Sleep(promptly)
	require.Less(t, allocated(small), 3*alone)
	for range waiters {
		require.ErrorIs(t, <-done, locked)
	}
	tookAbout(t, began, wait)
}

// tenfold returns how many times more a size costs than a tenth of it.
func tenfold(t *testing.T, usual, soak int, cost func(size int) float64) float64 {
	size := cases.Volume(t, usual, soak)
	small := cost(size / 10)
	ratio := cost(size) / small
	t.Logf("%d cost %.1f times as much as %d", size, ratio, size/10)
	return ratio
}

func quotaRefusalCostsTheSame(t *testing.T, db Database) {
	f := start(t, db)
	require.Less(t, tenfold(t, 600, 10_000, func(quota int) float64 {
		f.cluster.settings.MaxLocksPerWallet = quota
		f.cluster.restart(0)
		wallet := fmt.Sprint("wallet", quota)
		mint := f.Mint(wallet, cases.Times(quota+1, 1)...)
		f.holdEach(f.Deposit(mint)[1:], false)
		refusals := func() {
			for range 20 {
				f.Refused(0, cases.From(wallet, pay("a", 1)), token.SelectorRateLimited)
				require.ErrorIs(t, errorOf(f.On(0).Lock(t.Context(), earmark.LockRequest{Tx: "a", Inputs: ids(mint[:1])})), token.SelectorRateLimited)
			}
		}
		refusals()
		require.Less(t, f.rowsRead(0, refusals), int64(20*few))
		return allocated(refusals)
	}), 2.0)
}

func selectsInOneTransactionScale(t *testing.T, db Database) {
	f := start(t, db)
	require.Less(t, tenfold(t, 300, 3000, func(selects int) float64 {
		name := fmt.Sprint("wallet", selects)
		f.Deposit(f.Mint(name, cases.Times(selects, 1)...))
		return allocated(func() {
			for range selects {
				f.Select(0, cases.From(name, pay(name, 1)))
			}
		})
	}), float64(cases.Volume(t, 25, 13)), "the first few dozen are cheaper, which tells more at a small size")
}

func displacingScales(t *testing.T, db Database) {
	f := start(t, db)
	require.Less(t, tenfold(t, 400, 20_000, func(holders int) float64 {
		tokens := f.Fund(cases.Times(holders, 1)...)
		f.holdEach(tokens, true)
		return allocated(func() { require.Len(t, f.Settle(fmt.Sprint("rival", holders), tokens).Displaced, holders) })
	}), 20.0)
}
