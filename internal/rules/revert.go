package rules

import (
	"fmt"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Revert takes back the settle of Tx or, without one, the deposits of IDs.
type Revert struct {
	Tx     string
	IDs    []token.ID
	Reason string
	// Quota is the wallets' quota, if they have one. The inputs that return count against it, even beyond it.
	Quota int
}

// Reverted counts the tokens that a revert took away and brought back, and names those who held the former.
type Reverted struct {
	Removed, Restored int
	Displaced         []string
}

// Apply is the rule.
func (r Revert) Apply(v *View) (Reverted, error) {
	event, ids := Event{Kind: EventRevert, Reason: r.Reason}, r.IDs
	var restored []store.Row
	if r.Tx != "" {
		t := v.findTx(r.Tx)
		if !t.closed {
			return Reverted{}, nil
		}
		event.Tx, event.Ref, ids = t.name, t.Ref, t.Outputs
		restored = r.reopen(v, t)
	}
	removed, holders, err := remove(v, ids)
	if err != nil {
		return Reverted{}, err
	}
	if r.Tx != "" || len(removed) > 0 {
		v.emit(event, nil, slices.Concat(restored, removed))
	}
	return Reverted{len(removed), len(restored), holders}, nil
}

// reopen makes t a submitted transaction again, and returns the inputs that are no longer spent. Any of its
// versions may yet be accepted, so nobody else may have their inputs, except whoever had pinned one before.
func (r Revert) reopen(v *View, t *tx) (restored []store.Row) {
	listed := slices.ContainsFunc(t.Versions, func(v version) bool { return sameIDs(v.Inputs, t.Inputs) })
	if t.Ref == "" && !listed {
		t.Versions = append(slices.Clip(t.Versions), version{Inputs: t.Inputs})
	}
	needed := t.Inputs
	for _, version := range t.Versions {
		needed = union(needed, version.Inputs)
	}
	t.closed, t.due = false, v.now
	t.record = record{Wallets: t.Wallets, Ref: t.latestRef(), Versions: t.Versions, IDIsRef: t.IDIsRef, PinnedAt: v.now}

	var owners byHolder
	for _, row := range v.tokens(needed) {
		switch {
		case row.Archived && row.Holder == t.name:
			owner := r.unspend(v, t, &row)
			owners.add(owner, row)
			restored = append(restored, row)
		case row.Archived || row.Pinned():
			v.queueFor(t, &row, row.Holder)
			v.putToken(row)
		case !void(&row):
			unlease(&row) // Its lessee has submitted nothing yet, and learns of the loss from its pin.
			owners.add(t.name, row)
		}
	}
	for _, name := range owners.names {
		owner := t
		if name != t.name {
			owner = v.anyTx(name)
		}
		countLeases(owners.rows[name], r.Quota)
		v.repin(owner, owners.rows[name])
		v.putTx(owner)
	}
	v.putTx(t)
	return restored
}

// unspend makes one of t's inputs live again, and returns who is to have it: t, or the transaction that t displaced.
func (Revert) unspend(v *View, t *tx, row *store.Row) (owner string) {
	row.Archived, row.At = false, 0
	unlease(row)
	displaced := bodyOf[Notes](v, row).Displaced
	v.editNotes(row, func(n *Notes) { n.Displaced = "" })
	if displaced == "" || !v.anyTx(displaced).misses(row.ID()) {
		return t.name
	}
	v.queueFor(t, row, displaced)
	return displaced
}

// remove takes deposits away, and returns them with the names of their holders.
func remove(v *View, ids []token.ID) (removed []store.Row, _ []string, _ error) {
	var holders byHolder
	for _, row := range v.tokens(ids) {
		if !row.Flags.Has(store.Deposited) {
			continue
		}
		if row.Archived {
			return nil, nil, fmt.Errorf("%w; revert that first", errSpent(&row))
		}
		if v.held(&row) {
			holders.add(row.Holder, row)
		}
		removed = append(removed, row)
		// An operator's freeze outlives the deposit, and so does a pin: what was submitted is valid again if the
		// token returns.
		if bodyOf[Notes](v, &row).OnArrival {
			v.setFreeze(&row, Notes{})
		}
		if !row.Pinned() {
			unlease(&row)
		}
		row.Flags &^= store.Deposited
		v.dropData(&row)
		v.putToken(row)
	}
	return removed, holders.names, nil
}
