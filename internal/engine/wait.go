package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/tracing"
	"github.com/earmark-go/earmark/internal/wallet"
	"github.com/earmark-go/earmark/token"
)

const (
	// lastLook is how long after its deadline a request that knows the funds to be locked waits for a newer verdict.
	lastLook = 100 * time.Millisecond
	// patience is how long a request waits for its first verdict, even if it may not wait for funds.
	patience = 30 * time.Second
)

var errSlow = fmt.Errorf("%w: it did not answer in time", token.ErrUnavailable)

// queue has a part wait in its wallet's queue. Unless it fails or finds that the request is a repeat, the part
// then has a pick, or the request has learnt something with which to try again.
func (s *selection) queue(ctx context.Context, i int) (repeat rules.Claimed, err error) {
	ctx, span := tracing.Start(ctx, "earmark.wait")
	defer span.End()
	p := &s.parts[i]
	s.join(p)
	repeat, err = s.await(ctx, i)
	p.pick = p.wallet.Leave(p.ticket)
	if err != nil || repeat.Repeat {
		s.finish(nil)
	}
	return repeat, err
}

func (s *selection) join(p *part) {
	if p.ticket == nil {
		p.ticket = wallet.NewTicket(s.request.Tx, s.wait)
	}
	p.wallet.Join(p.ticket, &p.want)
}

// await alternates between asking for a verdict and sleeping, until the part is served or refused.
func (s *selection) await(ctx context.Context, i int) (none rules.Claimed, _ error) {
	p := &s.parts[i]
	var (
		unfollow func()
		own      ownTokens
	)
	for {
		served, stale := p.wallet.Check(p.ticket)
		if served {
			return none, nil
		}
		if stale || s.late() {
			outcome, err := s.judge(ctx, i, &own)
			if err != nil || outcome.leaves {
				return outcome.repeat, err
			}
			continue
		}
		if unfollow == nil {
			unfollow = s.Source.Follow(p.wallet.Key)
			defer unfollow() //nolint:gocritic // It runs once.
		}
		if err := s.sleep(ctx, p.ticket.Wake, s.deadline); err != nil {
			return none, err
		}
	}
}

// judgement says whether a part leaves the queue, and if so whether that is because the request is a repeat.
type judgement struct {
	leaves bool
	repeat rules.Claimed
}

// judge gets a part a verdict, and refuses the request unless that leaves something to wait for.
func (s *selection) judge(ctx context.Context, i int, own *ownTokens) (judgement, error) {
	p, leave := &s.parts[i], judgement{leaves: true}
	limit := time.Now().Add(max(patience, time.Until(s.deadline)))
	if p.verdict != nil {
		limit = s.deadline.Add(lastLook)
	}
	verdict, err := s.ask(ctx, p, limit)
	if errors.Is(err, errSlow) && p.verdict != nil {
		return leave, s.refuse(i, *p.verdict)
	}
	if err != nil || p.wallet.Served(p.ticket) {
		return leave, err
	}

	// A settled transaction is a conflict and a repeat has its tokens, whatever the funds. This follows the
	// verdict's read, so it sees every claim that the read saw.
	tx, err := s.Source.Claim(ctx, s.request.TMS, s.claim)
	if err != nil || tx.Repeat {
		return judgement{leaves: true, repeat: tx}, err
	}
	if tx.Holds > 0 {
		p.wallet.Pass(p.ticket)
	}
	capMatters := verdict.Locked() || errors.Is(verdict.Err, token.ErrTooManyInputs)
	if tx.Holds != s.holds && capMatters || p.wallet.Served(p.ticket) {
		s.holds = tx.Holds
		p.wallet.Doubt(p.ticket)
		return leave, nil
	}
	if !verdict.Locked() {
		return s.refuseForGood(ctx, i, verdict, own, &tx)
	}

	if until, due := p.wallet.Announce(time.Until(s.deadline)); due {
		s.Source.Announce(p.wallet.Key, until)
	}
	if p.verdict == nil {
		if err := s.checkOthers(ctx, i); err != nil {
			return leave, err
		}
	}
	waits := !s.late() && p.wallet.Wait(p.ticket, verdict)
	if !waits {
		return leave, s.refuse(i, verdict)
	}
	if p.verdict == nil {
		s.meters.waits.Add(1)
	}
	p.verdict = new(verdict)
	return judgement{}, nil
}

