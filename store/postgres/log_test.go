package postgres_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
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
		r.advance(time.Second)
		require.NoError(t, writer.deposit(i))
		reader.catchUp()
		l.require(t, 0, i)
	}
}

// keepTwoRows shortens the log. A new replica trims it with its first write.
func (r *rig) keepTwoRows() { r.rewrite("earmark_trim", "OFFSET 1024", "OFFSET 2") }

func TestTheLogIsTrimmedAndWhoeverMissedARowResets(t *testing.T) {
	r := newRig(t)
	r.keepTwoRows()
	writer, reader := r.replica(), r.replica()
	l := reader.listen()
	require.NoError(t, writer.deposit(1))
	// The row that becomes the mark is the reader's own, from a write that does not read the log.
	require.NoError(t, reader.importOne(2, nil))
	l.require(t, 0, 2)
	require.NoError(t, writer.deposit(3))
	require.NoError(t, r.replica().deposit(4))
	require.EqualValues(t, 3, r.number("SELECT count(*) FROM earmark_change"))
	reader.catchUp()
	l.require(t, 1)

	require.NoError(t, writer.deposit(5))
	reader.catchUp()
	l.require(t, 0, 5)
}

func TestTrimmingSparesARowThatCommittedLate(t *testing.T) {
	r := newRig(t)
	r.keepTwoRows()
	slow, quick, reader := r.replica(), r.replica(), r.replica()
	l := reader.listen()
	require.NoError(t, slow.importOne(0, func() {
		for i := range uint64(3) {
			require.NoError(t, quick.deposit(1+i))
			reader.catchUp()
		}
	}))
	require.NoError(t, r.replica().deposit(4))
	reader.catchUp()
	l.require(t, 0, 0, 1, 2, 3, 4)
}

// Beside a long transaction, reloading a wallet is slow. If that pause led to another reset, it would never end.
func TestAPauseResetsNobody(t *testing.T) {
	r := newRig(t)
	writer, reader := r.replica(), r.replica()
	l := reader.listen()
	r.hold("SELECT pg_current_xact_id()")
	require.NoError(t, writer.deposit(1))
	require.NoError(t, writer.deposit(2))
	r.advance(time.Minute)
	require.NoError(t, r.replica().deposit(3))
	reader.catchUp()
	l.require(t, 0, 1, 2, 3)
}

func TestTheLogIsTrimmedBesideADump(t *testing.T) {
	r := newRig(t)
	r.keepTwoRows()
	r.hold("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; LOCK earmark_change IN ACCESS SHARE MODE; SELECT pg_current_xact_id()")
	writer := r.replica()
	for i := range uint64(5) {
		require.NoError(t, writer.deposit(i))
	}
	require.NoError(t, r.replica().deposit(5))
	require.EqualValues(t, 3, r.number("SELECT count(*) FROM earmark_change"))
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

func TestAReplicaPaysFromADepositThatLandsAfterItGaveUp(t *testing.T) {
	r := newRig(t)
	a, proxy := r.distantReplica()
	l := a.listen()
	trap := proxy.Trap(testenv.Request, "\x05alice\x03EUR") // as the change log has them
	deposited := r.start(func() error { return a.deposit(1) })
	trap.CutClient()
	require.ErrorIs(t, deposited(), token.ErrUnavailable)
	l.require(t, 1)
	a.catchUp()
	require.ErrorIs(t, a.pay("early", earmark.NoWait), token.SelectorInsufficientFunds)
	trap.Resume()
	require.NoError(t, a.pay("late", earmark.NoWait))
}
