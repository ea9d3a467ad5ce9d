package rules

import (
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// The kinds of event. These values are stored.
const (
	EventForceRelease = "force_release"
	EventFreeze       = "freeze"
	EventUnfreeze     = "unfreeze"
	EventRevert       = "revert"
	EventPrune        = "prune"
	EventDisplaced    = "displaced"
	EventReplace      = "replace"
)

// eventTokens is the most tokens in one event. An operation on more writes several.
const eventTokens = 256

// Event records an operation that overrode a promise.
type Event struct {
	ID uint64     `json:"-"`
	At store.Time `json:"-"`

	Kind    string     `json:"kind"`
	Actor   string     `json:"actor"`
	Reason  string     `json:"reason,omitempty"`
	Tx      string     `json:"tx,omitempty"`
	Ref     string     `json:"ref,omitempty"`
	By      string     `json:"by,omitempty"`
	IDs     []token.ID `json:"ids,omitempty"`
	Wallets []string   `json:"wallets,omitempty"`
}

// emit writes an event about rows, which belongs to their wallets and to the given ones. Events take their
// numbers from one row, so they commit in that order and a reader meets no gap.
func (v *View) emit(e Event, wallets []string, rows []store.Row) {
	wallets = slices.Clone(wallets)
	for i := range rows {
		if i == 0 || rows[i].Wallet != rows[i-1].Wallet {
			wallets = append(wallets, rows[i].Wallet)
		}
	}
	slices.Sort(wallets)
	e.At, e.Actor, e.Wallets = v.now, v.caller.Name(), slices.Compact(wallets)
	for first := true; first || len(rows) > 0; first = false {
		n := min(len(rows), eventTokens)
		e.ID, e.IDs, rows = v.lastEvent()+1, idsOf(rows[:n]), rows[n:]
		v.expectNew(v.eventKey(e.ID))
		v.put(v.eventKey(e.ID), &store.Row{Archived: true, At: v.now, Body: &body[Event]{e}})
		v.put(v.eventCountKey(), &store.Row{Body: &body[uint64]{e.ID}})
		v.events = append(v.events, e)
	}
	v.contended = true
}

func (v *View) eventKey(id uint64) store.Key { return v.key(KindEvent, "event", id) }
func (v *View) eventCountKey() store.Key     { return v.key(KindEventCount, "event", 0) }
func (v *View) lastEvent() uint64            { return bodyOf[uint64](v, v.get(v.eventCountKey())) }

// prunedKey is the row that has the number of the last event that was pruned.
func (v *View) prunedKey() store.Key { return v.key(KindEventCount, "pruned", 0) }

// pruneEvents forgets up to limit of the oldest events, as far as they were written at or before the given time.
func (v *View) pruneEvents(limit int, by store.Time) (pruned int) {
	before := bodyOf[uint64](v, v.get(v.prunedKey()))
	rows := make([]*store.Row, limit)
	for i := range rows {
		rows[i] = v.glance(v.eventKey(before + 1 + uint64(i)))
	}
	for ; pruned < limit && rows[pruned] != nil && rows[pruned].At <= by; pruned++ {
		v.put(rows[pruned].Key, nil)
	}
	if pruned > 0 {
		v.put(v.prunedKey(), &store.Row{Body: &body[uint64]{before + uint64(pruned)}})
	}
	return pruned
}

// ReadEvents reads up to Limit events that follow After or, with Newest, that precede it.
type ReadEvents struct {
	After  uint64
	Limit  int
	Newest bool
}

// EventsRead is the events that the caller may see among those read. Next is the last that was read, and More
// says that there are others beyond it.
type EventsRead struct {
	Events []Event
	Next   uint64
	More   bool
}

// Apply is the rule. It writes nothing.
func (r ReadEvents) Apply(v *View) (EventsRead, error) {
	last, pruned := v.lastEvent(), bodyOf[uint64](v, v.get(v.prunedKey()))
	read, step := EventsRead{Next: max(r.After, pruned)}, uint64(1)
	left := last - min(read.Next, last)
	if r.Newest {
		read.Next = r.After
		if r.After == 0 || r.After > last {
			read.Next = last + 1
		}
		step, left = -step, max(read.Next-1, pruned)-pruned
	}
	read.More = left > uint64(r.Limit)
	for range min(left, uint64(r.Limit)) {
		read.Next += step
		row := v.get(v.eventKey(read.Next))
		e := bodyOf[Event](v, row)
		if row != nil && v.sees(e.Wallets) {
			e.ID, e.At = read.Next, row.At
			read.Events = append(read.Events, e)
		}
	}
	return read, nil
}

// sees reports whether the caller may read what belongs to these wallets. What belongs to none is the whole TMS's.
func (v *View) sees(wallets []string) bool {
	scope := v.caller.Scope
	return scope == nil || len(wallets) > 0 && !slices.ContainsFunc(wallets, func(w string) bool { return !scope.Has(w) })
}
