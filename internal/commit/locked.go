package commit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/earmark-go/earmark/internal/access"
	"github.com/earmark-go/earmark/internal/batch"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// errInserted is a row that another process inserted after this one found it absent. No lock prevents that.
var errInserted = fmt.Errorf("%w: a row was inserted meanwhile", store.ErrBusy)

// lockedOp is an operation that is decided inside a transaction, on rows that are locked.
type lockedOp struct {
	// ctx is the caller's. It can end an operation that runs alone, but never a batch.
	ctx   context.Context
	group string
	// keys are the rows that it is expected to read.
	keys []store.Key
	// spent is the Op's.
	spent map[token.ID]bool
	// decide runs the rule. What it returned last counts.
	decide func(rules.Rows, store.Time) (*rules.View, error)
}

type lockedCall = batch.Call[*lockedOp, struct{}]

func doLocked[T any](ctx context.Context, s *Store, op *Op, rule func(*rules.View) (T, error), keys []store.Key, alone bool) (none T, _ error) {
	var (
		result T
		view   = new(rules.View)
	)
	tms, caller := op.TMS, access.Of(ctx)
	locked := &lockedOp{ctx: ctx, group: op.Group, keys: keys, spent: op.Spent, decide: func(rows rules.Rows, now store.Time) (_ *rules.View, err error) {
		result, err = rules.Run(view, tms, now, caller, rows, rule)
		return view, err
	}}
	var call *lockedCall
	if !alone && len(keys) <= maxRows {
		call = s.locks.Add(locked, op.Group, len(keys))
	} else {
		call = batch.Started[*lockedOp, struct{}](locked)
		go s.lockAlone(call)
	}
	if _, err := await(ctx, s, op, call); err != nil {
		return none, err
	}
	op.committed(ctx, view)
	return result, nil
}

// lockBatch runs operations in one transaction. If they cannot commit together they are tried apart, so that
// the one at fault holds up no other.
func (s *Store) lockBatch(calls []*lockedCall) {
	err := s.transact(context.Background(), batchTimeout, calls)
	if errors.Is(err, errInserted) {
		err = s.transact(context.Background(), batchTimeout, calls)
	}
	for _, c := range calls {
		switch {
		case mayBeOneSet(err):
			go s.lockAlone(c)
		case err != nil:
			c.Finish(struct{}{}, err)
		}
	}
}

// lockAlone tries an operation until its rows are free. It gives up its connection between tries, so that
// operations which wait for a stuck row do not keep them all.
func (s *Store) lockAlone(c *lockedCall) {
	ctx := c.In.ctx
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := s.alone.hold(ctx, c.In.group, func() error { return s.transact(ctx, aloneTimeout, []*lockedCall{c}) })
		if err == nil {
			return
		}
		if !errors.Is(err, store.ErrBusy) || !s.pause(ctx, pause) {
			c.Finish(struct{}{}, err)
			return
		}
	}
}

// transact locks the calls' rows, applies their rules in turn and commits. Unless it fails, it finishes the calls.
func (s *Store) transact(ctx context.Context, timeout time.Duration, calls []*lockedCall) error {
	var (
		set  store.WriteSet
		errs []error
	)
	err := s.call(ctx, timeout, func(ctx context.Context) error {
		return s.Transact(ctx, func(txn store.Txn) (err error) {
			ops := make([]*lockedOp, len(calls))
			for i, c := range calls {
				ops[i] = c.In
			}
			set, errs, err = s.decideIn(ctx, txn, ops, true)
			if err != nil {
				return err
			}
			set.Changes = appendChanges(nil, set.Writes, s.id)
			for _, op := range ops {
				markSpent(set.Changes, op.spent)
			}
			return write(ctx, txn, set)
		})
	})
	if err != nil {
		s.doubt(err, set)
		return err
	}
	s.meters.batchSize.Observe(float64(len(calls)))
	s.cache.update(set.Writes)
	s.publish(set.Changes)
	for i, c := range calls {
		c.Finish(struct{}{}, errs[i])
	}
	return nil
}

// write makes a set within a transaction, and logs a summary of its changes if they are many.
func write(ctx context.Context, txn store.Txn, set store.WriteSet) error {
	set.Changes = summarize(set.Changes)
	written, err := txn.Write(ctx, set)
	if err == nil && !written {
		return errInserted
	}
	return err
}

// decideIn runs ops one after another, each on what the ones before it wrote, and loads rows until none is
// missing. It returns their writes as one set, and the error of each.
func (s *Store) decideIn(ctx context.Context, txn store.Txn, ops []*lockedOp, lock bool) (store.WriteSet, []error, error) {
	var (
		base snapshot
		keys []store.Key
	)
	for _, op := range ops {
		keys = append(keys, op.keys...)
	}
	for {
		// One order of locking makes deadlocks rare.
		slices.SortFunc(keys, compareKeys)
		keys = slices.Compact(keys)
		rows, now, err := txn.Load(ctx, keys, lock)
		if err != nil {
			return store.WriteSet{}, nil, err
		}
		s.setClock(now)
		base.add(keys, rows)

		series, errs := overlay{base: &base, places: make(map[store.Key]int, len(base.rows))}, make([]error, len(ops))
		keys = nil
		for i, op := range ops {
			view, err := op.decide(&series, now)
			errs[i] = err
			series.add(view.WriteSet().Writes, err == nil)
			if view.Missing() || view.Guessed() {
				keys = append(keys, base.lacks(view.Keys())...)
			}
		}
		if len(keys) == 0 {
			return store.WriteSet{Writes: series.writes, Until: store.Forever}, errs, nil
		}
	}
}

func (s *snapshot) lacks(keys []store.Key) []store.Key {
	return slices.DeleteFunc(keys, func(key store.Key) bool {
		_, known := s.rows[key]
		return known
	})
}

// compareKeys puts records before tokens, since a rule finds tokens through a record.
func compareKeys(a, b store.Key) int {
	if c := cmp.Compare(b.Kind, a.Kind); c != 0 {
		return c
	}
	return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.Index, b.Index), strings.Compare(a.TMS, b.TMS))
}

// overlay is a snapshot with the writes of some operations on top.
type overlay struct {
	base   *snapshot
	writes []store.Write
	places map[store.Key]int
}

// Row implements rules.Rows.
func (o *overlay) Row(key store.Key) (*store.Row, bool) {
	if i, found := o.places[key]; found {
		return o.writes[i].New, true
	}
	return o.base.Row(key)
}

// add takes in an operation's writes or, if it failed, only the checks of what it read.
func (o *overlay) add(writes []store.Write, succeeded bool) {
	for _, w := range writes {
		if !succeeded {
			w.New = w.Old
		}
		if i, found := o.places[w.Key]; found {
			o.writes[i].New = w.New
			continue
		}
		o.places[w.Key] = len(o.writes)
		o.writes = append(o.writes, w)
	}
}
