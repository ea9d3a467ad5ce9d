package wallet

import (
	"hash/maphash"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

func TestReplicasThatLoseClaimsPartitionABusyWallet(t *testing.T) {
	const tokens, start = 300, store.Time(time.Hour)
	replicas := []int64{5, 17, 40}
	want := pick.Request{Amount: token.NewQuantity(1), MaxInputs: 10, Precision: 64}
	owners := map[token.ID]int{}
	for _, self := range replicas {
		x := &index{seed: maphash.MakeSeed(), size: new(atomic.Int64)}
		for i := range uint64(tokens) {
			x.set(nil, &store.Row{Key: store.Key{Name: "mint", Index: i}, Flags: store.Deposited, Amount: token.NewQuantity(i + 1)})
		}
		meetOthers := func() {
			for _, other := range slices.Repeat(replicas, busyLeases) {
				if other != self {
					x.partition.meet(other - self)
				}
			}
		}
		x.choose(want, start)
		meetOthers()
		x.choose(want, start)
		require.Zero(t, x.partition.tokens.Len(), "no claim was lost")

		x.partition.lost = true
		picked, _ := x.choose(want, start)
		require.True(t, x.partition.has(picked[0]))
		require.Greater(t, x.partition.tokens.Len(), tokens/5)
		for e := range x.partition.tokens.All() {
			owners[e.Value.row.ID()]++
		}
		all := want
		all.Amount, all.MaxInputs = x.free.Sum(), tokens
		picked, _ = x.choose(all, start)
		require.Len(t, picked, tokens, "a partition does not bound what can be paid")

		before := slices.Collect(x.partition.tokens.All())
		x.choose(want, start.Add(shortPeriod))
		require.Greater(t, x.partition.tokens.Len(), tokens/5)
		require.Less(t, len(slices.DeleteFunc(before, func(e *entry) bool { return !x.partition.has(e) })), tokens/5, "dealt out anew")

		x.choose(want, start.Add(2*shortPeriod))
		require.Zero(t, x.partition.tokens.Len(), "the others have gone quiet")
	}
	require.Len(t, owners, tokens)
	for id, n := range owners {
		require.Equal(t, 1, n, id)
	}
}
