// Package wallet is what one process believes of each wallet: an index of its tokens, and the requests that
// queue for them. It does no I/O.
//
// The index is only a hint. It holds rows as their source reported them, and whoever claims a pick checks
// those again, so no mistake here can lease a token twice. Nor can one refuse a request: only a Reading does.
package wallet

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/internal/batch"
	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// inboxSize is how many changes may wait for a wallet that nobody is using, and busyInboxSize for any.
const inboxSize, busyInboxSize = 64, 512

// Key names one wallet's tokens of one type.
type Key struct {
	TMS, Wallet string
	Type        token.Type
}

// Query returns the query for the wallet's spendable tokens.
func (k Key) Query() store.Query {
	return store.Query{TMS: k.TMS, Wallet: &k.Wallet, Type: k.Type, With: store.Deposited, Without: store.Frozen}
}

// At returns the place in the wallet's list that is just below the tokens worth amount.
func (k Key) At(amount token.Quantity) *store.Row {
	return &store.Row{Key: store.Key{TMS: k.TMS}, Wallet: k.Wallet, Type: k.Type, Amount: amount}
}

// coverage is how much of a wallet its index has.
type coverage uint8

const (
	// cold has to be read before anything is picked from it.
	cold coverage = iota
	// partial has the largest tokens and some others.
	partial
	complete
)

// Wallet is one Key's index and queue.
type Wallet struct {
	Key
	cache *Cache
	// users counts those who have opened it, and recent says that one has since the last eviction.
	users  atomic.Int32
	recent atomic.Bool
	// queued says that the queue is not empty, so that changes must not wait in the inbox.
	queued    atomic.Bool
	questions batch.Batcher[*Question, Verdict]

	inbox struct {
		mu       sync.Mutex // guards the rest, and is never held for long
		changes  []store.Change
		draining bool
	}

	mu sync.Mutex // guards the rest, and the tickets in the queue; take it with lock
	index
	coverage coverage
	evicted  bool
	trend    pick.Trend
	demand   demand
	prefetch prefetch
	// spare is the memory of the inbox that was last drained.
	spare []store.Change

	queue    []*Ticket // oldest first
	arrivals uint64
	// waiting counts the tickets that were told that the funds are locked.
	waiting int
	alarm   *time.Timer

	// reads counts the reads in flight. Meanwhile gone has the last version of each token that leaves, so that
	// a read's older snapshot does not bring it back.
	reads int
	gone  map[uint64]int64
}

// notify hands the wallet changes without waiting for its lock.
func (w *Wallet) notify(changes []store.Change) {
	learnt := w.learnAtOnce(changes)
	if learnt {
		return
	}
	in := &w.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	in.changes = append(in.changes, changes...)
	// Whoever has the wallet open takes its lock soon, unless they queue.
	full := len(in.changes) > busyInboxSize || len(in.changes) > inboxSize && w.users.Load() == 0
	if !in.draining && (w.queued.Load() && len(in.changes) > 0 || full) {
		in.draining = true
		go func() {
			w.lock()
			w.unlock()
		}()
	}
}

// learnAtOnce takes changes into an open wallet, unless it is locked or has a queue to serve. Otherwise the first of the
// payers that a batch wakes would do it, while the others waited for the lock and missed the next batch.
func (w *Wallet) learnAtOnce(changes []store.Change) (learnt bool) {
	locked := w.users.Load() > 0 && w.mu.TryLock()
	if !locked {
		return false
	}
	defer w.mu.Unlock()
	if len(w.queue) > 0 {
		return false
	}
	w.emptyInbox()
	w.learnAll(changes)
	return true
}

// lock takes the wallet's lock, and brings the index up to date.
func (w *Wallet) lock() {
	w.mu.Lock()
	w.emptyInbox()
}

func (w *Wallet) emptyInbox() {
	in := &w.inbox
	in.mu.Lock()
	changes := in.changes
	in.changes, in.draining = w.spare, false
	in.mu.Unlock()
	w.learnAll(changes)
	clear(changes)
	w.spare = nil
	if cap(changes) <= busyInboxSize {
		w.spare = changes[:0]
	}
}

