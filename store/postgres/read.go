package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

func (b *backend) Load(ctx context.Context, keys []store.Key) (rows []*store.Row, now store.Time, _ error) {
	err := b.read(ctx, func(s *session) {
		rows = s.queueLoad(s.sql.load, keys)
		s.queueNow(&now)
	})
	if err != nil {
		return nil, 0, err
	}
	return rows, now, nil
}

// queueLoad returns the list that the statement is going to fill.
func (s *session) queueLoad(sql string, keys []store.Key) []*store.Row {
	found, digests := make([]*store.Row, len(keys)), make([]pgtype.UUID, len(keys))
	for i := range keys {
		digests[i] = pgtype.UUID{Bytes: sqlrow.DigestOf(&keys[i]), Valid: true}
	}
	s.queued.Queue(sql, digests).Query(func(rows pgx.Rows) error {
		var (
			place    int
			archived bool
			stored   sqlrow.Stored[pgtype.DriverBytes]
		)
		_, err := pgx.ForEachRow(rows, append([]any{&place, &archived}, stored.Fields()...), func() error {
			row, err := stored.Row(archived)
			if err != nil {
				return err
			}
			if row.Key != keys[place-1] {
				return fmt.Errorf("%q and %q have the same digest", row.Name, keys[place-1].Name)
			}
			found[place-1] = row
			return nil
		})
		return err
	})
	return found
}

func (b *backend) Scan(ctx context.Context, q store.Query, yield func(*store.Row) bool) (now store.Time, _ error) {
	var clauses sqlrow.Clauses
	sql := "SELECT " + columns + " FROM " + b.schema + "." + sqlrow.Table(q.Archived) + clauses.Scan(&q)
	err := b.read(ctx, func(s *session) {
		s.queueNow(&now)
		s.queued.Queue("SELECT set_config('enable_sort', 'off', true)")
		s.queued.Queue(sql, clauses.Args...).Query(func(rows pgx.Rows) error {
			var stored sqlrow.Stored[pgtype.DriverBytes]
			for fields, more := stored.Fields(), true; more && rows.Next(); {
				if err := rows.Scan(fields...); err != nil {
					return err
				}
				row, err := stored.Row(q.Archived)
				if err != nil {
					return err
				}
				more = yield(row)
			}
			return nil
		})
	})
	return now, err
}

func (b *backend) Totals(ctx context.Context, q store.TotalsQuery) (totals []store.Total, _ error) {
	var (
		clauses sqlrow.Clauses
		split   []string
	)
	digits, holder := "0", "''"
	if q.BySize {
		digits, split = "get_byte(rank, 0)", append(split, "digits")
	}
	if len(q.Holders) > 0 {
		holder, split = "CASE WHEN holder <> '' AND holder = ANY ("+clauses.Arg(q.Holders)+"::text[]) THEN holder ELSE '' END", append(split, "whose")
	}
	sql := strings.NewReplacer("{schema}", b.schema, "{digits}", digits, "{holder}", holder).Replace(totalsSQL) + clauses.Totals(&q, split...)
	err := b.read(ctx, func(s *session) {
		if len(split) == 0 {
			s.queued.Queue("SELECT set_config('enable_sort', 'off', true)")
		}
		s.queued.Queue(sql, clauses.Args...).Query(func(rows pgx.Rows) (err error) {
			totals, err = pgx.CollectRows(rows, scanTotal)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return totals, nil
}

func scanTotal(row pgx.CollectableRow) (t store.Total, err error) {
	sums := [...]*store.Sum{&t.Free, &t.Leased, &t.Pinned, &t.Frozen}
	var (
		owner   []byte
		amounts [len(sums)]*string
	)
	into := []any{&owner, &t.Digits, &t.Holder}
	for i, sum := range sums {
		into = append(into, &sum.Tokens, &amounts[i])
	}
	if err := row.Scan(into...); err != nil {
		return t, err
	}
	t.Wallet, t.Type = sqlrow.WalletOf(owner)
	for i := 0; i < len(sums) && err == nil; i++ {
		if amounts[i] != nil {
			sums[i].Amount, err = token.ParseQuantity(*amounts[i])
		}
	}
	return t, err
}
