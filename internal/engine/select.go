package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/tracing"
	"github.com/earmark-go/earmark/internal/wallet"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// lateTries is how many picks a request may lose before its deadline ends it. One that does not wait is past
// its deadline from the start, and must not be refused for one lost race.
const lateTries = 12

const stepBackUnit, longestStepBack = time.Millisecond, 200 * time.Millisecond

// selection is a request on its way.
type selection struct {
	*Engine
	request  *Request
	claim    rules.Claim
	parts    []part
	wait     time.Duration
	deadline time.Time
	// holds is how many tokens the transaction is known to hold already.
	holds int
	// doubted says that its transaction's own tokens changed during the last read.
	doubted bool
}

type part struct {
	wallet *wallet.Wallet
	want   pick.Request
	pick   *wallet.Pick
	// least is how many inputs it is known to need.
	least int
	// ticket is nil until the part has had to queue. verdict is nil until it has been told to wait.
	ticket  *wallet.Ticket
	verdict *wallet.Verdict
}

// Select leases tokens that cover every part of r, or none. It holds nothing while it waits.
func (e *Engine) Select(ctx context.Context, r *Request) (rules.Claimed, error) {
	return e.measure(ctx, r, func(ctx context.Context) (rules.Claimed, error) {
		s, err := e.newSelection(ctx, r)
		if err != nil {
			return rules.Claimed{}, err
		}
		repeat, err := e.admit(ctx, r, s.claim)
		if err != nil || repeat.Repeat {
			return repeat, err
		}
		for i, p := range r.Parts {
			s.parts[i].wallet = e.wallets.Open(wallet.Key{TMS: r.TMS, Wallet: p.Wallet, Type: p.Type})
		}
		defer func() {
			for i := range s.parts {
				s.parts[i].wallet.Close()
			}
		}()
		return s.run(ctx)
	})
}

// measure runs a select or a sweep within its span, and counts its outcome.
func (e *Engine) measure(ctx context.Context, r *Request, run func(context.Context) (rules.Claimed, error)) (rules.Claimed, error) {
	ctx, span := tracing.Start(ctx, "earmark.select")
	defer span.End()
	started := e.meters.start()
	claimed, err := run(ctx)
	e.meters.done(started, err)
	if err != nil {
		span.Fail(OutcomeOf(err))
	} else if e.Limiter != nil && !claimed.Repeat {
		e.repeats.served(r)
	}
	return claimed, err
}

func (e *Engine) newSelection(ctx context.Context, r *Request) (_ *selection, err error) {
	s := &selection{Engine: e, request: r, parts: make([]part, len(r.Parts)), wait: max(0, cmp.Or(r.Wait, e.Settings.Wait()))}
	for i := range r.Parts {
		p := &r.Parts[i]
		s.parts[i].want, err = e.want(r, p)
		if slices.ContainsFunc(r.Parts[:i], func(other Part) bool { return other.Wallet == p.Wallet && other.Type == p.Type }) {
			err = fmt.Errorf("%w: an earlier part has the same wallet and type; add them up", token.ErrInvalid)
		}
		if err != nil {
			return nil, r.blame(i, err)
		}
	}
	s.deadline = time.Now().Add(s.wait)
	s.claim, err = e.newClaim(ctx, r)
	return s, err
}

func (s *selection) late() bool { return !time.Now().Before(s.deadline) }

// run picks and claims until a claim succeeds.
func (s *selection) run(ctx context.Context) (rules.Claimed, error) {
	for tries := 1; ; tries++ {
		lacking := s.takeAll()
		if lacking >= 0 && tries > lateTries && s.late() {
			return rules.Claimed{}, s.refuse(lacking, wallet.Verdict{Err: token.SelectorSufficientButLockedFunds})
		}
		if lacking >= 0 {
			repeat, err := s.queue(ctx, lacking)
			if err != nil || repeat.Repeat {
				return repeat, err
			}
			lacking = s.takeAll()
		}
		if lacking >= 0 {
			if err := s.stepBack(ctx, tries); err != nil {
				return rules.Claimed{}, err
			}
			continue
		}

		claimed, err := s.claimPicks(ctx)
		switch {
		case err != nil:
			if !s.economize(err) {
				return rules.Claimed{}, err
			}
		case claimed.Parts != nil:
			return claimed, nil
		case claimed.Lost != nil && tries >= lateTries && s.late():
			return rules.Claimed{}, s.refuse(0, wallet.Verdict{Err: token.SelectorSufficientButLockedFunds})
		case claimed.Lost != nil:
			s.meters.lost.Add(1)
		default:
			s.holds = claimed.Holds
		}
	}
}

