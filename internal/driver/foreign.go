package driver

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Foreign is either kind of Locker.
type Foreign struct {
	// Lock may name the holder of a token that it could not take.
	Lock     func(ctx context.Context, wallet string, id *token.ID, tx string) (holder string, err error)
	UnlockTx func(ctx context.Context, tx string) error
	// UnlockIDs and Cleanup are nil if the Locker has no such method.
	UnlockIDs func(ctx context.Context, wallet string, ids []*token.ID)
	Cleanup   func(ctx context.Context, leaseExpiry time.Duration) error
}

// lockerClaims claims through a Foreign, one token at a time. A Locker does not say what a transaction
// holds, so it keeps a book of what it was given.
type lockerClaims struct {
	Foreign
	ttl    time.Duration
	stored StoredTokens

	mu  sync.Mutex // guards txs, and users and expires in each
	txs map[string]*lockedTx
}

type lockedTx struct {
	users   int
	expires time.Time
	// turn is held by whoever locks or unlocks for the transaction, and guards the rest.
	turn chan struct{}
	// granted are the tokens that a Select has returned. spare are those that a failed attempt could not
	// give back; they are still the transaction's, though the Locker may refuse to lock them again.
	granted map[token.ID]*lease
	spare   map[token.ID]*lease
}

type lease struct {
	token.Token
	expires time.Time
}

func (l *lease) live() bool { return l != nil && time.Now().Before(l.expires) }

// open returns a transaction's page of the book, for the caller alone until it calls done.
func (lc *lockerClaims) open(ctx context.Context, name string) (tx *lockedTx, done func(), err error) {
	lc.mu.Lock()
	if tx = lc.txs[name]; tx == nil {
		tx = &lockedTx{turn: make(chan struct{}, 1), granted: map[token.ID]*lease{}}
		lc.txs[name] = tx
	}
	tx.users++
	lc.mu.Unlock()
	leave := func() {
		lc.mu.Lock()
		defer lc.mu.Unlock()
		tx.users--
		if tx.expires = time.Now().Add(lc.ttl); tx.users == 0 && len(tx.granted)+len(tx.spare) == 0 {
			delete(lc.txs, name)
		}
	}
	select {
	case tx.turn <- struct{}{}:
		return tx, func() { <-tx.turn; leave() }, nil
	case <-ctx.Done():
		leave()
		return nil, nil, ctx.Err()
	}
}

func (lc *lockerClaims) take(ctx context.Context, _ string, c *rules.Claim, check func() error) error {
	tx, done, err := lc.open(ctx, c.Tx)
	if err != nil {
		return err
	}
	defer done()
	if len(c.Picks) == 0 {
		c.Holds = len(tx.granted) > 0
		return nil
	}
	sel := selectionOf(ctx)
	sel.begin(c)
	expires := time.Now().Add(c.TTL)
	locked, err := lc.lockAll(ctx, tx, c, expires)
	if err == nil && !sel.vouches(c.Picks) {
		err = check()
	}
	if err != nil {
		if undoErr := lc.giveBack(ctx, tx, c, locked); undoErr != nil {
			return notUndone(err, undoErr)
		}
		return err
	}
	for _, l := range locked {
		tx.granted[l.ID] = l
		delete(tx.spare, l.ID)
	}
	c.Expires = store.Time(expires.UnixNano())
	return nil
}

// lockAll goes on after a token is refused, so that the next pick knows of every one that is.
func (lc *lockerClaims) lockAll(ctx context.Context, tx *lockedTx, c *rules.Claim, expires time.Time) ([]*lease, error) {
	sel, locked := selectionOf(ctx), make([]*lease, 0, len(c.Picks))
	for i := range c.Picks {
		t := c.Picks[i].Token
		sel.next(t)
		holder, err := lc.Lock(ctx, c.Wallet, new(t.ID), c.Tx)
		ours := sel.outcome()
		took := err == nil && (holder == "" || holder == c.Tx)
		switch {
		case ours.asked:
			took, holder = took && ours.took, ours.holder
		case tx.granted[t.ID].live() && (took || holder == ""):
			took, holder = false, c.Tx // some Lockers let a holder lock again
		}
		switch spare := tx.spare[t.ID]; {
		case took:
			locked = append(locked, &lease{t, expires})
			continue
		case errors.Is(err, token.SelectorRateLimited):
			return locked, err
		case ctx.Err() != nil:
			return locked, ctx.Err()
		case ours.asked && errors.Is(err, token.ErrConflict):
			return locked, err // the transaction is settled, so no other token would do
		case spare != nil && time.Until(spare.expires) > c.TTL/2:
			locked = append(locked, spare)
			continue
		}
		sel.blame(err)
		c.Lost = append(c.Lost, store.Change{Token: t, Holder: holder, Until: store.Time(expires.UnixNano())})
	}
	if c.Lost != nil {
		return locked, rules.ErrLost
	}
	return locked, nil
}

// giveBack undoes a failed attempt as exactly as the Locker allows.
func (lc *lockerClaims) giveBack(ctx context.Context, tx *lockedTx, c *rules.Claim, locked []*lease) error {
	ctx, cancel := undoing(ctx)
	defer cancel()
	sel := selectionOf(ctx)
	var ids []*token.ID
	exact := true
	for _, l := range locked {
		// UnlockIDs frees whoever holds a token, and after the lease's end that may be another.
		if l.live() || lc.UnlockIDs == nil {
			ids, exact = append(ids, new(l.ID)), exact && sel.canUndo(l.ID)
		}
	}
	switch {
	case len(ids) == 0:
	case lc.UnlockIDs != nil:
		lc.UnlockIDs(ctx, c.Wallet, ids)
	case exact:
	case len(tx.granted) == 0:
		tx.spare = nil
		return errors.Join(lc.UnlockTx(ctx, c.Tx), sel.undo(ctx, c.Tx))
	default:
		if tx.spare == nil {
			tx.spare = map[token.ID]*lease{}
		}
		for _, l := range locked {
			if !sel.canUndo(l.ID) {
				tx.spare[l.ID] = l
			}
		}
	}
	return sel.undo(ctx, c.Tx)
}

// unlock frees a transaction, and returns the news of that for the engine.
func (lc *lockerClaims) unlock(ctx context.Context, tms, name string) ([]store.Change, error) {
	tx, done, err := lc.open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer done()
	if err := lc.UnlockTx(ctx, name); err != nil {
		return nil, err
	}
	maps.Copy(tx.granted, tx.spare)
	freed, now := make([]store.Change, 0, len(tx.granted)), time.Now().UnixNano()
	for _, l := range tx.granted {
		// The version marks it as back from a lease.
		freed = append(freed, store.Change{TMS: tms, Token: l.Token, Version: now})
	}
	clear(tx.granted)
	tx.spare = nil
	return freed, nil
}

// tidy forgets the transactions that were never unlocked, and lets the Locker do the same.
func (lc *lockerClaims) tidy(ctx context.Context) error {
	lc.mu.Lock()
	now := time.Now()
	maps.DeleteFunc(lc.txs, func(_ string, tx *lockedTx) bool { return tx.users == 0 && now.After(tx.expires) })
	lc.mu.Unlock()
	if lc.Cleanup == nil {
		return nil
	}
	return lc.Cleanup(ctx, lc.ttl)
}
