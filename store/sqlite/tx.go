package sqlite

import (
	"context"
	"fmt"
	"slices"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
)

// The change log keeps at least logRows rows, and is trimmed once in trimEvery.
const logRows, trimEvery = 1024, 64

type tx struct {
	*backend
	*conn
	committed bool
	release   func()
	// lastSlot is the last that this transaction gave out of those that it took.
	lastSlot int64
	// continued says that it has written a batch. The slots of that must not be remembered, since
	// after a rollback they go to other tokens.
	continued bool
}

func (b *backend) Begin(ctx context.Context, mode sqlstore.Mode) (sqlstore.Tx, error) {
	if mode != sqlstore.Reading {
		return b.begin(ctx, true)
	}
	c, err := b.readers.get(ctx)
	if err != nil {
		return nil, err
	}
	return (&tx{backend: b, conn: c, release: func() { b.readers.put(c) }}).start(ctx, "BEGIN")
}

// begin starts a transaction on the writer. One that writes has the whole file to itself.
func (b *backend) begin(ctx context.Context, writes bool) (*tx, error) {
	select {
	case b.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, fmt.Errorf("%w: %w", sqlstore.ErrContended, ctx.Err())
	}
	t := &tx{backend: b, conn: b.writer, release: func() { <-b.turn }}
	if writes {
		return t.start(ctx, "BEGIN IMMEDIATE")
	}
	return t.start(ctx, "BEGIN")
}

func (t *tx) start(ctx context.Context, begin string) (*tx, error) {
	if _, err := t.exec(begin); err != nil {
		t.End(ctx)
		return nil, err
	}
	return t, nil
}

func (t *tx) commit() error {
	if _, err := t.exec("COMMIT"); err != nil {
		// A commit whose sync failed can still be in the log, and be found there after a crash.
		return fmt.Errorf("%w: %s", sqlstore.ErrUnsure, err.Error())
	}
	t.committed = true
	return nil
}

// undo runs a rollback, which also gives back the slots that were taken.
func (t *tx) undo(rollback string) error {
	t.lastSlot = 0
	_, err := t.exec(rollback)
	return err
}

func (t *tx) End(context.Context) {
	if !t.committed {
		_, _ = t.exec("ROLLBACK") // fails only if an error has already rolled back
	}
	t.release()
}

func (t *tx) Fetch(ctx context.Context, records []sqlstore.RecordKey, tokens []sqlstore.TokenKey, into *sqlstore.Rows) (store.Time, error) {
	err := ctx.Err()
	for i := 0; i < len(records) && err == nil; i++ {
		k := records[i]
		err = t.query("SELECT "+sqlstore.RecordColumns+" FROM earmark_record WHERE tms = ? AND kind = ? AND name = ?",
			into.AddRecord, k.TMS, int64(k.Kind), k.Name)
	}
	for i := 0; i < len(tokens) && err == nil; i++ {
		k := tokens[i]
		err = t.query("SELECT "+sqlstore.TokenColumns+" FROM earmark_token WHERE tms = ? AND id = ?", into.AddToken, k.TMS, k.ID.String())
	}
	return now(), err
}

func (t *tx) Write(ctx context.Context, batch *sqlstore.Batch, commit bool) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	defer func() { t.continued = true }()
	if !commit && batch.Empty() && len(batch.Records) == 0 && batch.NewTokens == len(batch.Tokens) {
		return t.insertTokens(batch.Tokens)
	}
	if _, err := t.exec("SAVEPOINT batch"); err != nil {
		return false, err
	}
	var reply sqlstore.Reply
	err := t.write(batch, &reply)
	if err == nil && len(reply.Failed) > 0 {
		err = t.undo("ROLLBACK TO batch")
	}
	if err == nil {
		_, err = t.exec("RELEASE batch")
	}
	if err == nil && commit {
		err = t.commit()
	}
	return err == nil && len(reply.Failed) == 0, err
}

// write makes the writes of the ops that reply does not list as failed, and adds to it those that miss.
func (t *tx) write(batch *sqlstore.Batch, reply *sqlstore.Reply) error {
	hit := func(op int, write func() (bool, error)) (bool, error) {
		if slices.Contains(reply.Failed, op) {
			return true, nil
		}
		ok, err := write()
		if !ok {
			reply.Failed = append(reply.Failed, op)
		}
		return ok, err
	}
	for i := range batch.Records {
		w := &batch.Records[i]
		if _, err := hit(w.Op, func() (bool, error) { return t.writeRecord(w) }); err != nil {
			return err
		}
	}
	for i := range batch.Tokens {
		w := &batch.Tokens[i]
		if ok, err := hit(w.Op, func() (bool, error) { return t.writeToken(w) }); err != nil {
			return err
		} else if !ok {
			reply.Missed = append(reply.Missed, i)
		}
	}
	var news []byte
	for op := range batch.News {
		if !slices.Contains(reply.Failed, op) {
			news = append(news, batch.News[op]...)
		}
	}
	return t.log(news)
}

func (t *tx) log(news []byte) error {
	if len(news) == 0 {
		return nil
	}
	result, err := t.exec("INSERT INTO earmark_change (source, news) VALUES (?, ?)", t.self, news)
	if err != nil {
		return err
	}
	seq, err := result.LastInsertId()
	if err == nil && seq%trimEvery == 0 {
		_, err = t.exec("DELETE FROM earmark_change WHERE seq <= ?", seq-logRows)
	}
	return err
}
