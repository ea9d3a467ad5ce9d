package driver

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/internal/commit"
	"github.com/earmark-go/earmark/internal/engine"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/upkeep"
	"github.com/earmark-go/earmark/internal/wallet"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// recheck is how long a refusal stands if no store will tell of its end.
const recheck = time.Second

// listing is the part of an engine.Source that describes tokens.
type listing interface {
	Scan(context.Context, store.Query) (wallet.Page, error)
	Totals(context.Context, store.TotalsQuery) ([]store.Total, error)
	Watch(commit.Watcher) (stop func())
	Follow(wallet.Key) (stop func())
	Announce(wallet.Key, store.Time)
	Now() store.Time
}

// source is the engine.Source of a TMS whose tokens are in the application's table, or whose locks go through
// a Foreign, or both. Each of its claims has at most one part.
type source struct {
	// listing is table, unless stored is set. Then table only checks picks, and passes changes on.
	listing
	table  *table
	stored *StoredTokens

	// locker and book are nil if the Locker is ours.
	locker *Foreign
	book   *book
	// inner is our Locker. Behind a wrapper, it is nil until a Lock has reached it.
	inner atomic.Pointer[Leases]

	mu sync.Mutex // guards refusals
	// refusals are the tokens that each request in flight could not have, for reasons that no listing shows.
	// A later request does not inherit them, so "locked" always rests on a fresh try.
	refusals map[*request]map[token.ID]*store.Row
}

func newSource(tms string, parts Parts, ttl time.Duration) *source {
	s := &source{table: newTable(parts.Fetcher, tms), refusals: map[*request]map[token.ID]*store.Row{}}
	s.listing = s.table
	if parts.Leases != nil {
		return s
	}
	s.locker, s.book = &parts.Foreign, &book{ttl: ttl, accounts: map[string]*account{}}
	s.stored, _ = parts.Fetcher.(*StoredTokens)
	if s.stored != nil {
		s.listing = engine.Stored{Store: s.stored.store}
	}
	return s
}

// request is one Select. It rides in its context, and only its own goroutine uses it.
type request struct {
	deadline time.Time
	attempts int
	// cause is the last error with which the Locker refused a token.
	cause error
}

type requestKey struct{}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

func (r *request) blame(cause error) {
	if cause != nil {
		r.cause = cause
	}
}

// meet takes note of our Locker, so that its leases are listed and heard of from now on.
func (s *source) meet(l *Leases) {
	first := s.inner.CompareAndSwap(nil, l)
	if first && s.stored == nil {
		s.table.attach(l)
	}
}

// hears reports whether the listing shows the leases of l, which may be nil.
func (s *source) hears(l *Leases) bool {
	if l != nil && s.stored != nil {
		return l.store == s.stored.store && l.tms == s.stored.tms
	}
	return l != nil && l == s.inner.Load()
}

// Watch implements engine.Source.
func (s *source) Watch(w commit.Watcher) (stop func()) {
	s.table.watcher = w
	return s.listing.Watch(w)
}

// Scan implements engine.Source.
func (s *source) Scan(ctx context.Context, q store.Query) (wallet.Page, error) {
	page, err := s.listing.Scan(ctx, q)
	refused := map[token.ID]*store.Row{}
	s.mu.Lock()
	for _, rows := range s.refusals {
		for id, row := range rows {
			if other := refused[id]; row.Held(page.Now) && (other == nil || other.Until < row.Until) {
				refused[id] = row
			}
		}
	}
	s.mu.Unlock()
	for i := 0; i < len(page.Rows) && len(refused) > 0; i++ {
		if row := refused[page.Rows[i].ID()]; row != nil && !page.Rows[i].Held(page.Now) {
			page.Rows[i] = row
		}
	}
	return page, err
}

// ClaimID implements engine.Source. The store that takes a claim gives it its id.
func (*source) ClaimID() uint64 { return 0 }

// Delivered implements engine.Source.
func (s *source) Delivered(claim uint64) bool {
	inner := s.inner.Load()
	return inner == nil || inner.store.Delivered(claim)
}

// Claim implements engine.Source.
func (s *source) Claim(ctx context.Context, _ string, c rules.Claim) (rules.Claimed, error) {
	if s.locker != nil {
		return s.claimThrough(ctx, &c)
	}
	l, ends := s.inner.Load(), time.Now().Add(c.TTL)
	c.ID, c.Borrow = l.store.ClaimID(), true
	claimed, err := l.claim(ctx, c)
	if claimed.Parts == nil {
		claimed.Lost = s.describe(requestOf(ctx), &c, claimed.Lost, l)
		return claimed, err
	}
	claimed, spent, err := s.verify(ctx, &c, claimed, ends)
	if claimed.Parts == nil {
		return undone(claimed, err, l.undo(ctx, c.Undo(), spent))
	}
	s.table.track(c.Tx, c.Parts[0].Picks, claimed.Expires)
	return claimed, nil
}

