package postgres_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

func TestALargeWalletAddsUpLikeASmallOne(t *testing.T) {
	const tokens = 20_003
	a := newRig(t).replica()
	indexes := make([]uint64, tokens)
	for i := range indexes {
		indexes[i] = uint64(i)
	}
	made := coins(indexes...)
	made[0].Type, made[1].Amount = "CHF", token.NewQuantity(500)
	require.NoError(t, errorOf(a.Deposit(t.Context(), earmark.DepositRequest{Tokens: made})))
	require.NoError(t, a.lock("tx", 2))
	totals := func(q store.TotalsQuery) []store.Total {
		q.TMS = "default"
		found, err := a.store.Totals(t.Context(), q)
		require.NoError(t, err)
		return found
	}
	sum := func(amount uint64, tokens int) store.Sum {
		return store.Sum{Amount: token.NewQuantity(amount), Tokens: tokens}
	}

	alice, all := new("alice"), totals(store.TotalsQuery{})
	require.Len(t, all, 2)
	require.Equal(t, all, totals(store.TotalsQuery{Wallet: alice}))
	require.Equal(t, all[:1], totals(store.TotalsQuery{Wallet: alice, Limit: 1}))
	require.Equal(t, all[1:], totals(store.TotalsQuery{Wallet: alice, After: &all[0]}))
	require.ElementsMatch(t, []store.Total{
		{Wallet: "alice", Type: "EUR", Digits: 2, Free: sum(10*(tokens-3), tokens-3)},
		{Wallet: "alice", Type: "EUR", Digits: 2, Holder: "tx", Leased: sum(10, 1)},
		{Wallet: "alice", Type: "EUR", Digits: 3, Free: sum(500, 1)},
	}, totals(store.TotalsQuery{Wallet: alice, Type: "EUR", BySize: true, Holders: []string{"tx"}}))
}