func (w *Wallet) learnAll(changes []store.Change) {
	for i := 0; i < len(changes) && !w.evicted; i++ {
		w.learn(&changes[i])
	}
}

// unlock first serves the requests that can now go ahead.
func (w *Wallet) unlock() {
	w.dispatch()
	w.mu.Unlock()
}

// learn takes in a change, unless the index knows better.
func (w *Wallet) learn(c *store.Change) {
	switch c.Kind {
	case store.Wanted:
		w.demand.wantedUntil = max(w.demand.wantedUntil, c.Row.Until)
		return
	case store.Reset:
		w.coverage = cold
		w.doubt(func(*Ticket) bool { return true })
		return
	case store.Written:
	}
	row, tie := c.Row, w.tie(c.Row.ID())
	e := w.entries[tie]
	switch {
	case e != nil && row.Version <= e.Value.version:
	case !rules.Spendable(row):
		if w.reads > 0 {
			w.gone[tie] = row.Version
		}
		if e != nil {
			w.remove(e)
		}
		if e != nil || row.Archived {
			w.trend.Grew(-1)
		}
	case e == nil && len(w.queue) == 0 && w.cache.full():
		w.coverage = min(w.coverage, partial)
	default:
		if e == nil && row.Holder == "" {
			w.trend.Grew(1)
		}
		w.set(e, row)
		if row.Holder != "" {
			w.noteHolder(row.Holder, int64(c.Writer))
		}
	}
}

func (w *Wallet) noteHolder(tx string, writer int64) {
	if writer != 0 {
		w.partition.meet(writer)
	}
	// A request whose transaction has got tokens may now be a repeat, or be waiting for what is its own.
	w.doubt(func(t *Ticket) bool { return t.Tx == tx })
}

// Page is some of a wallet's tokens, from one consistent read at the time Now. More says that there may be others.
type Page struct {
	Rows []*store.Row
	Now  store.Time
	More bool
}

// Read orders what a read of the source finds against what the index learns while it runs.
type Read struct {
	wallet *Wallet
	tick   uint32
	// Cold says that the index cannot be used until this read has merged its First page.
	Cold bool
}

// BeginRead must be called before the source is read, and be followed by End.
func (w *Wallet) BeginRead() Read {
	w.lock()
	defer w.mu.Unlock()
	if w.reads == 0 {
		w.gone = map[uint64]int64{}
	}
	w.reads++
	w.tick++
	return Read{w, w.tick, w.coverage == cold}
}

// First merges the page of the wallet's largest tokens, and others that were read with it.
func (r Read) First(page Page, others ...Page) {
	w := r.wallet
	w.lock()
	defer w.unlock()
	if w.evicted {
		return
	}
	for _, p := range append(others, page) {
		w.merge(p, r.tick)
	}
	if !page.More || w.coverage == cold {
		w.removeUnseen(r.tick)
		w.coverage, w.prefetch.picks = partial, 0
	}
	if !page.More {
		w.coverage = complete
	}
}

// Merge adds a further page.
func (r Read) Merge(page Page) {
	r.wallet.lock()
	defer r.wallet.unlock()
	if !r.wallet.evicted {
		r.wallet.merge(page, r.tick)
	}
}

// End ends the read.
func (r Read) End() {
	w := r.wallet
	w.mu.Lock()
	w.reads--
	if w.reads == 0 {
		w.gone = nil
	}
	w.mu.Unlock()
	w.cache.evict()
}

// merge takes in what a read found. That beats all that the index knew before the read began, but not what
// it has learnt since.
func (w *Wallet) merge(page Page, tick uint32) {
	for _, row := range page.Rows {
		tie := w.tie(row.ID())
		e := w.entries[tie]
		goneAt, left := w.gone[tie]
		switch {
		case !rules.Spendable(row), e == nil && left && row.Version <= goneAt:
		case e == nil || e.Value.seen < tick || row.Version > e.Value.version:
			w.set(e, row)
		}
	}
	w.expire(page.Now)
}
