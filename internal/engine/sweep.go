package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/wallet"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Sweep leases the free tokens of r's one wallet, smallest first, without waiting. The part's Amount, unless it
// is zero, leaves out those that are worth as much or more. It reads the source, since an index may lack them.
func (e *Engine) Sweep(ctx context.Context, r *Request) (rules.Claimed, error) {
	return e.measure(ctx, r, func(ctx context.Context) (none rules.Claimed, _ error) {
		p := &r.Parts[0]
		want := pick.Request{Fee: p.Fee, Precision: r.Precision}
		claim, err := e.newClaim(ctx, r)
		err = cmp.Or(token.CheckWallet(p.Wallet, p.Type), want.Check(), err)
		if err != nil {
			return none, err
		}
		if claim.Key != "" {
			claim.Params = "sweep " + claim.Params
		}
		repeat, err := e.admit(ctx, r, claim)
		if err != nil || repeat.Repeat {
			return repeat, err
		}
		s := sweep{e, wallet.Key{TMS: r.TMS, Wallet: p.Wallet, Type: p.Type}, p.Amount, want, claim}
		for range lateTries {
			claimed, err := s.try(ctx)
			if err != nil || claimed.Parts != nil {
				return claimed, err
			}
		}
		return none, s.refuse(token.SelectorSufficientButLockedFunds)
	})
}

type sweep struct {
	*Engine
	key   wallet.Key
	below token.Quantity
	want  pick.Request
	claim rules.Claim
}

func (s *sweep) try(ctx context.Context) (none rules.Claimed, _ error) {
	tx, err := s.Source.Claim(ctx, s.key.TMS, s.claim)
	if err != nil || tx.Repeat {
		return tx, err
	}
	s.want.MaxInputs = max(0, s.claim.MaxInputs-tx.Holds)
	if s.claim.Quota > 0 && s.key.Wallet != "" {
		s.want.MaxInputs = min(s.want.MaxInputs, s.claim.Quota)
	}
	rows, err := s.smallest(ctx, s.Source.Now(), 0)
	if err != nil {
		return none, err
	}
	count, fee, refusal := pick.Sweep(s.want, amountsOf(rows))
	if refusal.Verdict != nil {
		return none, s.explain(ctx, refusal.Verdict, &tx)
	}
	c := s.claim
	c.ID, c.Parts = s.Source.ClaimID(), []rules.Part{{Picks: rows[:count], Fee: fee}}
	return s.Source.Claim(ctx, s.key.TMS, c)
}

// explain tells a wallet that has nothing to sweep from one whose tokens others hold.
func (s *sweep) explain(ctx context.Context, verdict error, before *rules.Claimed) error {
	if !errors.Is(verdict, token.SelectorInsufficientFunds) {
		return s.refuse(verdict)
	}
	var held ownTokens
	held.update(s.Source, before)
	// The transaction's own tokens take up places in the page, and it may have more by now than it had.
	for spare := s.claim.MaxInputs - s.want.MaxInputs; ; {
		rows, err := s.smallest(ctx, 0, spare)
		if err != nil {
			return err
		}
		read, now := len(rows), s.Source.Now()
		rows = slices.DeleteFunc(rows, func(row *store.Row) bool { return row.Holder == s.claim.Tx && row.Held(now) })
		own := read - len(rows)
		if own > spare {
			spare = 2 * own
			continue
		}
		_, _, refusal := pick.Sweep(s.want, amountsOf(rows))
		if own > 0 && errors.Is(refusal.Verdict, token.SelectorInsufficientFunds) {
			after, err := s.Source.Claim(ctx, s.key.TMS, s.claim)
			if err != nil {
				return err
			}
			stood := held.update(s.Source, &after)
			if !stood {
				refusal.Verdict = nil
			}
		}
		return s.refuse(cmp.Or(refusal.Verdict, token.SelectorSufficientButLockedFunds))
	}
}

func (s *sweep) refuse(verdict error) error {
	return fmt.Errorf("%w: wallet %q has no free %q that can be swept within these limits", verdict, s.key.Wallet, s.key.Type)
}

// smallest reads as many of the smallest tokens that qualify as may be swept, and spare more. It reads only those
// that are free at the given time, unless that is zero.
func (s *sweep) smallest(ctx context.Context, freeAt store.Time, spare int) ([]*store.Row, error) {
	q := s.key.Query()
	q.After, q.UntilBy, q.Limit = s.key.At(s.want.Floor().Add(token.NewQuantity(1))), freeAt, max(1, s.want.MaxInputs)+spare
	page, err := s.Source.Scan(ctx, q)
	return slices.DeleteFunc(page.Rows, func(row *store.Row) bool { return !s.below.IsZero() && row.Amount.Cmp(s.below) >= 0 }), err
}

func amountsOf(rows []*store.Row) []token.Quantity {
	amounts := make([]token.Quantity, len(rows))
	for i, row := range rows {
		amounts[i] = row.Amount
	}
	return amounts
}
