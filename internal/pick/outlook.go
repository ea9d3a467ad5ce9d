package pick

import "cmp"

// price compares what an input costs now with what it will cost later.
type price uint8

const (
	dear price = iota
	usual
	cheap
)

const (
	// knownPrices is the size of a sample that says anything.
	knownPrices = 64
	// Prices are steady if four fifths of them are within steadyLevels, about 25%, of today's.
	steadyLevels = 1 << levelBits / 3
	// Merging brings a payment up to cheapInputs if its price is among the lowest that the wallet has
	// seen, and up to hintedInputs if there is only the caller's word that it is low.
	cheapInputs  = 100
	hintedInputs = 32
)

// These are shares of the prices that a wallet has seen, from the lowest up. They were tuned on replayed histories.
const (
	// leastShare is what a tidy wallet holds out for. Lower prices are too rare to wait for.
	leastShare = 0.04
	// The more tokens wait to be merged, the less a wallet holds out for.
	sharePerToken = 1.0 / 14_000
	// A wallet that a payment may drain cannot wait, since that payment takes its tokens at any price.
	sharePerExposure = 2
	// Above the median, the next price is likely to be lower.
	mostShare = 0.5
	// laterShare gives about what a token costs to spend later: most wait for a low price, and some cannot.
	laterShare = 0.15
)

// outlook is what a payment expects of later ones.
type outlook struct {
	price price
	// later is what it is expected to cost to spend a token that stays in the wallet.
	later level
	// inputs is the number that merging may bring a cheap payment up to.
	inputs int
}

// outlook trusts the prices that the wallet has seen, if they vary, over the caller's LaterPerInput: it
// pays to wait for a price well below the long-run one.
func (s *Set[T]) outlook(r *Request) outlook {
	now, later := levelOf(r.Floor()), levelOf(r.fee().LaterPerInput)
	if t := r.Trend; now > 0 && t != nil && len(t.prices) >= knownPrices {
		if now > t.quantile(0.1)+steadyLevels || now+steadyLevels < t.quantile(0.9) {
			later = t.quantile(laterShare)
			if now > t.quantile(s.cheapShare(r)) {
				return outlook{price: dear, later: later}
			}
			return outlook{cheap, later, cheapInputs}
		}
		later = cmp.Or(later, now)
	}
	switch {
	case now < later:
		return outlook{cheap, later, hintedInputs}
	case now == later:
		return outlook{price: usual, later: later}
	}
	return outlook{price: dear, later: later}
}

// cheapShare returns the share of all prices at which the wallet merges.
func (s *Set[T]) cheapShare(r *Request) float64 {
	return min(leastShare+sharePerToken*float64(s.len)+sharePerExposure*s.exposure(r), mostShare)
}

// exposure weighs, from 0 to 1, the risk that a payment soon needs more than cheapInputs. That takes both
// much value outside so many tokens, and payments that come near the balance.
func (s *Set[T]) exposure(r *Request) float64 {
	if s.len <= cheapInputs {
		return 0
	}
	next := s.largest()
	for range cheapInputs {
		next = next.prev()
	}
	outside := fraction(times(next.amount(), cheapInputs), s.sum)
	nearness := fraction(greatest(r.Trend.peak, r.Amount), s.sum)
	return float64(outside*nearness) / whole / whole
}

// inputBeatsChange reports whether one more input is worth its cost if it does away with the change. That
// leaves two tokens fewer to spend later, and saves about half of the output's cost.
func (o outlook) inputBeatsChange(r *Request) bool {
	return levelOf(above(r.Floor(), r.fee().PerChange.Div(2)).Div(2)) <= o.later
}
