package memory

import (
	"cmp"
	"strings"
	"sync"

	"github.com/tidwall/btree"

	"github.com/earmark-go/earmark/store"
)

// node is a stored row or record. What orders it is not written while it is in an order.
type node[V any] struct {
	tms   string
	value V
	// from is the link that leads here while the node is in a backlog, and nil otherwise.
	from **node[V]
	next *node[V]
}

type (
	tokenNode  = node[store.Row]
	recordNode = node[store.Record]
)

// backlog has the nodes that join an order only when that is next listed. Records and spent tokens are
// seldom listed, and most open records are gone by then.
type backlog[V any] struct{ first *node[V] }

func (b *backlog[V]) push(n *node[V]) {
	if n.from, n.next = &b.first, b.first; n.next != nil {
		n.next.from = &n.next
	}
	b.first = n
}

func (n *node[V]) unlink() {
	if *n.from = n.next; n.next != nil {
		n.next.from = n.from
	}
	n.from, n.next = nil, nil
}

// order sorts nodes for lists.
type order[V any] struct {
	mu   sync.Mutex // orders the writers of tree, who each hold a stripe; a reader holds every stripe
	tree *btree.BTreeG[*node[V]]
}

// reset empties the order, which then goes by TMS and less.
func (o *order[V]) reset(less func(a, b *V) bool) {
	o.tree = btree.NewBTreeGOptions(func(a, b *node[V]) bool {
		if a.tms != b.tms {
			return a.tms < b.tms
		}
		return less(&a.value, &b.value)
	}, btree.Options{NoLocks: true})
}

func (o *order[V]) add(n *node[V]) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.tree.Set(n)
}

func (o *order[V]) remove(n *node[V]) {
	if n.from != nil {
		n.unlink()
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.tree.Delete(n)
}

func (o *order[V]) absorb(b *backlog[V]) {
	for b.first != nil {
		o.add(b.first)
		b.first.unlink()
	}
}

func byWallet(a, b *store.Row) bool {
	switch {
	case a.Wallet != b.Wallet:
		return a.Wallet < b.Wallet
	case a.Type != b.Type:
		return a.Type < b.Type
	case a.Amount != b.Amount:
		return a.Amount.Cmp(b.Amount) < 0
	}
	return byID(a, b)
}

func byID(a, b *store.Row) bool {
	return cmp.Or(strings.Compare(a.ID.TxId, b.ID.TxId), cmp.Compare(a.ID.Index, b.ID.Index)) < 0
}

func byAge(a, b *store.Record) bool {
	if a.Created != b.Created {
		return a.Created < b.Created
	}
	return byKey(a, b)
}

func byKey(a, b *store.Record) bool {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name)) < 0
}
