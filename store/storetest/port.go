package storetest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// portTests call the store's own methods. A store that fails one of them will fail other topics in stranger ways.
var portTests = slices.Concat(portWriteTests, portRaceTests, portTxnTests, portScanTests, portTotalsTests, portLogTests, []test{
	dropIsOfOneTMS, anEndedContextWritesNothing, closedIsAnError,
})

// portTMS is the TMS of most of these tests' rows, and portRecord a kind that is not a token.
const (
	portTMS               = "t"
	portRecord store.Kind = 1
)

// port is a store whose calls must succeed.
type port struct {
	store.Store
	t *testing.T
}

func openPort(t *testing.T, db Database) port { return port{open(t, db, usualConns), t} }

// tokenRow returns the first version of a free token's row.
func tokenRow(index uint64) *store.Row {
	return &store.Row{
		Key: store.Key{TMS: portTMS, Name: "c", Index: index}, Version: 1, Flags: store.Deposited,
		Wallet: "w", Type: "EUR", Amount: token.NewQuantity(5),
	}
}

// replacing returns the write of a row's next version, as edit leaves it.
func replacing(old *store.Row, edit func(*store.Row)) store.Write {
	next := *old
	next.Version++
	edit(&next)
	return store.Write{Key: old.Key, Old: old, New: &next}
}

func inserting(row *store.Row) store.Write { return store.Write{Key: row.Key, New: row} }
func deleting(row *store.Row) store.Write  { return store.Write{Key: row.Key, Old: row} }
func checking(row *store.Row) store.Write  { return store.Write{Key: row.Key, Old: row, New: row} }

func toLeased(row *store.Row)   { row.Holder, row.Until = "tx", 7 }
func toArchived(row *store.Row) { row.Archived, row.Holder, row.Until, row.At = true, "tx", 8, 8 }

func setOf(writes ...store.Write) store.WriteSet {
	return store.WriteSet{Writes: writes, Until: store.Forever}
}

// tryCommit reports whether a set was made. A store that is busy has not made it.
func tryCommit(ctx context.Context, s store.Store, set store.WriteSet) (bool, error) {
	outcome, err := s.Commit(ctx, store.Batch{Sets: []store.WriteSet{set}, Reader: 1})
	if errors.Is(err, store.ErrBusy) {
		return false, nil
	}
	return err == nil && len(outcome.Conflicts) == 0, err
}

// commit returns the indexes of the sets that conflicted.
func (p port) commit(sets ...store.WriteSet) []int {
	p.t.Helper()
	outcome, err := p.Commit(p.t.Context(), store.Batch{Sets: sets, Reader: 1})
	require.NoError(p.t, err)
	return outcome.Conflicts
}

func (p port) insert(rows ...*store.Row) {
	p.t.Helper()
	set := setOf()
	for _, row := range rows {
		set.Writes = append(set.Writes, inserting(row))
	}
	require.Empty(p.t, p.commit(set))
}

func (p port) load(keys ...store.Key) []*store.Row {
	p.t.Helper()
	rows, _, err := p.Load(p.t.Context(), keys)
	require.NoError(p.t, err)
	return rawBodies(p.t, rows)
}

func (p port) now() store.Time {
	p.t.Helper()
	_, now, err := p.Load(p.t.Context(), nil)
	require.NoError(p.t, err)
	return now
}

func (p port) scan(q store.Query) (rows []*store.Row) {
	p.t.Helper()
	_, err := p.Scan(p.t.Context(), q, func(row *store.Row) bool {
		rows = append(rows, row)
		return true
	})
	require.NoError(p.t, err)
	return rawBodies(p.t, rows)
}

// has asserts that these are all the tokens of portTMS, both to a scan and to a load.
func (p port) has(want ...*store.Row) {
	p.t.Helper()
	require.ElementsMatch(p.t, want, slices.Concat(p.scan(store.Query{TMS: portTMS}), p.scan(store.Query{TMS: portTMS, Archived: true})))
	for _, row := range want {
		require.Equal(p.t, row, p.load(row.Key)[0])
	}
}

// rawBodies gives each row that has a body a compact Raw one, so that rows can be compared.
func rawBodies(t *testing.T, rows []*store.Row) []*store.Row {
	for i, row := range rows {
		if row != nil && row.Body != nil {
			var compact bytes.Buffer
			require.NoError(t, json.Compact(&compact, row.Body.JSON()))
			rows[i] = new(*row)
			rows[i].Body = store.Raw(compact.Bytes())
		}
	}
	return rows
}

func dropIsOfOneTMS(t *testing.T, db Database) {
	p := openPort(t, db)
	var rows []*store.Row
	var keys []store.Key
	for _, tms := range []string{portTMS, portTMS + "2"} {
		for i := range uint64(4) {
			row := tokenRow(i)
			row.TMS, row.Kind, row.Archived = tms, store.Kind(i%2), i >= 2
			rows, keys = append(rows, row), append(keys, row.Key)
		}
	}
	p.insert(rows...)
	require.NoError(t, p.Drop(t.Context(), portTMS))
	require.Equal(t, append(make([]*store.Row, 4), rows[4:]...), p.load(keys...))
	p.has()
	p.insert(rows[:4]...)
}

// everyCall returns the error of each of the store's methods.
func everyCall(ctx context.Context, s store.Store) map[string]error {
	row := tokenRow(1)
	_, _, load := s.Load(ctx, []store.Key{row.Key})
	_, commit := s.Commit(ctx, store.Batch{Sets: []store.WriteSet{setOf(inserting(row))}, Reader: 1})
	_, scan := s.Scan(ctx, store.Query{}, func(*store.Row) bool { return true })
	_, totals := s.Totals(ctx, store.TotalsQuery{TMS: portTMS})
	transact := s.Transact(ctx, func(txn store.Txn) error {
		_, err := txn.Write(ctx, setOf(inserting(row)))
		return err
	})
	return map[string]error{"Load": load, "Commit": commit, "Scan": scan, "Totals": totals, "Transact": transact, "Drop": s.Drop(ctx, portTMS)}
}

func anEndedContextWritesNothing(t *testing.T, db Database) {
	p := openPort(t, db)
	p.insert(tokenRow(0))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for method, err := range everyCall(ctx, p.Store) {
		require.ErrorIs(t, err, context.Canceled, method)
	}
	p.has(tokenRow(0))
}

func closedIsAnError(t *testing.T, db Database) {
	p := openPort(t, db)
	require.NoError(t, p.Close())
	for method, err := range everyCall(t.Context(), p.Store) {
		require.Error(t, err, method)
	}
}
