package pick

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/earmark-go/earmark/token"
)

var strategies = []Strategy{Balanced, Fewest, Smallest}

func repeat(n int, amount uint64) []uint64 { return slices.Repeat([]uint64{amount}, n) }

func TestChoose(t *testing.T) {
	frugal := []Strategy{Balanced, Fewest}
	for _, c := range []struct {
		name               string
		strategies         []Strategy
		wallet             []uint64
		amount             uint64
		maxInputs, reserve int
		want               []uint64
	}{
		{"too little", strategies, []uint64{3, 2}, 10, 10, 0, nil},
		{"nothing asked", strategies, []uint64{3, 2}, 0, 10, 0, nil},
		{"no input allowed", strategies, []uint64{3, 2}, 1, 0, 0, nil},
		{"a small payment leaves the big token", strategies, []uint64{1, 200}, 1, 10, 0, []uint64{1}},
		{"a big payment leaves the small token", frugal, []uint64{1, 200}, 150, 10, 0, []uint64{200}},
		{"exact token", frugal, []uint64{30, 40, 70, 100}, 100, 10, 0, []uint64{100}},
		{"exact pair", frugal, []uint64{30, 40, 70}, 100, 10, 0, []uint64{30, 70}},
		{"exact pair of twins", frugal, []uint64{20, 50, 50, 90}, 100, 10, 0, []uint64{50, 50}},
		{
			"exact pair beyond long runs", frugal,
			slices.Concat(repeat(500, 30), repeat(500, 40), repeat(500, 55), repeat(500, 70)), 100, 10, 0,
			[]uint64{30, 70},
		},
		{"exact pair before one token", []Strategy{Balanced}, []uint64{30, 70, 500}, 100, 10, 0, []uint64{30, 70}},
		{"one token before an exact pair", []Strategy{Fewest}, []uint64{30, 70, 500}, 100, 10, 0, []uint64{500}},
		{"a pair spares the reserve", frugal, []uint64{30, 70, 500}, 100, 10, 2, []uint64{500}},
		{"the reserve refuses no payment", strategies, []uint64{30, 70}, 100, 10, 50, []uint64{30, 70}},
		{"one input among dust", frugal, append(repeat(1000, 1), 1000), 1000, 10_000, 0, []uint64{1000}},
		{"past the cap", strategies, repeat(400, 100), 30_001, 255, 0, nil},
		{"just past the cap", strategies, repeat(400, 100), 25_501, 255, 0, nil},
		{"at the cap", strategies, repeat(400, 100), 25_500, 255, 0, repeat(255, 100)},
		{"very many inputs", strategies, repeat(50_000, 1), 40_000, 50_000, 0, repeat(40_000, 1)},
		{"merges dust", []Strategy{Balanced}, append(repeat(100, 1), 5000), 1000, 100, 0, append(repeat(11, 1), 5000)},
		{"merges within the cap", []Strategy{Balanced}, append(repeat(100, 1), 5000), 1000, 3, 0, []uint64{1, 1, 5000}},
		{"merges down to the reserve", []Strategy{Balanced}, append(repeat(100, 1), 5000), 1000, 100, 99 - tidyTokens, []uint64{1, 5000}},
		{"does not merge", []Strategy{Fewest}, append(repeat(100, 1), 5000), 1000, 100, 0, []uint64{5000}},
		{"smallest first", []Strategy{Smallest}, []uint64{1, 2, 3, 4, 50}, 5, 10, 0, []uint64{1, 2, 3}},
		{"smallest that the cap allows", []Strategy{Smallest}, []uint64{1, 2, 3, 4, 50, 90}, 20, 3, 0, []uint64{1, 2, 50}},
	} {
		for _, strategy := range c.strategies {
			t.Run(c.name+"/"+strategy.String(), func(t *testing.T) {
				r := Request{Amount: q(c.amount), MaxInputs: c.maxInputs, Strategy: strategy, Precision: 64, Reserve: c.reserve}
				require.Equal(t, c.want, amounts(choose(setOf(c.wallet...), r, nil)))
			})
		}
	}
}

func TestMergedChangeFitsPrecision(t *testing.T) {
	r := request(q(90))
	r.Precision = 64
	picked := choose(setOf(append(repeat(100, 10), math.MaxUint64)...), r, nil)
	require.Equal(t, q(math.MaxUint64), total(picked).Sub(r.Amount))
}

