package pick

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/earmark-go/earmark/token"
)

func TestChooseWithAFee(t *testing.T) {
	fee := token.Fee{Base: q(10), PerInput: q(20), PerChange: q(8), MinChange: q(30)}
	for _, c := range []struct {
		name              string
		wallet            []uint64
		amount, max       uint64
		subtract          bool
		want              []uint64
		wantFee, wantMost uint64
		verdict           error
	}{
		{name: "a close fit needs no change", wallet: []uint64{167, 500}, amount: 100, want: []uint64{167}, wantFee: 67},
		{name: "the least change", wallet: []uint64{168, 500}, amount: 100, want: []uint64{168}, wantFee: 38},
		{name: "a close pair", wallet: []uint64{100, 110, 165}, amount: 140, want: []uint64{100, 110}, wantFee: 70},
		{name: "change is cheaper than a remainder", wallet: []uint64{167, 500}, amount: 100, max: 40, want: []uint64{500}, wantFee: 38},
		{name: "no change is cheaper than change", wallet: []uint64{131, 500}, amount: 100, max: 31, want: []uint64{131}, wantFee: 31},
		{name: "too dear", wallet: []uint64{500}, amount: 100, max: 37, verdict: token.ErrFeeTooHigh, wantMost: 470},
		{name: "dust pays nothing", wallet: append(repeat(100, 20), 129), amount: 100, verdict: token.SelectorInsufficientFunds, wantMost: 99},
		{name: "past the cap after fees", wallet: repeat(9, 50), amount: 100, verdict: token.ErrTooManyInputs, wantMost: 80},
		{name: "the recipient pays", wallet: []uint64{100}, amount: 100, subtract: true, want: []uint64{100}, wantFee: 30},
		{name: "the wallet loses only the amount", wallet: []uint64{101, 130}, amount: 100, subtract: true, want: []uint64{130}, wantFee: 38},
		{name: "or nothing", wallet: []uint64{101}, amount: 100, subtract: true, verdict: token.ErrNoExactMatch, wantMost: 101},
		{name: "the recipient would get dust", wallet: []uint64{59}, amount: 59, subtract: true, verdict: token.ErrFeeTooHigh, wantMost: 59},
	} {
		t.Run(c.name, func(t *testing.T) {
			fee.Max, fee.Subtract = q(c.max), c.subtract
			r := priced(c.amount, &fee)
			r.MaxInputs = 3
			picked, refusal := Choose(setOf(c.wallet...), r, nil)
			require.Equal(t, Refusal{c.verdict, q(c.wantMost)}, refusal)
			require.Equal(t, c.want, amounts(picked))
			if c.verdict == nil {
				got, _ := r.Bill(len(picked), total(picked), 1)
				require.Equal(t, q(c.wantFee), got)
			}
		})
	}
}

// terms is a request in plain numbers, which states the rules a second time.
type terms struct {
	amount, base, perInput, perChange, minChange, max, maxInputs int
	subtract, exact                                              bool
}

func drawTerms(t *rapid.T, mostAmount, mostInputs int) terms {
	small := rapid.IntRange(0, 12)
	return terms{
		amount: rapid.IntRange(1, mostAmount).Draw(t, "amount"),
		base:   small.Draw(t, "base"), perInput: small.Draw(t, "perInput"), perChange: small.Draw(t, "perChange"),
		minChange: rapid.IntRange(0, 30).Draw(t, "minChange"),
		max:       rapid.SampledFrom([]int{0, 0, 1, 10}).Draw(t, "max scale") * rapid.IntRange(1, 50).Draw(t, "max"),
		maxInputs: mostInputs - rapid.IntRange(0, mostInputs).Draw(t, "inputs below the most"),
		subtract:  rapid.Bool().Draw(t, "subtract"),
		exact:     rapid.IntRange(0, 3).Draw(t, "exact") == 3,
	}
}

func (c terms) request() Request {
	n := func(i int) token.Quantity { return q(uint64(i)) }
	return Request{Amount: n(c.amount), MaxInputs: c.maxInputs, Precision: 64, Exact: c.exact, Fee: &token.Fee{
		Base: n(c.base), PerInput: n(c.perInput), PerChange: n(c.perChange), MinChange: n(c.minChange), Max: n(c.max), Subtract: c.subtract,
	}}
}

func (c terms) payable(inputs, sum int) int {
	if c.subtract {
		return sum
	}
	return max(0, sum-c.base-inputs*c.perInput)
}

// legal reports whether a transaction of these inputs, fee and change is what was asked for.
func (c terms) legal(inputs, sum, fee int, change ...int) bool {
	least, left := max(1, c.minChange), sum-c.amount
	for _, part := range change {
		left -= part
	}
	over := fee - c.base - inputs*c.perInput - len(change)*c.perChange
	switch {
	case inputs > c.maxInputs, c.max > 0 && fee > c.max, over < 0:
		return false
	case len(change) > 0 && (c.exact || over > 0 || slices.Min(change) < least):
		return false
	case c.subtract:
		return left == 0 && over == 0 && (fee == 0 || c.amount-fee >= least)
	}
	return left == fee && over < c.perChange+least
}

