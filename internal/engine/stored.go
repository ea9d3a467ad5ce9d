package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/earmark-go/earmark/internal/commit"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/wallet"
	"github.com/earmark-go/earmark/store"
)

// Stored is the Source of the tokens that are deposited in a store.
type Stored struct{ *commit.Store }

// Scan implements Source.
func (s Stored) Scan(ctx context.Context, q store.Query) (page wallet.Page, err error) {
	page.Now, err = s.ScanWallet(ctx, q, func(row *store.Row) bool {
		page.Rows = append(page.Rows, row)
		return true
	})
	page.More = q.Limit > 0 && len(page.Rows) == q.Limit
	return page, err
}

// Totals implements Source.
func (s Stored) Totals(ctx context.Context, q store.TotalsQuery) ([]store.Total, error) {
	return s.Sum(ctx, q)
}

// Claim implements Source.
func (s Stored) Claim(ctx context.Context, tms string, c rules.Claim) (rules.Claimed, error) {
	var known []*store.Row
	for i := 0; i < len(c.Parts) && !c.Borrow; i++ {
		known = append(known, c.Parts[i].Picks...)
	}
	return CommitClaim(ctx, s.Store, tms, c, known)
}

// CommitClaim makes a claim in a store. known are those of its picks that are the store's own rows.
func CommitClaim(ctx context.Context, s *commit.Store, tms string, c rules.Claim, known []*store.Row) (rules.Claimed, error) {
	op := commit.Op{TMS: tms, Group: c.Tx, Known: known}
	if len(c.Parts) > 0 {
		op.Group, op.Undo = c.Parts[0].Picks[0].Wallet, c.Undo()
	}
	return WithinQuota(ctx, s, tms, func(recounted bool) (rules.Claimed, error) {
		c.Recounted = recounted
		claimed, err := commit.Do(ctx, s, op, c.Apply)
		claimed.Undoing = slices.ContainsFunc(claimed.Undoable, s.Undoing)
		return claimed, err
	})
}

// Follow implements Source.
func (s Stored) Follow(wallet.Key) (stop func()) { return s.Store.Follow() }

// Announce implements Source.
func (s Stored) Announce(key wallet.Key, until store.Time) {
	s.Store.Announce(key.TMS, key.Wallet, key.Type, until)
}

// WithinQuota runs an operation that a quota may refuse. Where expired leases may be to blame, it takes them off
// the wallet's count and runs it again.
func WithinQuota[T any](ctx context.Context, s *commit.Store, tms string, try func(recounted bool) (T, error)) (none T, _ error) {
	done := map[string]bool{}
	for recounted := false; ; {
		result, err := try(recounted)
		doubt, inDoubt := errors.AsType[*rules.RecountError](err)
		if !inDoubt {
			return result, err
		}
		if done[doubt.Wallet] {
			recounted = true
			continue
		}
		done[doubt.Wallet] = true
		if err := recount(ctx, s, tms, doubt.Wallet); err != nil {
			return none, err
		}
	}
}

func recount(ctx context.Context, s *commit.Store, tms, name string) (err error) {
	op, r := commit.Op{TMS: tms, Group: name}, rules.Recount{Wallet: name, Next: store.Forever}
	r.Version, err = commit.Do(ctx, s, op, rules.QuotaVersion(name))
	if err != nil {
		return err
	}
	now := s.Now()
	_, err = s.List(ctx, store.Query{TMS: tms, Wallet: &name, With: store.Counted}, func(row *store.Row) bool {
		if row.Held(now) {
			r.Next = min(r.Next, row.Until)
		} else {
			r.Expired = append(r.Expired, row.ID())
		}
		return true
	})
	if err == nil {
		_, err = commit.Do(ctx, s, op, r.Apply)
	}
	return err
}
