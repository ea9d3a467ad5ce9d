package sqlite

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"modernc.org/sqlite"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// The lists are of views, which SQLite must see through.
func TestAShortListReadsFewPages(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "earmark.db")
	b, err := open(ctx, path, false)
	require.NoError(t, err)
	s, err := sqlstore.New(ctx, b, conns, nil)
	require.NoError(t, err)
	defer s.Close()
	_, err = connectTo(t, path).ExecContext(ctx, `
		CREATE TEMP TABLE n AS WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 20000) SELECT i FROM n;
		INSERT INTO earmark_token_base SELECT 't', 'c:' || i, 'w', 'EUR', '01:1', 1, 1, '', 0, 0, 0, '', iif(i % 2, 'tx', ''), 0, i FROM n;
		INSERT INTO earmark_lease SELECT i, 2, '', 0, 0 FROM n;
		INSERT INTO earmark_open_record SELECT 't', 0, 'open' || i, 1, i, 1, '{}' FROM n;
		INSERT INTO earmark_closed_record SELECT 't', 0, 'closed' || i, 1, i, 1, 1, '{}' FROM n`)
	require.NoError(t, err)

	const limit = 5
	check := func(query any, rows int, err error) {
		require.NoError(t, err)
		require.Equal(t, limit, rows, "%+v", query)
		reader := <-b.readers.idle
		defer reader.close()
		pages, _, err := reader.raw.(sqlite.DBStatus).Status(sqlite.DBStatusCacheMiss, false)
		require.NoError(t, err)
		require.Less(t, pages, 30, "%+v", query)
	}
	after := &token.Token{ID: token.ID{TxId: "c", Index: 5}, Wallet: "w", Type: "EUR", Amount: token.NewQuantity(1)}
	for _, q := range []store.TokenQuery{
		{},
		{After: after},
		{Wallet: new("w")},
		{Wallet: new("w"), Type: "EUR", FreeAt: 1},
		{Wallet: new("w"), Type: "EUR", Order: store.Descending, After: after},
		{Order: store.Spent, After: after},
	} {
		q.TMS, q.Limit = "t", limit
		rows := 0
		err := s.Tokens(ctx, q, func(*store.Row, store.Time) bool { rows++; return true })
		check(q, rows, err)
	}
	for _, tms := range []string{"", "t"} {
		for _, closed := range []bool{false, true} {
			for _, after := range []*store.Record{nil, {TMS: "t", Key: store.Key{Name: "closed5"}, Created: 10_000}} {
				q := store.RecordQuery{TMS: tms, Closed: closed, After: after, DueBy: 1, Limit: limit}
				page, err := s.Records(ctx, q)
				check(q, len(page), err)
			}
		}
	}
}