// stepBack keeps a request of several parts out of the queues for a random moment. Otherwise requests that are each
// served in one wallet, and need the other's, could hand the tokens round without end.
func (s *selection) stepBack(ctx context.Context, tries int) error {
	if len(s.parts) == 1 || tries == 1 {
		return nil
	}
	pause := rand.N(min(time.Duration(tries)*stepBackUnit, longestStepBack)) //nolint:gosec // It only breaks a tie.
	return s.sleep(ctx, nil, time.Now().Add(min(pause, time.Until(s.deadline))))
}

// takeAll reserves a pick for each part that has none, and returns -1. If some part cannot have one at once, it
// returns that part instead, and leaves nothing reserved.
func (s *selection) takeAll() (lacking int) {
	for _, i := range s.order() {
		p := &s.parts[i]
		if p.pick == nil {
			p.want.MaxInputs = s.room(i)
			p.pick = p.wallet.Take(&p.want)
		}
		if p.pick == nil && len(s.parts) > 1 {
			// It can wait in only one queue, so it must be able to pass through the others.
			s.join(p)
			p.pick = p.wallet.Leave(p.ticket)
		}
		if p.pick == nil {
			s.finish(nil)
			return i
		}
	}
	return -1
}

var onlyPart = []int{0}

// order returns the parts' indexes by wallet and type, so that requests for the same wallets meet in one queue.
func (s *selection) order() []int {
	if len(s.parts) == 1 {
		return onlyPart
	}
	order := make([]int, len(s.parts))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		x, y := &s.request.Parts[a], &s.request.Parts[b]
		return cmp.Or(cmp.Compare(x.Wallet, y.Wallet), cmp.Compare(x.Type, y.Type))
	})
	return order
}

// room returns how many inputs a part may take: the cap, less what the transaction holds and the other parts need.
func (s *selection) room(part int) int {
	room := s.claim.MaxInputs - s.holds
	for i := range s.parts {
		if p := s.parts[i].pick; p != nil && i != part {
			room -= len(p.Picks)
		} else if i != part {
			room -= max(1, s.parts[i].least)
		}
	}
	return max(0, room)
}

func (s *selection) claimPicks(ctx context.Context) (rules.Claimed, error) {
	c := s.claim
	c.ID, c.Parts = s.Source.ClaimID(), make([]rules.Part, len(s.parts))
	for i := range s.parts {
		c.Parts[i] = s.parts[i].pick.Part
	}
	claimed, err := s.Source.Claim(ctx, s.request.TMS, c)
	s.finish(claimed.Lost)
	return claimed, err
}

// finish ends the reservations.
func (s *selection) finish(lost []*store.Row) {
	for i := range s.parts {
		if p := &s.parts[i]; p.pick != nil {
			p.pick.Finish(lost)
			s.prefetch(p.pick.Prefetch)
			p.pick = nil
		}
	}
}

// economize has a request that a quota refused try again with the fewest inputs, since merging small tokens must
// not cost a wallet its payment. It reports whether that is worth it.
func (s *selection) economize(err error) (again bool) {
	if s.claim.Quota == 0 || !errors.Is(err, token.SelectorRateLimited) {
		return false
	}
	return s.useFewest()
}

func (s *selection) useFewest() (changed bool) {
	for i := range s.parts {
		want := &s.parts[i].want
		changed, want.Strategy = changed || want.Strategy != pick.Fewest, pick.Fewest
	}
	return changed
}

// refuse returns the error for a part's verdict.
func (s *selection) refuse(i int, v wallet.Verdict) error {
	p := &s.parts[i]
	err := &token.FundsError{Verdict: v.Err, Wallet: p.wallet.Wallet, Type: p.wallet.Type, Requested: p.want.Amount, Most: v.Most}
	if v.Err == nil {
		// The free tokens could pay, so other requests have had them since or are ahead in the queue.
		err.Verdict = token.SelectorSufficientButLockedFunds
		_, err.Queued = p.wallet.Queue()
	}
	return s.request.blame(i, err)
}