// verify asks the fetcher about a pick once it is claimed. A token's last holder may have spent it and unlocked it
// since the wallet was listed, but while we hold it, nobody can. If the result has no Parts, the caller must undo the claim.
func (s *source) verify(ctx context.Context, c *rules.Claim, claimed rules.Claimed, ends time.Time) (none rules.Claimed, spent idSet, _ error) {
	picks := c.Parts[0].Picks
	spent, err := s.table.spentAmong(ctx, picks)
	switch {
	case ctx.Err() != nil:
		return none, nil, ctx.Err()
	case err != nil:
		return none, nil, fmt.Errorf("%w: the fetcher could not check a pick: %w", token.ErrUnavailable, err)
	case len(spent) > 0:
		s.table.suspect(wallet.KeyOf(picks[0]))
		return rules.Claimed{Lost: gone(picks, spent)}, spent, nil
	case !time.Now().Before(ends):
		return none, nil, errExpired(c)
	}
	return claimed, nil, nil
}

// undone returns the outcome of a claim that failed and was given back. If that failed too, the request must
// not go on to take more.
func undone(claimed rules.Claimed, err, undoErr error) (rules.Claimed, error) {
	if undoErr != nil {
		return rules.Claimed{}, errors.Join(err, fmt.Errorf("%w: tokens could not be given back: %w", token.ErrUnavailable, undoErr))
	}
	return claimed, err
}

// describe turns the rows that a claim in l lost into what the engine should believe of them.
func (s *source) describe(r *request, c *rules.Claim, lost []*store.Row, l *Leases) (described []*store.Row) {
	if len(lost) == 0 {
		return nil
	}
	picks := make(map[token.ID]*store.Row, len(c.Parts[0].Picks))
	for _, pick := range c.Parts[0].Picks {
		picks[pick.ID()] = pick
	}
	var unseen []*store.Row
	for _, row := range lost {
		pick := picks[row.ID()]
		expired := rules.Spendable(row) && row.Token() == pick.Token() && !row.Held(s.Now())
		switch {
		case s.hears(l) && s.stored != nil && !expired:
			described = append(described, row)
		case s.hears(l) && row.Held(s.Now()) && row.Token() == pick.Token():
			described = append(described, listed(row))
		default:
			// The next listing would show it as free. It may have been locked without a type, or be frozen in the
			// store, or have a lease that has expired and may not be reclaimed.
			refusal := *pick
			refusal.Holder = ""
			if row.Held(s.Now()) {
				refusal.Holder = row.Holder
			}
			unseen = append(unseen, &refusal)
		}
	}
	return append(described, s.refuse(r, unseen, recheck)...)
}

// refuse makes rows, which are the caller's own copies, look held for the time d.
func (s *source) refuse(r *request, rows []*store.Row, d time.Duration) []*store.Row {
	until := s.Now().Add(d)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, row := range rows {
		row.Flags, row.Until = madeUpFlags, until
		if s.refusals[r] == nil {
			s.refusals[r] = map[token.ID]*store.Row{}
		}
		s.refusals[r][row.ID()] = row
	}
	return rows
}

// end forgets a request's refusals.
func (s *source) end(r *request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.refusals, r)
}

// unlock frees a transaction. Its tokens that turn out to be spent do not come back into the index.
func (s *source) unlock(ctx context.Context, r rules.Release) error {
	rows, spent := s.table.untrack(ctx, r.Tx, r.Force)
	if s.locker == nil && !r.Force {
		return s.inner.Load().release(ctx, r, spent)
	}
	// Pins on spent tokens end without an event, and a Locker cannot say which tokens are spent.
	if err := s.table.drop(ctx, rows, spent); err != nil {
		return err
	}
	if s.locker == nil {
		return s.inner.Load().release(ctx, r, nil)
	}
	return s.unlockThrough(ctx, r.Tx, spent)
}

// tidy is the engine's upkeep.
func (s *source) tidy(ctx context.Context) (err error) {
	s.table.forgetFollowers()
	if s.locker != nil {
		s.book.tidy()
		if s.locker.Cleanup != nil {
			err = s.locker.Cleanup(ctx, s.book.ttl)
		}
	}
	if inner := s.inner.Load(); inner != nil {
		err = errors.Join(err, upkeep.Tidy(ctx, inner.store, inner.tms))
	}
	// A wrapped Locker may serve other TMSs too, whose tokens this fetcher would call spent.
	if s.locker == nil {
		err = errors.Join(err, s.table.dropAllSpent(ctx))
	}
	return err
}
