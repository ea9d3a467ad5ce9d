package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
)

// backend writes on one connection, and reads beside it on the others.
type backend struct {
	db *sql.DB
	// load and log are loadSQL and logSQL on any connection.
	load, log *sql.Stmt
	writer    *writer
}

func newBackend(ctx context.Context, db *sql.DB) (*backend, error) {
	load, err := db.PrepareContext(ctx, loadSQL)
	if err != nil {
		return nil, err
	}
	log, err := db.PrepareContext(ctx, logSQL)
	if err != nil {
		return nil, err
	}
	w, err := newWriter(ctx, db)
	return &backend{db: db, load: load, log: log, writer: w}, err
}

// now is the machine's clock, which all the processes on the file share.
func now() store.Time { return store.Time(time.Now().UnixNano()) }

func (b *backend) Close() error { return errors.Join(b.writer.close(), b.db.Close()) }

// errHalfWritten rolls back a batch in which a set conflicted after some of its writes.
var errHalfWritten = errors.New("a set is half written")

// Commit starts again without the sets that conflict. That is rare, so it costs less than a savepoint for each.
func (b *backend) Commit(ctx context.Context, batch store.Batch) (store.Outcome, error) {
	outcome := store.Outcome{Now: now()}
	if len(batch.Sets) == 0 {
		err := readLog(ctx, b.log, &batch, &outcome)
		return outcome, err
	}
	for {
		err := b.writer.transact(ctx, func(t *txn) error { return t.commitBatch(&batch, &outcome) })
		if !errors.Is(err, errHalfWritten) {
			return outcome, err
		}
	}
}

// commitBatch applies the sets that are not among the outcome's conflicts, and adds those that conflict now.
func (t *txn) commitBatch(batch *store.Batch, outcome *store.Outcome) error {
	outcome.Now = now()
	halfWritten := false
	for i := range batch.Sets {
		if slices.Contains(outcome.Conflicts, i) {
			continue
		}
		before := t.written
		made, err := t.apply(&batch.Sets[i], outcome.Now)
		if err != nil {
			return err
		}
		if !made {
			outcome.Conflicts, halfWritten = append(outcome.Conflicts, i), halfWritten || t.written > before
		}
	}
	if halfWritten {
		return errHalfWritten
	}
	slices.Sort(outcome.Conflicts)
	if batch.Reader == 0 {
		return nil
	}
	log, err := t.prepared(logSQL)
	if err != nil {
		return err
	}
	return readLog(context.Background(), log, batch, outcome)
}

func (b *backend) Transact(ctx context.Context, work func(store.Txn) error) error {
	return b.writer.transact(ctx, func(t *txn) error { return work(t) })
}

func (b *backend) Drop(ctx context.Context, tms string) error {
	return b.writer.transact(ctx, func(t *txn) error {
		t.addChanges([]store.Change{{Kind: store.Reset, Row: &store.Row{Key: store.Key{TMS: tms}}}})
		for _, archived := range []bool{false, true} {
			if _, err := t.exec("DELETE FROM "+sqlrow.Table(archived)+" WHERE substr(owner, 2, length(?1)) = ?1", []byte(tms+"\x00")); err != nil {
				return err
			}
		}
		return nil
	})
}
