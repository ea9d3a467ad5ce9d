package pick

import (
	"math/bits"

	"github.com/earmark-go/earmark/token"
)

var one = token.NewQuantity(1)

func least(a, b token.Quantity) token.Quantity {
	if a.Cmp(b) < 0 {
		return a
	}
	return b
}

func greatest(a, b token.Quantity) token.Quantity {
	if a.Cmp(b) > 0 {
		return a
	}
	return b
}

// above returns a - b, or zero if b is greater.
func above(a, b token.Quantity) token.Quantity {
	if a.Cmp(b) <= 0 {
		return token.Quantity{}
	}
	return a.Sub(b)
}

// times returns amount * n, for an n that is not negative.
func times(amount token.Quantity, n int) (product token.Quantity) {
	small, ok := amount.Uint64()
	if high, low := bits.Mul64(small, uint64(n)); ok && high == 0 {
		return token.NewQuantity(low)
	}
	for bit := bits.Len(uint(n)) - 1; bit >= 0; bit-- {
		product.Increase(product)
		if n>>bit&1 == 1 {
			product.Increase(amount)
		}
	}
	return product
}

// share returns amount / n, rounded up. Both are above zero.
func share(amount token.Quantity, n int) token.Quantity {
	return amount.Sub(one).Div(uint64(n)).Add(one)
}

// whole is 1 in the fixed point of fraction.
const whole = 1 << 30

// fraction returns part / all, in units of 1 / whole and at most whole. It is for estimates, and may be one unit off.
func fraction(part, all token.Quantity) uint64 {
	if part.Cmp(all) >= 0 {
		return whole
	}
	a, aLength := part.Leading()
	b, bLength := all.Leading()
	return a >> uint(bLength-aLength) / (b / whole)
}

func total[T any](items []*Item[T]) (sum token.Quantity) {
	for _, item := range items {
		sum.Increase(item.Amount)
	}
	return sum
}
