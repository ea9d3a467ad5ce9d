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
	var rec store.Record
	findTx(v, r.Tx, &rec)
	r.Released, r.Pinned = 0, 0
	named := among(r.Inputs)
	free(v, &rec, func(l lease) bool {
		switch {
		case len(r.Inputs) > 0 && !named(l.id):
			return false
		case l.pinned && !r.Force:
			r.Pinned++
			return false
		case l.held:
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
		free(v, &rec, func(l lease) bool { return claimed[l.id] && !l.pinned })
	} else if !rec.Closed {
		// The claim may still be on its way. It expects the record as it was, so this write stops it.
		rec.Fence = v.Now().Add(fenceTime)
		putOpen(v, &rec, rec.Fence)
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

// lease is how a token stands with its holder. It is not held once it has expired.
type lease struct {
	id           token.ID
	held, pinned bool
}

// free ends those of rec's leases that ends accepts, and keeps only the others in the record.
func free(v store.View, rec *store.Record, ends func(lease) bool) {
	if rec.Closed || rec.Void() {
		return
	}
	var kept []token.ID
	now, pinned := v.Now(), false
	for i := range rec.Requests {
		for _, id := range rec.Requests[i].Tokens {
			switch row := v.Token(id); {
			case row.Holder != rec.Name:
			case ends(lease{id, row.Held(now), row.Pinned}):
				unlease(&row)
				v.PutToken(row)
			default:
				kept, pinned = append(kept, id), pinned || row.Pinned
			}
		}
	}
	if len(kept) == 0 {
		rec.Requests = nil
	} else {
		stays := among(kept)
		rec.Requests = without(rec.Requests, func(id token.ID) bool { return !stays(id) })
	}
	if !pinned {
		rec.Ref, rec.PinnedAt = "", 0
	}
	if rec.Fence <= now {
		rec.Fence = 0
	}
	v.PutRecord(*rec)
}
