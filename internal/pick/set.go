package pick

import (
	"iter"
	"slices"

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
}

// Set holds the free tokens of one wallet and type, in order. The zero value is empty.
// It is not safe for concurrent use, even by readers.
type Set[T any] struct {
	first, last *block[T]
	directory   directory[T]
	len         int
	sum         token.Quantity
}

// Add puts item in the set, in place of any with the same identity.
func (s *Set[T]) Add(item *Item[T]) {
	if s.first == nil {
		s.first = new(block[T])
		s.last, s.directory = s.first, directory[T]{{block: s.first}}
	}
	r := rankOf(item.Amount, item.Tie)
	b, at, i, found := s.locate(r, &key{item.Amount, item.Tie})
	if found {
		b.entries[i].item = item
		return
	}
	b.insert(i, entry[T]{r, item})
	s.len++
	s.sum.Increase(item.Amount)
	if len(b.entries) > maxBlock {
		s.balance(at)
	}
}

// Remove takes out whichever item has the identity of this one, if any does.
func (s *Set[T]) Remove(item *Item[T]) {
	b, at, i, found := s.locate(rankOf(item.Amount, item.Tie), &key{item.Amount, item.Tie})
	if !found {
		return
	}
	b.entries = slices.Delete(b.entries, i, i+1)
	s.len--
	s.sum.Decrease(item.Amount)
	if len(b.entries) < minBlock {
		s.balance(at)
	}
}

// Find returns the item with this identity, or nil.
func (s *Set[T]) Find(amount token.Quantity, tie uint64) *Item[T] {
	if b, _, i, found := s.locate(rankOf(amount, tie), &key{amount, tie}); found {
		return b.entries[i].item
	}
	return nil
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

// locate returns where k, whose rank is r, is or belongs: at i in b, which is at in the directory.
func (s *Set[T]) locate(r rank, k *key) (b *block[T], at, i int, found bool) {
	if s.first == nil {
		return nil, 0, 0, false
	}
	at = s.directory.find(r, k)
	b = s.directory[at].block
	i, found = b.search(r, k)
	return b, at, i, found
}

func (s *Set[T]) balance(at int) {
	s.directory = s.directory.balance(at)
	s.last = s.directory[len(s.directory)-1].block
}

// Largest returns the greatest amount, or zero if the set is empty.
func (s *Set[T]) Largest() token.Quantity {
	if s.len == 0 {
		return token.Quantity{}
	}
	return s.largest().amount()
}
