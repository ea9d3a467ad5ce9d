package postgres

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
)

const (
	// A batch that does not check first waits only hastily for a row, since two such may each wait for the other.
	// A careful one waits for nothing but a key that another is inserting, which an import may keep for long.
	hastily, carefully = "10ms", "50ms"
	// carefulBatches is how many batches check first after one that had a conflict. Conflicts seldom come alone.
	carefulBatches = 3
)

var spareWrites = sync.Pool{New: func() any { return new(writes) }}

// Commit calls earmark_commit again without the sets that conflict, until the rest go through. A call without
// sets waits for no standby, and shows nothing but hints.
func (b *backend) Commit(ctx context.Context, batch store.Batch) (outcome store.Outcome, _ error) {
	w := spareWrites.Get().(*writes)
	defer spareWrites.Put(w)
	outcome.Cursor = batch.Cursor
	for done := false; !done; {
		w.reset(batch.Sets, outcome.Conflicts)
		careful := w.needsCare || b.careful.Load() > 0
		changed, err := b.commit(ctx, w, careful, batch.Reader, &outcome)
		if errors.Is(err, store.ErrBusy) && !careful {
			b.careful.Store(carefulBatches)
			continue
		}
		if err != nil && !errors.Is(err, store.ErrBusy) && !errors.Is(err, store.ErrRefused) {
			b.log.interrupted.Store(true)
		}
		if err != nil {
			return store.Outcome{}, err
		}
		conflicts := conflictsOf(batch.Sets, w, changed, &outcome)
		outcome.Conflicts = append(outcome.Conflicts, conflicts...)
		done = len(conflicts) == 0 || len(outcome.Conflicts) == len(batch.Sets)
		if len(conflicts) > 0 {
			b.careful.Store(carefulBatches)
		} else if len(batch.Sets) > 0 && b.careful.Load() > 0 {
			b.careful.Add(-1)
		}
	}
	slices.Sort(outcome.Conflicts)
	if batch.Reader != 0 {
		interrupted := b.log.interrupted.Swap(false)
		outcome.Gap = outcome.Gap || interrupted
	}
	return outcome, nil
}

// conflictsOf returns the sets that kept a call from writing: by the rows that had changed, or by the time.
func conflictsOf(sets []store.WriteSet, w *writes, changed []int, outcome *store.Outcome) (conflicts []int) {
	for _, place := range changed {
		conflicts = append(conflicts, w.all[place-1].set)
	}
	for i := range sets {
		if (outcome.Now < sets[i].From || outcome.Now >= sets[i].Until) && !slices.Contains(outcome.Conflicts, i) {
			conflicts = append(conflicts, i)
		}
	}
	slices.Sort(conflicts)
	return slices.Compact(conflicts)
}

func (b *backend) commit(ctx context.Context, w *writes, careful bool, reader uint64, outcome *store.Outcome) (changed []int, _ error) {
	s, err := b.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer s.end(ctx)
	call := commitCall{lockWait: hastily, careful: careful, reader: reader}
	if careful {
		call.lockWait = carefully
	}
	return s.callCommit(ctx, w, call, outcome)
}

// commitCall is the arguments of earmark_commit besides its writes.
type commitCall struct {
	lockWait string
	careful  bool
	reader   uint64
}

// callCommit returns the places of the writes whose rows had changed. It sets the outcome's time, and reads the
// change log on from its cursor.
func (s *session) callCommit(ctx context.Context, w *writes, call commitCall, outcome *store.Outcome) (changed []int, _ error) {
	args := newArguments()
	defer args.free()
	scalar(args, text, s.schema)
	scalar(args, text, call.lockWait)
	scalar(args, boolean, call.careful)
	w.addTo(args)
	scalar(args, bigint, int64(call.reader))
	addUnseen(args, outcome.Cursor)
	args.bytes(s.log.trimFrom(len(w.entry) > 0))
	args.bytes(outcome.Cursor)

	name, types := "", s.conn.Conn().TypeMap()
	if s.prepares {
		name = s.sql.commitName
	}
	// The server sends its row before it commits, which may yet fail.
	read := *outcome
	err := s.committing(ctx, name, s.sql.commit, args, func(values [][]byte) error {
		trimmedTo, cursor, unread, places, clock := values[0], values[1], values[2], values[3], values[4]
		s.log.trimmedUpTo(trimmedTo)
		read.Now = store.Time(binary.BigEndian.Uint64(clock))
		if unread != nil {
			var runs []pgtype.DriverBytes
			if err := types.Scan(pgtype.ByteaArrayOID, pgx.BinaryFormatCode, unread, &runs); err != nil {
				return err
			}
			readLog(&read, runs, cursor)
		}
		if places == nil {
			return nil
		}
		return types.Scan(pgtype.Int4ArrayOID, pgx.BinaryFormatCode, places, &changed)
	})
	if err == nil {
		*outcome = read
	}
	return changed, err
}

func (b *backend) Transact(ctx context.Context, work func(store.Txn) error) error {
	s, err := b.begin(ctx, patiently)
	if err != nil {
		return err
	}
	defer s.end(ctx)
	// This frees the locks of a process that froze or was cut off.
	s.queued.Queue("SELECT set_config('idle_in_transaction_session_timeout', '5min', true)")
	if err := work(&txn{session: s}); err != nil {
		return err
	}
	return s.commit(ctx)
}

type txn struct {
	*session
	locks bool
}

func (t *txn) Load(ctx context.Context, keys []store.Key, lock bool) (_ []*store.Row, now store.Time, _ error) {
	sql := t.sql.load
	if lock {
		sql = t.sql.loadLocked
	}
	if lock && !t.locks {
		t.locks = true
		t.queued.Queue("SELECT set_config('lock_timeout', $1, true), set_config('idle_in_transaction_session_timeout', '20s', true)", briefly)
	}
	rows := t.queueLoad(sql, keys)
	t.queueNow(&now)
	if err := t.send(ctx); err != nil {
		return nil, 0, classify(err, false)
	}
	return rows, now, nil
}

func (t *txn) Write(ctx context.Context, set store.WriteSet) (bool, error) {
	if t.queued.Len() > 0 {
		if err := t.send(ctx); err != nil {
			return false, classify(err, false)
		}
	}
	call := commitCall{lockWait: patiently, careful: true}
	if t.locks {
		call.lockWait = briefly
	}
	var (
		w       writes
		outcome store.Outcome
	)
	sets := []store.WriteSet{set}
	w.reset(sets, nil)
	changed, err := t.callCommit(ctx, &w, call, &outcome)
	return err == nil && len(conflictsOf(sets, &w, changed, &outcome)) == 0, known(err)
}

func (b *backend) Drop(ctx context.Context, tms string) error {
	return b.Transact(ctx, func(t store.Txn) error {
		for _, archived := range []bool{false, true} {
			// Naming every kind lets the index find the TMS.
			t.(*txn).queued.Queue("DELETE FROM "+b.schema+"."+sqlrow.Table(archived)+
				` USING generate_series(0, 255) AS kind WHERE owner >= set_byte($1, 0, kind) AND owner < set_byte($1, 0, kind) || '\xff'`,
				[]byte("?"+tms+"\x00"))
		}
		reset := store.Change{Kind: store.Reset, Row: &store.Row{Key: store.Key{TMS: tms}}}
		_, err := t.Write(ctx, store.WriteSet{Until: store.Forever, Changes: []store.Change{reset}})
		return err
	})
}
