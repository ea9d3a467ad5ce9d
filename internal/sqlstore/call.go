package sqlstore

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/store"
)

const (
	// undoGrace is how long a cancelled claim waits to be undone. On a store that is slower than this,
	// the undoing goes on after the caller has left.
	undoGrace = 25 * time.Millisecond
	// undoTime is how long an undo is tried. After that, the lease is left to expire.
	undoTime = time.Minute
)

// call is an op on its way through the store.
type call struct {
	// ctx is the caller's. It can end a call that runs alone, but never a batch.
	ctx  context.Context
	tms  string
	op   store.Op
	plan store.Plan

	// decided is set by the first of the outcome and the caller's giving up.
	decided atomic.Bool
	err     error
	done    chan struct{}
}

func newCall(ctx context.Context, tms string, op store.Op) *call {
	return &call{ctx: ctx, tms: tms, op: op, plan: op.Plan(), done: make(chan struct{})}
}

func (c *call) group() [2]string { return [2]string{c.tms, c.plan.Group} }

// abandoned is only meaningful before the call is finished.
func (c *call) abandoned() bool { return c.decided.Load() }

// Do implements store.Store.
func (s *Store) Do(ctx context.Context, tms string, op store.Op) error {
	if err := s.enter(ctx); err != nil {
		return err
	}
	return s.do(newCall(ctx, tms, op))
}

// do takes over one count of s.busy.
func (s *Store) do(c *call) error {
	if c.plan.Rows > maxRows {
		go s.runAlone(c)
	} else {
		s.guessing.push(c)
	}
	return c.await()
}

func (c *call) await() error {
	select {
	case <-c.done:
		return c.err
	case <-c.ctx.Done():
	}
	if c.decided.Swap(true) {
		<-c.done
		return c.err
	}
	if c.plan.Claim != nil {
		select {
		case <-c.done:
		case <-time.After(undoGrace):
		}
	}
	return c.ctx.Err()
}

// finish reports a call's outcome. A claim that may have landed without its caller knowing is undone.
func (s *Store) finish(c *call, err error) {
	c.err = err
	if unsure := errors.Is(err, ErrUnsure); c.plan.Claim == nil || !unsure && (!c.decided.Swap(true) || err != nil) {
		close(c.done)
		s.busy.Done()
		return
	}
	go s.undo(c)
}

// undo lets c's caller go after the first try.
func (s *Store) undo(c *call) {
	defer s.busy.Done()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.ctx), undoTime)
	defer cancel()
	try := func() error {
		s.busy.Add(1)
		return s.do(newCall(ctx, c.tms, c.plan.Claim.Undo()))
	}
	err := try()
	close(c.done)
	for pause := 10 * time.Millisecond; err != nil && s.pause(ctx, pause); pause = min(2*pause, time.Second) {
		err = try()
	}
}

// pause reports whether it is worth trying again after it.
func (s *Store) pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
	case <-s.open.Done():
	}
	return false
}

// withoutAbandoned finishes the calls whose callers have left, and returns the others.
func (s *Store) withoutAbandoned(calls []*call) []*call {
	kept := calls[:0]
	for _, c := range calls {
		if c.abandoned() {
			s.finish(c, context.Canceled)
		} else {
			kept = append(kept, c)
		}
	}
	return kept
}
