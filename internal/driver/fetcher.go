package driver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// undoTimeout bounds the giving back of tokens, which goes on after the request's context has ended.
const undoTimeout = 5 * time.Second

// StoredTokens is a token.Fetcher of the tokens deposited in one of our stores.
type StoredTokens struct {
	Store store.Store
	TMS   string
}

func spendable(row *store.Row) bool {
	return row.Origin == store.Deposited && row.Spender == "" && !row.Frozen
}

// List implements token.Fetcher.
func (s StoredTokens) List(ctx context.Context, wallet string, typ token.Type) (tokens []token.Token, err error) {
	q := store.TokenQuery{TMS: s.TMS, Wallet: &wallet, Type: typ, Order: store.Descending}
	err = s.Store.Tokens(ctx, q, func(row *store.Row, _ store.Time) bool {
		if spendable(row) {
			tokens = append(tokens, row.Token)
		}
		return true
	})
	return tokens, err
}

// Unspent implements token.Fetcher.
func (s StoredTokens) Unspent(ctx context.Context, ids []token.ID) (unspent []token.ID, err error) {
	look := rules.Look{IDs: ids}
	if err := s.Store.Read(ctx, s.TMS, &look); err != nil {
		return nil, err
	}
	unspent = slices.Grow(unspent, len(ids))
	for i := range look.Rows {
		if spendable(&look.Rows[i]) {
			unspent = append(unspent, ids[i])
		}
	}
	return unspent, nil
}

// listed is a fetcher as an engine.Source. It knows nothing of leases.
type listed struct{ fetcher token.Fetcher }

func (l listed) Scan(ctx context.Context, q store.TokenQuery, yield func(store.Change)) (bool, error) {
	tokens, err := l.fetcher.List(ctx, *q.Wallet, q.Type)
	if err != nil {
		return false, err
	}
	tokens = slices.Clone(tokens) // the fetcher may have kept it
	slices.SortFunc(tokens, func(a, b token.Token) int { return b.Amount.Cmp(a.Amount) })
	seen := make(map[token.ID]bool, len(tokens))
	for _, t := range tokens {
		switch {
		case t.Amount.IsZero() || seen[t.ID]:
			continue
		case t.Wallet != "" && t.Wallet != *q.Wallet, t.Type != "" && t.Type != q.Type:
			return false, fmt.Errorf("the fetcher listed token %q, which is of another wallet or type", t.ID)
		}
		t.Wallet, t.Type, seen[t.ID] = *q.Wallet, q.Type, true
		if err := t.Check(token.MaxPrecision); err != nil {
			return false, fmt.Errorf("the fetcher listed token %.80q: %s", t.ID, err.Error())
		}
		yield(store.Change{TMS: q.TMS, Token: t})
	}
	return false, nil
}

// spentAmong returns those of ids that the fetcher no longer has.
func spentAmong(ctx context.Context, fetcher token.Fetcher, ids []token.ID) (map[token.ID]bool, error) {
	unspent, err := fetcher.Unspent(ctx, slices.Clone(ids)) // It may filter them in place.
	if slices.Equal(unspent, ids) {
		return nil, err
	}
	spent := make(map[token.ID]bool, len(ids))
	for _, id := range ids {
		spent[id] = true
	}
	for _, id := range unspent {
		delete(spent, id)
	}
	return spent, err
}

// checkedClaims asks the fetcher about a pick once it is claimed. A token's last holder may have spent it
// and unlocked it since the wallet was listed, but while we hold it, nobody can.
type checkedClaims struct {
	// take claims c, and calls check before it lets the claim stand.
	take    func(ctx context.Context, tms string, c *rules.Claim, check func() error) error
	fetcher token.Fetcher
	watcher store.Watcher
}

func (cc *checkedClaims) Claim(ctx context.Context, tms string, c *rules.Claim) error {
	check := func() error { return cc.check(ctx, tms, c) }
	// Only a token that is back from a lease has a version. It is often spent, and a read finds that out
	// for less than a claim and its undoing.
	if slices.ContainsFunc(c.Picks, func(p rules.Pick) bool { return p.Version != 0 }) {
		if err := check(); err != nil {
			return err
		}
	}
	return cc.take(ctx, tms, c, check)
}

// check returns rules.ErrLost if some of c's picks are spent, and takes those out of the index.
func (cc *checkedClaims) check(ctx context.Context, tms string, c *rules.Claim) error {
	ids := make([]token.ID, len(c.Picks))
	for i := range ids {
		ids[i] = c.Picks[i].ID
	}
	spent, err := spentAmong(ctx, cc.fetcher, ids)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("%w: the fetcher could not check a pick: %w", token.ErrUnavailable, err)
	case len(spent) == 0:
		return nil
	}
	var gone []store.Change
	for i := range c.Picks {
		if spent[c.Picks[i].ID] {
			gone = append(gone, store.Change{TMS: tms, Token: c.Picks[i].Token, State: store.Gone})
		}
	}
	cc.watcher.Changed(gone)
	c.Claimed = rules.Claimed{}
	return rules.ErrLost
}

// notUndone is the error of a claim that failed with err, and whose tokens stay held until they expire.
func notUndone(err, undoErr error) error {
	undoErr = fmt.Errorf("%w: tokens could not be given back: %w", token.ErrUnavailable, undoErr)
	if errors.Is(err, rules.ErrLost) {
		return undoErr // the request must not go on to take more
	}
	return errors.Join(err, undoErr)
}

// undoing returns the context for giving tokens back.
func undoing(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), undoTimeout)
}
