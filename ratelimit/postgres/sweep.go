package postgres

import (
	"context"
	_ "embed"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	sweepPeriod = time.Minute
	sweepRows   = 1000 // few enough that a request for one of them hardly waits
)

//go:embed sweep.sql
var sweepSQL string

// sweep removes the rows of full buckets at each tick. A failure is left for the next tick: it is the
// requests that report an outage.
func (s *store) sweep(ctx context.Context, ticks <-chan time.Time) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			for more := true; more; {
				more, _ = s.sweepSome(ctx)
			}
		}
	}
}

func (s *store) sweepSome(ctx context.Context) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, sweepPeriod)
	defer cancel()
	err = s.run(ctx, func(batch *pgx.Batch) {
		batch.Queue(sweepSQL, sweepRows).Exec(func(tag pgconn.CommandTag) error {
			more = tag.RowsAffected() == sweepRows
			return nil
		})
	})
	return more, err
}
