package commit

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/access"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
)

// Import applies a stream of deposits as one atomic step, and returns how many tokens they added. Each is
// written before the next is asked for. It locks only what it writes, since it may run for long.
func (s *Store) Import(ctx context.Context, tms string, deposits iter.Seq2[rules.Deposit, error]) (added int, _ error) {
	var (
		changes []store.Change
		refusal refusedError
		begun   bool
	)
	work := func(ctx context.Context, txn store.Txn) error {
		begun = true
		for deposit, err := range deposits {
			if err != nil {
				return refusedError{err}
			}
			step, err := s.importOne(ctx, txn, tms, deposit)
			if err != nil {
				return err
			}
			added, changes = added+step.added, summarize(append(changes, step.changes...))
		}
		return write(ctx, txn, store.WriteSet{Changes: changes, Until: store.Forever})
	}
	err := s.imports.hold(ctx, "", func() error {
		return s.call(ctx, 0, func(ctx context.Context) error {
			for {
				err := s.Transact(ctx, func(txn store.Txn) error { return work(ctx, txn) })
				refusal, _ = errors.AsType[refusedError](err)
				if begun || !errors.Is(err, store.ErrBusy) || !s.pause(ctx, time.Millisecond) {
					return err
				}
			}
		})
	})
	switch {
	case refusal.error != nil:
		return 0, refusal.error
	case err != nil:
		s.doubt(err, store.WriteSet{Changes: changes})
		return 0, err
	}
	s.publish(changes)
	return added, nil
}

type imported struct {
	added   int
	changes []store.Change
}

// refusedError marks an error as the caller's or a rule's, rather than the store's.
type refusedError struct{ error }

func (s *Store) importOne(ctx context.Context, txn store.Txn, tms string, deposit rules.Deposit) (step imported, _ error) {
	op := &lockedOp{keys: make([]store.Key, len(deposit)), decide: func(rows rules.Rows, now store.Time) (view *rules.View, err error) {
		view = new(rules.View)
		step.added, err = rules.Run(view, tms, now, access.Of(ctx), rows, deposit.Apply)
		return view, err
	}}
	for i := range deposit {
		op.keys[i] = store.TokenKey(tms, deposit[i].ID)
	}
	for {
		set, errs, err := s.decideIn(ctx, txn, []*lockedOp{op}, false)
		if err != nil {
			return step, err
		}
		if errs[0] != nil {
			return step, refusedError{errs[0]}
		}
		// A check would lock a token that is only named again, and hold up its payments.
		set.Writes = slices.DeleteFunc(set.Writes, func(w store.Write) bool { return w.Old == w.New })
		err = write(ctx, txn, set)
		if !errors.Is(err, errInserted) || !s.pause(ctx, 5*time.Millisecond) {
			step.changes = appendChanges(nil, set.Writes, s.id)
			return step, err
		}
	}
}
