package pick

import "github.com/earmark-go/earmark/token"

const (
	// closeSteps bounds the search for a pick that comes close enough to need no change. More finds little.
	closeSteps = 3
	// A payment is small if the wallet could make it smallPayments times.
	smallPayments = 5000
)

// improve turns the fewest inputs, which are a valid pick, into the pick that the strategy prefers.
func (s *Set[T]) improve(r *Request, picked []*Item[T], b bill) []*Item[T] {
	if r.Exact {
		return picked
	}
	if r.Strategy == Smallest {
		return prefer(r, s.smallestFirst(r, r.affordable(1)), picked)
	}
	var o outlook
	most := len(picked)
	if r.Strategy == Balanced {
		o = s.outlook(r)
		// Where fewer tokens would do, one more must not eat into the reserve.
		if most < r.MaxInputs && s.len-most > r.Reserve && o.inputBeatsChange(r) {
			most++
		}
	}
	if o.price == cheap {
		if merged := s.mergeCheaply(r, picked, o.inputs); len(merged) > len(picked) {
			return merged
		}
	}
	// A pair is looked for even if the largest token is half of one, since every replica would want that.
	if r.Fee == nil && (len(picked) == 2 || most == 2 && !b.change.IsZero()) {
		if x, y := s.exactPair(r.Amount); x != nil {
			return append(picked[:0], x, y)
		}
	}
	if b.change.IsZero() {
		return picked
	}
	if r.Fee != nil && most > 1 {
		var room [4]*Item[T]
		if found := s.changeless(*r, most, closeSteps, room[:0]); len(found) > 0 {
			return append(picked[:0], found...)
		}
	}
	picked = s.trade(r, picked)
	if o.price == usual {
		return s.mergeAtPace(r, picked)
	}
	return picked
}

// trade swaps a pick that leaves change for as many tokens that are better spent.
func (s *Set[T]) trade(r *Request, picked []*Item[T]) []*Item[T] {
	var each token.Quantity
	switch {
	case len(picked) > 1:
		// Every replica would want the largest tokens. Any that each cover an equal share do as well.
		each = share(r.target(), len(picked)).Add(r.Floor())
	case r.Fee != nil && r.Strategy == Balanced && times(r.Amount, smallPayments).Cmp(s.sum) < 0:
		// The best fit would leave dust, and may fit a later payment closely. So may change of this size.
		each = times(r.Amount.Add(r.cost(1)), 2).Add(r.Fee.PerChange)
	default:
		return picked
	}
	var room [4]*Item[T]
	others := room[:0]
	for c := s.atLeast(each); c.ok() && len(others) < len(picked); c = c.next() {
		others = append(others, c.item())
	}
	return prefer(r, others, picked)
}

// prefer returns the better pick, in the room of the other, if it is valid.
func prefer[T any](r *Request, better, other []*Item[T]) []*Item[T] {
	if valid(r, better) {
		return append(other[:0], better...)
	}
	return other
}

// smallestFirst covers the payment from the bottom up. If that would take more than so many inputs, it
// keeps as many of the smallest tokens as it can, and trades the others for the largest.
func (s *Set[T]) smallestFirst(r *Request, inputs int) (picked []*Item[T]) {
	var sum token.Quantity
	toll, due := r.own(r.Floor()), r.target()
	for c := s.atLeast(r.Floor().Add(one)); sum.Cmp(due) < 0 && len(picked) < inputs; c = c.next() {
		picked = append(picked, c.item())
		sum.Increase(c.amount())
		due.Increase(toll)
	}
	for i, c := len(picked)-1, s.largest(); i >= 0 && sum.Cmp(due) < 0; i, c = i-1, c.prev() {
		sum.Decrease(picked[i].Amount)
		if rest := due.Sub(sum); c.amount().Cmp(rest) >= 0 {
			// The rest is more than the token given up, so its best fit is not among those kept.
			c = s.atLeast(rest)
		}
		picked[i] = c.item()
		sum.Increase(c.amount())
	}
	return picked
}
