// Package hashed is a hash table for callers that already have a good hash. A lookup reads one line of
// memory before the item, where a map reads four or five and hashes again.
package hashed

import (
	"hash/maphash"
	"iter"

	"github.com/earmark-go/earmark/token"
)

// ID hashes a token's id.
func ID(seed maphash.Seed, id token.ID) uint64 {
	h := (maphash.String(seed, id.TxId) ^ id.Index) * 0x9e3779b97f4a7c15
	return h ^ h>>32
}

// Table holds items by the low bits of their hashes, which need not differ. The zero value is empty.
type Table[T any] struct {
	// An item is in the first slot from its hash onwards that was empty. The length is a power of two.
	slots []slot[T]
	len   int
}

type slot[T any] struct {
	hash uint64
	item *T
}

func (t *Table[T]) wrap(i uint64) uint64 { return i & uint64(len(t.slots)-1) }

// Find returns an item with this hash that is accepts, or nil.
func (t *Table[T]) Find(hash uint64, is func(*T) bool) *T {
	if t.len == 0 {
		return nil
	}
	for i := hash; ; i++ {
		if s := t.slots[t.wrap(i)]; s.item == nil || s.hash == hash && is(s.item) {
			return s.item
		}
	}
}

// Add takes an item that is not in the table.
func (t *Table[T]) Add(hash uint64, item *T) {
	if t.len++; 4*t.len > 3*len(t.slots) {
		old := t.slots
		t.slots = make([]slot[T], max(2*len(old), 4))
		for _, s := range old {
			if s.item != nil {
				t.place(s)
			}
		}
	}
	t.place(slot[T]{hash, item})
}

func (t *Table[T]) place(s slot[T]) {
	i := t.wrap(s.hash)
	for t.slots[i].item != nil {
		i = t.wrap(i + 1)
	}
	t.slots[i] = s
}

// Remove takes out an item that was added with this hash.
func (t *Table[T]) Remove(hash uint64, item *T) {
	gap := t.wrap(hash)
	for t.slots[gap].item != item {
		if t.slots[gap].item == nil {
			panic("hashed: the item is not in the table")
		}
		gap = t.wrap(gap + 1)
	}
	// A search stops at an empty slot, so the items that had to pass this one move back.
	for i := t.wrap(gap + 1); t.slots[i].item != nil; i = t.wrap(i + 1) {
		if t.wrap(i-t.slots[i].hash) >= t.wrap(i-gap) {
			t.slots[gap], gap = t.slots[i], i
		}
	}
	t.slots[gap] = slot[T]{}
	t.len--
}

// All yields the items with their hashes, in no order. The table must not change meanwhile.
func (t *Table[T]) All() iter.Seq2[uint64, *T] {
	return func(yield func(uint64, *T) bool) {
		for _, s := range t.slots {
			if s.item != nil && !yield(s.hash, s.item) {
				return
			}
		}
	}
}
