package sqlite

import (
	"database/sql"
	"maps"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

func openBackend(t *testing.T, path string) *backend {
	b, err := open(t.Context(), path, false)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, b.Close()) })
	return b
}

func connectTo(t *testing.T, path string) *sql.DB {
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

// tables is what a file should hold: each token's version and holder, and each record's version and whether it is closed.
type tables struct {
	tokens  map[uint64]store.Row
	records map[string]store.Record
}

func (m tables) clone() tables { return tables{maps.Clone(m.tokens), maps.Clone(m.records)} }

// draw returns one op's writes, and the tables after them, or false if a version is guessed wrong.
// There are so few versions that a write which reached another's row would often find the one it expects.
func (m tables) draw(t *rapid.T) (batch *sqlstore.Batch, after tables, hits bool) {
	batch, after, hits = &sqlstore.Batch{}, m.clone(), true
	versions := rapid.Int64Range(1, 2)
	guess := func(version int64) int64 {
		guessed := rapid.SampledFrom([]int64{version, version, version, version, 0, 1, 2}).Draw(t, "guess")
		hits = hits && guessed == version
		return guessed
	}
	for _, index := range rapid.SliceOfNDistinct(rapid.Uint64Range(0, 2), 0, 2, rapid.ID).Draw(t, "tokens") {
		old := m.tokens[index]
		old.ID, old.Origin, old.Version = token.ID{TxId: "c", Index: index}, store.Deposited, guess(old.Version)
		row := old
		row.Version, row.Holder = versions.Draw(t, "version"), rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "holder")
		switch change := rapid.IntRange(0, 5).Draw(t, "change"); {
		case old.Version == 0:
			batch.NewTokens++
		case change == 4:
			row.Frozen = !row.Frozen
		case change == 5:
			row = store.Row{Token: old.Token}
		}
		if after.tokens[index] = row; row.Void() {
			delete(after.tokens, index)
		}
		batch.Tokens = append(batch.Tokens, sqlstore.TokenWrite{TMS: "t", Old: &old, New: &row})
	}
	for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b"}), 0, 1).Draw(t, "records") {
		was, rec := guess(m.records[name].Version), store.Record{Key: store.Key{Name: name}}
		if delete(after.records, name); was == 0 || rapid.Bool().Draw(t, "kept") {
			rec.Version, rec.Closed, rec.Fence = versions.Draw(t, "version"), rapid.Bool().Draw(t, "closed"), 1
			after.records[name] = rec
		}
		batch.Records = append(batch.Records, sqlstore.RecordWrite{TMS: "t", Was: was, New: &rec, Body: "{}"})
	}
	if !hits {
		after = m
	}
	return batch, after, hits
}

func read(t *rapid.T, c *conn) tables {
	m := tables{map[uint64]store.Row{}, map[string]store.Record{}}
	require.NoError(t, c.query("SELECT id, version, holder, frozen FROM earmark_token", func(from sqlstore.Scanner) (err error) {
		id, row := "", store.Row{Origin: store.Deposited}
		require.NoError(t, from.Scan(&id, &row.Version, &row.Holder, &row.Frozen))
		row.ID, err = token.ParseID(id)
		m.tokens[row.ID.Index] = row
		return err
	}))
	require.NoError(t, c.query("SELECT name, version, closed FROM earmark_record", func(from sqlstore.Scanner) error {
		rec := store.Record{Body: store.Body{Fence: 1}}
		require.NoError(t, from.Scan(&rec.Name, &rec.Version, &rec.Closed))
		require.NotContains(t, m.records, rec.Name)
		m.records[rec.Name] = rec
		return nil
	}))
	require.NoError(t, c.query("SELECT slot FROM earmark_lease EXCEPT SELECT slot FROM earmark_token_base", func(sqlstore.Scanner) error {
		t.Fatal("a lease has outlived its token's slot")
		return nil
	}))
	return m
}

func TestAWriteLandsOnlyOnTheVersionThatItExpects(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "earmark.db")
	processes := []*backend{openBackend(t, path), openBackend(t, path)}
	for _, b := range processes {
		_, err := b.writer.exec("PRAGMA synchronous = OFF")
		require.NoError(t, err)
	}
	rapid.Check(t, func(t *rapid.T) {
		require.NoError(t, processes[0].Drop(ctx, "t", nil))
		committed := tables{map[uint64]store.Row{}, map[string]store.Record{}}
		t.Repeat(map[string]func(*rapid.T){"transaction": func(t *rapid.T) {
			tx, err := processes[rapid.IntRange(0, 1).Draw(t, "process")].begin(ctx, true)
			require.NoError(t, err)
			defer tx.End(ctx)
			require.Equal(t, committed, read(t, tx.conn))
			model := committed
			for range rapid.IntRange(1, 4).Draw(t, "batches") {
				batch, after, hits := model.draw(t)
				written, err := tx.Write(ctx, batch, false)
				require.NoError(t, err)
				require.Equal(t, hits, written)
				require.Equal(t, after, read(t, tx.conn))
				model = after
			}
			if rapid.Bool().Draw(t, "commit") {
				require.NoError(t, tx.commit())
				committed = model
			}
		}})
	})
}

func TestASlotThatWasRolledBackIsNotRemembered(t *testing.T) {
	ctx, b := t.Context(), openBackend(t, filepath.Join(t.TempDir(), "earmark.db"))
	write := func(tx sqlstore.Tx, name string, was int64) bool {
		old := store.Row{Token: token.Token{ID: token.ID{TxId: name}}, Origin: store.Deposited, Version: was}
		row := old
		row.Version++
		written, err := tx.Write(ctx, &sqlstore.Batch{Tokens: []sqlstore.TokenWrite{{TMS: "t", Old: &old, New: &row}}}, false)
		require.NoError(t, err)
		return written
	}
	for _, name := range []string{"first", "second"} {
		tx, err := b.Begin(ctx, sqlstore.Importing)
		require.NoError(t, err)
		require.True(t, write(tx, name, 0) && write(tx, name, 1))
		require.Equal(t, name == "first", write(tx, "first", 2))
		tx.End(ctx)
	}
}
