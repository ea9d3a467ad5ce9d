package wallet

import (
	"hash/maphash"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// expiryPause, for each held token, spaces out the searches for expired leases, so that they take a small share
// of the time however many there are. Most leases end long before they expire, so keeping them in order would
// be wasted.
const expiryPause = 100 * time.Nanosecond

type entry = pick.Item[indexed]

// indexed is a token in the index. It is free, or else in held: leased to a transaction, or reserved for a
// claim of this process.
type indexed struct {
	row *store.Row
	// version, pinned and hash are the row's. A change would otherwise miss the processor's cache for each.
	version int64
	hash    uint32
	// place is one more than its position in held, and zero while it is free.
	place int32
	// seen is the index's tick when it last learnt of the token.
	seen uint32
	// promised is the number of extra change outputs that its holder was advised to make.
	promised         int32
	reserved, pinned bool
}

type index struct {
	seed maphash.Seed
	// size is the cache's count of tokens.
	size *atomic.Int64
	// tick orders reads of the source against what is learnt while they run.
	tick uint32

	entries   map[uint64]*entry // by tie
	free      pick.Set[indexed]
	held      []*entry
	partition partition
	// No lease is looked at for expiry before due.
	due store.Time

	// total is what all the tokens are worth, and pinned the part of it that does not expire. freed adds up
	// all that has ever become free.
	total, pinned, freed token.Quantity
	promised             int
}

// tie differs from one process to the next, so that replicas prefer different tokens of equal amount.
func (x *index) tie(id token.ID) uint64 { return maphash.Comparable(x.seed, id) }

// set makes the index say what row says. e is the token's entry, or nil.
func (x *index) set(e *entry, row *store.Row) {
	if e != nil && e.Amount != row.Amount {
		x.remove(e) // The id was reverted, and deposited again with another amount.
		e = nil
	}
	if e == nil {
		e = &entry{Amount: row.Amount, Tie: x.tie(row.ID()), Value: indexed{row: row, hash: sharedHash(row)}}
		if x.entries == nil {
			x.entries = map[uint64]*entry{}
		}
		x.entries[e.Tie] = e
		x.size.Add(1)
		x.total.Increase(e.Amount)
		x.addHeld(e)
	} else if e.Value.pinned {
		x.pinned.Decrease(e.Amount)
	}
	if row.Pinned() {
		x.pinned.Increase(e.Amount)
	}
	e.Value.row, e.Value.version, e.Value.pinned, e.Value.seen = row, row.Version, row.Pinned(), x.tick
	x.place(e)
}

// place puts e among the free or the held tokens, by its row. A lease that has expired is found by expire.
func (x *index) place(e *entry) {
	switch until := e.Value.row.Until; {
	case until != 0:
		x.hold(e)
		x.due = min(x.due, until)
	case !e.Value.reserved:
		x.release(e)
	}
}

func (x *index) hold(e *entry) {
	if e.Value.place == 0 {
		x.removeFree(e)
		x.addHeld(e)
	}
}

func (x *index) release(e *entry) {
	if e.Value.place != 0 {
		x.removeHeld(e)
		x.addFree(e)
		x.freed.Increase(e.Amount)
	}
}

func (x *index) remove(e *entry) {
	if e.Value.place != 0 {
		x.removeHeld(e)
	} else {
		x.removeFree(e)
	}
	if e.Value.pinned {
		x.pinned.Decrease(e.Amount)
	}
	delete(x.entries, e.Tie)
	x.size.Add(-1)
	x.total.Decrease(e.Amount)
}

func (x *index) addHeld(e *entry) {
	x.held = append(x.held, e)
	e.Value.place = int32(len(x.held))
}

func (x *index) removeHeld(e *entry) {
	x.promised -= int(e.Value.promised)
	last := x.held[len(x.held)-1]
	last.Value.place = e.Value.place
	x.held[e.Value.place-1], x.held[len(x.held)-1] = last, nil
	x.held, e.Value.place, e.Value.promised = x.held[:len(x.held)-1], 0, 0
}

// expire frees the tokens whose leases have ended. Expiry is no write, so nothing else tells of it.
func (x *index) expire(now store.Time) {
	if now < x.due {
		return
	}
	x.due = store.Forever
	for i := len(x.held) - 1; i >= 0; i-- {
		switch e := x.held[i]; {
		case e.Value.reserved:
		case e.Value.row.Until <= now:
			x.release(e)
		default:
			x.due = min(x.due, e.Value.row.Until)
		}
	}
	x.due = max(x.due, now.Add(time.Duration(len(x.held))*expiryPause))
}

// removeUnseen removes the tokens that a read, begun at the given tick, did not list.
func (x *index) removeUnseen(tick uint32) {
	for _, e := range x.entries {
		if e.Value.seen < tick {
			x.remove(e)
		}
	}
}
