package driver

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/internal/commit"
	"github.com/earmark-go/earmark/internal/engine"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const (
	// undoTimeout bounds the giving back of tokens, which goes on after the request's context has ended.
	undoTimeout = 5 * time.Second
	// stepSize keeps a step of background work small enough to share a commit with payments.
	stepSize = 256
)

// Leases keeps the leases of one TMS in one of our stores.
type Leases struct {
	tmsStore
	// told is the leaseExpiry of the service that uses it, or zero.
	told atomic.Int64
	// ahead has the ids of the tokens that a pick has claimed before their Lock was called.
	ahead sync.Map
}

// NewLeases returns the leases of one TMS.
func NewLeases(s store.Store, tms token.TMSID) *Leases { return &Leases{tmsStore: newTMSStore(s, tms)} }

// do applies a rule on behalf of a transaction. spent are tokens that are known to be gone from the fetcher.
func do[T any](ctx context.Context, l *Leases, tx string, spent idSet, rule func(*rules.View) (T, error)) (none T, _ error) {
	if err := rules.CheckTx(tx); err != nil {
		return none, err
	}
	return commit.Do(ctx, l.store, commit.Op{TMS: l.tms, Group: tx, Spent: spent}, rule)
}

// claim makes a claim with at most one part.
func (l *Leases) claim(ctx context.Context, c rules.Claim) (rules.Claimed, error) {
	var known []*store.Row
	if len(c.Parts) > 0 && !c.Borrow && !slices.ContainsFunc(c.Parts[0].Picks, madeUp) {
		known = c.Parts[0].Picks
	}
	claimed, err := engine.CommitClaim(ctx, l.store, l.tms, c, known)
	if err != nil {
		return rules.Claimed{}, err // A claim that a quota refused still lists its parts.
	}
	return claimed, nil
}

// undo takes a claim back, even if ctx has ended.
func (l *Leases) undo(ctx context.Context, claim rules.Undo, spent idSet) error {
	ctx, cancel := undoing(ctx)
	defer cancel()
	_, err := do(ctx, l, claim.Tx, spent, claim.Apply)
	return err
}

func undoing(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), undoTimeout)
}

func (l *Leases) release(ctx context.Context, r rules.Release, spent idSet) error {
	_, err := do(ctx, l, r.Tx, spent, r.Apply)
	return err
}

// releaseRows takes tokens from the holders that their rows name. If the tokens are spent, pins end too.
func (l *Leases) releaseRows(ctx context.Context, rows []*store.Row, spent idSet) error {
	for some := range slices.Chunk(rows, stepSize) {
		var all rules.Releases
		places := map[string]int{}
		for _, row := range some {
			place, found := places[row.Holder]
			if !found {
				place, places[row.Holder] = len(all), len(all)
				all = append(all, rules.Release{Tx: row.Holder, Force: spent != nil, Unrecorded: true})
			}
			all[place].Inputs = append(all[place].Inputs, row.ID())
		}
		if _, err := do(ctx, l, all[0].Tx, spent, all.Apply); err != nil {
			return err
		}
	}
	return nil
}

// lock is the Lock of both Lockers. It applies no limit or quota: that is left to whoever wraps it.
func (l *Leases) lock(ctx context.Context, wallet string, id *token.ID, tx string, reclaim bool) (holder string, _ error) {
	if _, err := values([]*token.ID{id}); err != nil {
		return "", err
	}
	if err := token.CheckText("the wallet", wallet); err != nil {
		return "", err
	}
	if err := rules.CheckTx(tx); err != nil {
		return "", err
	}
	claimed, picked, err := attemptOf(ctx).lock(ctx, l, *id, tx, reclaim)
	if !picked {
		pick := &store.Row{Key: store.TokenKey(l.tms, *id), Wallet: wallet}
		claimed, err = l.claim(ctx, rules.Claim{
			Tx: tx, ID: l.store.ClaimID(), Parts: []rules.Part{{Picks: []*store.Row{pick}}}, TTL: l.expiry(),
			Borrow: true, SpareExpired: !reclaim, Dated: true,
		})
	}
	if err != nil || claimed.Parts != nil {
		return "", err
	}
	lost := slices.IndexFunc(claimed.Lost, func(row *store.Row) bool { return row.ID() == *id })
	switch {
	case lost < 0:
		return "", fmt.Errorf("token %q was picked with others that cannot be locked", id)
	case claimed.Lost[lost].Archived || claimed.Lost[lost].Holder == "":
		return "", fmt.Errorf("token %q is spent or frozen", id)
	}
	return claimed.Lost[lost].Holder, fmt.Errorf("token %q is already locked", id)
}

func values(ids []*token.ID) ([]token.ID, error) {
	list := make([]token.ID, len(ids))
	for i, id := range ids {
		if id == nil {
			return nil, fmt.Errorf("%w: a token id is nil", token.ErrInvalid)
		}
		if err := id.Check(); err != nil {
			return nil, err
		}
		list[i] = *id
	}
	return list, nil
}
