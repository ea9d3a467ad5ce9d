package pick

import (
	"iter"

	"github.com/earmark-go/earmark/token"
)

// Item is a token as picking sees it. Amount and Tie are its identity and its order, and must not
// change while it is in a Set.
type Item[T any] struct {
	// Amount is above zero.
	Amount token.Quantity
	// Tie is a hash of the token's id. Each replica seeds its own, so that they seldom choose alike.
	Tie   uint64
	Value T
	// last is where the item was last seen in each of two sets, which saves a search if it is still there.
	last [2]cursor[T]
}

// Set holds tokens of one wallet and type, in order. The zero value is empty.
// It is not safe for concurrent use, even by readers, nor beside another set that has the same items.
//
// It is written by hand because most items that leave come back, which here flips a bit. With tidwall/btree
// in its place, the workload hot ran 18% slower on the memory store.
type Set[T any] struct {
	len         int
	sum         token.Quantity
	first, last *block[T]
	directory   directory[T]
}

// Add puts item in the set, in place of any with the same identity.
func (s *Set[T]) Add(item *Item[T]) {
	if s.first == nil {
		b := new(block[T])
		b.first, s.first, s.last, s.directory = b, b, b, directory[T]{{block: b}}
	}
	c, found := s.place(item)
	if !found && len(c.block.entries) == maxBlock {
		s.repack(item)
		c, _ = s.place(item)
	}
	if !found {
		c.block.insert(c.i, entry[T]{rankOf(item.Amount, item.Tie), item})
	} else if c.item() != item {
		c.block.entries[c.i].item = item
	}
	if !c.block.has(c.i) {
		c.block.live |= 1 << uint(c.i)
		s.len++
		s.sum.Increase(item.Amount)
	}
}

// Remove takes out whichever item has the identity of this one, if any does.
func (s *Set[T]) Remove(item *Item[T]) {
	c, found := s.place(item)
	if !found || !c.block.has(c.i) {
		return
	}
	c.block.live &^= 1 << uint(c.i)
	s.len--
	s.sum.Decrease(item.Amount)
	if c.block.len() < minBlock && s.first != s.last {
		s.repack(item)
	}
}

// Clear empties the set. Items that outlive it do not keep its memory.
func (s *Set[T]) Clear() {
	for _, f := range s.directory {
		*f.block = block[T]{}
	}
	*s = Set[T]{}
}

// Len returns the number of items.
func (s *Set[T]) Len() int { return s.len }

// Sum returns the total of their amounts.
func (s *Set[T]) Sum() token.Quantity { return s.sum }

// All yields the items, smallest first. The set must not change meanwhile.
func (s *Set[T]) All() iter.Seq[*Item[T]] {
	return func(yield func(*Item[T]) bool) {
		for c := s.smallest(); c.ok(); c = c.next() {
			if !yield(c.item()) {
				return
			}
		}
	}
}

// locate returns where k's entry is, live or not, or where it belongs.
func (s *Set[T]) locate(k *key) (c cursor[T], found bool) {
	if s.first == nil {
		return c, false
	}
	r := rankOf(k.amount, k.tie)
	c.block = s.directory[s.directory.find(r, k)].block
	c.i, found = c.block.search(r, k)
	return c, found
}

// place is locate for an item.
func (s *Set[T]) place(item *Item[T]) (c cursor[T], found bool) {
	last := &item.last[0]
	if last.ok() && last.block.first != nil && last.block.first != s.first {
		last = &item.last[1] // The first is another set's.
	}
	if c := *last; c.ok() && c.block.first == s.first && c.i < len(c.block.entries) && c.item() == item {
		return c, true
	}
	*last, found = s.locate(&key{item.Amount, item.Tie})
	return *last, found
}

// repack brings the block that item belongs in back within its bounds.
func (s *Set[T]) repack(item *Item[T]) {
	s.directory = s.directory.repack(s.directory.find(rankOf(item.Amount, item.Tie), &key{item.Amount, item.Tie}))
	s.last = s.directory[len(s.directory)-1].block
}

// Largest returns the greatest amount, or zero if the set is empty.
func (s *Set[T]) Largest() token.Quantity {
	if s.len == 0 {
		return token.Quantity{}
	}
	return s.largest().amount()
}
