package driver

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/token"
)

type selectionKey struct{}

// selection rides in the context of a Select through a Locker that is not ours. If that wraps ours, ours
// learns from it what the interface leaves out, and notes in it how to take a lock back.
type selection struct {
	mu    sync.Mutex // guards the rest; a wrapper may call ours from any goroutine
	ttl   time.Duration
	token token.Token
	// ours says that our Locker was asked for token, and holder is who it found holding it.
	ours   bool
	holder string
	undos  map[token.ID]func(context.Context) error
	// cause is the last error with which the Locker refused a token.
	cause error
}

// selectionOf returns nil outside a Select.
func selectionOf(ctx context.Context) *selection {
	s, _ := ctx.Value(selectionKey{}).(*selection)
	return s
}

func (s *selection) begin(c *rules.Claim) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ttl, s.undos = c.TTL, map[token.ID]func(context.Context) error{}
}

func (s *selection) next(t token.Token) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.token, s.ours, s.holder = t, false, ""
}

// wants returns the whole token and the lease's life, if id is what is being locked.
func (s *selection) wants(id token.ID) (t token.Token, ttl time.Duration, ok bool) {
	if s == nil {
		return t, 0, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.token, s.ttl, s.token.ID == id
}

// note records what our Locker did. undo is nil if it took nothing.
func (s *selection) note(id token.ID, holder string, undo func(context.Context) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ours, s.holder = true, holder; undo != nil {
		s.undos[id] = undo
	}
}

func (s *selection) outcome() (ours bool, holder string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ours, s.holder
}

func (s *selection) canUndo(id token.ID) bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.undos[id] != nil
}

// undo takes back all that our Locker took in this attempt.
func (s *selection) undo(ctx context.Context) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, undo := range s.undos {
		delete(s.undos, id)
		err = errors.Join(err, undo(ctx))
	}
	return err
}

func (s *selection) blame(cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cause != nil {
		s.cause = cause
	}
}

// explain adds the Locker's last complaint to the error of a Select. A denial is returned as it came.
func (s *selection) explain(err error) error {
	if s == nil || errors.Is(err, token.SelectorRateLimited) {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cause == nil {
		return err
	}
	return fmt.Errorf("%w; the Locker last said: %w", err, s.cause)
}
