package sqlstore

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

func sampleChanges() []store.Change {
	small := token.Token{ID: token.ID{TxId: "a"}, Wallet: "alice", Type: "EUR", Amount: token.NewQuantity(1)}
	large := token.Token{
		ID: token.ID{TxId: "b:é", Index: math.MaxUint64}, Type: "EUR", Amount: token.QuantityFromBytes(bytes.Repeat([]byte{0xff}, 32)),
	}
	return []store.Change{
		{TMS: "t", Token: small, Version: 1},
		{TMS: "t", Token: small, Version: 2, Holder: "tx", Until: store.Forever},
		{TMS: "u", Token: small, Version: 3, State: store.Gone},
		{TMS: "u", Token: large, Version: math.MaxInt64, Borrowed: true},
		store.Want("u", "bob", "USD", 7),
	}
}

// encode gives the changes to so many ops, in the turns that opOf says.
func encode(changes []store.Change, ops int, opOf func(i int) int) [][]byte {
	return encodeNews(ops, func(visit func(int, store.Change)) {
		for i, c := range changes {
			visit(opOf(i), c)
		}
	})
}

func encodeAsOne(changes []store.Change) []byte {
	return encode(changes, 1, func(int) int { return 0 })[0]
}

func requireNews(t *testing.T, want []store.Change, news []byte) {
	t.Helper()
	got, ok := decodeNews(nil, news)
	require.True(t, ok)
	require.Equal(t, want, got)
}

// The database drops the runs of ops that failed, so no run may lean on another.
func TestRunsStandAloneAndJoinInAnyOrder(t *testing.T) {
	c := sampleChanges()
	runs := encode(c, 3, func(i int) int { return []int{0, 2, 2, 0, 0}[i] })
	requireNews(t, []store.Change{c[0], c[3], c[4]}, runs[0])
	requireNews(t, nil, runs[1])
	requireNews(t, c[1:3], runs[2])
	requireNews(t, []store.Change{c[1], c[2], c[0], c[3], c[4]}, slices.Concat(runs[2], runs[0]))
}

// Replicas of different versions read each other's log.
func TestTheFormatIsFixed(t *testing.T) {
	require.Equal(t,
		"\x00\x01t\x05alice\x03EUR\x00\x01a\x01\x01\x00\x00\x01\x00"+"\x08\x01a\x01\x01\x02tx\x00\x02\xff\xff\xff\xff\xff\xff\xff\xff\x7f",
		string(encodeAsOne(sampleChanges()[:2])))
}

func TestTooMuchNewsIsAResetInEveryRun(t *testing.T) {
	runs := encode(slices.Repeat(sampleChanges(), maxNewsBytes/50), 2, func(i int) int { return min(i, 1) })
	require.Equal(t, [][]byte{resetNews, resetNews}, runs)
	whole := encodeAsOne(sampleChanges())
	for _, news := range [][]byte{resetNews, slices.Concat(whole, resetNews), slices.Concat(resetNews, whole)} {
		_, ok := decodeNews(nil, news)
		require.False(t, ok)
	}
}

func TestAChangeThatIsCutShortIsAReset(t *testing.T) {
	for _, c := range sampleChanges() {
		news := encodeAsOne([]store.Change{c})
		for n := 1; n < len(news); n++ {
			_, ok := decodeNews(nil, news[:n])
			require.False(t, ok, "%q", news[:n])
		}
	}
}

func FuzzNews(f *testing.F) {
	f.Add(encodeAsOne(sampleChanges()))
	f.Add(resetNews)
	f.Add([]byte{sameFlag, 0, 0, 0, 0, 0, 0})
	f.Add(slices.Concat([]byte{sameFlag, 0, 41}, bytes.Repeat([]byte{1}, 41), []byte{0, 0, 0, 0}))
	f.Add([]byte("\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, news []byte) {
		if changes, ok := decodeNews(nil, news); ok && len(news) < maxNewsBytes/2 {
			requireNews(t, changes, encodeAsOne(changes))
		}
	})
}
