package rules

import (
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
	Force  bool

	Released, Pinned int
}

// Plan implements store.Op.
func (r *Release) Plan() store.Plan { return store.Plan{Group: r.Tx, Rows: max(len(r.Inputs), 2) + 1} }

// Apply implements store.Op.
func (r *Release) Apply(v store.View) error {
	var named map[token.ID]bool
	if len(r.Inputs) > 0 {
		named = make(map[token.ID]bool, len(r.Inputs))
		for _, id := range r.Inputs {
			named[id] = true
		}
	}
	r.Released, r.Pinned = 0, 0
	free(v, findTx(v, r.Tx), func(row store.Row) bool {
		switch {
		case named != nil && !named[row.ID]:
			return false
		case row.Pinned && !r.Force:
			r.Pinned++
			return false
		case row.Held(v.Now()):
			r.Released++
		}
		return true
	})
	return nil
}

// Releases is several releases in one step.
type Releases []*Release

// Plan implements store.Op.
func (rs Releases) Plan() store.Plan { return store.Plan{Rows: 3 * len(rs)} }

// Apply implements store.Op.
func (rs Releases) Apply(v store.View) (err error) {
	for i := 0; i < len(rs) && err == nil; i++ {
		err = rs[i].Apply(v)
	}
	return err
}

// Undo takes back one claim, and nothing else that its transaction holds.
type Undo struct {
	Tx   string
	ID   uint64
	Rows int
}

// Plan implements store.Op.
func (u *Undo) Plan() store.Plan { return store.Plan{Group: u.Tx, Rows: u.Rows + 1} }

// Apply implements store.Op.
func (u *Undo) Apply(v store.View) error {
	rec := v.Record(txKey(u.Tx))
	claimed := takenBy(&rec, func(r *store.Request) bool { return r.ID == u.ID })
	if len(claimed) > 0 {
		free(v, rec, func(row store.Row) bool { return claimed[row.ID] && !row.Pinned })
	} else if !rec.Closed {
		// The claim may still be on its way. It expects the record as it was, so this write stops it.
		rec.Fence = v.Now().Add(fenceTime)
		putOpen(v, rec, rec.Fence)
	}
	return nil
}

// takenBy returns the tokens of those of rec's requests that match.
func takenBy(rec *store.Record, match func(*store.Request) bool) map[token.ID]bool {
	taken := map[token.ID]bool{}
	for i := range rec.Requests {
		if request := &rec.Requests[i]; match(request) {
			for _, id := range request.Tokens {
				taken[id] = true
			}
		}
	}
	return taken
}

// free ends those of rec's leases that ends accepts, and keeps only the others in the record.
func free(v store.View, rec store.Record, ends func(store.Row) bool) {
	if rec.Closed || rec.Void() {
		return
	}
	var kept []store.Row
	for _, row := range leased(v, make([]store.Row, 0, 4), &rec) {
		if ends(row) {
			v.PutToken(unlease(row))
		} else {
			kept = append(kept, row)
		}
	}
	if len(kept) == 0 {
		rec.Requests = nil
	} else {
		ids := idsOf(kept)
		rec.Requests = filter(rec.Requests, func(id token.ID) bool { return ids[id] })
	}
	if !anyPinned(kept) {
		rec.Ref, rec.PinnedAt = "", 0
	}
	if rec.Fence <= v.Now() {
		rec.Fence = 0
	}
	v.PutRecord(rec)
}
