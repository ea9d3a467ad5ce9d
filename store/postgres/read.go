package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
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
	clauses := sqlrow.Clauses{UUIDs: true}
	sql := "SELECT " + columns + " FROM " + b.schema + "." + sqlrow.Table(q.Archived) + clauses.Scan(&q)
	err := b.read(ctx, func(s *session) {
		s.queueNow(&now)
		s.queued.Queue(noSort)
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
