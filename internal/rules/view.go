// Package rules says what each operation does to a store's rows, and is the only place that does.
//
// A rule is a pure function of a View and a request. It returns its result, and leaves its writes in the
// view. It may be run again on fresher rows, so it keeps nothing between runs.
package rules

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/internal/access"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// The kinds of row besides store.Token. These values are stored.
const (
	// KindTx is named after a transaction, or after a ref.
	KindTx store.Kind = 1 + iota
	// KindQuota counts a wallet's leases.
	KindQuota
	// KindRequests has some of the requests of a transaction that made many.
	KindRequests
	// KindData has a token's data, under the token's id.
	KindData
	// KindEvent is numbered by its Index, and KindEventCount has the last such number.
	KindEvent
	KindEventCount
	// KindFollower has an indexer's position.
	KindFollower
)

// maxLag is how long before its commit an operation may have been decided.
const maxLag = time.Second

// ErrForbidden means that a request touches a wallet outside its scope.
var ErrForbidden = fmt.Errorf("%w: the request touches a wallet outside its scope", token.ErrForbidden)

// Rows is what a view reads from.
type Rows interface {
	// Row returns nil if there is no such row, and false if that is not known.
	Row(store.Key) (row *store.Row, known bool)
}

// View is one TMS as one run of a rule sees it. It notes what the rule reads and writes, and keeps it within
// its caller's scope.
type View struct {
	tms    string
	now    store.Time
	caller access.Caller
	rows   Rows

	cells  []cell
	writes []store.Write
	txs    []tx
	copies []store.Row
	// places finds a cell once there are too many to search.
	places map[store.Key]int
	// until is when a lease ends that the rule relied on, or else maxLag from now.
	until  store.Time
	events []Event
	// missing says that the rule needed a row that is not known, and guessed that it took one to be absent.
	missing, guessed bool
	// contended says that it wrote a row that many operations write.
	contended bool
	// fault overrides the rule's result: the caller's scope was crossed, or a row is malformed.
	fault error
}

type cell struct {
	store.Write
	// checked is false while the row has only been glanced at.
	checked bool
}

// Run applies a rule to rows at the time now. It starts v afresh, and keeps only its memory.
func Run[T any](v *View, tms string, now store.Time, caller access.Caller, rows Rows, rule func(*View) (T, error)) (T, error) {
	*v = View{
		tms: tms, now: now, caller: caller, rows: rows, until: now.Add(maxLag),
		cells: v.cells[:0], writes: v.writes[:0], txs: v.txs[:0], copies: v.copies[:0],
	}
	result, err := rule(v)
	if v.fault != nil {
		var none T
		return none, v.fault
	}
	return result, err
}

// Missing reports whether the rule needed a row that was not known. Its result then means nothing.
func (v *View) Missing() bool { return v.missing }

// Guessed reports whether the rule took a row that was not known to be absent, as that of a new token.
func (v *View) Guessed() bool { return v.guessed }

// Contended reports whether the rule wrote a row that many operations write, such as a quota's.
func (v *View) Contended() bool { return v.contended }

// Events returns the events that the rule wrote.
func (v *View) Events() []Event { return v.events }

// Keys returns the keys of all that the rule read.
func (v *View) Keys() []store.Key {
	keys := make([]store.Key, len(v.cells))
	for i := range v.cells {
		keys[i] = v.cells[i].Key
	}
	return keys
}

// Wrote reports whether the rule changed any row.
func (v *View) Wrote() bool {
	for i := range v.cells {
		if v.cells[i].Old != v.cells[i].New {
			return true
		}
	}
	return false
}

// WriteSet returns the rule's writes, with a check for each row that it only read. The next run overwrites them.
func (v *View) WriteSet() store.WriteSet {
	v.writes = slices.Grow(v.writes[:0], len(v.cells))
	for i := range v.cells {
		if v.cells[i].checked {
			v.writes = append(v.writes, v.cells[i].Write)
		}
	}
	return store.WriteSet{Writes: v.writes, From: v.now, Until: v.until}
}

// cell returns key's cell, which is good until the next call. If the row is not known, it sets unknown.
func (v *View) cell(key store.Key, unknown *bool) *cell {
	const searched = 12
	if v.places == nil && len(v.cells) > searched {
		v.places = make(map[store.Key]int, 2*len(v.cells))
		for i := range v.cells {
			v.places[v.cells[i].Key] = i
		}
	}
	if v.places == nil {
		for i := range v.cells {
			if c := &v.cells[i]; c.Key.Index == key.Index && c.Key.Kind == key.Kind && c.Key.Name == key.Name {
				return c
			}
		}
	} else if i, found := v.places[key]; found {
		return &v.cells[i]
	} else {
		v.places[key] = len(v.cells)
	}
	row, known := v.rows.Row(key)
	if !known {
		*unknown = true
	}
	v.cells = append(v.cells, cell{Write: store.Write{Key: key, Old: row, New: row}})
	return &v.cells[len(v.cells)-1]
}

// scratch returns an empty list with room for n rows. The next run overwrites it, so it must not be in a result.
func (v *View) scratch(n int) []store.Row {
	used := len(v.copies)
	v.copies = slices.Grow(v.copies, n)[:used+n]
	return v.copies[used : used : used+n]
}

func (v *View) key(kind store.Kind, name string, index uint64) store.Key {
	return store.Key{TMS: v.tms, Kind: kind, Name: name, Index: index}
}

// get returns a row, or nil if there is none. The commit checks that it is still so.
func (v *View) get(key store.Key) *store.Row {
	c := v.cell(key, &v.missing)
	c.checked = true
	return c.New
}

// glance is get without the check, for a row that cannot change unless another that is checked does.
// One that seems absent is checked after all, since a locking load may have missed it.
func (v *View) glance(key store.Key) *store.Row {
	c := v.cell(key, &v.missing)
	c.checked = c.checked || c.New == nil
	return c.New
}

// expectNew spares the load of a row that is seldom there. If it is, the commit conflicts.
func (v *View) expectNew(key store.Key) { v.cell(key, &v.guessed) }

// put writes a row, which the caller must not change afterwards. Nil deletes it.
func (v *View) put(key store.Key, row *store.Row) {
	c := v.cell(key, &v.missing)
	if row != nil {
		row.Key, row.Version = key, v.nextVersion(key, c.Old)
	}
	c.New, c.checked = row, true
}

// lastVersion keeps a token's versions growing, within a process, even if the clock stands still.
var lastVersion atomic.Int64

func (v *View) nextVersion(key store.Key, old *store.Row) int64 {
	switch {
	case key.Kind != store.Token:
		return rand.Int64() | 1 // Records come and go under one name, so a count could repeat.
	case old != nil:
		return old.Version + 1
	}
	// A new row starts from the clock, well above the versions of any deleted row with the same id.
	const step = 1 << 10
	version := lastVersion.Add(step)
	if version < int64(v.now) {
		lastVersion.CompareAndSwap(version, int64(v.now))
		return int64(v.now)
	}
	return version
}

// allow refuses the operation unless its caller may touch the wallet.
func (v *View) allow(wallet string) {
	if !v.caller.Scope.Has(wallet) {
		v.fault = ErrForbidden
	}
}
