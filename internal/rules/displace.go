package rules

import (
	"cmp"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// KindDisplaced is named after a displaced transaction, and has one of its wallets as its Wallet. Such a
// transaction may hold no token by which that wallet could find it.
const KindDisplaced store.Kind = 15

// byHolder groups tokens by a transaction's name, and keeps the names in the order in which they came.
type byHolder struct {
	names []string
	rows  map[string][]store.Row
}

func (g *byHolder) add(name string, row store.Row) {
	if g.rows == nil {
		g.rows = map[string][]store.Row{}
	}
	if g.rows[name] == nil {
		g.names = append(g.names, name)
	}
	g.rows[name] = append(g.rows[name], row)
}

// displace tells the transactions whose pins were among some tokens that by has spent them. What such a
// transaction submitted may become valid again, so it must not start afresh.
func (v *View) displace(holders *byHolder, by string) {
	for _, name := range holders.names {
		pinned := slices.DeleteFunc(holders.rows[name], func(row store.Row) bool { return !row.Pinned() })
		if len(pinned) == 0 {
			continue
		}
		t := v.anyTx(name)
		lost := slices.Clip(t.Lost)
		for i := range pinned {
			lost = append(lost, loss{pinned[i].ID(), by})
		}
		v.setLost(t, lost)
		v.putTx(t)
		v.emit(Event{Kind: EventDisplaced, Tx: name, By: by}, nil, pinned)
	}
}

// setLost sets what t has lost, and keeps its rows of KindDisplaced in step. The caller writes t.
func (v *View) setLost(t *tx, lost []loss) {
	was, is := len(t.Lost) > 0, len(lost) > 0
	t.Lost = lost
	if was == is {
		return
	}
	for i, wallet := range t.Wallets {
		key := v.key(KindDisplaced, t.name, uint64(i))
		if is {
			v.expectNew(key)
			v.put(key, &store.Row{Wallet: wallet})
		} else {
			v.put(key, nil)
		}
	}
}

// dropLost has t miss some tokens no more, and reports whether it had missed any of them.
func (v *View) dropLost(t *tx, matches func(token.ID) bool) (changed bool) {
	before := len(t.Lost)
	v.setLost(t, slices.DeleteFunc(slices.Clone(t.Lost), func(l loss) bool { return matches(l.ID) }))
	return len(t.Lost) < before
}

// misses reports whether t has submitted a token that another transaction has.
func (t *tx) misses(id token.ID) bool {
	return !t.closed && slices.ContainsFunc(t.Lost, func(l loss) bool { return l.ID == id })
}

// repin gives t back tokens that it has submitted. The caller writes t.
func (v *View) repin(t *tx, rows []store.Row) {
	v.dropLost(t, among(idsOf(rows)))
	t.PinnedAt = cmp.Or(t.PinnedAt, v.now)
	v.give(t, rows, store.Forever, request{})
}

// queueFor notes that t has submitted a token which the transaction by has, so that t is next to get it.
// The caller writes both.
func (v *View) queueFor(t *tx, row *store.Row, by string) {
	v.setLost(t, append(t.Lost, loss{row.ID(), by}))
	v.editNotes(row, func(n *Notes) {
		if !slices.Contains(n.Rivals, t.name) {
			n.Rivals = append(n.Rivals, t.name)
		}
	})
}
