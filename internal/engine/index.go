package engine

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/internal/hashed"
	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// restPerHold spaces out the searches for expired holds, so that they take a small share of the time however
// many there are. Most leases are released long before they expire, so an order among them would be wasted.
const restPerHold = 100 * time.Nanosecond

type entry = pick.Item[slot]

type slot struct {
	id      token.ID
	version int64
	// seen is the index's tick when it last learnt of this token.
	seen uint32
	// place is one more than the position in holds, and zero while the token is free.
	place int32
	// lot decides whose share the token is in. It is zero until that is first asked.
	lot uint32
	// sure says that the store was seen to have the token free at this version.
	sure bool
}

// hold keeps a token from being picked.
type hold struct {
	*entry
	until store.Time
	// holder is only needed behind a Locker that is not ours, where no change comes from a peer.
	holder string
	// claim is set while a request of this process is claiming the token.
	claim uint64
	// since is the index's tick when the hold began.
	since uint32
	// promised is the number of extra change outputs that the holder was advised to make.
	promised int
}

// index is what one process believes of one wallet.
type index struct {
	// What every hold changes comes first, so that few cache lines pass between cores.
	holds []hold
	held  hashed.Table[entry] // by tie
	free  pick.Set[slot]

	seed  maphash.Seed
	size  *atomic.Int64
	share share
	// total is what the free and held tokens are worth.
	total token.Quantity
	// No hold is looked at for expiry before due.
	due      store.Time
	promised int
	// tick orders reads of the source against what is learnt while they run.
	tick uint32
}

// tie differs from one process to the next, so that replicas prefer different tokens of equal amount.
func (x *index) tie(id token.ID) uint64 { return hashed.ID(x.seed, id) }

// heldAt returns the entry on hold that has this tie, or nil.
func (x *index) heldAt(tie uint64) *entry { return x.held.Find(tie, func(*entry) bool { return true }) }

func (x *index) len() int { return x.free.Len() + len(x.holds) }

func (x *index) find(t *token.Token) *entry {
	tie := x.tie(t.ID)
	if e := x.heldAt(tie); e != nil && e.Amount == t.Amount {
		return e
	}
	return x.free.Find(t.Amount, tie)
}

// holdOf returns nil if e is free or no longer in the index. The pointer is good until the next change.
func (x *index) holdOf(e *entry) *hold {
	if at := int(e.Value.place) - 1; at >= 0 && at < len(x.holds) && x.holds[at].entry == e {
		return &x.holds[at]
	}
	return nil
}

// set makes the index say what c says. e is what find returned for it.
func (x *index) set(e *entry, c *store.Change) {
	if c.State == store.Gone {
		if e != nil {
			x.remove(e)
		}
		return
	}
	if e == nil {
		e = &entry{Amount: c.Amount, Tie: x.tie(c.ID), Value: slot{id: c.ID}}
		if c.Peer != 0 {
			e.Value.id.TxId = strings.Clone(c.ID.TxId)
		}
		x.addFree(e)
		x.size.Add(1)
		x.total.Increase(e.Amount)
	}
	e.Value.version, e.Value.seen = c.Version, x.tick
	if c.Until == 0 {
		x.release(e, true)
	} else if h := x.hold(e, c.Until); c.Peer == 0 {
		h.holder = c.Holder
	}
}

// hold takes e out of the free tokens, or changes how long it stays out.
func (x *index) hold(e *entry, until store.Time) *hold {
	if e.Value.place == 0 {
		if other := x.heldAt(e.Tie); other != nil {
			x.remove(other) // the same id with another amount, from before a revert
		}
		x.removeFree(e)
		x.held.Add(e.Tie, e)
		x.holds = append(x.holds, hold{entry: e})
		e.Value.place = int32(len(x.holds)) //nolint:gosec // The cache is far smaller.
	}
	h := x.holdOf(e)
	h.until, h.holder, h.claim, h.since = until, "", 0, x.tick
	if len(x.holds) == 1 || until < x.due {
		x.due = until
	}
	return h
}

func (x *index) release(e *entry, sure bool) {
	e.Value.sure = sure
	if e.Value.place != 0 {
		x.unhold(e)
		x.addFree(e)
	}
}

func (x *index) remove(e *entry) {
	if e.Value.place != 0 {
		x.unhold(e)
	} else {
		x.removeFree(e)
	}
	x.size.Add(-1)
	x.total.Decrease(e.Amount)
}

func (x *index) unhold(e *entry) {
	if promised := x.holdOf(e).promised; promised != 0 {
		x.promised -= promised
	}
	x.held.Remove(e.Tie, e)
	last := &x.holds[len(x.holds)-1]
	last.Value.place = e.Value.place
	x.holds[e.Value.place-1] = *last
	*last = hold{}
	x.holds, e.Value.place = x.holds[:len(x.holds)-1], 0
}

// expire frees the tokens whose holds have ended. Expiry is no write, so nothing else tells of it.
func (x *index) expire(now store.Time) {
	if now < x.due {
		return
	}
	x.due = store.Forever
	for i := len(x.holds) - 1; i >= 0; i-- {
		if h := &x.holds[i]; h.until <= now {
			x.release(h.entry, false)
		} else {
			x.due = min(x.due, h.until)
		}
	}
	x.due = max(x.due, now.Add(time.Duration(len(x.holds))*restPerHold))
}

// sweep removes the tokens that a complete read, begun at the tick start, did not list.
func (x *index) sweep(start uint32) {
	var stale []*entry
	for e := range x.free.All() {
		if e.Value.seen < start {
			stale = append(stale, e)
		}
	}
	for _, h := range x.holds {
		if h.Value.seen < start && h.claim == 0 {
			stale = append(stale, h.entry)
		}
	}
	for _, e := range stale {
		x.remove(e)
	}
}

func (x *index) clear() {
	x.size.Add(-int64(x.len()))
	*x = index{seed: x.seed, size: x.size, tick: x.tick}
}
