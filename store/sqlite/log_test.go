package sqlite

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

type tally struct{ changes, resets int }

func (t *tally) Changed(changes []store.Change) { t.changes += len(changes) }
func (t *tally) Reset()                         { t.resets++ }

func TestTheLogIsTrimmedAndWhoeverMissedARowResets(t *testing.T) {
	path := filepath.Join(t.TempDir(), "earmark.db")
	// Each call of hear returns what a process has heard of since the last.
	process := func() (s store.Store, hear func() tally) {
		s, err := Open(t.Context(), path, Options{})
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, s.Close()) })
		var heard tally
		s.Watch(&heard)
		return s, func() tally {
			defer func() { heard = tally{} }()
			require.NoError(t, s.Do(t.Context(), "t", &rules.Deposit{})) // it reads the log
			return heard
		}
	}
	writer, _ := process()
	deposit := func(index uint64) {
		coin := token.Token{ID: token.ID{TxId: "c", Index: index}, Type: "EUR", Amount: token.NewQuantity(1)}
		require.NoError(t, writer.Do(t.Context(), "t", &rules.Deposit{Tokens: []token.Token{coin}}))
	}
	db := connectTo(t, path)
	// grow repeats the first row until the log ends at last, without a sync for each.
	grow := func(last int) {
		_, err := db.Exec(`WITH RECURSIVE n (seq) AS (SELECT max(seq) + 1 FROM earmark_change UNION ALL SELECT seq + 1 FROM n WHERE seq < ?)
			INSERT INTO earmark_change SELECT n.seq, source, news FROM n, earmark_change c WHERE c.seq = 1`, last)
		require.NoError(t, err)
	}

	deposit(1)
	grow(trimEvery - 1)
	_, oneTooLate := process()
	deposit(2)
	_, justInTime := process()
	grow(logRows + trimEvery - 1)
	deposit(3)

	var rows int
	require.NoError(t, db.QueryRow("SELECT count(*) FROM earmark_change").Scan(&rows))
	require.Equal(t, logRows, rows)
	require.Equal(t, tally{changes: logRows}, justInTime())
	require.Equal(t, tally{resets: 1}, oneTooLate())
	deposit(4)
	require.Equal(t, tally{changes: 1}, oneTooLate())
}
