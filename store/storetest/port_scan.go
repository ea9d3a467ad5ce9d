package storetest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

var portScanTests = []test{scansAgreeWithASort, aScanResumesBelowItsEquals, aScanStopsWhenTold}

// These sort one way by their bytes, and another by a language's rules or as numbers.
var (
	sampleTMSs    = []string{portTMS, "T"}
	sampleWallets = []string{"", "a", "B", "é"}
	sampleTypes   = []token.Type{"9", "10"}
	sampleAmounts = []token.Quantity{
		token.NewQuantity(9), token.NewQuantity(10), token.NewQuantity(math.MaxInt64), token.NewQuantity(math.MaxInt64 + 1),
		token.NewQuantity(math.MaxUint64), largestAmount,
	}
)

func oneOf[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

// sampleRow has so few values that many rows are equal in all that orders them.
func sampleRow(random *rand.Rand, index uint64) *store.Row {
	return &store.Row{
		Key: store.Key{
			TMS: oneOf(random, sampleTMSs...), Name: oneOf(random, "0", "9f", "a", ":"), Index: index,
			Kind: oneOf(random, store.Token, store.Token, portRecord),
		},
		Version: 1, Archived: random.IntN(3) == 0, Flags: store.Flags(random.IntN(8)),
		Wallet: oneOf(random, sampleWallets...), Type: oneOf(random, sampleTypes...), Amount: oneOf(random, sampleAmounts...),
		Until: store.Time(random.IntN(4)), At: oneOf[store.Time](random, 0, 0, 1, 2),
	}
}

func compareRows(a, b *store.Row) int {
	amounts := a.Amount.Cmp(b.Amount)
	if a.Archived {
		amounts = 0
	}
	return cmp.Or(cmp.Compare(a.TMS, b.TMS), cmp.Compare(a.Wallet, b.Wallet), cmp.Compare(a.Type, b.Type), amounts, cmp.Compare(a.At, b.At))
}

func ownedBy(row *store.Row, wallet *string, typ token.Type) bool {
	return (wallet == nil || row.Wallet == *wallet) && (typ == "" || row.Type == typ)
}

func selects(q *store.Query, row *store.Row) bool {
	return row.Kind == q.Kind && row.Archived == q.Archived && (q.TMS == "" || row.TMS == q.TMS) && ownedBy(row, q.Wallet, q.Type) &&
		row.Flags.Has(q.With) && row.Flags&q.Without == 0 &&
		(q.UntilBy == 0 || row.Until <= q.UntilBy) && (q.UntilAfter == 0 || row.Until > q.UntilAfter) && (q.AtBy == 0 || row.At <= q.AtBy)
}

func scansAgreeWithASort(t *testing.T, db Database) {
	p, random := openPort(t, db), rand.New(rand.NewPCG(1, 2))
	rows := make([]*store.Row, 200)
	for i := range rows {
		rows[i] = sampleRow(random, uint64(i))
	}
	p.insert(rows...)
	for shape := range 96 {
		// The low bits take the query through every way to use an index.
		like := sampleRow(random, math.MaxUint32)
		q := store.Query{Kind: like.Kind, Archived: shape&1 != 0, Descending: shape&2 != 0}
		if shape&4 != 0 {
			q.TMS = like.TMS
		}
		if shape&8 != 0 && q.TMS != "" {
			q.Wallet = &like.Wallet
		}
		if shape&16 != 0 && q.TMS != "" {
			q.Type = like.Type
		}
		if shape >= 32 {
			q.With, q.Without = oneOf(random, 0, 0, store.Deposited), oneOf(random, 0, 0, store.Frozen, store.Frozen|store.Borrowed)
			q.UntilBy, q.UntilAfter, q.AtBy = oneOf[store.Time](random, 0, 0, 2), oneOf[store.Time](random, 0, 0, 1), oneOf[store.Time](random, 0, 0, 1)
		}
		compare := compareRows
		if q.Descending {
			compare = func(a, b *store.Row) int { return compareRows(b, a) }
		}
		all := p.scan(q)
		want := slices.DeleteFunc(slices.Clone(rows), func(row *store.Row) bool { return !selects(&q, row) })
		require.Equal(t, want, append([]*store.Row{}, slices.SortedFunc(slices.Values(all), byIndex)...), "%+v", q)
		require.True(t, slices.IsSortedFunc(all, compare), "%+v", q)

		var paged []*store.Row
		for q.Limit = 1 + len(all)/4; len(paged) < len(all); q.After = paged[len(paged)-1] {
			page := p.scan(q)
			require.Len(t, page, min(q.Limit, len(all)-len(paged)), "%+v", q)
			paged = append(paged, page...)
		}
		require.Equal(t, all, paged, "%+v", q)
		require.Empty(t, p.scan(q), "%+v", q)

		// The row to resume after need not exist.
		like.Archived, like.Name = q.Archived, ""
		q.After, q.Limit = like, 0
		rest := slices.DeleteFunc(all, func(row *store.Row) bool { return compare(row, like) < 0 || compare(row, like) == 0 && q.Descending })
		require.Equal(t, append([]*store.Row{}, rest...), append([]*store.Row{}, p.scan(q)...), "%+v after %+v", q, like)
	}
}

func byIndex(a, b *store.Row) int { return cmp.Compare(a.Index, b.Index) }

func aScanResumesBelowItsEquals(t *testing.T, db Database) {
	p := openPort(t, db)
	var rows []*store.Row
	for _, name := range []string{"!", "0", "123", ":", "a", "é"} {
		row := tokenRow(0)
		row.Name = name
		rows = append(rows, row)
	}
	p.insert(rows...)
	after := tokenRow(0)
	after.Name = ""
	q := store.Query{TMS: portTMS, Wallet: &after.Wallet, Type: after.Type, After: after}
	require.ElementsMatch(t, rows, p.scan(q))
	q.Descending = true
	require.Empty(t, p.scan(q))
}

func aScanStopsWhenTold(t *testing.T, db Database) {
	p := openPort(t, db)
	p.insert(tokenRow(0), tokenRow(1), tokenRow(2))
	// More scans than there are connections show that each gives its own back.
	for range 3 * usualConns {
		yielded := 0
		_, err := p.Scan(t.Context(), store.Query{}, func(*store.Row) bool {
			yielded++
			return yielded < 2
		})
		require.NoError(t, err)
		require.Equal(t, 2, yielded)
	}
}
