// Package memory is a store that lives and dies with its process.
package memory

import (
	"context"
	"sync"
	"time"

	"github.com/earmark-go/earmark/internal/commit"
	"github.com/earmark-go/earmark/store"
)

type backend struct {
	started time.Time

	mu sync.Mutex // guards the rest, and is never held across a wait
	// rows is nil once the store is closed.
	rows   map[store.Key]*entry
	orders map[table]*order
	// locks has the keys that transactions have locked or written.
	locks map[store.Key]*txn
	log   changeLog
}

// New returns an empty store.
func New() store.Store {
	b := &backend{started: time.Now(), rows: map[store.Key]*entry{}, orders: map[table]*order{}, locks: map[store.Key]*txn{}}
	return commit.New(b, commit.Options{Local: b})
}

// Now reads the monotonic clock, so that setting the time of day does not end a lease.
func (b *backend) Now() store.Time {
	return store.Time(b.started.UnixNano()).Add(time.Since(b.started))
}

// usable returns the reason, if there is one, not to serve a call. The caller holds mu.
func (b *backend) usable(ctx context.Context) error {
	if b.rows == nil {
		return store.ErrClosed
	}
	return ctx.Err()
}

// Get returns a key's row, or nil.
func (b *backend) Get(key store.Key) *store.Row {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.get(key)
}

func (b *backend) get(key store.Key) *store.Row {
	if e := b.rows[key]; e != nil {
		return e.row
	}
	return nil
}

func (b *backend) Load(ctx context.Context, keys []store.Key) ([]*store.Row, store.Time, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.usable(ctx); err != nil {
		return nil, 0, err
	}
	return getAll(keys, b.get), b.Now(), nil
}

func getAll(keys []store.Key, get func(store.Key) *store.Row) []*store.Row {
	rows := make([]*store.Row, len(keys))
	for i, key := range keys {
		rows[i] = get(key)
	}
	return rows
}

func (b *backend) Commit(ctx context.Context, batch store.Batch) (outcome store.Outcome, _ error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.usable(ctx); err != nil {
		return outcome, err
	}
	outcome.Now = b.Now()
	for i := range batch.Sets {
		set := &batch.Sets[i]
		if b.locked(set.Writes) || !holds(set, outcome.Now, b.get) {
			outcome.Conflicts = append(outcome.Conflicts, i)
			continue
		}
		for _, w := range set.Writes {
			if w.Old != w.New {
				b.put(w.Key, w.New)
			}
		}
		b.log.add(set.Changes)
	}
	if batch.Reader != 0 {
		b.log.read(&batch, &outcome)
	}
	return outcome, nil
}

func (b *backend) locked(writes []store.Write) bool {
	for i := 0; i < len(writes) && len(b.locks) > 0; i++ {
		if b.locks[writes[i].Key] != nil {
			return true
		}
	}
	return false
}

// holds reports whether the time and the rows are as the set expects.
func holds(set *store.WriteSet, now store.Time, get func(store.Key) *store.Row) bool {
	for i := range set.Writes {
		if w := &set.Writes[i]; version(get(w.Key)) != version(w.Old) {
			return false
		}
	}
	return set.From <= now && now < set.Until
}

func version(row *store.Row) int64 {
	if row == nil {
		return 0
	}
	return row.Version
}

// put replaces a key's row, or deletes it if row is nil.
func (b *backend) put(key store.Key, row *store.Row) {
	e := b.rows[key]
	if e != nil && row != nil && samePlace(e.row, row) {
		e.row = row
		return
	}
	if e != nil {
		b.orderOf(e.row).Delete(e)
	}
	if row == nil {
		delete(b.rows, key)
		return
	}
	e = &entry{row}
	b.rows[key] = e
	b.orderOf(row).Set(e)
}

func (b *backend) Drop(ctx context.Context, tms string) error {
	blocker := func() *txn {
		for key, holder := range b.locks {
			if key.TMS == tms {
				return holder
			}
		}
		return nil
	}
	return b.whenFree(ctx, blocker, func() {
		for key := range b.rows {
			if key.TMS == tms {
				b.put(key, nil)
			}
		}
		b.log.add([]store.Change{{Kind: store.Reset, Row: &store.Row{Key: store.Key{TMS: tms}}}})
	})
}

func (b *backend) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.rows, b.orders, b.log = nil, nil, changeLog{}
	return nil
}
