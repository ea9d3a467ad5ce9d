package sqlite_test

import (
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/store/sqlite"
	"github.com/earmark-go/earmark/token"
)

// gate is an op that lasts until it is closed.
type gate chan struct{}

func (gate) Plan() store.Plan { return store.Plan{} }

func (g gate) Apply(store.View) error {
	<-g
	return nil
}

func TestReadsThatShareASnapshotDoNotDisturbEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "earmark.db"), sqlite.Options{})
		require.NoError(t, err)
		defer s.Close()
		queue := func(op store.Op) <-chan error {
			outcome := make(chan error, 1)
			go func() { outcome <- s.Read(t.Context(), "t", op) }()
			synctest.Wait()
			return outcome
		}
		first := make(gate)
		queue(first)
		coin := token.Token{ID: token.ID{TxId: "c"}, Type: "EUR", Amount: token.NewQuantity(1)}
		require.NoError(t, s.Do(t.Context(), "t", &rules.Deposit{Tokens: []token.Token{coin}}))

		look := rules.Look{IDs: []token.ID{coin.ID}}
		writes, fails, looks := queue(&rules.Freeze{IDs: look.IDs, Frozen: true}), queue(&rules.Extend{Tx: "nobody"}), queue(&look)
		require.Empty(t, looks, "they wait to go together")
		close(first)
		require.NoError(t, <-writes)
		require.ErrorIs(t, <-fails, token.ErrLeaseLost)
		require.NoError(t, <-looks)
		require.Equal(t, coin, look.Rows[0].Token)
		require.False(t, look.Rows[0].Frozen)
	})
}
