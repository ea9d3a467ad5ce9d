package memory

import (
	"sync"

	"github.com/earmark-go/earmark/internal/hashed"
	"github.com/earmark-go/earmark/store"
)

const (
	stripeBits = 8
	stripes    = 1 << stripeBits
	// Selects list unspent tokens, so their backlog is kept short.
	unspentBacklog = 32
)

// stripe has the rows and records, of every TMS, whose hashes begin alike.
type stripe struct {
	mu sync.Mutex // guards the rest, and the nodes in it
	// used is the time of the last op here. No op with an earlier time may follow, or a lease that was
	// seen to have ended could be found alive.
	used store.Time
	contents
	_ [8]byte // fills two cache lines
}

type contents struct {
	records        hashed.Table[recordNode]
	open, history  backlog[store.Record]
	tokens         hashed.Table[tokenNode]
	unspent, spent backlog[store.Row]
	pushed         uint
}

func stripeOf(hash uint64) uint8 { return uint8(hash >> (64 - stripeBits)) }

// setToken writes row to n, which is nil if there is no row yet.
func (m *memory) setToken(tms string, hash uint64, n *tokenNode, row *store.Row) {
	s, to := &m.stripes[stripeOf(hash)], m.orderOf(row)
	if n == nil {
		n = &tokenNode{tms: tms}
		s.tokens.Add(hash, n)
	} else if from := m.orderOf(&n.value); from != nil {
		if from == to && n.value.Token == row.Token && !row.Void() {
			n.value.SetFate(row) // Other ops compare with its token meanwhile.
			return
		}
		from.remove(n)
	}
	switch n.value = *row; {
	case row.Void():
		s.tokens.Remove(hash, n)
	case to == &m.spent:
		s.spent.push(n)
	case to == &m.unspent:
		if s.pushed++; s.pushed%unspentBacklog == 0 {
			m.unspent.absorb(&s.unspent)
		}
		s.unspent.push(n)
	}
}

// orderOf returns nil for a row that no query lists.
func (m *memory) orderOf(row *store.Row) *order[store.Row] {
	switch {
	case row.Spender != "":
		return &m.spent
	case row.Origin == store.Missing:
		return nil
	}
	return &m.unspent
}

// replaceRecord puts n in the place of old. Either may be nil.
func (m *memory) replaceRecord(hash uint64, old, n *recordNode) {
	s := &m.stripes[stripeOf(hash)]
	if old != nil {
		s.records.Remove(hash, old)
		m.recordOrder(old.value.Closed).remove(old)
	}
	if n != nil {
		s.records.Add(hash, n)
		s.recordBacklog(n.value.Closed).push(n)
	}
}

func (m *memory) recordOrder(closed bool) *order[store.Record] {
	if closed {
		return &m.history
	}
	return &m.open
}

func (s *stripe) recordBacklog(closed bool) *backlog[store.Record] {
	if closed {
		return &s.history
	}
	return &s.open
}

// within returns the nodes of one TMS, with their hashes.
func within[V any](t *hashed.Table[node[V]], tms string) map[*node[V]]uint64 {
	found := map[*node[V]]uint64{}
	for hash, n := range t.All() {
		if n.tms == tms {
			found[n] = hash
		}
	}
	return found
}
