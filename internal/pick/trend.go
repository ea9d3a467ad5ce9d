package pick

import (
	"math/rand/v2"
	"slices"

	"github.com/earmark-go/earmark/token"
)

const (
	// maxArrivals bounds the growth that counts between two picks, so that an import is not taken for a trend.
	maxArrivals = 128
	// maxShrinkage bounds how far a wallet that has shrunk may grow back unchecked, beyond its reserve.
	maxShrinkage = 16
	// maxUnspent is the number of inputs that may be picked, with none spent, before merging stops.
	maxUnspent = 256
	// The sample of prices has priceSamples of about the last priceMemory, so that a dear spell does not
	// pass for the norm.
	priceSamples = 512
	priceMemory  = 16_384
	// A busy wallet sees one price many times over, so only one in repeatsPerSample of those counts.
	repeatsPerSample = 8
	// Large payments come in runs. The memory of one fades by one part in peakFading with each pick, to half in 277.
	peakFading = 400
)

// Trend is what a wallet's recent past says about its next payments. The zero value knows nothing.
// It is not safe for concurrent use.
type Trend struct {
	picks    uint64
	growth   int // net arrivals from the first pick to the last
	arrivals int // net arrivals since the last pick
	unspent  int // inputs picked since a token was last spent

	prices []level // a sorted sample of what an input cost
	seen   int     // prices offered to the sample, up to priceMemory
	last   level
	random rand.PCG
	peak   token.Quantity // the largest recent amount that was picked at a price
}

// Grew records tokens that arrived, change included, or with a negative delta, tokens that were spent.
func (t *Trend) Grew(delta int) {
	t.arrivals += delta
	if delta < 0 {
		t.unspent = 0
	}
}

// Picked records a pick, which may yet be released.
func (t *Trend) Picked(r *Request, inputs int) {
	if t.picks > 0 {
		t.growth = max(t.growth+min(t.arrivals, maxArrivals), -maxShrinkage-r.Reserve)
	}
	t.picks++
	t.arrivals, t.unspent = 0, min(t.unspent+inputs, maxUnspent)
	price := levelOf(r.Floor())
	if price == 0 {
		return
	}
	t.peak = greatest(t.peak.Sub(t.peak.Div(peakFading)), r.Amount)
	if price != t.last || t.picks%repeatsPerSample == 0 {
		t.sample(price)
	}
}

// pace returns how many tokens a payment should merge to undo the wallet's growth. The payers that are
// in flight share that work, and luck rounds each one's part up or down.
func (t *Trend) pace(payers, luck int) int {
	return max(0, t.growth+luck%(1+payers)) / (1 + payers)
}

// idle reports whether many picks have come to nothing, so that merging would only hold more tokens.
func (t *Trend) idle() bool { return t != nil && t.unspent == maxUnspent }

// sample keeps a reservoir sample, in which old prices fade once priceMemory have been seen.
func (t *Trend) sample(price level) {
	t.last, t.seen = price, min(t.seen+1, priceMemory)
	if len(t.prices) == priceSamples {
		i := int(t.random.Uint64()>>33) % t.seen
		if i >= priceSamples {
			return
		}
		t.prices = slices.Delete(t.prices, i, i+1)
	}
	i, _ := slices.BinarySearch(t.prices, price)
	t.prices = slices.Insert(t.prices, i, price)
}

// quantile returns the price that this share of the sample is below.
func (t *Trend) quantile(share float64) level { return t.prices[int(share*float64(len(t.prices)))] }

// level is about 128 times the binary logarithm of an amount, or 0 for zero. It keeps the order of
// amounts that differ by 1% or more.
type level uint16

const levelBits = 7

func levelOf(amount token.Quantity) level {
	top, length := amount.Leading()
	return level(length<<levelBits) | level(top<<1>>(64-levelBits))
}
