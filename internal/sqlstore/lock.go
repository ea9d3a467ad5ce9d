package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/earmark-go/earmark/store"
)

const (
	// batchTimeout and aloneTimeout end a transaction whose connection has stalled.
	batchTimeout = 15 * time.Second
	aloneTimeout = time.Minute
)

// errRaced is a row that another process inserted after this one found it absent.
var errRaced = fmt.Errorf("%w: a row was inserted meanwhile", ErrContended)

// Rows is the base of a transaction: what it has fetched. It notes what it is asked for and lacks.
type Rows struct {
	tokens         map[TokenKey]store.Row
	records        map[RecordKey]store.Record
	missingTokens  []TokenKey
	missingRecords []RecordKey
	// unsettled says that a row was locked since the absent ones were last asked for.
	unsettled bool
}

func newRows() *Rows {
	return &Rows{tokens: map[TokenKey]store.Row{}, records: map[RecordKey]store.Record{}}
}

func (r *Rows) token(key TokenKey) store.Row {
	row, known := r.tokens[key]
	if row.ID = key.ID; !known {
		r.tokens[key], r.missingTokens = row, append(r.missingTokens, key)
	}
	return row
}

func (r *Rows) record(key RecordKey) store.Record {
	rec, known := r.records[key]
	if rec.Key = key.Key; !known {
		r.records[key], r.missingRecords = rec, append(r.missingRecords, key)
	}
	return rec
}

func (r *Rows) missing() int { return len(r.missingTokens) + len(r.missingRecords) }

// forgetSince takes back the requests for rows that were made after there were so many.
func (r *Rows) forgetSince(tokens, records int) {
	for _, key := range r.missingTokens[tokens:] {
		delete(r.tokens, key)
	}
	for _, key := range r.missingRecords[records:] {
		delete(r.records, key)
	}
	r.missingTokens, r.missingRecords = r.missingTokens[:tokens], r.missingRecords[:records]
}

// recheck asks again for the absent rows that sh does not insert. Nothing locks an absent row, so whoever
// held a lock that this transaction waited for may have added it, and the ops would see half of that commit.
func (r *Rows) recheck(sh *sheet) {
	if r.missing() > 0 || !r.unsettled {
		return
	}
	r.unsettled = false
	for key := range r.tokens {
		if r.tokens[key].Version == 0 && !sh.tokens.writes(key) {
			r.missingTokens = append(r.missingTokens, key)
		}
	}
	for key := range r.records {
		if r.records[key].Version == 0 && !sh.records.writes(key) {
			r.missingRecords = append(r.missingRecords, key)
		}
	}
}

// AddToken takes a row with TokenColumns.
func (r *Rows) AddToken(from Scanner) error {
	var (
		row store.Row
		t   tokenScanner
	)
	err := t.scan(from, &row)
	r.tokens[TokenKey{t.tms, row.ID}], r.unsettled = row, true
	return err
}

// AddRecord takes a row with RecordColumns.
func (r *Rows) AddRecord(from Scanner) error {
	rec, err := scanRecord(from)
	key := RecordKey{rec.TMS, rec.Key}
	rec.TMS = ""
	r.records[key], r.unsettled = rec, true
	return err
}

// resolve runs pass on sh, and fetches the rows that it lacked, until it lacks none.
func (s *Store) resolve(ctx context.Context, tx Tx, sh *sheet, pass func(*Rows)) error {
	rows, now := newRows(), s.Now()
	for fetched := false; ; fetched = true {
		sh.reset(rows, now)
		if pass(rows); fetched && rows.missing() == 0 {
			return nil
		}
		// One order of locking makes deadlocks rare.
		slices.SortFunc(rows.missingRecords, compareRecords)
		slices.SortFunc(rows.missingTokens, compareTokens)
		var err error
		if now, err = tx.Fetch(ctx, rows.missingRecords, rows.missingTokens, rows); err != nil {
			return err
		}
		s.setClock(now)
		rows.missingRecords, rows.missingTokens = nil, nil
	}
}

