package commit

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/store"
)

func TestTheCacheKeepsTheLatestLeases(t *testing.T) {
	var c cache
	lease := func(index int) *store.Row {
		return &store.Row{Key: store.Key{Name: "c", Index: uint64(index)}, Holder: "tx", Until: store.Forever}
	}
	for i := range 3 * cacheRows {
		c.update([]store.Write{{Key: lease(i).Key, New: lease(i)}})
	}
	require.Nil(t, c.get(lease(0).Key))
	for _, row := range []*store.Row{lease(2*cacheRows - 1), lease(3*cacheRows - 1)} {
		require.Equal(t, row, c.get(row.Key))
		require.Nil(t, c.get(store.TokenKey("another TMS", row.ID())))
		c.update([]store.Write{{Key: row.Key, Old: row}})
		require.Nil(t, c.get(row.Key))
	}
}

func TestAGroupTakesOneSlotAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, proceed, running := newSlots(2), make(chan struct{}), make(chan string, 5)
		ctx, cancel := context.WithCancel(t.Context())
		for _, group := range []string{"flood", "flood", "flood", "other", "third"} {
			go s.hold(ctx, group, func() error { //nolint:errcheck // Those that wait are cancelled.
				running <- group
				<-proceed
				return nil
			})
			synctest.Wait()
		}
		require.Len(t, running, 2)
		require.Equal(t, []string{"flood", "other"}, []string{<-running, <-running})
		cancel()
		synctest.Wait()
		close(proceed)
		synctest.Wait()
		require.Empty(t, running)
		require.Empty(t, s.turns)
		require.Empty(t, s.free)
	})
}
