package sqlite

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/earmark-go/earmark/store"
)

const smallWAL = 256 << 10

// openWithSmallWAL returns a store with one token, and a function that commits two more, about 40 kB.
func openWithSmallWAL(t *testing.T, path string) (_ *backend, deposit func()) {
	b := openBackend(t, path)
	require.NoError(t, b.writer.wal.open(t.Context(), b.writer.conn, smallWAL))
	insert(t, b, tokenRow(0))
	next := 1
	return b, func() {
		live, archived := tokenRow(next), tokenRow(next+1)
		archived.Archived, archived.Body, next = true, store.Raw(strings.Repeat("1", 20_000)), next+2
		insert(t, b, live, archived)
	}
}

func sizeOf(t *testing.T, path string) int {
	info, err := os.Stat(path)
	require.NoError(t, err)
	return int(info.Size())
}

func TestTheWALStaysSmallBesideReadsThatOverlap(t *testing.T) {
	path := tempFile(t)
	b, deposit := openWithSmallWAL(t, path)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	// A read ends only when the other reader has begun its next one.
	var readers errgroup.Group
	begun := [2]chan struct{}{make(chan struct{}, 1), make(chan struct{}, 1)}
	for i := range 2 {
		readers.Go(func() (err error) {
			for first := true; ctx.Err() == nil && err == nil; first = false {
				_, err = b.Scan(t.Context(), store.Query{}, func(*store.Row) bool {
					if i == 0 || !first {
						begun[1-i] <- struct{}{}
					}
					select {
					case <-begun[i]:
					case <-ctx.Done():
					}
					return false
				})
			}
			return err
		})
	}
	largest := 0
	for range 100 {
		deposit()
		largest = max(largest, sizeOf(t, path+"-wal"))
	}
	stop()
	require.NoError(t, readers.Wait())
	require.Less(t, largest, 3*smallWAL)
}

func TestWritesGoOnBesideALongReadAndTheWALShrinksAfterIt(t *testing.T) {
	path := tempFile(t)
	b, deposit := openWithSmallWAL(t, path)
	read, err := connectTo(t, path).QueryContext(t.Context(), "SELECT id FROM earmark_live")
	require.NoError(t, err)
	defer read.Close()
	require.True(t, read.Next())
	for b.writer.wal.failedAt == 0 {
		deposit()
		require.Less(t, sizeOf(t, path+"-wal"), 2*smallWAL)
	}
	deposit()
	require.Greater(t, sizeOf(t, path+"-wal"), smallWAL)
	require.NoError(t, read.Err())
	require.NoError(t, read.Close())
	for range 30 {
		deposit()
	}
	require.Less(t, sizeOf(t, path+"-wal"), smallWAL*3/2)
}

func TestABackupUnderLoadIsWhole(t *testing.T) {
	path, backup := tempFile(t), tempFile(t)
	_, deposit := openWithSmallWAL(t, path)
	for range 50 {
		deposit()
	}
	db, done := connectTo(t, path), make(chan error, 1)
	go func() {
		_, err := db.ExecContext(t.Context(), "VACUUM INTO ?", backup)
		done <- err
	}()
	for i := 0; len(done) == 0; i++ {
		require.Less(t, i, 10_000, "the backup does not finish")
		deposit()
	}
	require.NoError(t, <-done)

	var (
		verdict        string
		live, archived int
	)
	require.NoError(t, openBackend(t, backup).db.QueryRow(`SELECT (SELECT * FROM pragma_integrity_check),
		(SELECT count(*) FROM earmark_live), (SELECT count(*) FROM earmark_archive)`).Scan(&verdict, &live, &archived))
	require.Equal(t, "ok", verdict)
	require.GreaterOrEqual(t, archived, 50)
	require.Equal(t, archived+1, live)
}