// refuseForGood refuses a request that waiting for others would not help. It does not if the request's other parts
// can do with fewer inputs, or if the verdict hinges on tokens of its own transaction that may yet be given back.
func (s *selection) refuseForGood(ctx context.Context, i int, verdict wallet.Verdict, own *ownTokens, tx *rules.Claimed) (judgement, error) {
	p, leave := &s.parts[i], judgement{leaves: true}
	// The other parts may have taken more inputs than they need.
	if len(s.parts) > 1 && errors.Is(verdict.Err, token.ErrTooManyInputs) {
		again, err := s.makeRoom(ctx, i)
		if again || err != nil {
			return leave, err
		}
	}
	short := errors.Is(verdict.Err, token.SelectorInsufficientFunds)
	if verdict.Own.IsZero() || short && verdict.Most.Add(verdict.Own).Cmp(p.want.Amount) < 0 {
		return leave, s.refuse(i, verdict)
	}
	changed := own.stands
	stood := own.update(s.Source, tx)
	switch {
	case stood:
		return leave, s.refuse(i, verdict)
	case s.late() && (!own.stands || s.doubted):
		if short {
			verdict.Err, verdict.Most = token.SelectorSufficientButLockedFunds, verdict.Free
		}
		return leave, s.refuse(i, verdict)
	case !own.stands:
		defer s.Source.Follow(p.wallet.Key)()
		if err := s.sleep(ctx, p.ticket.Wake, time.Now().Add(min(own.doubt, time.Until(s.deadline)))); err != nil {
			return leave, err
		}
	}
	s.doubted = changed
	p.wallet.Doubt(p.ticket)
	return judgement{}, nil
}

// makeRoom has the other parts leave more inputs to one that had too few. It reports whether that can help.
func (s *selection) makeRoom(ctx context.Context, i int) (again bool, _ error) {
	changed := s.useFewest()
	if changed {
		return true, nil
	}
	verdict, err := s.askAlone(ctx, i)
	if err != nil || verdict.Least <= s.parts[i].least {
		return false, err
	}
	s.parts[i].least = verdict.Least
	return true, nil
}

// askAlone returns a part's verdict with all the room that the others can leave it.
func (s *selection) askAlone(ctx context.Context, i int) (wallet.Verdict, error) {
	alone := part{wallet: s.parts[i].wallet, want: s.parts[i].want}
	alone.want.MaxInputs = s.room(i)
	return s.ask(ctx, &alone, time.Now().Add(patience))
}

// checkOthers refuses a request of which one part is about to wait, if another could never be paid.
func (s *selection) checkOthers(ctx context.Context, waiting int) error {
	for i := range s.parts {
		if i == waiting {
			continue
		}
		verdict, err := s.askAlone(ctx, i)
		if err != nil {
			return err
		}
		if !verdict.Locked() && verdict.Own.IsZero() {
			return s.refuse(i, verdict)
		}
	}
	return nil
}

// ask returns a verdict on a part from a read that begins now or later. It returns none if the part is served first.
func (s *selection) ask(ctx context.Context, p *part, limit time.Time) (none wallet.Verdict, _ error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	asked := p.wallet.Ask(&wallet.Question{Ctx: ctx, Tx: s.request.Tx, Want: p.want})
	defer asked.Withdraw(context.Canceled)
	timer := time.NewTimer(time.Until(limit))
	defer timer.Stop()
	var wake chan struct{}
	if p.ticket != nil {
		wake = p.ticket.Wake
	}
	for {
		select {
		case <-asked.Done:
			return asked.Out, asked.Err
		case <-wake:
			if p.wallet.Served(p.ticket) {
				return none, nil
			}
		case <-timer.C:
			return none, errSlow
		case <-ctx.Done():
			return none, ctx.Err()
		case <-s.open.Done():
			return none, ErrClosed
		}
	}
}

func (s *selection) sleep(ctx context.Context, wake <-chan struct{}, until time.Time) error {
	timer := time.NewTimer(time.Until(until))
	defer timer.Stop()
	select {
	case <-wake:
	case <-timer.C:
	case <-ctx.Done():
		return ctx.Err()
	case <-s.open.Done():
		return ErrClosed
	}
	return nil
}

// Explanation is the verdict that a request would get, and the state of its wallet's queue.
type Explanation struct {
	wallet.Verdict
	MaxInputs, Waiters int
	// Barred says that the free tokens are kept for a request that waits.
	Barred bool
}

// Explain judges a request of one part, by a transaction that holds nothing.
func (e *Engine) Explain(ctx context.Context, r *Request) (x Explanation, _ error) {
	want, err := e.want(r, &r.Parts[0])
	if err != nil {
		return x, err
	}
	w := e.wallets.Open(wallet.Key{TMS: r.TMS, Wallet: r.Parts[0].Wallet, Type: r.Parts[0].Type})
	defer w.Close()
	x.MaxInputs = want.MaxInputs
	x.Verdict, err = w.Ask(&wallet.Question{Ctx: ctx, Want: want, Explains: true}).Wait(ctx)
	x.Waiters, x.Barred = w.Queue()
	return x, err
}
