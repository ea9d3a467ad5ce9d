// Package pick decides which tokens pay an amount, and how to split the change. It does no I/O, reads
// no clock and takes no lock.
package pick

import "github.com/earmark-go/earmark/token"

// Request is one payment.
type Request struct {
	Amount    token.Quantity
	MaxInputs int
	Strategy  Strategy
	// Precision is the number of bits that the change may take.
	Precision uint64
	// Reserve is the number of free tokens that other payers need. Sweeping leaves at least so many.
	Reserve int
}

// Choose appends to into, which must be empty, tokens of s that cover the amount. It appends none only
// if no choice within MaxInputs could. It does not change s.
func Choose[T any](s *Set[T], r Request, into []*Item[T]) []*Item[T] {
	if r.Amount.IsZero() || r.MaxInputs < 1 || s.sum.Cmp(r.Amount) < 0 {
		return into
	}
	var sum token.Quantity
	if r.Strategy == Smallest {
		s.tree.Scan(func(it *Item[T]) bool {
			into, sum = append(into, it), sum.Add(it.Amount)
			return sum.Cmp(r.Amount) < 0 && len(into) < r.MaxInputs
		})
		if sum.Cmp(r.Amount) >= 0 {
			return into
		}
		into = into[:0]
	}
	rest := r.Amount
	s.tree.Reverse(func(it *Item[T]) bool {
		if it.Amount.Cmp(rest) < 0 {
			into, rest = append(into, it), rest.Sub(it.Amount)
			return len(into) < r.MaxInputs
		}
		s.tree.Ascend(&Item[T]{Amount: rest}, func(fit *Item[T]) bool {
			into, rest = append(into, fit), token.Quantity{}
			return false
		})
		return false
	})
	if !rest.IsZero() {
		return into[:0]
	}
	return into
}