// resolveOne is resolve for one op. It returns the op's error, or the store's.
func (s *Store) resolveOne(ctx context.Context, tx Tx, sh *sheet, tms string, op store.Op) (opErr error) {
	if err := s.resolve(ctx, tx, sh, func(*Rows) { _, opErr = sh.apply(tms, op, always) }); err != nil {
		return failure(ctx, err)
	}
	return opErr
}

func always() bool { return true }

// runLocked is the locking lane. Calls that cannot commit together are tried apart, so that the one at
// fault holds up no other.
func (s *Store) runLocked(calls []*call) []*call {
	ctx, cancel := context.WithTimeout(context.Background(), batchTimeout)
	defer cancel()
	calls, err := s.commit(ctx, Sharing, calls)
	if errors.Is(err, errRaced) {
		calls, err = s.commit(ctx, Sharing, calls)
	}
	if errors.Is(err, ErrContended) || errors.Is(err, ErrRefused) {
		for _, c := range calls {
			go s.runAlone(c)
		}
	} else {
		s.finishAll(calls, unavailable(err))
	}
	return nil
}

func (s *Store) runAlone(c *call) {
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		left := []*call{c}
		err := s.side.hold(c.ctx, func() (err error) {
			ctx, cancel := context.WithTimeout(c.ctx, aloneTimeout)
			defer cancel()
			left, err = s.commit(ctx, Alone, left)
			return err
		})
		if len(left) == 0 {
			return
		}
		if !errors.Is(err, ErrContended) || !s.pause(c.ctx, pause) {
			if !errors.Is(err, ErrUnsure) || c.ctx.Err() == nil {
				s.finish(c, failure(c.ctx, err))
			} else {
				s.finish(c, errors.Join(c.ctx.Err(), ErrUnsure))
			}
			return
		}
	}
}

// writeLast writes and commits. If it cannot tell whether it did, nor can it tell the watchers what changed.
func (s *Store) writeLast(ctx context.Context, tx Tx, batch *Batch) (written bool, err error) {
	if written, err = tx.Write(ctx, batch, true); errors.Is(err, ErrUnsure) {
		s.watchers.Reset()
	}
	return written, err
}

// commit locks the calls' rows, applies them in turn and finishes them. With an error, it returns those
// that it did not finish.
func (s *Store) commit(ctx context.Context, mode Mode, calls []*call) ([]*call, error) {
	if calls = s.withoutAbandoned(calls); len(calls) == 0 {
		return nil, nil
	}
	// Every call may leave before the transaction ends, and Close must still wait for it.
	s.busy.Add(1)
	defer s.busy.Done()
	tx, err := s.backend.Begin(ctx, mode)
	if err != nil {
		return calls, err
	}
	var (
		sh   sheet
		errs []error
	)
	err = s.resolve(ctx, tx, &sh, func(rows *Rows) {
		errs = errs[:0]
		calls = slices.DeleteFunc(s.withoutAbandoned(calls), func(c *call) bool {
			tokens, records := len(rows.missingTokens), len(rows.missingRecords)
			fits := func() bool { return mode == Alone || len(rows.missingTokens)-tokens <= maxRows }
			_, err := sh.apply(c.tms, c.op, fits)
			if !fits() {
				rows.forgetSince(tokens, records)
				go s.runAlone(c)
				return true
			}
			errs = append(errs, err)
			return false
		})
		rows.recheck(&sh)
	})
	if batch := sh.batch(1, s.id); err == nil && !batch.Empty() {
		var written bool
		if written, err = s.writeLast(ctx, tx, batch); err == nil && !written {
			err = errRaced
		}
	}
	tx.End(ctx)
	if err != nil {
		return calls, err
	}
	s.guesser.remember(&sh, nil)
	s.watchers.Changed(sh.changes(nil, nil))
	s.batchSize.Observe(float64(len(calls)))
	for i, c := range calls {
		s.finish(c, errs[i])
	}
	return nil, nil
}
