package pick

import (
	"math/bits"

	"github.com/earmark-go/earmark/token"
)

// A rank abbreviates an item's identity so that most comparisons follow no pointer: of two unequal
// ranks, the lower belongs to the lower item. From the top it holds the amount's length in bits, the
// amount after its leading one, and as much of the tie as still fits.
type rank uint64

const (
	lengthBits = 9
	// An amount is narrow if its rank holds all of it.
	narrowBits = 64 - lengthBits + 1
)

func rankOf(amount token.Quantity, tie uint64) rank {
	top, n := amount.Leading()
	return rank(uint64(n)<<(64-lengthBits) | top<<1>>lengthBits | tie>>uint(lengthBits+n-1))
}

// amount returns the amount, and whether it is narrow. If not, it returns some of its bits.
func (r rank) amount() (amount uint64, narrow bool) {
	n := uint64(r) >> (64 - lengthBits)
	return (uint64(r)<<(lengthBits-1) | 1<<63) >> ((64 - n) & 63), n <= narrowBits
}

// below returns 1 if r is below other, and 0 if not.
func (r rank) below(other rank) int {
	_, borrow := bits.Sub64(uint64(r), uint64(other), 0)
	return int(borrow)
}

// key is an item's identity in full.
type key struct {
	amount token.Quantity
	tie    uint64
}

func (k *key) after(amount token.Quantity, tie uint64) bool {
	c := k.amount.Cmp(amount)
	return c > 0 || c == 0 && k.tie > tie
}
