package postgres_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/internal/testenv"
	"github.com/earmark-go/earmark/token"
)

func TestALateCommitIsHeard(t *testing.T) {
	for name, others := range map[string]uint64{"soon": 1, "after many others": 70} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			slow, quick, reader := r.replica(), r.replica(), r.replica()
			l := reader.listen()
			late := r.stopCommit("NEW.id = 'c:0'", func() error { return slow.deposit(0) })
			for i := range others {
				require.NoError(t, quick.deposit(1+i))
				reader.catchUp()
				l.require(t, 0, 1+i)
			}
			require.NoError(t, late())
			reader.catchUp()
			reader.catchUp()
			l.require(t, 0, 0)
		})
	}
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

func TestALargeLogIsEmptiedBesideALongTransaction(t *testing.T) {
	r := newRig(t)
	reader := r.replica()
	l := reader.listen()
	r.rewrite("earmark_trim", "256 MB", "1 MB")
	r.hold("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT pg_current_xact_id()")
	r.exec("INSERT INTO earmark_change SELECT '3', 0, 0, repeat('x', 1000)::bytea FROM generate_series(1, 2000); DELETE FROM earmark_change")
	size := func() int64 { return r.number("SELECT pg_table_size('earmark_change') >> 20") }

	_, endDump := r.hold("LOCK earmark_change IN ACCESS SHARE MODE")
	require.NoError(t, r.replica().deposit(1)) // a replica trims with its first write
	require.Positive(t, size())
	reader.catchUp()
	l.require(t, 0, 1)

	endDump()
	r.exec("ALTER TABLE earmark_change SET (autovacuum_enabled = off)") // or its lock could be in the way too
	writer := r.replica()
	require.NoError(t, writer.deposit(2))
	require.Zero(t, size())
	reader.catchUp()
	l.require(t, 1)
	require.NoError(t, writer.deposit(3))
	reader.catchUp()
	l.require(t, 0, 3)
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
