package pick

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/token"
)

func TestParseStrategy(t *testing.T) {
	for name, want := range map[string]Strategy{"balanced": Balanced, "fewest": Fewest, "smallest": Smallest} {
		got, err := ParseStrategy(name)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	for _, name := range []string{"", "Fewest", "largest", Strategy(3).String()} {
		_, err := ParseStrategy(name)
		require.ErrorIs(t, err, token.ErrInvalid)
		require.ErrorContains(t, err, "balanced, fewest, smallest")
	}
}
