package sqlite

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"modernc.org/sqlite"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

func tempFile(t *testing.T) string { return filepath.Join(t.TempDir(), "earmark.db") }

// openBackend does not sync, since no test here loses power.
func openBackend(t *testing.T, path string) *backend {
	b, err := open(t.Context(), path, false)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, b.Close()) })
	_, err = b.writer.exec("PRAGMA synchronous = OFF")
	require.NoError(t, err)
	return b
}

func connectTo(t *testing.T, path string) *sql.DB {
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func tokenRow(index int) *store.Row {
	return &store.Row{
		Key: store.Key{TMS: "t", Name: "c", Index: uint64(index)}, Version: 1, Flags: store.Deposited,
		Wallet: "w", Type: "EUR", Amount: token.NewQuantity(1),
	}
}

func commitWrites(t *testing.T, b *backend, writes ...store.Write) {
	t.Helper()
	outcome, err := b.Commit(t.Context(), store.Batch{Sets: []store.WriteSet{{Writes: writes, Until: store.Forever}}})
	require.NoError(t, err)
	require.Empty(t, outcome.Conflicts)
}

func insert(t *testing.T, b *backend, rows ...*store.Row) {
	t.Helper()
	var writes []store.Write
	for _, row := range rows {
		writes = append(writes, store.Write{Key: row.Key, New: row})
	}
	commitWrites(t, b, writes...)
}

func TestCommitsAreSynced(t *testing.T) {
	b, err := open(t.Context(), tempFile(t), false)
	require.NoError(t, err)
	defer b.Close()
	var level int
	require.NoError(t, b.writer.conn.QueryRowContext(t.Context(), "PRAGMA synchronous").Scan(&level))
	require.Equal(t, 2, level, "FULL")
}

// pagesUsed returns how many pages a connection has used since the last call, and keeps it usable.
func pagesUsed(t *testing.T, conn *sql.Conn) (pages int) {
	require.NoError(t, conn.Raw(func(raw any) error {
		for _, counter := range []sqlite.DBStatusOp{sqlite.DBStatusCacheHit, sqlite.DBStatusCacheMiss} {
			n, _, err := raw.(sqlite.DBStatus).Status(counter, true)
			if err != nil {
				return err
			}
			pages += n
		}
		return nil
	}))
	return pages
}

func TestASmallCallUsesFewPages(t *testing.T) {
	const few, limit = 60, 5
	ctx, b := t.Context(), openBackend(t, tempFile(t))
	_, err := b.db.ExecContext(ctx, `
		CREATE TEMP TABLE n AS WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 4000)
			SELECT earmark_owner(0, 't', 'w', 'EUR'), earmark_rank(1, 0), unhex('00' || hex(randomblob(15))), 'old:' || i, 1, 1, 1, '', 0, hex(zeroblob(150)) FROM n;
		INSERT INTO earmark_live SELECT * FROM n;
		INSERT INTO earmark_archive SELECT * FROM n;
		UPDATE earmark_archive SET rank = earmark_rank(NULL, 0)`)
	require.NoError(t, err)
	b.db.SetMaxOpenConns(2) // the writer and one reader
	readerPages := func() int {
		conn, err := b.db.Conn(ctx)
		require.NoError(t, err)
		defer conn.Close()
		return pagesUsed(t, conn)
	}

	row := tokenRow(0)
	leased, spent := new(*row), new(*row)
	leased.Version, spent.Version, spent.Archived, row.Wallet, leased.Wallet = 2, 3, true, "a", "a"
	insert(t, b, tokenRow(1))
	pagesUsed(t, b.writer.conn)
	for _, w := range []store.Write{{}, {New: row}, {Old: row, New: leased}, {Old: leased, New: spent}, {Old: spent}, {New: row}} {
		w.Key = row.Key
		commitWrites(t, b, w)
		require.Less(t, pagesUsed(t, b.writer.conn), few, "%+v", w)
	}

	readerPages()
	_, _, err = b.Load(ctx, []store.Key{row.Key, tokenRow(2).Key})
	require.NoError(t, err)
	require.Less(t, readerPages(), few)
	_, err = b.Totals(ctx, store.TotalsQuery{TMS: "t", Limit: 1})
	require.NoError(t, err)
	require.Less(t, readerPages(), few)

	for _, q := range []store.Query{{}, {TMS: "t"}, {TMS: "t", Wallet: new("w")}, {TMS: "t", Wallet: new("w"), Type: "EUR", UntilBy: 1}} {
		for shape := range 8 {
			q.Archived, q.Descending, q.After, q.Limit = shape&1 != 0, shape&2 != 0, nil, limit
			if shape&4 != 0 {
				q.After = tokenRow(5)
			}
			rows := 0
			_, err := b.Scan(ctx, q, func(*store.Row) bool { rows++; return true })
			require.NoError(t, err)
			require.Equal(t, limit, rows)
			require.Less(t, readerPages(), few, "%+v", q)
		}
	}
}
