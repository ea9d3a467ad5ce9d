package pick

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/token"
)

func TestAFractionIsWithinOneUnit(t *testing.T) {
	rng := seeded(1)
	draw := func() token.Quantity {
		bytes := make([]byte, rng.IntN(1+token.MaxPrecision/8))
		for i := range bytes {
			bytes[i] = byte(rng.UintN(256))
		}
		return token.QuantityFromBytes(bytes)
	}
	for range 2000 {
		part, all := draw(), draw().Add(one)
		exact := new(big.Int).Mul(least(part, all).ToBigInt(), big.NewInt(whole))
		require.InDelta(t, exact.Div(exact, all.ToBigInt()).Uint64(), fraction(part, all), 1, "%s of %s", part, all)
	}
}
