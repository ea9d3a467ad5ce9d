package postgres

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const (
	connectTimeout = 10 * time.Second
	// pingTimeout keeps an idle connection that has gone silent from using up a whole batch's time.
	pingTimeout = 2 * time.Second

	serializationFailure = "40001"
	deadlockDetected     = "40P01"
	lockNotAvailable     = "55P03"

	// byIndex makes a transaction's plans independent of statistics, which lag behind an import.
	byIndex = "set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true), set_config('jit', 'off', true)"
)

type backend struct {
	pool *pgxpool.Pool
	// pooled says that a pooler stands before the database, so a session keeps no prepared statement.
	pooled bool
	// self marks the rows in the change log that this replica need not read.
	self atomic.Int64
	log  changeLog

	// Only Swap uses these.
	seen     cursor
	places   places
	wariness wariness
}

func (b *backend) rename() { b.self.Store(rand.Int64()) } //nolint:gosec // It only tells replicas apart.

func (b *backend) Amount(q token.Quantity) string { return q.Decimal() }

func (b *backend) Close() error {
	b.pool.Close()
	return nil
}

func (b *backend) Query(ctx context.Context, sql string, args []any, each func(sqlstore.Scanner, store.Time) (bool, error)) error {
	var (
		pipeline pgx.Batch
		now      int64
	)
	pipeline.Queue("BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY") // even a read can fail if it is serializable
	pipeline.Queue("SELECT earmark_now(), set_config('enable_sort', 'off', true), " + byIndex).QueryRow(func(row pgx.Row) error {
		return row.Scan(&now, nil, nil, nil, nil)
	})
	pipeline.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
		for more := true; more && err == nil && rows.Next(); {
			more, err = each(rows, store.Time(now))
		}
		return err
	})
	pipeline.Queue("COMMIT")
	return b.pool.SendBatch(ctx, &pipeline).Close()
}

func (b *backend) Drop(ctx context.Context, tms string, news []byte) error {
	t, err := b.begin(ctx, sqlstore.Importing)
	if err != nil {
		return err
	}
	defer t.End(ctx)
	t.next.Queue("DELETE FROM earmark_record WHERE tms = $1", tms)
	t.next.Queue("DELETE FROM earmark_token WHERE tms = $1", tms)
	_, err = t.Write(ctx, &sqlstore.Batch{News: [][]byte{news}}, true)
	return err
}

// classify marks an error for sqlstore. commits says that a commit was among what was sent.
func (b *backend) classify(err error, commits bool) error {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case err == nil:
		return nil
	case !ok || refusal.SeverityUnlocalized != "ERROR":
		if commits {
			b.rename() // It may land yet, and then only the log will say so.
			return fmt.Errorf("%w: %w", sqlstore.ErrUnsure, err)
		}
		return err
	case refusal.Code == serializationFailure, refusal.Code == deadlockDetected, refusal.Code == lockNotAvailable:
		return fmt.Errorf("%w: %w", sqlstore.ErrContended, err)
	}
	return fmt.Errorf("%w: %w", sqlstore.ErrRefused, err)
}
