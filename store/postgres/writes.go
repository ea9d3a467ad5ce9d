package postgres

import (
	"bytes"
	"slices"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
)

// write is a store.Write as earmark_commit takes it.
type write struct {
	*store.Write
	set    int
	digest sqlrow.Digest
}

// writes are the write sets of one call of earmark_commit.
type writes struct {
	// all has those that send their whole row, then those that send what an update changes, and then the rest.
	all              []write
	whole, withLease int
	// These are places in all, from one. earmark_commit says what they mean.
	inserts, updates, deletes, archives, rewrites []int
	// needsCare says that the writes alone would not notice every change.
	needsCare bool

	from, until store.Time
	// entry is for the change log, and writer is its Writer.
	entry  []byte
	writer uint64
}

// reset makes ws the writes of those sets that are not among the conflicts, and keeps its memory.
func (ws *writes) reset(sets []store.WriteSet, conflicts []int) {
	clear(ws.all)
	*ws = writes{
		all: ws.all[:0], inserts: ws.inserts[:0], updates: ws.updates[:0], deletes: ws.deletes[:0], archives: ws.archives[:0],
		until: store.Forever, entry: ws.entry[:0],
	}
	for i := range sets {
		set := &sets[i]
		if slices.Contains(conflicts, i) {
			continue
		}
		ws.from, ws.until = max(ws.from, set.From), min(ws.until, set.Until)
		if len(set.Changes) > 0 {
			ws.entry, ws.writer = sqlrow.AppendChanges(ws.entry, set.Changes), set.Changes[0].Writer
		}
		for j := range set.Writes {
			ws.all = append(ws.all, write{&set.Writes[j], i, sqlrow.DigestOf(&set.Writes[j].Key)})
		}
	}
	ws.whole = moveToFront(ws.all, func(w *store.Write) bool { return w.New != nil && w.New != w.Old && !sqlrow.InPlace(w) })
	ws.withLease = ws.whole + moveToFront(ws.all[ws.whole:], sqlrow.InPlace)
	for i := range ws.all {
		ws.plan(ws.all[i].Write, i+1)
	}
	// Two batches that take their rows in one order seldom deadlock.
	for _, places := range [...][]int{ws.inserts, ws.updates, ws.deletes} {
		slices.SortFunc(places, func(a, b int) int {
			return bytes.Compare(ws.all[max(a, -a)-1].digest[:], ws.all[max(b, -b)-1].digest[:])
		})
	}
}

// moveToFront returns how many writes it has moved.
func moveToFront(all []write, matches func(*store.Write) bool) (moved int) {
	for i := range all {
		if matches(all[i].Write) {
			all[moved], all[i] = all[i], all[moved]
			moved++
		}
	}
	return moved
}

// plan says what is to be done with the write at a place.
func (ws *writes) plan(w *store.Write, place int) {
	live := w.New != nil && !w.New.Archived
	switch {
	case w.Old == nil && live:
		ws.inserts = append(ws.inserts, place)
		return
	case w.Old == nil:
		ws.inserts = append(ws.inserts, -place)
	case w.Old == w.New:
		ws.needsCare = true
		return
	case sqlrow.InPlace(w):
		ws.updates = append(ws.updates, place)
		return
	case w.Old.Archived:
		ws.needsCare = true
	}
	ws.deletes = append(ws.deletes, place)
	if live {
		ws.rewrites = append(ws.rewrites, place)
	} else if w.New != nil {
		ws.archives = append(ws.archives, place)
	}
}

// addTo adds the arguments from valid_from to self.
func (ws *writes) addTo(a *arguments) {
	scalar(a, bigint, int64(ws.from))
	scalar(a, bigint, int64(ws.until))
	array(a, uuid, ws.all, func(w *write) sqlrow.Digest { return w.digest })
	array(a, bigint, ws.all, func(w *write) int64 {
		if w.Old == nil {
			return 0
		}
		return w.Old.Version
	})

	rows, row := ws.all[:ws.withLease], func(w *write) *store.Row { return w.New }
	array(a, bigint, rows, func(w *write) int64 { return w.New.Version })
	array(a, bigint, rows, func(w *write) int64 { return int64(w.New.Until) })
	array(a, bigint, rows, func(w *write) int64 { return sqlrow.FlagsOf(w.New) })
	array(a, text, rows, func(w *write) string { return w.New.Holder })
	array(a, body, rows, row)

	rows = ws.all[:ws.whole]
	array(a, owner, rows, row)
	array(a, rank, rows, row)
	array(a, id, rows, row)
	array(a, amount, rows, row)

	for _, places := range [...][]int{ws.inserts, ws.updates, ws.deletes, ws.archives, ws.rewrites} {
		array(a, integer, places, itself)
	}
	if len(ws.entry) == 0 {
		a.bytes(nil)
	} else {
		a.bytes(ws.entry)
	}
	scalar(a, bigint, int64(ws.writer))
}
