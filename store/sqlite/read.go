package sqlite

import (
	"context"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"strconv"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// loadSQL is one statement, and so one snapshot. Its argument is a JSON array of digests in hexadecimal.
const loadSQL = `WITH wanted (place, wanted_key) AS NOT MATERIALIZED (SELECT key, unhex(value) FROM json_each(?1))
	SELECT ` + sqlrow.Columns + `, place, 0 FROM wanted CROSS JOIN earmark_live ON key = wanted_key
	UNION ALL
	SELECT ` + sqlrow.Columns + `, place, 1 FROM wanted CROSS JOIN earmark_archive ON key = wanted_key`

func (b *backend) Load(ctx context.Context, keys []store.Key) ([]*store.Row, store.Time, error) {
	return load(ctx, b.load, keys)
}

func load(ctx context.Context, stmt *sql.Stmt, keys []store.Key) ([]*store.Row, store.Time, error) {
	if err := ctx.Err(); err != nil {
		return nil, 0, err
	}
	wanted := make([]string, len(keys))
	for i := range keys {
		digest := sqlrow.DigestOf(&keys[i])
		wanted[i] = hex.EncodeToString(digest[:])
	}
	at := now()
	// An interrupted statement would roll the writer's transaction back.
	rows, err := stmt.QueryContext(context.WithoutCancel(ctx), jsonArray(wanted))
	if err != nil {
		return nil, 0, classify(err)
	}
	defer rows.Close()
	var (
		place, archived int64
		stored          sqlrow.Stored[sql.RawBytes]
	)
	found, fields := make([]*store.Row, len(keys)), append(stored.Fields(), &place, &archived)
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return nil, 0, err
		}
		found[place], err = stored.Row(archived != 0)
		if err != nil {
			return nil, 0, err
		}
	}
	return found, at, classify(rows.Err())
}

func jsonArray(texts []string) string {
	array, _ := json.Marshal(texts) // Strings always encode.
	return string(array)
}

func (b *backend) Scan(ctx context.Context, q store.Query, yield func(*store.Row) bool) (store.Time, error) {
	var c sqlrow.Clauses
	query := "SELECT " + sqlrow.Columns + " FROM " + sqlrow.Table(q.Archived) + c.Scan(&q)
	at := now()
	rows, err := b.db.QueryContext(ctx, query, c.Args...)
	if err != nil {
		return 0, classify(err)
	}
	defer rows.Close()
	var stored sqlrow.Stored[sql.RawBytes]
	for fields := stored.Fields(); rows.Next(); {
		if err := rows.Scan(fields...); err != nil {
			return 0, err
		}
		row, err := stored.Row(q.Archived)
		if err != nil {
			return 0, err
		}
		if !yield(row) {
			break
		}
	}
	return at, classify(rows.Err())
}

func (b *backend) Totals(ctx context.Context, q store.TotalsQuery) (totals []store.Total, _ error) {
	query, args := totalsSQL(&q, now())
	rows, err := b.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, classify(err)
	}
	defer rows.Close()
	for rows.Next() {
		var (
			t       store.Total
			owner   []byte
			amounts [4][]byte
		)
		sums, into := [...]*store.Sum{&t.Free, &t.Leased, &t.Pinned, &t.Frozen}, []any{&owner, &t.Digits, &t.Holder}
		for i, sum := range sums {
			into = append(into, &sum.Tokens, &amounts[i])
		}
		if err := rows.Scan(into...); err != nil {
			return nil, err
		}
		t.Wallet, t.Type = sqlrow.WalletOf(owner)
		for i, sum := range sums {
			sum.Amount = token.QuantityFromBytes(amounts[i])
		}
		totals = append(totals, t)
	}
	return totals, classify(rows.Err())
}

func totalsSQL(q *store.TotalsQuery, now store.Time) (query string, args []any) {
	var (
		c     sqlrow.Clauses
		split []string
	)
	digits, holder := "0", "''"
	if q.BySize {
		digits = "length(amount)"
		split = append(split, digits)
	}
	if len(q.Holders) > 0 {
		holder = "iif(holder IN (SELECT value FROM json_each(" + c.Arg(jsonArray(q.Holders)) + ")), holder, '')"
		split = append(split, holder)
	}
	at, forever := c.Arg(int64(now)), c.Arg(int64(store.Forever))
	frozen := "flags & " + strconv.Itoa(int(store.Frozen))
	query = "SELECT owner, " + digits + ", " + holder
	for _, state := range []string{
		"until <= " + at + " AND NOT " + frozen,
		"until > " + at + " AND until < " + forever + " AND NOT " + frozen,
		"until = " + forever + " AND NOT " + frozen,
		frozen,
	} {
		query += ", count(*) FILTER (WHERE " + state + "), earmark_sum(amount) FILTER (WHERE " + state + ")"
	}
	group, order := c.Totals(q, split...)
	return query + " FROM earmark_live" + group + order, c.Args
}
