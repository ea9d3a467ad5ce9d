package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/metrics"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Store is a store.Store on a Backend.
type Store struct {
	backend Backend
	// id tells this process apart in the news.
	id        int64
	watchers  store.Watchers
	batchSize metrics.Histogram

	guessing, locking, reading lane

	guesser  guesser
	swaps    atomic.Uint64
	follower follower
	// side has a slot for each connection that work beside the lanes may take. Imports can last, so they
	// get only half of them.
	side, imports slots

	// The store's time is the monotonic time since opened, plus offset.
	opened time.Time
	offset atomic.Int64

	mu     sync.RWMutex    // orders the end of open against additions to busy
	open   context.Context // ends when Close is called
	busy   sync.WaitGroup
	closed func() error
}

// New returns a store on a backend with a current schema and conns connections. It closes the backend
// if it fails.
func New(ctx context.Context, backend Backend, conns int, provider metrics.Provider) (store.Store, error) {
	side := max(2, conns-2)
	open, end := context.WithCancel(context.Background())
	s := &Store{
		backend: backend, side: make(slots, side), imports: make(slots, side/2), opened: time.Now(), open: open,
		id: 1 + rand.Int64N(1<<28), //nolint:gosec // Not a secret.
		batchSize: metrics.OrDiscard(provider).NewHistogram(metrics.HistogramOpts{
			Namespace: "earmark", Name: "batch_size", Help: "Operations in one commit.",
			Buckets: []float64{1, 2, 4, 8, 16, 32, 64, 128, 256, 512},
		}),
	}
	s.guessing.run, s.locking.run, s.reading.run = s.runGuessed, s.runLocked, s.runReads
	s.closed = sync.OnceValue(func() error {
		s.mu.Lock()
		end()
		s.mu.Unlock()
		s.busy.Wait()
		return backend.Close()
	})
	// This finds the end of the change log, and the time.
	reply, err := backend.Swap(ctx, &Batch{})
	if err != nil {
		return nil, errors.Join(failure(ctx, err), s.Close())
	}
	s.setClock(reply.Now)
	return s, nil
}

// Close implements store.Store.
func (s *Store) Close() error { return s.closed() }

// Watch implements store.Store.
func (s *Store) Watch(w store.Watcher) func() { return s.watchers.Watch(w) }

// Now implements store.Store.
func (s *Store) Now() store.Time { return store.Time(s.offset.Load()).Add(time.Since(s.opened)) }

func (s *Store) setClock(now store.Time) { s.offset.Store(int64(now.Add(-time.Since(s.opened)))) }

// enter adds one to busy, unless it returns an error.
func (s *Store) enter(ctx context.Context) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.open.Err() != nil {
		return store.ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	s.busy.Add(1)
	return nil
}

// slots bounds how much work runs at once.
type slots chan struct{}

func (s slots) hold(ctx context.Context, work func() error) error {
	select {
	case s <- struct{}{}:
		defer func() { <-s }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// aside runs work in its caller's goroutine, on a connection that the writing lanes can spare.
func (s *Store) aside(ctx context.Context, work func() error) error {
	if err := s.enter(ctx); err != nil {
		return err
	}
	defer s.busy.Done()
	return s.side.hold(ctx, work)
}

// untilClosed runs a read that Close cuts short, since on a stalled connection it might never end.
func (s *Store) untilClosed(ctx context.Context, read func(context.Context) error) error {
	both, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()
	err := read(both)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		return store.ErrClosed
	}
	return err
}

// inTx runs work aside, in a transaction.
func (s *Store) inTx(ctx context.Context, mode Mode, work func(Tx) error) error {
	return s.aside(ctx, func() error {
		tx, err := s.backend.Begin(ctx, mode)
		for errors.Is(err, ErrContended) && s.pause(ctx, time.Millisecond) {
			tx, err = s.backend.Begin(ctx, mode)
		}
		if err != nil {
			return failure(ctx, err)
		}
		defer tx.End(ctx)
		return work(tx)
	})
}

// Drop implements store.Store.
func (s *Store) Drop(ctx context.Context, tms string) error {
	return s.aside(ctx, func() error {
		defer s.watchers.Reset()
		return failure(ctx, s.backend.Drop(ctx, tms, resetNews))
	})
}

// failure is the error that a caller gets for a backend's.
func failure(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return unavailable(err)
}

// unavailable hides what err wraps: the store's own deadline must not pass for the caller's.
func unavailable(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrUnsure):
		return unsureError{fmt.Errorf("%w: %s", token.ErrUnavailable, err.Error())}
	}
	return fmt.Errorf("%w: %s", token.ErrUnavailable, err.Error())
}

type unsureError struct{ error }

func (e unsureError) Unwrap() []error { return []error{e.error, ErrUnsure} }
