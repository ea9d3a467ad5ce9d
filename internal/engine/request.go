package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/earmark-go/earmark/internal/access"
	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/token"
)

// Request is one selection. Zero in TTL, Wait, MaxInputs and Strategy means the configured value, and a
// negative Wait means none.
type Request struct {
	TMS, Tx   string
	Parts     []Part
	Precision uint64
	TTL, Wait time.Duration
	MaxInputs int
	Strategy  string
	// Key makes the request safe to repeat.
	Key string
	// NameParts has the error of a part say which it is.
	NameParts bool
}

// Part is a payment from one wallet.
type Part struct {
	Wallet string
	Type   token.Type
	Amount token.Quantity
	Fee    *token.Fee
	Exact  bool
}

func (r *Request) blame(part int, err error) error {
	if err == nil || !r.NameParts {
		return err
	}
	return &token.PartError{Part: part, Err: err}
}

// params describes what a repeat must have in common with the first request. It is stored.
func (r *Request) params() string {
	text := make([]byte, 0, 64)
	for _, p := range r.Parts {
		text = append(strconv.AppendQuote(text, p.Wallet), ' ')
		text = append(strconv.AppendQuote(text, string(p.Type)), ' ')
		text = append(append(text, p.Amount.Decimal()...), ' ')
		if p.Exact {
			text = append(text, "exact "...)
		}
	}
	text = append(strconv.AppendInt(text, int64(r.TTL), 10), ' ')
	text = append(strconv.AppendInt(text, int64(r.MaxInputs), 10), ' ')
	return string(strconv.AppendQuote(text, r.Strategy))
}

// want checks what a part asks to be paid, and fills in the defaults.
func (e *Engine) want(r *Request, p *Part) (want pick.Request, err error) {
	want = pick.Request{Amount: p.Amount, Exact: p.Exact, Strategy: e.strategy, Precision: r.Precision}
	if p.Fee != nil {
		want.Fee = new(*p.Fee)
	}
	want.MaxInputs, err = e.MaxInputs(r.MaxInputs)
	err = cmp.Or(token.CheckWallet(p.Wallet, p.Type), p.Amount.Check(r.Precision), want.Check(), err)
	if err == nil && r.Strategy != "" {
		want.Strategy, err = pick.ParseStrategy(r.Strategy)
	}
	return want, err
}

// MaxInputs checks the cap on inputs that a request asks for, and fills in the default.
func (e *Engine) MaxInputs(asked int) (int, error) {
	if asked < 0 || asked > e.Settings.MaxInputs {
		return 0, fmt.Errorf("%w: a maxInputs of %d is not between zero and the configured %d", token.ErrInvalid, asked, e.Settings.MaxInputs)
	}
	return cmp.Or(asked, e.Settings.MaxInputs), nil
}

// TTL checks the life that a request asks for a lease, and fills in the default.
func (e *Engine) TTL(ttl time.Duration) (time.Duration, error) {
	if ttl < 0 || ttl > e.Settings.MaxTTL {
		return 0, fmt.Errorf("%w: a ttl of %v is not between zero and maxTTL, %v", token.ErrInvalid, ttl, e.Settings.MaxTTL)
	}
	return cmp.Or(ttl, e.Settings.LeaseExpiry), nil
}

// newClaim checks what a request's parts have in common, and returns the claim that it is to make, without picks.
func (e *Engine) newClaim(ctx context.Context, r *Request) (rules.Claim, error) {
	ttl, badTTL := e.TTL(r.TTL)
	maxInputs, badCap := e.MaxInputs(r.MaxInputs)
	if err := cmp.Or(badTTL, badCap, rules.CheckTx(r.Tx), token.CheckText("the key", r.Key), ctx.Err()); err != nil {
		return rules.Claim{}, err
	}
	if r.Wait > e.Settings.MaxWait {
		return rules.Claim{}, fmt.Errorf("%w: a wait of %v is above maxWait, %v", token.ErrInvalid, r.Wait, e.Settings.MaxWait)
	}
	scope := access.Of(ctx).Scope
	for i := range r.Parts {
		if !scope.Has(r.Parts[i].Wallet) {
			return rules.Claim{}, r.blame(i, rules.ErrForbidden)
		}
	}
	c := rules.Claim{Tx: r.Tx, TTL: ttl, MaxInputs: maxInputs, Quota: e.Settings.MaxLocksPerWallet}
	if r.Key != "" {
		c.Key, c.Params = r.Key, r.params()
	}
	return c, e.Start()
}

// admit charges each of a request's wallets once. A repeat that this replica knows of is answered instead.
func (e *Engine) admit(ctx context.Context, r *Request, claim rules.Claim) (repeat rules.Claimed, _ error) {
	if e.Limiter == nil {
		return repeat, nil
	}
	known := e.repeats.use(r)
	if known {
		repeat, err := e.Source.Claim(ctx, r.TMS, claim)
		if err != nil || repeat.Repeat {
			return repeat, err
		}
	}
	for i, p := range r.Parts {
		first := slices.IndexFunc(r.Parts, func(other Part) bool { return other.Wallet == p.Wallet })
		if first < i {
			continue
		}
		if err := e.Allow(ctx, r.TMS, p.Wallet); err != nil {
			return repeat, r.blame(i, err)
		}
	}
	return repeat, nil
}

// Allow charges one request to a wallet.
func (e *Engine) Allow(ctx context.Context, tms, wallet string) error {
	if !access.Of(ctx).Scope.Has(wallet) {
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

// Throttled reports whether the limiter would refuse a wallet now, if it can say so without charging it.
func (e *Engine) Throttled(ctx context.Context, tms, wallet string) bool {
	limiter, peeks := e.Limiter.(interface {
		Peek(ctx context.Context, scope, walletID string) error
	})
	return peeks && errors.Is(limiter.Peek(ctx, tms, wallet), token.SelectorRateLimited)
}
