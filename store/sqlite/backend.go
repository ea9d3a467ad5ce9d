package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

type backend struct {
	readers readers
	// turn is held by whoever uses writer and slots.
	turn   chan struct{}
	writer *conn
	slots  sqlstore.Memo[sqlstore.TokenKey, slot]
	// self marks this process's rows in the change log, and seen is the last row that it read, or -1.
	self, seen int64
}

func newBackend(ctx context.Context, file driver.Connector) (*backend, error) {
	writer, err := connect(ctx, file)
	if err != nil {
		return nil, err
	}
	if _, err := writer.exec("PRAGMA cache_size = -262144"); err != nil {
		return nil, errors.Join(err, writer.close())
	}
	return &backend{
		readers: readers{file, make(chan *conn, conns)}, turn: make(chan struct{}, 1), writer: writer,
		self: rand.Int64(), seen: -1, //nolint:gosec // It only tells processes apart.
	}, nil
}

// now is the machine's clock, which all the processes on the file share.
func now() store.Time { return store.Time(time.Now().UnixNano()) }

func (b *backend) Amount(q token.Quantity) string {
	digits := q.Decimal()
	return string([]byte{byte('0' + len(digits)/10), byte('0' + len(digits)%10), ':'}) + digits //nolint:gosec // Under 100 digits.
}

func (b *backend) Close() error { return errors.Join(b.readers.close(), b.writer.close()) }

func (b *backend) Swap(ctx context.Context, batch *sqlstore.Batch) (reply sqlstore.Reply, err error) {
	t, err := b.begin(ctx, !batch.Empty())
	if err != nil {
		return reply, err
	}
	defer t.End(ctx)
	reply.Now = now()
	seen, err := b.readLog(&reply)
	if err == nil && !batch.Empty() {
		if lag := time.Duration(reply.Now - batch.GuessedAt); lag < 0 || lag > sqlstore.MaxLag {
			reply.Failed = batch.Ops()
		} else if err = t.swap(batch, &reply); err == nil {
			err = t.commit()
		}
	}
	if err == nil {
		b.seen = seen
	}
	return reply, err
}

// swap writes the ops that it can. An op fails rarely, so rather than keep a savepoint for each, it starts
// again without those that did.
func (t *tx) swap(batch *sqlstore.Batch, reply *sqlstore.Reply) error {
	for {
		failed := len(reply.Failed)
		if err := t.write(batch, reply); err != nil || len(reply.Failed) == failed {
			return err
		}
		if err := t.undo("ROLLBACK"); err != nil {
			return err
		}
		if _, err := t.exec("BEGIN IMMEDIATE"); err != nil {
			return err
		}
	}
}

func (b *backend) readLog(reply *sqlstore.Reply) (seen int64, err error) {
	if b.seen < 0 {
		err = b.writer.query("SELECT coalesce(max(seq), 0) FROM earmark_change", func(row sqlstore.Scanner) error { return row.Scan(&seen) })
		return seen, err
	}
	seen = b.seen
	err = b.writer.query("SELECT seq, iif(source = ?, x'', news) FROM earmark_change WHERE seq > ? ORDER BY seq", func(row sqlstore.Scanner) error {
		var news []byte
		next := seen + 1
		err := row.Scan(&seen, &news)
		if reply.Gap = reply.Gap || seen != next; !reply.Gap {
			reply.News = append(reply.News, news...)
		}
		return err
	}, b.self, b.seen)
	return seen, err
}

func (b *backend) Query(ctx context.Context, query string, args []any, each func(sqlstore.Scanner, store.Time) (bool, error)) error {
	c, err := b.readers.get(ctx)
	if err != nil {
		return err
	}
	defer b.readers.put(c)
	at := now()
	return c.stream(ctx, query, args, func(row sqlstore.Scanner) (bool, error) { return each(row, at) })
}

func (b *backend) Drop(ctx context.Context, tms string, news []byte) error {
	t, err := b.begin(ctx, true)
	if err != nil {
		return err
	}
	defer t.End(ctx)
	for _, rows := range []string{
		"earmark_lease WHERE slot IN (SELECT slot FROM earmark_token_base WHERE tms = ?)",
		"earmark_token_base WHERE tms = ?",
		"earmark_open_record WHERE tms = ?",
		"earmark_closed_record WHERE tms = ?",
	} {
		if _, err := t.exec("DELETE FROM "+rows, tms); err != nil {
			return err
		}
	}
	_, err = t.Write(ctx, &sqlstore.Batch{News: [][]byte{news}}, true)
	return err
}
