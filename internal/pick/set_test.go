package pick

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/earmark-go/earmark/token"
)

func compare(a, b *Item[int]) int { return cmp.Or(a.Amount.Cmp(b.Amount), cmp.Compare(a.Tie, b.Tie)) }

// scales are ways to turn a small number into an amount. They keep the order, and between them reach
// both sides of what a rank holds, and amounts that differ only where a rank does not look.
var scales = map[string]func(n uint64) token.Quantity{
	"small":     q,
	"rank edge": func(n uint64) token.Quantity { return q(1<<narrowBits - 10 + n) },
	"word edge": func(n uint64) token.Quantity { return q(1<<64 - 10).Add(q(n)) },
	"wide":      func(n uint64) token.Quantity { return widen(constant(n))(nil) },
	"wide, close": func(n uint64) token.Quantity {
		return widen(constant(1 << 15))(nil).Add(q(n))
	},
}

// find returns the item with this identity, or nil.
func (s *Set[T]) find(amount token.Quantity, tie uint64) *Item[T] {
	if c, found := s.locate(&key{amount, tie}); found && c.block.has(c.i) {
		return c.item()
	}
	return nil
}

func TestEmptySet(t *testing.T) {
	var s Set[int]
	s.Remove(&Item[int]{Amount: q(1)})
	require.Nil(t, s.find(q(1), 0))
	require.Zero(t, s.Len())
	require.Zero(t, s.Sum())
	require.Empty(t, slices.Collect(s.All()))
	require.Empty(t, choose(&s, request(q(1)), nil))
}

func TestAllStopsEarly(t *testing.T) {
	var seen []token.Quantity
	for item := range setOf(3, 1, 2).All() {
		seen = append(seen, item.Amount)
		if len(seen) == 2 {
			break
		}
	}
	require.Equal(t, []token.Quantity{q(1), q(2)}, seen)
}

// The set grows to many blocks and drains to nothing, twice, beside a sorted slice.
func TestSetAgainstSlice(t *testing.T) {
	for name, scale := range scales {
		t.Run(name, func(t *testing.T) {
			var (
				s     Set[int]
				model []*Item[int]
			)
			rng := seeded(1)
			for step := range 12_000 {
				item := &Item[int]{Amount: scale(1 + rng.Uint64N(20)), Tie: rng.Uint64() >> rng.UintN(65), Value: step}
				growing := step%6000 < 2000
				add := (rng.IntN(10) < 8) == growing
				if !add && len(model) > 0 && rng.IntN(10) > 0 {
					item = model[rng.IntN(len(model))>>(step/6000*4)]
				}
				i, found := slices.BinarySearchFunc(model, item, compare)
				if found {
					require.Same(t, model[i], s.find(item.Amount, item.Tie))
					model = slices.Delete(model, i, i+1)
				} else {
					require.Nil(t, s.find(item.Amount, item.Tie))
				}
				if add {
					s.Add(item)
					model = slices.Insert(model, i, item)
				} else {
					s.Remove(item)
				}
				if step%50 == 0 {
					requireHolds(t, &s, model, rng)
				}
			}
		})
	}
}

// An item remembers two places, which may be in other sets or in ones that were cleared.
func TestSetsShareItems(t *testing.T) {
	rng := seeded(2)
	items := make([]*Item[int], 300)
	for i := range items {
		items[i] = &Item[int]{Amount: q(uint64(1 + i)), Tie: rng.Uint64()}
	}
	var (
		sets   [3]Set[int]
		models [3][]*Item[int]
	)
	for step := range 6000 {
		n, item := rng.IntN(len(sets)), items[rng.IntN(len(items))]
		switch i, found := slices.BinarySearchFunc(models[n], item, compare); {
		case step%1000 == 999:
			sets[n].Clear()
			models[n] = nil
		case found:
			sets[n].Remove(item)
			sets[n].Remove(item)
			models[n] = slices.Delete(models[n], i, i+1)
		default:
			sets[n].Add(item)
			sets[n].Add(item)
			models[n] = slices.Insert(models[n], i, item)
		}
		requireHolds(t, &sets[n], models[n], rng)
	}
}

func requireHolds(t *testing.T, s *Set[int], model []*Item[int], rng *rand.Rand) {
	t.Helper()
	require.Equal(t, len(model), s.Len())
	require.Equal(t, total(model), s.Sum())
	require.True(t, slices.Equal(model, slices.Collect(s.All())))
	if len(model) == 0 {
		return
	}
	var down []*Item[int]
	for c := s.largest(); c.ok(); c = c.prev() {
		down = append(down, c.item())
	}
	slices.Reverse(down)
	require.True(t, slices.Equal(model, down))

	amount := model[rng.IntN(len(model))].Amount
	first := slices.IndexFunc(model, func(item *Item[int]) bool { return item.Amount == amount })
	require.Same(t, model[first], s.atLeast(amount).item())
	require.Same(t, model[0], s.near(0).item())
	require.Contains(t, model[max(0, len(model)-maxBlock):], s.near(len(model)-1).item())
	for b := s.first; b != nil; b = b.next {
		require.LessOrEqual(t, len(b.entries), maxBlock)
		require.True(t, len(b.entries) >= minBlock || s.first == s.last)
	}
}

func TestRankKeepsOrder(t *testing.T) {
	items := rapid.Custom(func(t *rapid.T) *Item[int] {
		amount := token.QuantityFromBytes(rapid.SliceOfN(rapid.Byte(), 0, 39).Draw(t, "amount"))
		return &Item[int]{Amount: amount.Add(one), Tie: rapid.Uint64().Draw(t, "tie")}
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := items.Draw(t, "a"), items.Draw(t, "b")
		r := rankOf(a.Amount, a.Tie)
		if order := cmp.Compare(r, rankOf(b.Amount, b.Tie)); order != 0 {
			require.Equal(t, compare(a, b), order)
		}
		n, narrow := r.amount()
		require.Equal(t, a.Amount.BitLen() <= narrowBits, narrow)
		if narrow {
			require.Equal(t, a.Amount, q(n))
		}
	})
}
