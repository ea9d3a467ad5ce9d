package commit

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
)

const (
	// undoGrace is how long a caller that gave up waits for its claim to be undone. On a store that is slower
	// than this, the undoing goes on after the caller has left.
	undoGrace = 25 * time.Millisecond
	// undoTime is how long an undo is tried. After that, the lease is left to expire.
	undoTime = time.Minute
	// processBits is how many of a claim id's high bits name the process.
	processBits = 28
)

// ClaimID returns an id for a claim of this process.
func (s *Store) ClaimID() uint64 { return s.id<<(64-processBits) | rand.Uint64()>>processBits }

// Delivered reports whether this process made a claim and knows that its caller was told of it. Any other
// recent claim may be about to be undone.
func (s *Store) Delivered(claim uint64) bool {
	return claim>>(64-processBits) == s.id && !s.Undoing(claim)
}

// Undoing reports whether this process is taking a claim back.
func (s *Store) Undoing(claim uint64) bool {
	s.undos.mu.Lock()
	defer s.undos.mu.Unlock()
	return s.undos.tried[claim] != nil
}

// undos are the claims that are being taken back.
type undos struct {
	mu sync.Mutex // guards tried
	// tried is closed for each claim once its undo has been tried.
	tried map[uint64]chan struct{}
}

// wait returns once every undo that has begun has been tried.
func (u *undos) wait() {
	u.mu.Lock()
	var all []chan struct{}
	for _, tried := range u.tried {
		all = append(all, tried)
	}
	u.mu.Unlock()
	for _, tried := range all {
		<-tried
	}
}

func (u *undos) set(claim uint64, tried chan struct{}) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if tried == nil {
		delete(u.tried, claim)
		return
	}
	if u.tried == nil {
		u.tried = map[uint64]chan struct{}{}
	}
	u.tried[claim] = tried
}

// undo takes a claim back once its commit is done, unless the commit's error says that it did not land.
func (s *Store) undo(tms string, undo rules.Undo, done <-chan struct{}, outcome *error) {
	tried := make(chan struct{})
	s.undos.set(undo.ID, tried)
	go func() {
		defer s.undos.set(undo.ID, nil)
		<-done
		if *outcome != nil && !errors.Is(*outcome, store.ErrUnknown) {
			close(tried)
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), undoTime)
		defer cancel()
		op := Op{TMS: tms, Group: undo.Tx}
		_, err := Do(ctx, s, op, undo.Apply)
		close(tried)
		for pause := 10 * time.Millisecond; err != nil && s.pause(ctx, pause); pause = min(2*pause, time.Second) {
			_, err = Do(ctx, s, op, undo.Apply)
		}
	}()
	grace := time.NewTimer(undoGrace)
	defer grace.Stop()
	select {
	case <-tried:
	case <-grace.C:
	}
}
