package driver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/token"
)

type selectionKey struct{}

// selection rides in the context of a Select through a Locker that is not ours. If that wraps ours, ours
// learns from it what the interface leaves out, and notes in it how to take a lock back.
type selection struct {
	// stored is set if the fetcher lists the tokens of one of our stores.
	stored StoredTokens

	mu     sync.Mutex // guards the rest; a wrapper may call ours from any goroutine
	ttl    time.Duration
	token  token.Token
	answer answer
	// took has the tokens that our Locker took in this attempt, and where.
	took map[token.ID]*Leases
	// cause is the last error with which the Locker refused a token.
	cause error
}

// answer is what our Locker did about one token, whatever its wrapper made of that.
type answer struct {
	asked, took bool
	holder      string
}

// selectionOf returns nil outside a Select.
func selectionOf(ctx context.Context) *selection {
	s, _ := ctx.Value(selectionKey{}).(*selection)
	return s
}

func (s *selection) begin(c *rules.Claim) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ttl, s.took = c.TTL, map[token.ID]*Leases{}
}

func (s *selection) next(t token.Token) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.token, s.answer = t, answer{}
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

// owns reports whether l keeps the fetcher's tokens itself, so that a token that it locks is unspent.
func (s *selection) owns(l *Leases) bool { return l != nil && *l == Leases(s.stored) }

// vouches reports whether all of picks were locked where they are kept.
func (s *selection) vouches(picks []rules.Pick) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !slices.ContainsFunc(picks, func(p rules.Pick) bool { return !s.owns(s.took[p.ID]) })
}

func (s *selection) note(l *Leases, id token.ID, a answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answer = a; a.took {
		s.took[id] = l
	}
}

func (s *selection) outcome() answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.answer
}

func (s *selection) canUndo(id token.ID) bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.took[id] != nil
}

// undo takes back all that our Locker took in this attempt. One write for each token could outlast ctx.
func (s *selection) undo(ctx context.Context, tx string) (err error) {
	s.mu.Lock()
	taken := map[*Leases][]token.ID{}
	for id, l := range s.took {
		taken[l] = append(taken[l], id)
	}
	clear(s.took)
	s.mu.Unlock()
	for l, ids := range taken {
		err = errors.Join(err, l.do(ctx, tx, &rules.Release{Tx: tx, Inputs: ids}))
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
