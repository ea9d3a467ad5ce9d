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
	sets []store.WriteSet
	// all has those that send their whole row, then those that send what an update changes, and then the rest.
	all              []write
	whole, withLease int
	// These are places in all, from one. earmark_commit says what they mean.
	inserts, updates, deletes, archives, rewrites, archiveDeletes, checks, archiveChecks []int
}

func writesOf(sets []store.WriteSet) *writes {
	count := 0
	for i := range sets {
		count += len(sets[i].Writes)
	}
	ws := &writes{sets: sets, all: make([]write, 0, count)}
	ws.addAll(func(w *store.Write) bool { return w.New != nil && w.New != w.Old && !sqlrow.InPlace(w) })
	ws.whole = len(ws.all)
	ws.addAll(sqlrow.InPlace)
	ws.withLease = len(ws.all)
	ws.addAll(func(w *store.Write) bool { return w.New == nil || w.New == w.Old })
	// Two batches that take their rows in one order seldom deadlock.
	for _, places := range [...][]int{ws.inserts, ws.updates, ws.deletes} {
		slices.SortFunc(places, func(a, b int) int {
			return bytes.Compare(ws.all[max(a, -a)-1].digest[:], ws.all[max(b, -b)-1].digest[:])
		})
	}
	return ws
}

func (ws *writes) addAll(matches func(*store.Write) bool) {
	for i := range ws.sets {
		for j := range ws.sets[i].Writes {
			if w := &ws.sets[i].Writes[j]; matches(w) {
				ws.all = append(ws.all, write{w, i + 1, sqlrow.DigestOf(&w.Key)})
				ws.plan(w, len(ws.all))
			}
		}
	}
}

// plan says what is to be done with the write at a place.
func (ws *writes) plan(w *store.Write, place int) {
	live := w.New != nil && !w.New.Archived
	switch {
	case w.Old == nil && live:
		ws.inserts = append(ws.inserts, place)
		return
	case w.Old == nil:
		ws.inserts, ws.deletes = append(ws.inserts, -place), append(ws.deletes, place)
	case w.Old == w.New && live:
		ws.checks = append(ws.checks, place)
		return
	case w.Old == w.New:
		ws.archiveChecks = append(ws.archiveChecks, place)
		return
	case sqlrow.InPlace(w):
		ws.updates = append(ws.updates, place)
		return
	case w.Old.Archived:
		ws.archiveDeletes = append(ws.archiveDeletes, place)
	default:
		ws.deletes = append(ws.deletes, place)
	}
	if live {
		ws.rewrites = append(ws.rewrites, place)
	} else if w.New != nil {
		ws.archives = append(ws.archives, place)
	}
}

// needsCare reports whether the writes alone would not notice every change.
func (ws *writes) needsCare() bool {
	return len(ws.checks)+len(ws.archiveChecks)+len(ws.archiveDeletes) > 0
}

// addTo adds the arguments from valid_from to self.
func (ws *writes) addTo(a *arguments) {
	array(a, bigint, ws.sets, func(s *store.WriteSet) int64 { return int64(s.From) })
	array(a, bigint, ws.sets, func(s *store.WriteSet) int64 { return int64(s.Until) })
	var writer uint64
	entry := a.entry[:0]
	array(a, integer, ws.sets, func(s *store.WriteSet) int {
		if len(s.Changes) > 0 {
			writer = s.Changes[0].Writer
		}
		entry = sqlrow.AppendChanges(entry, s.Changes)
		return len(entry)
	})
	a.entry = entry
	a.bytes(entry)

	array(a, integer, ws.all, func(w *write) int { return w.set })
	array(a, uuid, ws.all, func(w *write) sqlrow.Digest { return w.digest })
	array(a, bigint, ws.all, func(w *write) int64 {
		if w.Old == nil {
			return 0
		}
		return w.Old.Version
	})

	rows := ws.all[:ws.withLease]
	array(a, bigint, rows, func(w *write) int64 { return w.New.Version })
	array(a, bigint, rows, func(w *write) int64 { return int64(w.New.Until) })
	array(a, bigint, rows, func(w *write) int64 { return int64(w.New.Serial) })
	array(a, smallint, rows, func(w *write) int16 { return int16(w.New.Flags) })
	array(a, text, rows, func(w *write) string { return w.New.Holder })
	array(a, jsonText, rows, func(w *write) []byte {
		if w.New.Body == nil {
			return nil
		}
		return w.New.Body.JSON()
	})

	rows = ws.all[:ws.whole]
	array(a, bigint, rows, func(w *write) int64 { return int64(w.Key.Index) })
	array(a, owner, rows, func(w *write) *store.Row { return w.New })
	array(a, rank, rows, func(w *write) *store.Row { return w.New })
	array(a, text, rows, func(w *write) string { return w.Key.Name })
	array(a, text, rows, func(w *write) string { return w.New.Amount.Decimal() })

	for _, places := range [...][]int{ws.inserts, ws.updates, ws.deletes, ws.archives, ws.rewrites, ws.archiveDeletes, ws.checks, ws.archiveChecks} {
		array(a, integer, places, itself)
	}
	scalar(a, bigint, int64(writer))
}
