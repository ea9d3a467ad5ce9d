package token_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/earmark-go/earmark/token"
)

var (
	goodTMSIDs = map[string]token.TMSID{
		"":         {},
		",,":       {},
		"net":      {Network: "net"},
		"net,ch":   {Network: "net", Channel: "ch"},
		"n,c,ns":   {Network: "n", Channel: "c", Namespace: "ns"},
		",,ns":     {Namespace: "ns"},
		`a\,b,c\\`: {Network: "a,b", Channel: `c\`},
	}
	badTMSIDs = []string{"a,b,c,d", ",,,", `a\`, `a\b`, "a\x00", "\xff", longestName + "x"}
)

func TestParseTMSID(t *testing.T) {
	for text, want := range goodTMSIDs {
		id, err := token.ParseTMSID(text)
		require.NoError(t, err)
		require.Equal(t, want, id)
	}
	for _, text := range badTMSIDs {
		_, err := token.ParseTMSID(text)
		require.ErrorIs(t, err, token.ErrInvalid, "%q", text)
	}
}

func TestZeroTMSIDIsNamedDefault(t *testing.T) {
	require.Equal(t, "default", token.TMSID{}.String())
}

// If two ids shared a text, their tokens would meet in a store.
func TestTMSIDSurvivesAsText(t *testing.T) {
	part := rapid.StringOfN(rapid.RuneFrom([]rune(`aé,\`)), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		id := token.TMSID{Network: "n" + part.Draw(t, "network"), Channel: part.Draw(t, "channel"), Namespace: part.Draw(t, "namespace")}
		text, err := id.MarshalText()
		require.NoError(t, err)
		var parsed token.TMSID
		require.NoError(t, parsed.UnmarshalText(text))
		require.Equal(t, id, parsed)
	})
}

func FuzzParseTMSID(f *testing.F) {
	for text := range goodTMSIDs {
		f.Add(text)
	}
	for _, text := range badTMSIDs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		id, err := token.ParseTMSID(text)
		if err != nil {
			require.ErrorIs(t, err, token.ErrInvalid)
			return
		}
		again, err := token.ParseTMSID(id.String())
		require.NoError(t, err)
		require.Equal(t, id.String(), again.String())
		if id != (token.TMSID{}) {
			require.Equal(t, id, again)
		}
	})
}
