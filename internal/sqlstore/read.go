package sqlstore

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/earmark-go/earmark/store"
)

// Read implements store.Store. Small reads share a snapshot, which is always taken after they began.
func (s *Store) Read(ctx context.Context, tms string, op store.Op) error {
	if err := s.enter(ctx); err != nil {
		return err
	}
	lent := &lentOp{op: op}
	defer lent.takeBack()
	c := newCall(ctx, tms, lent)
	if c.plan.Rows > maxRows {
		go s.read(aloneTimeout, c)
	} else {
		s.reading.push(c)
	}
	return c.await()
}

// lentOp lets a caller who gives up have its op back at once.
type lentOp struct {
	mu sync.Mutex // guards op
	op store.Op
}

func (l *lentOp) Plan() store.Plan {
	plan := l.op.Plan()
	plan.Claim = nil // there will be nothing to undo
	return plan
}

func (l *lentOp) Apply(v store.View) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.op == nil {
		return nil
	}
	return l.op.Apply(v)
}

func (l *lentOp) takeBack() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.op = nil
}

// runReads is the reading lane.
func (s *Store) runReads(calls []*call) []*call {
	s.read(batchTimeout, calls...)
	return nil
}

// read is cut short by Close, since on a stalled connection it might never end.
func (s *Store) read(timeout time.Duration, calls ...*call) {
	if calls = s.withoutAbandoned(calls); len(calls) == 0 {
		return
	}
	errs := make([]error, len(calls))
	err := s.inTx(s.open, Reading, func(tx Tx) error {
		ctx, cancel := context.WithTimeout(s.open, timeout)
		defer cancel()
		var sh sheet
		return unavailable(s.resolve(ctx, tx, &sh, func(*Rows) {
			for i, c := range calls {
				_, errs[i] = sh.apply(c.tms, c.op, func() bool { return false })
			}
		}))
	})
	if err != nil && s.open.Err() != nil {
		err = store.ErrClosed
	}
	for i, c := range calls {
		s.finish(c, cmp.Or(err, errs[i]))
	}
}
