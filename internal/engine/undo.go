package engine

import (
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
)

// undoWindow is how long after it was made another process's claim is suspected of being undone.
const undoWindow = 2 * time.Second

// ownTokens follows what a transaction holds from one read of its wallet to the next. Those tokens count as gone,
// but they are about to be free if the call that took them was given up.
type ownTokens struct {
	holds     int
	claimedAt store.Time
	// windowEnds is by this process's clock, so that no step of the store's prolongs it.
	windowEnds time.Time
	// doubt is how long it is worth waiting for a claim to be undone. If that is zero, they stand.
	doubt  time.Duration
	stands bool
}

// update takes in the answer to a claim without parts. It reports whether the tokens have stood unchanged since
// the last update, and so throughout any read between the two.
func (o *ownTokens) update(source Source, tx *rules.Claimed) (stood bool) {
	if o.stands && o.holds == tx.Holds && o.claimedAt == tx.ClaimedAt {
		return true
	}
	if o.claimedAt != tx.ClaimedAt {
		age := max(0, time.Duration(source.Now()-tx.ClaimedAt))
		o.windowEnds = time.Now().Add(undoWindow - age)
	}
	o.holds, o.claimedAt, o.doubt = tx.Holds, tx.ClaimedAt, 0
	switch {
	case tx.Undoing:
		o.doubt = undoWindow
	case slices.ContainsFunc(tx.Undoable, func(claim uint64) bool { return !source.Delivered(claim) }):
		o.doubt = max(0, time.Until(o.windowEnds))
	}
	o.stands = o.doubt == 0
	return false
}
