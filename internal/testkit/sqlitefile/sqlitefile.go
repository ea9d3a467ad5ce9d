// Package sqlitefile gives tests empty SQLite stores. Copying one is much quicker than migrating another.
package sqlitefile

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/store/sqlite"
)

var empty struct {
	mu    sync.Mutex // guards bytes
	bytes []byte
}

// New returns the path of an empty store, which is removed when the test ends.
func New(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "earmark.db")
	empty.mu.Lock()
	defer empty.mu.Unlock()
	if empty.bytes != nil {
		require.NoError(t, os.WriteFile(path, empty.bytes, 0o600))
		return path
	}
	s, err := sqlite.Open(context.Background(), path, sqlite.Options{})
	require.NoError(t, err)
	require.NoError(t, s.Close())
	empty.bytes, err = os.ReadFile(path)
	require.NoError(t, err)
	return path
}
