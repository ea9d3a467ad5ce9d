package pick

import (
	"iter"

	"github.com/tidwall/btree"

	"github.com/earmark-go/earmark/token"
)

// Item is a token as picking sees it. Amount and Tie are its identity and its order.
type Item[T any] struct {
	Amount token.Quantity
	Tie    uint64
	Value  T
}

func less[T any](a, b *Item[T]) bool {
	c := a.Amount.Cmp(b.Amount)
	return c < 0 || c == 0 && a.Tie < b.Tie
}

// Set holds the free tokens of one wallet and type. The zero value is empty.
type Set[T any] struct {
	tree *btree.BTreeG[*Item[T]]
	sum  token.Quantity
}

// Add puts it in the set, in place of any item with the same identity.
func (s *Set[T]) Add(it *Item[T]) {
	if s.tree == nil {
		s.tree = btree.NewBTreeGOptions(less[T], btree.Options{NoLocks: true})
	}
	if _, replaced := s.tree.Set(it); !replaced {
		s.sum = s.sum.Add(it.Amount)
	}
}

// Remove takes out the item with its identity, if there is one.
func (s *Set[T]) Remove(it *Item[T]) {
	if s.tree == nil {
		return
	}
	if _, ok := s.tree.Delete(it); ok {
		s.sum = s.sum.Sub(it.Amount)
	}
}

// Find returns the item with this identity, or nil.
func (s *Set[T]) Find(amount token.Quantity, tie uint64) *Item[T] {
	if s.tree == nil {
		return nil
	}
	it, _ := s.tree.Get(&Item[T]{Amount: amount, Tie: tie})
	return it
}

// Len returns the number of items.
func (s *Set[T]) Len() int {
	if s.tree == nil {
		return 0
	}
	return s.tree.Len()
}

// Sum returns the total of the amounts.
func (s *Set[T]) Sum() token.Quantity { return s.sum }

// All yields the items, smallest first. The set must not change meanwhile.
func (s *Set[T]) All() iter.Seq[*Item[T]] {
	return func(yield func(*Item[T]) bool) {
		if s.tree != nil {
			s.tree.Scan(yield)
		}
	}
}
