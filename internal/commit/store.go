// Package commit runs the rules against a store, in the same way for every store:
//
//	decide on cached rows ──> load what was missing, and decide again ──> commit if unchanged
//
// Concurrent operations share their loads and their commits. One that is large, or keeps conflicting, runs
// in a transaction that locks its rows first.
package commit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/internal/batch"
	"github.com/earmark-go/earmark/metrics"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const (
	// maxRows is about the most rows in one batch. An operation with more runs beside the batches.
	maxRows = 1024
	// batchTimeout and aloneTimeout end a call whose connection has stalled.
	batchTimeout = 15 * time.Second
	aloneTimeout = time.Minute
	usualConns   = 10
)

// Local is a store in this process's memory, which no other process writes. Operations read it in place of a
// cache, and commit in their own goroutines.
type Local interface {
	Get(store.Key) *store.Row
	Now() store.Time
}

// Options may be left zero.
type Options struct {
	// Conns is how many calls the store can run at once. Zero means ten.
	Conns int
	// Local is set if the store is one.
	Local   Local
	Metrics metrics.Provider
}

// Store is a store.Store with what one process keeps beside it. The port's own methods pass straight through.
type Store struct {
	store.Store
	local Local
	// id tells this process apart in the change log and in its claims.
	id     uint64
	meters meters
	cache  cache
	feed   feed
	undos  undos

	commits batch.Batcher[*store.WriteSet, bool]
	loads   batch.Batcher[[]store.Key, loaded]
	locks   batch.Batcher[*lockedOp, struct{}]
	// Only the batcher of commits uses these two. It keeps them from one batch to the next for their memory.
	taken   map[uint64]bool
	changes []store.Change
	// slowLoad is closed once the load that was last left behind has ended. Only the batcher of loads uses it.
	slowLoad chan struct{}
	// Each of the three batchers has a connection, and the others are shared out so that no kind of work
	// queues behind another.
	alone, imports, walletScans, lookUps *slots

	// The store's time is the monotonic time since opened, plus offset.
	opened time.Time
	offset atomic.Int64

	mu   sync.RWMutex    // orders the end of open against additions to busy
	open context.Context // ends when Close is called
	end  context.CancelFunc
	// busy counts the calls to the store that are in flight, and the undos.
	busy  sync.WaitGroup
	close func() error
}

// New returns a Store on a backend, which it closes when it is closed.
func New(backend store.Store, opts Options) *Store {
	share := max(1, cmp.Or(opts.Conns, usualConns)/5)
	s := &Store{
		Store: backend, local: opts.Local, id: 1 + rand.Uint64N(1<<processBits-1), meters: newMeters(opts.Metrics), opened: time.Now(),
		alone: newSlots(share), imports: newSlots(max(1, share/2)), walletScans: newSlots(share), lookUps: newSlots(share),
		taken: map[uint64]bool{},
	}
	s.open, s.end = context.WithCancel(context.Background())
	s.setClock(store.Time(s.opened.UnixNano()))
	s.commits.Run, s.commits.MaxWeight = s.commitBatch, maxRows
	s.loads.Run, s.loads.MaxWeight = s.loadBatch, maxRows
	s.locks.Run, s.locks.MaxWeight = s.lockBatch, maxRows
	s.close = sync.OnceValue(func() error {
		s.stop()
		return backend.Close()
	})
	return s
}

// For returns the Store that s is, or else a new one on it. In that case stop waits until the claims that
// were given up have been undone, which the store's own Close would not.
func For(s store.Store, provider metrics.Provider) (_ *Store, stop func()) {
	if own, ok := s.(*Store); ok {
		return own, func() {}
	}
	own := New(s, Options{Metrics: provider})
	return own, own.undos.wait
}

// Connect finds the store's time and the end of its change log, unless that has been done.
func (s *Store) Connect(ctx context.Context) error {
	if s.local != nil || s.feed.connected.Load() {
		return nil
	}
	_, err := s.commits.Add(nil, "", 0).Wait(ctx)
	return err
}

// Ping commits a set that makes the store write, and leaves nothing behind.
func (s *Store) Ping(ctx context.Context) error {
	key := store.Key{TMS: "ping", Name: "ping", Index: rand.Uint64()}
	_, err := s.commit(&store.WriteSet{Writes: []store.Write{{Key: key}}, Until: store.Forever}, "").Wait(ctx)
	if errors.Is(err, store.ErrBusy) {
		return nil // Another writer is at work, so the store can write.
	}
	return err
}

// Drop implements store.Store.
func (s *Store) Drop(ctx context.Context, tms string) error {
	defer s.publish([]store.Change{{Kind: store.Reset, Row: &store.Row{Key: store.Key{TMS: tms}}}})
	return s.call(ctx, 0, func(ctx context.Context) error { return s.Store.Drop(ctx, tms) })
}

// stop refuses further operations, and waits for the commits in flight and for the undoing of abandoned claims.
func (s *Store) stop() {
	s.undos.wait()
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.busy.Wait()
}

// Close implements store.Store.
func (s *Store) Close() error { return s.close() }

// Now estimates the store's time without asking it. The estimate is behind by part of a round trip.
func (s *Store) Now() store.Time {
	if s.local != nil {
		return s.local.Now()
	}
	return store.Time(s.offset.Load()).Add(time.Since(s.opened))
}

func (s *Store) setClock(now store.Time) { s.offset.Store(int64(now.Add(-time.Since(s.opened)))) }

// enter adds one to busy, unless the store is closed.
func (s *Store) enter() error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.open.Err() != nil {
		return store.ErrClosed
	}
	s.busy.Add(1)
	return nil
}

// call makes a call to the backend that Close cuts short, as does the timeout unless it is zero.
func (s *Store) call(ctx context.Context, timeout time.Duration, work func(context.Context) error) error {
	if err := s.enter(); err != nil {
		return err
	}
	defer s.busy.Done()
	bounded, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()
	if timeout > 0 {
		defer time.AfterFunc(timeout, cancel).Stop()
	}
	err := work(bounded)
	switch {
	case err == nil || errors.Is(err, store.ErrUnknown):
	case ctx.Err() != nil:
		return ctx.Err()
	case s.open.Err() != nil:
		return store.ErrClosed
	}
	return unavailable(err)
}

// unavailable is the error that a caller gets for a backend's. The store's own deadline must not pass for the caller's.
func unavailable(err error) error {
	switch {
	case err == nil:
		return nil
	case !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, context.Canceled):
		return fmt.Errorf("%w: %w", token.ErrUnavailable, err)
	case errors.Is(err, store.ErrUnknown):
		return fmt.Errorf("%w: %w: it did not answer in time", token.ErrUnavailable, store.ErrUnknown)
	}
	return fmt.Errorf("%w: it did not answer in time", token.ErrUnavailable)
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
