package driver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/engine"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

var defaults = config.Selector{}.WithDefaults()

// Leases is one TMS of one of our stores, as the two Lockers use it.
type Leases struct {
	Store store.Store
	TMS   string
}

func (l *Leases) do(ctx context.Context, tx string, op store.Op) error {
	if err := rules.CheckTx(tx); err != nil {
		return err
	}
	return l.Store.Do(ctx, l.TMS, op)
}

// lock applies no limit or quota: that is left to whoever wraps it.
func (l *Leases) lock(ctx context.Context, wallet string, id *token.ID, tx string, reclaim bool) (holder string, err error) {
	if _, err := values([]*token.ID{id}); err != nil {
		return "", err
	}
	if err := token.CheckText("the wallet", wallet); err != nil {
		return "", err
	}
	sel := selectionOf(ctx)
	t, ttl, selecting := sel.wants(*id)
	if !selecting {
		t, ttl = token.Token{ID: *id, Wallet: wallet}, defaults.LeaseExpiry
	}
	c := &rules.Claim{
		Tx: tx, ID: engine.ClaimID(), Wallet: wallet, Picks: []rules.Pick{{Token: t}}, TTL: ttl,
		Borrow: !selecting || !sel.owns(l), SpareExpired: !reclaim, Dated: true,
	}
	switch err = l.do(ctx, tx, c); {
	case !errors.Is(err, rules.ErrLost):
	case c.Lost[0].State == store.Gone:
		err = fmt.Errorf("token %q is spent or frozen", id)
	default:
		holder, err = c.Lost[0].Holder, fmt.Errorf("token %q is already locked", id)
	}
	if selecting {
		sel.note(l, *id, answer{asked: true, took: err == nil, holder: holder})
	}
	return holder, err
}

// releaseRows returns the op that takes rows from the transactions that they name as holders.
func releaseRows(rows []store.Row, force bool) store.Op {
	at := map[string]*rules.Release{}
	var all rules.Releases
	for i := range rows {
		tx := rows[i].Holder
		if at[tx] == nil {
			at[tx] = &rules.Release{Tx: tx, Force: force}
			all = append(all, at[tx])
		}
		at[tx].Inputs = append(at[tx].Inputs, rows[i].ID)
	}
	return all
}

// LockStore is our TokenLockStore.
type LockStore struct{ Leases }

// Lock leases one token, unless a transaction holds it.
func (s *LockStore) Lock(ctx context.Context, id *token.ID, tx, wallet string) error {
	_, err := s.lock(ctx, wallet, id, tx, true)
	return err
}

// UnlockByTxID frees a transaction's tokens, except pinned ones.
func (s *LockStore) UnlockByTxID(ctx context.Context, tx string) error {
	return s.do(ctx, tx, &rules.Release{Tx: tx})
}

// Cleanup clears expired leases, and ends those that Lock made more than leaseExpiry ago.
func (s *LockStore) Cleanup(ctx context.Context, leaseExpiry time.Duration) error {
	var clock rules.Look
	if err := s.Store.Read(ctx, s.TMS, &clock); err != nil {
		return err
	}
	if err := rules.Tidy(ctx, s.Store, s.TMS); err != nil {
		return err
	}
	return rules.EndDated(ctx, s.Store, s.TMS, clock.Now.Add(-leaseExpiry))
}

// Locker is our simple.Locker.
type Locker struct {
	Leases
	nextTidy atomic.Int64
}

// Lock leases one token, or returns its holder and an error.
func (l *Locker) Lock(ctx context.Context, owner string, id *token.ID, tx string, reclaim bool) (string, error) {
	// This interface has no Cleanup, and behind a wrapper nothing else would clear dead rows.
	now, next := l.Store.Now(), l.nextTidy.Load()
	if int64(now) > next && l.nextTidy.CompareAndSwap(next, int64(now.Add(defaults.LeaseCleanupTickPeriod))) && next != 0 && reclaim {
		report(ctx, rules.Tidy(ctx, l.Store, l.TMS))
	}
	return l.lock(ctx, owner, id, tx, reclaim)
}

// UnlockIDs frees tokens, whoever holds them, and returns those that it did not free.
func (l *Locker) UnlockIDs(ctx context.Context, _ string, ids ...*token.ID) []*token.ID {
	// A Select that is giving up undoes its own locks next. Its lease may have passed to another by now.
	ids = slices.DeleteFunc(slices.Clone(ids), func(id *token.ID) bool { return id != nil && selectionOf(ctx).canUndo(*id) })
	look, err := l.look(ctx, ids...)
	var (
		left  []*token.ID
		freed []store.Row
	)
	for i, row := range look.Rows {
		if row.Holder == "" || row.Pinned {
			left = append(left, ids[i])
		} else {
			freed = append(freed, row)
		}
	}
	if err == nil && freed != nil {
		err = l.Store.Do(ctx, l.TMS, releaseRows(freed, false))
	}
	if report(ctx, err); err != nil {
		return ids
	}
	return left
}

// UnlockByTxID frees a transaction's tokens, except pinned ones.
func (l *Locker) UnlockByTxID(ctx context.Context, tx string) {
	report(ctx, l.do(ctx, tx, &rules.Release{Tx: tx}))
}

// IsLocked reports whether a transaction holds the token. If the store cannot say, it may be held.
func (l *Locker) IsLocked(id *token.ID) bool {
	ctx, cancel := undoing(context.Background())
	defer cancel()
	look, err := l.look(ctx, id)
	if err != nil {
		return !errors.Is(err, token.ErrInvalid)
	}
	return look.Rows[0].Held(look.Now)
}

func (l *Locker) look(ctx context.Context, ids ...*token.ID) (look rules.Look, err error) {
	if look.IDs, err = values(ids); err == nil && len(ids) > 0 {
		err = l.Store.Read(ctx, l.TMS, &look)
	}
	return look, err
}

// report logs what the interface gives no way to return.
func report(ctx context.Context, err error) {
	if err != nil {
		slog.WarnContext(ctx, "could not free tokens; their leases will expire", "error", err)
	}
}
