// Package memory is a store that lives and dies with its process.
package memory

import (
	"context"
	"hash/maphash"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/store"
)

// An op locks the stripes that it touches, and keeps them until the watchers have heard of it. If one is
// busy, the op is taken back and starts again. One that is large or keeps clashing locks them all.
const fewStripes, fewClashes = 32, 3

type memory struct {
	stripes [stripes]stripe

	started  time.Time
	epoch    store.Time
	seed     maphash.Seed
	watchers store.Watchers
	views    sync.Pool
	closed   atomic.Bool

	unspent, spent order[store.Row]
	open, history  order[store.Record]
}

// New returns an empty store.
func New() store.Store {
	now := time.Now()
	m := &memory{started: now, epoch: store.Time(now.UnixNano()), seed: maphash.MakeSeed()}
	m.views.New = func() any { return &view{memory: m} }
	m.empty()
	return m
}

func (m *memory) empty() {
	m.unspent.reset(byWallet)
	m.spent.reset(byID)
	m.open.reset(byAge)
	m.history.reset(byKey)
	for i := range m.stripes {
		m.stripes[i].contents = contents{}
	}
}

// Now reads the monotonic clock, so that setting the time of day does not end a lease.
func (m *memory) Now() store.Time { return m.epoch.Add(time.Since(m.started)) }

func (m *memory) Watch(w store.Watcher) func() { return m.watchers.Watch(w) }

// Follow has nothing to do, as no other process writes here.
func (m *memory) Follow() func() { return func() {} }

func (m *memory) Do(ctx context.Context, tms string, op store.Op) error {
	return m.apply(ctx, tms, true, op)
}

func (m *memory) Read(ctx context.Context, tms string, op store.Op) error {
	return m.apply(ctx, tms, false, op)
}

func (m *memory) Import(ctx context.Context, tms string, stream iter.Seq2[store.Op, error]) error {
	var ops []store.Op
	for op, err := range stream {
		if err != nil {
			return err
		}
		ops = append(ops, op)
	}
	return m.apply(ctx, tms, true, ops...)
}

func (m *memory) apply(ctx context.Context, tms string, keep bool, ops ...store.Op) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	v := m.views.Get().(*view)
	defer v.end()
	for clashes := 0; ; clashes++ {
		v.begin(tms)
		var err error
		for i := 0; i < len(ops) && err == nil && !v.clashed; i++ {
			err = ops[i].Apply(v)
		}
		switch {
		case m.closed.Load():
			return store.ErrClosed
		case !v.clashed:
			if err == nil && keep {
				v.commit()
			}
			return err
		}
		v.rollBack()
		v.await(clashes >= fewClashes || len(v.held) > fewStripes)
	}
}

// alone runs work with every stripe locked.
func (m *memory) alone(ctx context.Context, work func(now store.Time)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	v := m.views.Get().(*view)
	defer v.end()
	v.await(true)
	if m.closed.Load() {
		return store.ErrClosed
	}
	v.now = m.Now()
	work(v.now)
	return nil
}

func (m *memory) Drop(ctx context.Context, tms string) error {
	return m.alone(ctx, func(store.Time) {
		for i := range m.stripes {
			s := &m.stripes[i]
			for n, hash := range within(&s.tokens, tms) {
				m.setToken(tms, hash, n, &store.Row{})
			}
			for n, hash := range within(&s.records, tms) {
				m.replaceRecord(hash, n, nil)
			}
		}
		m.watchers.Reset()
	})
}

func (m *memory) Close() error {
	_ = m.alone(context.Background(), func(store.Time) { // It fails only if the store is closed already.
		m.closed.Store(true)
		m.empty()
	})
	return nil
}