// drawCase makes up a wallet, and a request that is often at the edge of what some of its tokens pay.
func drawCase(t *rapid.T, mostTokens int) (*Set[int], Request) {
	scale := scales[rapid.SampledFrom(slices.Sorted(maps.Keys(scales))).Draw(t, "scale")]
	most := rapid.SampledFrom([]uint64{3, 30, 3000}).Draw(t, "most")
	rng := seeded(rapid.Uint64().Draw(t, "seed"))
	r := Request{
		MaxInputs: rapid.IntRange(1, mostTokens+1).Draw(t, "maxInputs"),
		Reserve:   rapid.IntRange(0, mostTokens).Draw(t, "reserve"),
	}
	s, share := new(Set[int]), rapid.IntRange(1, mostTokens).Draw(t, "tokens in the amount")
	for n := 1 + rng.IntN(mostTokens); s.Len() < n; {
		item := &Item[int]{Amount: scale(1 + rng.Uint64N(most)>>rng.UintN(8)), Tie: rng.Uint64()}
		s.Add(item)
		r.Precision = max(r.Precision, uint64(item.Amount.BitLen()))
		if r.Amount.IsZero() || rng.IntN(n) < share-1 {
			r.Amount.Increase(item.Amount)
		}
	}
	r.Amount = r.Amount.Add(q(rapid.Uint64Range(0, 2).Draw(t, "offset"))).Sub(one)
	if r.Amount.IsZero() {
		r.Amount = one
	}
	return s, r
}

// requireSound checks what every strategy promises, given the fewest inputs that could pay, or 0.
func requireSound(t *rapid.T, s *Set[int], r Request, fewest int) []*Item[int] {
	before := slices.Collect(s.All())
	picked := choose(s, r, nil)
	require.True(t, slices.Equal(before, slices.Collect(s.All())))
	if fewest == 0 || fewest > r.MaxInputs {
		require.Empty(t, picked)
		return nil
	}
	require.GreaterOrEqual(t, total(picked).Cmp(r.Amount), 0)
	require.LessOrEqual(t, len(picked), r.MaxInputs)
	require.LessOrEqual(t, uint64(total(picked).Sub(r.Amount).BitLen()), r.Precision)
	slices.SortFunc(picked, compare)
	for i, item := range picked {
		require.Same(t, item, s.find(item.Amount, item.Tie))
		require.True(t, i == 0 || item != picked[i-1], "a token is picked twice")
	}
	switch r.Strategy {
	case Fewest:
		require.Len(t, picked, fewest)
	case Balanced:
		require.LessOrEqual(t, len(picked), max(fewest, min(pacedInputs, s.Len()-r.Reserve)))
	case Smallest:
		if len(picked) < r.MaxInputs {
			require.Equal(t, before[:len(picked)], picked)
		}
		require.Negative(t, total(picked[:len(picked)-1]).Cmp(r.Amount))
	}
	return picked
}

func TestChooseAgainstBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, r := drawCase(t, 10)
		items := slices.Collect(s.All())
		covers, exact := uint(0), uint(0) // bit n is set if n tokens can
		for subset := range uint(1) << len(items) {
			var sum token.Quantity
			for i, item := range items {
				if subset>>i&1 == 1 {
					sum.Increase(item.Amount)
				}
			}
			if sum.Cmp(r.Amount) >= 0 {
				covers |= 1 << bits.OnesCount(subset)
			}
			if sum == r.Amount {
				exact |= 1 << bits.OnesCount(subset)
			}
		}
		fewest := bits.TrailingZeros(covers) % bits.UintSize
		for _, r.Strategy = range strategies {
			picked := requireSound(t, s, r, fewest)
			pairAllowed := r.MaxInputs > 1 && (fewest == 2 || r.Strategy == Balanced && s.Len()-2 >= r.Reserve)
			if r.Strategy != Smallest && (exact&2 != 0 || exact&4 != 0 && pairAllowed) {
				require.Len(t, picked, bits.TrailingZeros(exact))
				require.Equal(t, r.Amount, total(picked))
			}
		}
	})
}

// These wallets are big enough to be merged and to span blocks.
func TestChooseAgainstLargestFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, r := drawCase(t, 400)
		items, fewest := slices.Collect(s.All()), 0
		for n := len(items); n > 0 && total(items[len(items)-n:]).Cmp(r.Amount) >= 0; n-- {
			fewest = n
		}
		for _, r.Strategy = range strategies {
			requireSound(t, s, r, fewest)
		}
	})
}

// Replicas see the same amounts under different ties.
func TestTiesDecideAmongExactPairs(t *testing.T) {
	firsts := map[token.Quantity]int{}
	for replica := range uint64(100) {
		s, rng := new(Set[int]), seeded(replica)
		for amount := range uint64(100) {
			fill(s, rng, 1, constant(1+amount))
		}
		picked := choose(s, request(q(121)), nil)
		require.Equal(t, q(121), total(picked))
		firsts[picked[0].Amount]++
	}
	require.Less(t, slices.Max(slices.Collect(maps.Values(firsts))), 40)
}

func TestCycleDoesNotAllocate(t *testing.T) {
	for _, tokens := range []int{100, 10_000} {
		s, rng, picked := new(Set[int]), seeded(1), make([]*Item[int], 0, pacedInputs)
		fill(s, rng, tokens, uniform(1000))
		payment := uniform(2000)
		for _, fee := range []*token.Fee{nil, {PerInput: q(2), PerChange: q(1)}} {
			require.Zero(t, testing.AllocsPerRun(1000, func() {
				r := request(payment(rng))
				r.Fee = fee
				cycle(s, r, picked)
			}))
		}
	}
}
