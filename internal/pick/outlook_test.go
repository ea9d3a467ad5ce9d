package pick

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/token"
)

// scattered returns a wallet of 300 small tokens that all differ, and three large ones.
func scattered() *wallet {
	w := walletOf(setOf(1e8, 2e8, 1e9))
	for i := range uint64(300) {
		w.deposit(q(50_000 + 7*i))
	}
	return w
}

func TestWithoutAPastTheCallersWordDecides(t *testing.T) {
	for rate, want := range map[uint64]int{2: hintedInputs, 10: pacedInputs, 50: 1} {
		require.Len(t, scattered().pick(priced(1e7, feeAt(rate))), want, "at a rate of %d", rate)
	}
	fee := feeAt(2)
	fee.LaterPerInput = token.Quantity{}
	require.Len(t, scattered().pick(priced(1e7, fee)), 1)
}

func TestCheapMergingLeavesTheLargestTokensAndASplit(t *testing.T) {
	w := scattered()
	w.pick(priced(1e7, feeAt(2)))
	require.Subset(t, amounts(slices.Collect(w.All())), []uint64{2e8, 1e9})
	require.Len(t, walletOf(setOf(repeat(300, 1e8)...)).pick(priced(1e7, feeAt(2))), 1)
}

func TestMergingKeepsWithinMax(t *testing.T) {
	fee := feeAt(2)
	fee.Max = q(2 * (42 + 5*68 + 31))
	require.Len(t, scattered().pick(priced(1e7, fee)), 5)
}

func TestSeenPricesOutweighTheCallersWord(t *testing.T) {
	for _, c := range []struct {
		name              string
		lowest, rate      uint64
		spread, wantInput int
	}{
		{"below the long-run rate, but not low here", 1, 8, 20, 1},
		{"low here", 1, 1, 20, cheapInputs},
		{"above the long-run rate, but low here", 50, 51, 200, cheapInputs},
		{"steadily above the long-run rate", 50, 50, 2, 1},
	} {
		w := scattered()
		for i := range 400 {
			r := priced(1, feeAt(c.lowest+uint64(i%c.spread)))
			w.trend.Picked(&r, 0)
		}
		require.Len(t, w.pick(priced(1e7, feeAt(c.rate))), c.wantInput, c.name)
	}
}

func TestAWalletThatAPaymentMayDrainMergesSooner(t *testing.T) {
	const small, large = 1e5, 2e8
	for _, c := range []struct {
		name          string
		huge          int
		earlier, rate uint64
		since, want   int
	}{
		{"only small payments", 0, small, 40, 0, 1},
		{"after a large payment", 0, large, 40, 0, cheapInputs},
		{"but not above the median price", 0, large, 60, 0, 1},
		{"nor long after it", 0, large, 40, 2000, 1},
		{"nor if one token holds nearly all", 1, large, 40, 0, 1},
	} {
		w := walletOf(setOf(repeat(c.huge, 1e11)...))
		for i := range uint64(300) {
			w.deposit(q(1e6 + 7*i))
		}
		for i := range 400 + c.since {
			r := priced(small, feeAt(1+uint64(i%100)))
			if i == 399 {
				r.Amount = q(c.earlier)
			}
			w.trend.Picked(&r, 0)
		}
		require.Len(t, w.pick(priced(small, feeAt(c.rate))), c.want, c.name)
	}
}

func TestASteadyFeeKeepsAWalletTidy(t *testing.T) {
	w := walletOf(new(Set[int]))
	for range 3000 {
		w.deposit(uniform(1e6)(w.rng), uniform(1e6)(w.rng), uniform(1e6)(w.rng))
		w.pay(priced(1e6, &token.Fee{PerInput: q(5), PerChange: q(5)}))
	}
	require.Less(t, w.Len(), 100)
}

func TestOldPricesFade(t *testing.T) {
	var trend Trend
	for i := range uint64(5 * priceMemory) {
		r := priced(1, feeAt(1+i%7+min(1, i/priceMemory)*100))
		trend.Picked(&r, 0)
	}
	require.Len(t, trend.prices, priceSamples)
	require.IsNonDecreasing(t, trend.prices)
	require.Greater(t, trend.quantile(0.05), levelOf(q(68*100)))
}

// The total includes the cost of spending what is left, at the long-run rate.
func TestBalancedCostsLeastWhileRatesWander(t *testing.T) {
	costs := map[Strategy]uint64{}
	for _, strategy := range strategies {
		w, rng, drift := walletOf(new(Set[int])), seeded(1), 0.0
		for range 20_000 {
			drift = 0.99*drift + 0.15*rng.NormFloat64()
			r := request(logNormal(4e5)(rng).Add(q(1000)))
			r.Strategy, r.Fee = strategy, feeAt(1+uint64(25*math.Exp(drift)))
			if rng.IntN(3) == 0 {
				w.pay(r)
			} else {
				w.deposit(r.Amount.Div(2))
			}
		}
		costs[strategy], _ = w.fees.Add(times(q(680), w.Len())).Uint64()
	}
	require.Less(t, costs[Balanced], costs[Fewest]*95/100)
	require.Less(t, costs[Balanced], costs[Smallest]*7/10)
}
