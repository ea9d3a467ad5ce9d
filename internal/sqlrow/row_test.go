package sqlrow

import (
	"encoding/hex"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/store"
)

// Stored rows are found by it. All but its first byte is from sha256sum.
func TestTheDigestIsFixed(t *testing.T) {
	digest := DigestOf(&store.Key{Kind: 2, TMS: "t", Name: "é:", Index: math.MaxUint64})
	require.Equal(t, "021675d9b8b7059dc96966b255d76a5e", hex.EncodeToString(digest[:]))
}
