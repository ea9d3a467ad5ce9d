// Package memory is a store that lives and dies with its process.
package memory

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/earmark-go/earmark/store"
)

type memory struct {
	started  time.Time
	watchers store.Watchers

	mu     sync.Mutex        // guards the rest; watchers are told under it, so they hear changes in order
	tables map[string]*table // by TMS; nil once closed
	view   view
}

// New returns an empty store.
func New() store.Store {
	return &memory{started: time.Now(), tables: map[string]*table{}}
}

// Now reads the monotonic clock, so that setting the time of day does not end a lease.
func (m *memory) Now() store.Time {
	return store.Time(m.started.UnixNano()).Add(time.Since(m.started))
}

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
	if err := m.lock(ctx); err != nil {
		return err
	}
	defer m.mu.Unlock()
	t, known := m.tables[tms]
	if !known {
		t = newTable()
	}
	v := &m.view
	v.begin(tms, t, m.Now())
	defer v.end()
	var err error
	for i := 0; i < len(ops) && err == nil; i++ {
		err = ops[i].Apply(v)
	}
	if err != nil || !keep {
		v.rollBack()
		return err
	}
	if !known && len(t.tokens)+len(t.records) > 0 {
		m.tables[tms] = t
	}
	m.watchers.Changed(v.changes)
	return nil
}

func (m *memory) Drop(ctx context.Context, tms string) error {
	if err := m.lock(ctx); err != nil {
		return err
	}
	defer m.mu.Unlock()
	delete(m.tables, tms)
	m.watchers.Reset()
	return nil
}

func (m *memory) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tables, m.view = nil, view{}
	return nil
}

// lock takes mu, unless it returns an error.
func (m *memory) lock(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m.mu.Lock()
	if m.tables == nil {
		m.mu.Unlock()
		return store.ErrClosed
	}
	return nil
}
