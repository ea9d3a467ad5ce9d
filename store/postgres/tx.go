package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
)

const rollbackTimeout = time.Second

// modes has how each kind of transaction begins and reads. The idle timeout frees the locks of a process
// that froze or was cut off.
var modes = [...]struct{ begin, lockTimeout, idleTimeout, lock string }{
	sqlstore.Reading:   {"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", "0", "1min", "OFFSET 0"},
	sqlstore.Sharing:   {"BEGIN ISOLATION LEVEL READ COMMITTED", "250ms", "5s", "FOR UPDATE"},
	sqlstore.Alone:     {"BEGIN ISOLATION LEVEL READ COMMITTED", "250ms", "20s", "FOR UPDATE"},
	sqlstore.Importing: {"BEGIN ISOLATION LEVEL READ COMMITTED", "0", "5min", "OFFSET 0"},
}

type tx struct {
	*backend
	conn *pgxpool.Conn
	lock string
	// next is sent with the next call, so that beginning costs no round trip.
	next pgx.Batch
}

func (b *backend) Begin(ctx context.Context, mode sqlstore.Mode) (sqlstore.Tx, error) {
	return b.begin(ctx, mode)
}

func (b *backend) begin(ctx context.Context, mode sqlstore.Mode) (*tx, error) {
	conn, err := b.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	m := modes[mode]
	t := &tx{backend: b, conn: conn, lock: m.lock}
	t.next.Queue(m.begin)
	t.next.Queue(`SELECT set_config('lock_timeout', $1, true), set_config('idle_in_transaction_session_timeout', $2, true),
		set_config('plan_cache_mode', 'force_generic_plan', true), `+byIndex, m.lockTimeout, m.idleTimeout)
	return t, nil
}

func (t *tx) send(ctx context.Context) error {
	pipeline := t.next
	t.next = pgx.Batch{}
	return t.classify(t.conn.SendBatch(ctx, &pipeline).Close(), false)
}

func (t *tx) Fetch(ctx context.Context, records []sqlstore.RecordKey, tokens []sqlstore.TokenKey, into *sqlstore.Rows) (now store.Time, err error) {
	if len(records) > 0 {
		t.next.Queue(`SELECT r.* FROM unnest($1::text[], $2::smallint[], $3::text[]) AS k (t, k, n),
			LATERAL (SELECT `+sqlstore.RecordColumns+` FROM earmark_record WHERE (tms, kind, name) = (k.t, k.k, k.n) `+t.lock+`) AS r`,
			column(records, func(k *sqlstore.RecordKey) string { return k.TMS }),
			column(records, func(k *sqlstore.RecordKey) int16 { return int16(k.Kind) }),
			column(records, func(k *sqlstore.RecordKey) string { return k.Name }),
		).Query(eachRow(into.AddRecord))
	}
	if len(tokens) > 0 {
		t.next.Queue(`SELECT t.* FROM unnest($1::text[], $2::text[]) AS k (t, i),
			LATERAL (SELECT `+sqlstore.TokenColumns+` FROM earmark_token WHERE (tms, id) = (k.t, k.i) `+t.lock+`) AS t`,
			column(tokens, func(k *sqlstore.TokenKey) string { return k.TMS }),
			column(tokens, func(k *sqlstore.TokenKey) string { return k.ID.String() }),
		).Query(eachRow(into.AddToken))
	}
	t.next.Queue("SELECT earmark_now()").QueryRow(func(row pgx.Row) error { return row.Scan((*int64)(&now)) })
	err = t.send(ctx)
	return now, err
}

func column[K, V any](keys []K, value func(*K) V) []V {
	values := make([]V, len(keys))
	for i := range keys {
		values[i] = value(&keys[i])
	}
	return values
}

func eachRow(add func(sqlstore.Scanner) error) func(pgx.Rows) error {
	return func(rows pgx.Rows) (err error) {
		for err == nil && rows.Next() {
			err = add(rows)
		}
		return err
	}
}

// Write can commit in the same round trip, because a write that fails leaves nothing behind.
func (t *tx) Write(ctx context.Context, batch *sqlstore.Batch, commit bool) (bool, error) {
	if t.next.Len() > 0 {
		if err := t.send(ctx); err != nil {
			return false, err
		}
	}
	out, err := t.write(ctx, t.conn.Conn(), &request{layout: layOut(batch, &places{}), commit: commit})
	return err == nil && out.written, t.classify(err, commit)
}

func (t *tx) End(ctx context.Context) {
	// The pool closes a connection that is still in a transaction, which rolls it back as well.
	defer t.conn.Release()
	if t.conn.Conn().PgConn().TxStatus() != 'I' {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeout)
		defer cancel()
		_, _ = t.conn.Exec(ctx, "ROLLBACK")
	}
}
