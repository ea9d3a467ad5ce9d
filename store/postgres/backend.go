package postgres

import (
	"context"
	"errors"
	"fmt"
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

	undefinedTable       = "42P01"
	serializationFailure = "40001"
	deadlockDetected     = "40P01"
	lockNotAvailable     = "55P03"

	// byIndex makes a transaction's plans independent of statistics, which lag behind an import.
	byIndex = "set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true), set_config('jit', 'off', true)"
)

type backend struct {
	pool *pgxpool.Pool
	// self marks this replica's rows in the change log, and seen is the snapshot at which it last read it.
	self int64
	seen string
	// trimmed is the second in which this replica last trimmed the log.
	trimmed atomic.Int64
}

func (b *backend) Amount(q token.Quantity) string { return q.Decimal() }

func (b *backend) Close() error {
	b.pool.Close()
	return nil
}

func (b *backend) Swap(ctx context.Context, batch *sqlstore.Batch) (sqlstore.Reply, error) {
	conn, err := b.pool.Acquire(ctx)
	if err != nil {
		return sqlstore.Reply{}, err
	}
	defer conn.Release()
	var reply swapReply
	if err := reply.scan(conn.QueryRow(ctx, swapSQL, b.swapArgs(batch, &b.seen)...)); err != nil {
		return sqlstore.Reply{}, classify(err, true)
	}
	b.seen = *reply.snapshot
	return reply.Reply, nil
}

func (b *backend) Query(ctx context.Context, sql string, args []any, each func(sqlstore.Scanner, store.Time) (bool, error)) error {
	var (
		pipeline pgx.Batch
		now      int64
	)
	pipeline.Queue("SELECT earmark_now(), set_config('enable_sort', 'off', true), " + byIndex).QueryRow(func(row pgx.Row) error {
		return row.Scan(&now, nil, nil, nil, nil)
	})
	pipeline.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
		for more := true; more && err == nil && rows.Next(); {
			more, err = each(rows, store.Time(now))
		}
		return err
	})
	return b.pool.SendBatch(ctx, &pipeline).Close()
}

func (b *backend) Drop(ctx context.Context, tms string, news []byte) error {
	var pipeline pgx.Batch
	pipeline.Queue("DELETE FROM earmark_record WHERE tms = $1", tms)
	pipeline.Queue("DELETE FROM earmark_token WHERE tms = $1", tms)
	pipeline.Queue(swapSQL, b.swapArgs(&sqlstore.Batch{News: [][]byte{news}}, nil)...)
	return b.pool.SendBatch(ctx, &pipeline).Close()
}

// classify marks an error for sqlstore. commits says that a commit was among what was sent.
func classify(err error, commits bool) error {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case err == nil:
		return nil
	case !ok || refusal.SeverityUnlocalized != "ERROR":
		if commits {
			return fmt.Errorf("%w: %w", sqlstore.ErrUnsure, err)
		}
		return err
	case refusal.Code == serializationFailure, refusal.Code == deadlockDetected, refusal.Code == lockNotAvailable:
		return fmt.Errorf("%w: %w", sqlstore.ErrContended, err)
	}
	return fmt.Errorf("%w: %w", sqlstore.ErrRefused, err)
}
