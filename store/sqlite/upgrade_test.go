package sqlite

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/token"
)

func TestAProcessOnVersion1SeesNewLeasesAndCannotWrite(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "earmark.db")
	fixture, err := os.ReadFile("../testdata/sqlite/v1/earmark.sqlite")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, fixture, 0o600))
	old := connectTo(t, path)
	old.SetMaxOpenConns(1)
	var writes []func() error
	for _, write := range []string{
		"UPDATE earmark_token SET holder = 'old'",
		"INSERT INTO earmark_token SELECT * FROM earmark_token WHERE false",
		"DELETE FROM earmark_token",
		"UPDATE earmark_record SET version = 1",
		"INSERT INTO earmark_record SELECT * FROM earmark_record WHERE false",
		"DELETE FROM earmark_record",
	} {
		stmt, err := old.PrepareContext(ctx, write)
		require.NoError(t, err)
		writes = append(writes, func() error { _, err := stmt.ExecContext(ctx); return err })
	}

	s, err := Open(ctx, path, Options{})
	require.NoError(t, err)
	defer s.Close()
	e, err := earmark.New(s, earmark.Config{})
	require.NoError(t, err)
	defer e.Close()
	// The first lease gives the token a slot, and the others use it.
	for _, tx := range []string{"first", "second", "third"} {
		_, err = e.Lock(ctx, earmark.LockRequest{Tx: tx, Inputs: []token.ID{{TxId: "c"}}})
		require.NoError(t, err)
		for _, write := range writes {
			require.ErrorContains(t, write(), "it is a view")
		}
		var holder string
		require.NoError(t, old.QueryRowContext(ctx, "SELECT holder FROM earmark_token WHERE tms = 'default' AND id = 'c:0'").Scan(&holder))
		require.Equal(t, tx, holder)
		_, err = e.Release(ctx, earmark.ReleaseRequest{Tx: tx})
		require.NoError(t, err)
	}
}
