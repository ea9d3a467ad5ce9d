package rules

import (
	"slices"
	"time"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// fenceTime is well past the longest that any store lets a write stay in flight.
const fenceTime = 2 * time.Minute

// Release frees what a transaction holds: the inputs, or everything if there are none.
type Release struct {
	Tx     string
	Inputs []token.ID
	// Force frees pins too, and writes an event with Reason. Unrecorded leaves the event out, for pins on
	// tokens that the application has since spent.
	Force, Unrecorded bool
	Reason            string
}

// Released counts the tokens that were freed, and those that were left because they are pinned.
type Released struct{ Released, Pinned int }

// Apply is the rule.
func (r Release) Apply(v *View) (released Released, _ error) {
	t := v.findTx(r.Tx)
	if t.closed || t.void() {
		return released, nil
	}
	if t.IDIsRef && !t.hasRef(r.Tx) && len(r.Inputs) == 0 {
		r.Force = false // This repeats the release of that one version, and must spare the others.
	}
	named := func(token.ID) bool { return true }
	if len(r.Inputs) > 0 {
		named = among(r.Inputs)
	}
	asked, overrides := named, false
	event := Event{Kind: EventForceRelease, Reason: r.Reason, Tx: t.name, Ref: t.Ref}
	if r.Force && len(t.Versions) > 1 && t.hasRef(r.Tx) {
		// The other versions keep their tokens, and so the transaction keeps those that are no version's.
		unneeded := t.neededOnlyBy(r.Tx)
		asked = func(id token.ID) bool { return named(id) && unneeded(id) }
		event.Ref, overrides = r.Tx, len(r.Inputs) == 0
		if overrides {
			t.dropVersion(r.Tx)
		}
	}
	forced := func(id token.ID) bool { return r.Force && asked(id) }
	overrides = v.dropLost(t, forced) || overrides

	var unpinned []store.Row
	changed, pins := v.free(t, func(row *store.Row, _ *request) bool {
		switch {
		case row.Pinned() && forced(row.ID()):
			unpinned = append(unpinned, *row)
		case row.Pinned() && named(row.ID()):
			released.Pinned++
			return false
		case !asked(row.ID()):
			return false
		case !v.held(row):
			return true
		}
		released.Released++
		return true
	})
	if overrides || len(unpinned) > 0 {
		t.dropInputs(forced)
	}
	if r.Force && pins == 0 && len(t.Lost) == 0 && t.PinnedAt != 0 {
		t.Ref, t.Versions, t.IDIsRef, t.PinnedAt, overrides = "", nil, false, 0, true
	}
	if (overrides || len(unpinned) > 0) && !r.Unrecorded {
		v.emit(event, t.Wallets, unpinned)
	}
	if changed || overrides {
		v.putTx(t)
	}
	return released, nil
}

// Releases is several releases in one step.
type Releases []Release

// Apply is the rule.
func (rs Releases) Apply(v *View) (total Released, _ error) {
	for _, r := range rs {
		released, err := r.Apply(v)
		if err != nil {
			return Released{}, err
		}
		total = Released{total.Released + released.Released, total.Pinned + released.Pinned}
	}
	return total, nil
}

// Undo takes back one claim, and nothing else that its transaction holds.
type Undo struct {
	Tx string
	ID uint64
}

// Apply is the rule. It reports whether the claim had landed.
func (u Undo) Apply(v *View) (landed bool, _ error) {
	t := v.tx(u.Tx)
	if t.closed {
		return false, nil
	}
	landed = slices.ContainsFunc(v.requests(t), func(r request) bool { return r.Claim == u.ID })
	if landed {
		v.free(t, func(row *store.Row, r *request) bool { return r.Claim == u.ID && !row.Pinned() })
	} else {
		// The claim may still be on its way. It expects the record as it was, so this write stops it.
		t.Fence = v.now.Add(fenceTime)
		t.due = max(t.due, t.Fence)
	}
	v.putTx(t)
	return landed, nil
}

// undoable returns the ids of t's claims whose undo would free a token.
func (v *View) undoable(t *tx) (claims []uint64) {
	leased := func(row store.Row) bool { return !row.Pinned() && v.held(&row) }
	for _, r := range v.requests(t) {
		if r.Claim != 0 && slices.ContainsFunc(v.leased(nil, t, &r), leased) {
			claims = append(claims, r.Claim)
		}
	}
	return claims
}

// free ends those of t's leases that ends accepts, expired ones included, and leaves only the others listed.
// It reports whether that changed anything, and how many pins remain. The caller writes t.
func (v *View) free(t *tx, ends func(*store.Row, *request) bool) (changed bool, pins int) {
	if t.Fence != 0 && t.Fence <= v.now {
		t.Fence, changed = 0, true
	}
	broken := map[string]bool{}
	edited := v.editRequests(t, t.Pages, func(r *request) bool {
		var kept []token.ID
		rows := v.leased(v.scratch(len(r.Tokens)), t, r)
		for i := range rows {
			row := &rows[i]
			if ends(row, r) {
				v.freeToken(*row)
				continue
			}
			kept = append(kept, row.ID())
			if row.Pinned() {
				pins++
			}
		}
		if len(kept) == len(r.Tokens) {
			return false
		}
		if r.Key != "" {
			broken[r.Key] = true
		}
		r.Tokens = kept
		return true
	})
	if len(broken) > 0 && t.Listed > 0 {
		// A key may stand for several requests, and none can be repeated once a token of any has left.
		v.editRequests(t, t.Pages, func(r *request) bool {
			r.Partial = r.Partial || broken[r.Key]
			return broken[r.Key]
		})
	}
	return changed || edited, pins
}

// freeToken ends a lease. If a rival has submitted the token too, it is pinned to that one instead.
func (v *View) freeToken(row store.Row) {
	holder := row.Holder
	counted := row.Flags & store.Counted
	unlease(&row)
	for _, name := range bodyOf[Notes](v, &row).Rivals {
		v.editNotes(&row, func(n *Notes) { n.Rivals = n.Rivals[1:] })
		if rival := v.anyTx(name); name != holder && rival.misses(row.ID()) {
			row.Flags |= counted
			v.repin(rival, []store.Row{row})
			v.putTx(rival)
			return
		}
	}
	v.putToken(row)
}
