package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const (
	// quickAttempts is how often a request accepts the loss of a token without the store looking at it.
	quickAttempts = 3
	// keptInputs is the largest pick whose memory the next request reuses.
	keptInputs = 256
)

// Request is one selection. Zero in TTL, Wait, MaxInputs and Strategy means the configured value, and a
// negative Wait means none.
type Request struct {
	Key
	Tx        string
	Amount    token.Quantity
	Precision uint64
	TTL, Wait time.Duration
	MaxInputs int
	Strategy  string
	// RepeatKey makes the request safe to repeat.
	RepeatKey string
}

// Result is what a selection leased.
type Result struct {
	Tokens  []token.Token
	Sum     token.Quantity
	Change  []token.Quantity
	Expires store.Time
}

// attempt is one pick and its claim.
type attempt struct {
	rules.Claim
	want    pick.Request
	entries []*entry
	sum     token.Quantity
}

var attempts = sync.Pool{New: func() any { return new(attempt) }}

// recycle keeps a, with its lists, for another request.
func (a *attempt) recycle() {
	if picks, entries := a.Picks, a.entries; cap(entries) <= keptInputs {
		clear(entries) // They would keep a dropped index alive.
		*a = attempt{}
		a.Picks, a.entries = picks[:0], entries[:0]
		attempts.Put(a)
	}
}

// Select leases tokens that cover r.Amount. If it fails, it holds nothing.
func (e *Engine) Select(ctx context.Context, r *Request) (Result, error) {
	started := e.meters.start()
	result, err := e.run(ctx, r)
	e.meters.done(started, err)
	return result, err
}

func (e *Engine) run(ctx context.Context, r *Request) (Result, error) {
	want, ttl, err := e.admit(ctx, r)
	if err != nil {
		return Result{}, err
	}
	var (
		q     *waiter
		since uint32
	)
	for tries := 0; ; tries++ {
		a := e.newAttempt(r, want, ttl)
		a.Quick = tries < quickAttempts
		w := e.lock(r.Key)
		if tries == 0 {
			since = w.arrive()
		}
		if !w.takeAtOnce(a) {
			if q == nil {
				q = newWaiter(r, cmp.Or(r.Wait, e.Settings.Wait()), since)
			}
			if repeated, err := w.wait(ctx, q, a); err != nil || repeated != nil {
				w.mu.Unlock()
				return repeat(repeated, err)
			}
		}
		w.mu.Unlock()

		err := e.Claims.Claim(ctx, r.TMS, &a.Claim)
		lost := errors.Is(err, rules.ErrLost)
		var outcome *rules.Claimed
		if err == nil || lost {
			outcome = &a.Claimed
		}
		if err == nil && a.Repeated == nil && !e.foreign {
			w.claiming.Add(-1) // The store has told the index the rest.
		} else {
			w.mu.Lock()
			w.finish(a, outcome)
			w.mu.Unlock()
		}

		switch {
		case lost:
			e.meters.lost.Add(1)
		case a.Quota > 0 && errors.Is(err, token.SelectorRateLimited) && len(a.entries) > 1 && want.Strategy != pick.Fewest:
			want.Strategy = pick.Fewest // sweeping must not cost a wallet its payment
		case err != nil || a.Repeated != nil:
			return repeat(outcome, err)
		default:
			tokens := make([]token.Token, len(a.Picks))
			for i := range tokens {
				tokens[i] = a.Picks[i].Token
			}
			result := Result{Tokens: tokens, Sum: a.sum, Change: a.Change, Expires: a.Expires}
			if q == nil { // nothing else can have kept it
				a.recycle()
			}
			return result, nil
		}
	}
}

// repeat returns err or, without one, what an earlier request with the same key got.
func repeat(c *rules.Claimed, err error) (Result, error) {
	if err != nil {
		return Result{}, err
	}
	result := Result{Tokens: c.Repeated, Change: append([]token.Quantity(nil), c.RepeatedChange...), Expires: c.Expires}
	for i := range c.Repeated {
		result.Sum = result.Sum.Add(c.Repeated[i].Amount)
	}
	return result, nil
}

func (e *Engine) newAttempt(r *Request, want pick.Request, ttl time.Duration) *attempt {
	a := attempts.Get().(*attempt)
	a.want = want
	a.Tx, a.ID, a.Wallet, a.Type = r.Tx, ClaimID(), r.Wallet, r.Type
	a.TTL, a.Quota = ttl, e.Settings.MaxLocksPerWallet
	if r.RepeatKey != "" {
		a.Key = r.RepeatKey
		a.Params = fmt.Sprintf("%q %q %s %d %d %q", r.Wallet, r.Type, r.Amount, r.TTL, r.MaxInputs, r.Strategy)
	}
	return a
}

// ClaimID returns an id for a claim.
func ClaimID() uint64 { return rand.Uint64() | 1 } //nolint:gosec // It only has to differ within one transaction.

// admit checks a request, and only then charges it to its wallet.
func (e *Engine) admit(ctx context.Context, r *Request) (want pick.Request, ttl time.Duration, err error) {
	if want, err = e.Want(r); err != nil {
		return want, 0, err
	}
	if ttl, err = e.TTL(r.TTL); err != nil {
		return want, 0, err
	}
	err = cmp.Or(rules.CheckTx(r.Tx), token.CheckText("the key", r.RepeatKey), ctx.Err())
	switch {
	case err != nil:
	case r.Wait > e.Settings.MaxWait:
		err = fmt.Errorf("%w: a wait of %v is above maxWait, %v", token.ErrInvalid, r.Wait, e.Settings.MaxWait)
	default:
		if err = e.Start(); err == nil {
			err = e.Allow(ctx, r.TMS, r.Wallet)
		}
	}
	return want, ttl, err
}

// Want checks what r asks to be paid, and fills in the defaults.
func (e *Engine) Want(r *Request) (pick.Request, error) {
	want := pick.Request{
		Amount: r.Amount, MaxInputs: cmp.Or(r.MaxInputs, e.Settings.MaxInputs), Strategy: e.strategy, Precision: r.Precision,
	}
	err := cmp.Or(token.CheckWallet(r.Wallet, r.Type), r.Amount.Check(r.Precision))
	switch {
	case err != nil:
	case r.MaxInputs < 0:
		err = fmt.Errorf("%w: maxInputs is negative", token.ErrInvalid)
	case r.Strategy != "":
		want.Strategy, err = pick.ParseStrategy(r.Strategy)
	}
	return want, err
}

// TTL checks the life that a request asks for a lease, and fills in the default.
func (e *Engine) TTL(ttl time.Duration) (time.Duration, error) {
	if ttl < 0 || ttl > e.Settings.MaxTTL {
		return 0, fmt.Errorf("%w: a ttl of %v is not between zero and maxTTL, %v", token.ErrInvalid, ttl, e.Settings.MaxTTL)
	}
	return cmp.Or(ttl, e.Settings.LeaseExpiry), nil
}

// Allow charges one request to a wallet.
func (e *Engine) Allow(ctx context.Context, tms, wallet string) error {
	if !rules.ScopeOf(ctx).Has(wallet) {
		return rules.ErrForbidden
	}
	if e.Limiter == nil || wallet == "" {
		return nil
	}
	err := e.Limiter.Allow(ctx, tms, wallet)
	if errors.Is(err, token.SelectorRateLimited) {
		e.meters.denials.Add(1)
	}
	return err
}

func (e *Engine) now() store.Time {
	if e.Store == nil {
		return store.Time(time.Now().UnixNano())
	}
	return e.Store.Now()
}
