package sqlstore

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/store"
)

const slowRead = 20 * time.Millisecond

// Read implements store.Store. Small reads share a snapshot, which is always taken after they began.
func (s *Store) Read(ctx context.Context, tms string, op store.Op) error {
	if err := s.enter(ctx); err != nil {
		return err
	}
	lent := &lentOp{op: op}
	defer lent.takeBack()
	c := newCall(ctx, tms, lent)
	if c.plan.Rows > maxRows {
		go s.read(c)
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

// runReads is the reading lane. It does not wait long for a batch that is large or stalled.
func (s *Store) runReads(calls []*call) []*call {
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.read(calls...)
	}()
	select {
	case <-done:
	case <-time.After(slowRead):
	}
	return nil
}

func (s *Store) read(calls ...*call) {
	if calls = s.withoutAbandoned(calls); len(calls) == 0 {
		return
	}
	// On a stalled connection it might never end, so it is cut short by Close, or once all its callers have left.
	ctx, cancel := context.WithCancel(s.open)
	defer cancel()
	var left atomic.Int64
	for _, c := range calls {
		defer context.AfterFunc(c.ctx, func() { //nolint:gocritic // They are all needed until the end.
			if left.Add(1) == int64(len(calls)) {
				cancel()
			}
		})()
	}
	errs := make([]error, len(calls))
	err := s.inTx(ctx, Reading, func(tx Tx) error {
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
		s.finish(c, cmp.Or(c.ctx.Err(), err, errs[i]))
	}
}