func (c terms) possible(inputs, sum int) bool {
	cost, left := c.base+inputs*c.perInput, sum-c.amount
	if c.subtract {
		return c.legal(inputs, sum, cost) || c.legal(inputs, sum, cost+c.perChange, left)
	}
	return c.legal(inputs, sum, left) || c.legal(inputs, sum, cost+c.perChange, left-cost-c.perChange)
}

func plain(amount token.Quantity) int { return int(amount.ToBigInt().Int64()) }

// requireLegal checks a pick, and its bill in up to three outputs.
func (c terms) requireLegal(t *rapid.T, s *Set[int], r Request, picked []*Item[int]) {
	seen := map[*Item[int]]bool{}
	for _, item := range picked {
		require.Same(t, item, s.find(item.Amount, item.Tie))
		require.Greater(t, plain(item.Amount), c.perInput)
		seen[item] = true
	}
	require.Len(t, seen, len(picked))
	for outputs := 1; outputs <= 3; outputs++ {
		fee, parts := r.Bill(len(picked), total(picked), outputs)
		var change []int
		for _, part := range parts {
			change = append(change, plain(part))
		}
		require.LessOrEqual(t, len(change), outputs)
		require.True(t, c.legal(len(picked), plain(total(picked)), plain(fee), change...), "%v cost %s and leave %v", amounts(picked), fee, change)
	}
}

func TestFeesAgainstBruteForce(t *testing.T) {
	verdicts := map[error]int{}
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			c, rng := drawTerms(t, 300, 10), seeded(rapid.Uint64().Draw(t, "seed"))
			s := new(Set[int])
			fill(s, rng, rng.IntN(11), uniform(10<<rng.UintN(7)))
			items := slices.DeleteFunc(amounts(slices.Collect(s.All())), func(amount uint64) bool { return int(amount) <= c.perInput })
			fewest, most, all := 0, 0, 0
			for subset := range uint(1) << len(items) {
				inputs, sum := bits.OnesCount(subset), 0
				for i, amount := range items {
					sum += int(amount) * int(subset>>i&1)
				}
				all = max(all, c.payable(inputs, sum))
				if inputs <= c.maxInputs {
					most = max(most, c.payable(inputs, sum))
				}
				if c.possible(inputs, sum) && (fewest == 0 || inputs < fewest) {
					fewest = inputs
				}
			}
			r := c.request()
			require.Equal(t, most, plain(Most(s, r)))
			for _, r.Strategy = range strategies {
				picked, refusal := Choose(s, r, nil)
				verdicts[refusal.Verdict]++
				switch {
				case fewest > 0:
					require.Zero(t, refusal)
					c.requireLegal(t, s, r, picked)
					continue
				case all < c.amount:
					require.Equal(t, Refusal{token.SelectorInsufficientFunds, q(uint64(all))}, refusal)
				case most < c.amount:
					require.Equal(t, Refusal{token.ErrTooManyInputs, q(uint64(most))}, refusal)
				case c.max == 0 && !c.subtract:
					require.Equal(t, Refusal{token.ErrNoExactMatch, q(uint64(most))}, refusal)
				case !c.exact && !c.subtract:
					require.Equal(t, Refusal{token.ErrFeeTooHigh, q(uint64(most))}, refusal)
				default:
					require.Contains(t, []error{token.ErrFeeTooHigh, token.ErrNoExactMatch}, refusal.Verdict)
				}
				require.Empty(t, picked)
			}
		}
	})
	require.Len(t, verdicts, 5, "every verdict is reached")
}

// These wallets are big enough to be merged, at every price.
func TestPicksWithFeesAreLegalInLargeWallets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := walletOf(new(Set[int]))
		fill(w.Set, seeded(rapid.Uint64().Draw(t, "seed")), rapid.IntRange(9, 200).Draw(t, "tokens"), logNormal(30))
		for range 4 {
			c := drawTerms(t, 3000, 150)
			r := c.request()
			r.Fee.LaterPerInput = q(rapid.Uint64Range(0, 12).Draw(t, "later"))
			r.Strategy, r.Reserve = rapid.SampledFrom(strategies).Draw(t, "strategy"), rapid.IntRange(0, 40).Draw(t, "reserve")
			r.Trend = w.trend
			if picked := choose(w.Set, r, nil); len(picked) > 0 {
				c.requireLegal(t, w.Set, r, picked)
			}
			w.pay(r)
			w.deposit(q(5), q(50), q(500))
		}
	})
}

func TestCheck(t *testing.T) {
	r := priced(1, &token.Fee{Base: q(255), Max: q(255)})
	r.Precision = 8
	require.NoError(t, r.Check())
	r.Fee.PerChange = q(256)
	require.ErrorIs(t, r.Check(), token.ErrInvalid)
	require.ErrorContains(t, r.Check(), "fee.perChange")
}

func TestTheWidestFeesDoNotWrap(t *testing.T) {
	widest := token.QuantityFromBytes(slices.Repeat([]byte{0xff}, 32))
	s := new(Set[int])
	fill(s, seeded(1), 20, func(*rand.Rand) token.Quantity { return widest })
	r := request(q(3))
	r.MaxInputs, r.Fee = math.MaxInt, &token.Fee{PerInput: widest.Sub(one), Max: widest}
	_, refusal := Choose(s, r, nil)
	require.Equal(t, Refusal{token.ErrFeeTooHigh, q(20)}, refusal)
	r.Fee.Max = token.Quantity{}
	require.Len(t, choose(s, r, nil), 3)
}
