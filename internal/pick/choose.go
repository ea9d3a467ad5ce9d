// Package pick decides which tokens pay an amount, and how to split the change. It does no I/O, reads
// no clock and takes no lock. Its work follows the number of inputs, not the size of the wallet.
package pick

import "github.com/earmark-go/earmark/token"

// Request is one payment.
type Request struct {
	Amount    token.Quantity
	MaxInputs int
	Strategy  Strategy
	// Precision is the number of bits that the change may take, since it must become a token.
	Precision uint64
	// Reserve is the number of free tokens that other payers need. Sweeping leaves at least so many.
	Reserve int
}

var one = token.NewQuantity(1)

// Choose appends to into, which must be empty, tokens of s that cover the amount. It appends none only
// if the amount is zero or no choice within MaxInputs covers it. It leaves s as it is.
func Choose[T any](s *Set[T], r Request, into []*Item[T]) []*Item[T] {
	if r.Amount.IsZero() || r.MaxInputs < 1 || s.sum.Cmp(r.Amount) < 0 {
		return into
	}
	if r.Strategy == Smallest {
		return s.smallestFirst(&r, into)
	}
	fit := s.atLeast(r.Amount)
	if fit.ok() && (r.Strategy == Fewest || fit.amount() == r.Amount) {
		return append(into, fit.item())
	}
	// Where one token would do, a pair must not eat into the reserve.
	if r.MaxInputs > 1 && (!fit.ok() || s.len-2 >= r.Reserve) {
		if a, b := s.exactPair(r.Amount); a != nil {
			return append(into, a, b)
		}
	}
	if fit.ok() {
		into = append(into, fit.item())
	} else {
		into = s.fewest(&r, into)
	}
	if r.Strategy == Fewest || len(into) == 0 {
		return into
	}
	return s.sweep(&r, into)
}

// fewest covers the amount with as few tokens as can.
func (s *Set[T]) fewest(r *Request, into []*Item[T]) []*Item[T] {
	rest := r.Amount
	for c := s.largest(); c.amount().Cmp(rest) < 0; c = c.prev() {
		if len(into)+1 == r.MaxInputs {
			return into[:0]
		}
		into = append(into, c.item())
		rest.Decrease(c.amount())
	}
	// The token that ended the loop covers the rest, so the best fit is not among those taken.
	last := s.atLeast(rest)
	into = append(into, last.item())
	if last.amount() == rest {
		return into
	}
	// Every replica would want the largest tokens. Any that each cover an equal share do as well.
	c := s.atLeast(share(r.Amount, len(into)))
	if !c.has(len(into)) {
		return into
	}
	for i := range into {
		into[i], c = c.item(), c.next()
	}
	return into
}

// smallestFirst covers the amount from the bottom up. If that would pass the cap, it keeps as many of
// the smallest tokens as it can, and trades the others for the largest.
func (s *Set[T]) smallestFirst(r *Request, into []*Item[T]) []*Item[T] {
	var sum token.Quantity
	for c := s.smallest(); sum.Cmp(r.Amount) < 0 && len(into) < r.MaxInputs; c = c.next() {
		into = append(into, c.item())
		sum.Increase(c.amount())
	}
	for i, c := len(into)-1, s.largest(); sum.Cmp(r.Amount) < 0; i, c = i-1, c.prev() {
		if i < 0 {
			return into[:0]
		}
		sum.Decrease(into[i].Amount)
		if rest := r.Amount.Sub(sum); c.amount().Cmp(rest) >= 0 {
			// The rest is more than the token given up, so its best fit is not among those kept.
			into[i] = s.atLeast(rest).item()
			break
		}
		into[i] = c.item()
		sum.Increase(c.amount())
	}
	return into
}

// share returns amount / n, rounded up. The amount is above zero.
func share(amount token.Quantity, n int) token.Quantity {
	if small, ok := amount.Uint64(); ok {
		return token.NewQuantity((small-1)/uint64(n) + 1)
	}
	return amount.Sub(one).Div(uint64(n)).Add(one)
}
