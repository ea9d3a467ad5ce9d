package rules

import (
	"fmt"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Tidy clears the expired leases of some transactions out of their rows. Nothing waits for it: an expired
// lease is free before it is tidied.
type Tidy []string

// Apply is the rule.
func (names Tidy) Apply(v *View) (struct{}, error) {
	v.freeEach(names, func(row *store.Row, _ *request) bool { return !v.held(row) })
	return struct{}{}, nil
}

// EndDated ends the leases that dated claims of some transactions made at or before By, unless they are pinned.
type EndDated struct {
	Txs []string
	By  store.Time
}

// Apply is the rule.
func (e EndDated) Apply(v *View) (struct{}, error) {
	v.freeEach(e.Txs, func(row *store.Row, r *request) bool { return r.At != 0 && r.At <= e.By && !row.Pinned() })
	return struct{}{}, nil
}

// freeEach is free for each of the named transactions that is open, and writes those that it changes.
func (v *View) freeEach(names []string, ends func(*store.Row, *request) bool) {
	for _, name := range names {
		t := v.tx(name)
		if t.closed || t.void() {
			continue
		}
		changed, _ := v.free(t, ends)
		if changed {
			v.putTx(t)
		}
	}
}

// Prune forgets those of some closed records and spent tokens, and of the oldest so many Events, whose history
// began at or before By.
type Prune struct {
	Txs    []string
	IDs    []token.ID
	Events int
	By     store.Time
	// Record has the step write an event with Reason, if it forgets anything.
	Record bool
	Reason string
}

// Pruned counts what a Prune removed.
type Pruned struct{ Tokens, Transactions, Events int }

// Apply is the rule.
func (p Prune) Apply(v *View) (pruned Pruned, _ error) {
	for _, name := range p.Txs {
		switch t := v.tx(name); {
		case !t.closed || t.due > p.By:
		case t.RefOf == "":
			p.forgetTx(v, t)
			pruned.Transactions++
		case !v.tx(t.RefOf).hasRef(name):
			v.put(v.txKey(name), nil)
		}
	}
	for _, row := range v.tokens(p.IDs) {
		if row.Archived && row.At <= p.By {
			v.dropData(&row)
			v.put(row.Key, nil)
			pruned.Tokens++
		}
	}
	if p.Events > 0 {
		pruned.Events = v.pruneEvents(p.Events, p.By)
	}
	if p.Record && pruned != (Pruned{}) {
		reason := fmt.Sprintf("history up to %s", p.By.UTC().Format("2006-01-02T15:04:05Z"))
		if p.Reason != "" {
			reason += ": " + p.Reason
		}
		v.emit(Event{Kind: EventPrune, Reason: reason}, nil, nil)
	}
	return pruned, nil
}

func (Prune) forgetTx(v *View, t *tx) {
	v.put(v.txKey(t.name), nil)
	for _, ref := range slices.DeleteFunc(t.refs(), func(ref string) bool { return v.tx(ref).RefOf != t.name }) {
		v.put(v.txKey(ref), nil)
	}
}
