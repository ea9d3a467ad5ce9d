package postgres_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/internal/testenv"
	"github.com/earmark-go/earmark/token"
)

func TestALateCommitIsHeard(t *testing.T) {
	r := newRig(t)
	slow, quick, reader := r.replica(), r.replica(), r.replica()
	l := reader.listen()
	late := r.stopCommit("NEW.id = 'c:1'", func() error { return slow.deposit(1) })
	require.NoError(t, quick.deposit(2))
	reader.catchUp()
	l.require(t, 0, 2)
	require.NoError(t, late())
	reader.catchUp()
	reader.catchUp()
	l.require(t, 0, 1)
}

func TestALongTransactionMakesNoChangeRepeatOrReset(t *testing.T) {
	r := newRig(t)
	writer, reader := r.replica(), r.replica()
	l := reader.listen()
	r.hold("SELECT pg_current_xact_id()")
	reader.catchUp()
	for i := range uint64(20) {
		r.advance(time.Second) // in all, longer than the log keeps a row
		require.NoError(t, writer.deposit(i))
		reader.catchUp()
		l.require(t, 0, i)
	}
}

func TestTheLogIsTrimmedAndWhoeverMissedARowResets(t *testing.T) {
	r := newRig(t)
	writer, reader := r.replica(), r.replica()
	l := reader.listen()
	require.NoError(t, writer.deposit(1))
	require.NoError(t, writer.deposit(2))
	// The row that trimming keeps is the reader's own, from a write that does not read the log.
	require.NoError(t, reader.store.Import(t.Context(), "default", importOf(3, nil)))
	l.require(t, 0, 3)
	r.advance(time.Minute)
	require.NoError(t, r.replica().deposit(4)) // a replica trims with its first write in each second
	require.EqualValues(t, 2, r.number("SELECT count(*) FROM earmark_change"))
	reader.catchUp()
	l.require(t, 1)

	require.NoError(t, writer.deposit(5))
	reader.catchUp()
	l.require(t, 0, 5)
}

func TestAReaderThatIsFarBehindResets(t *testing.T) {
	r := newRig(t)
	writer, reader := r.replica(), r.replica()
	l := reader.listen()
	require.NoError(t, writer.deposit(1))
	r.exec("INSERT INTO earmark_change SELECT c.* FROM earmark_change c, generate_series(1, 2000)")
	reader.catchUp()
	l.require(t, 1)
}

func TestAReplicaHearsOfAWriteThatLandsAfterItGaveUp(t *testing.T) {
	r := newRig(t)
	a, proxy := r.distantReplica()
	l := a.listen()
	trap := proxy.Trap(testenv.Request, "\x05alice\x03EUR") // as the change log has them, which the last write adds
	imported := r.start(func() error { return a.store.Import(t.Context(), "default", importOf(1, nil)) })
	trap.CutClient()
	require.ErrorIs(t, imported(), token.ErrUnavailable)
	l.require(t, 1)
	trap.Resume()
	a.catchUp()
	l.require(t, 0, 1)
}
