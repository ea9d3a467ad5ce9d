package store

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/earmark-go/earmark/token"
)

// Watcher hears what changed. It must be quick and safe for concurrent use, and must not call the
// store except for Now.
type Watcher interface {
	// Changed may hear of one token's changes out of order. The slice is only valid during the call,
	// and to keep a name from a peer's change is to keep the memory of all that came with it.
	Changed([]Change)
	// Reset says that changes were missed.
	Reset()
}

// State is what a Change says.
type State uint8

const (
	// Live is a token that can be spent, now or when its lease ends.
	Live State = iota
	// Gone is a token that is spent, frozen or reverted.
	Gone
	// Wanted is no token, but a wallet for which payers queue until the change's Until.
	Wanted
)

// Change is what a selector needs to know of a row.
type Change struct {
	TMS string
	token.Token
	Version  int64
	Holder   string
	Until    Time
	State    State
	Borrowed bool
	// Peer tells apart the other processes that make changes, and is zero for this one. Of any two
	// processes, one sees the other's as negative.
	Peer int64
}

// State says whether r can be spent.
func (r *Row) State() State {
	if r.Origin == Missing || r.Frozen || r.Spender != "" {
		return Gone
	}
	return Live
}

// Change describes r to a selector.
func (r *Row) Change(tms string) (c Change) {
	c.Describe(tms, r)
	return c
}

// Describe is Row.Change in place, which spares a copy.
func (c *Change) Describe(tms string, r *Row) {
	c.TMS, c.Version, c.Holder, c.Until = tms, r.Version, r.Holder, r.Until()
	c.State, c.Borrowed, c.Peer = r.State(), r.Origin == Borrowed, 0
	c.Token = r.Token
}

// Want returns the change that View.Want makes.
func Want(tms, wallet string, typ token.Type, until Time) Change {
	return Change{TMS: tms, Token: token.Token{Wallet: wallet, Type: typ}, Until: until, State: Wanted}
}

// Watchers is a set of watchers, and is itself one. The zero value is empty.
type Watchers struct {
	mu   sync.Mutex // orders the writers of list
	list atomic.Pointer[[]Watcher]
}

// Watch adds w to the set until stop is called.
func (ws *Watchers) Watch(w Watcher) (stop func()) {
	ws.edit(func(list []Watcher) []Watcher { return append(list, w) })
	return func() {
		ws.edit(func(list []Watcher) []Watcher {
			return slices.DeleteFunc(list, func(other Watcher) bool { return other == w })
		})
	}
}

// Changed tells every watcher.
func (ws *Watchers) Changed(changes []Change) {
	if len(changes) == 0 {
		return
	}
	for _, w := range ws.all() {
		w.Changed(changes)
	}
}

// Reset tells every watcher.
func (ws *Watchers) Reset() {
	for _, w := range ws.all() {
		w.Reset()
	}
}

func (ws *Watchers) all() []Watcher {
	if list := ws.list.Load(); list != nil {
		return *list
	}
	return nil
}

func (ws *Watchers) edit(change func([]Watcher) []Watcher) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	list := change(slices.Clone(ws.all()))
	ws.list.Store(&list)
}
