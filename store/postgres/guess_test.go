package postgres_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// claimOf takes tokens at the versions that they have now.
func (r *rig) claimOf(p *replica, tx string, indexes ...uint64) *rules.Claim {
	look := rules.Look{IDs: coinIDs(indexes...)}
	require.NoError(r, p.store.Read(r.Context(), "default", &look))
	claim := &rules.Claim{Tx: tx, ID: 1, Wallet: "alice", TTL: 1 << 40, Quick: true}
	for _, row := range look.Rows {
		claim.Picks = append(claim.Picks, rules.Pick{Token: row.Token, Version: row.Version})
	}
	return claim
}

func (r *rig) queueOp(p *replica, op store.Op) (outcome func() error) {
	return r.queue(r.Context(), func(ctx context.Context) error { return p.store.Do(ctx, "default", op) })
}

// A replica checks its claims only once it has lost one.
func TestAWrongGuessFailsOnlyItsOwnOp(t *testing.T) {
	for name, warmUp := range map[string]bool{"unchecked": false, "checked": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			a, b := r.replica(), r.replica()
			require.NoError(t, a.deposit(1, 2, 3, 4, 5))
			require.NoError(t, a.lock("leaving", 4))
			loser, winner, earlier := r.claimOf(a, "loser", 1, 2), r.claimOf(a, "winner", 3), r.claimOf(a, "earlier", 2)
			require.NoError(t, b.lock("other", 2))
			if warmUp {
				require.ErrorIs(t, a.store.Do(t.Context(), "default", earlier), rules.ErrLost)
			}
			send := r.gather(a)
			lost, won := r.queueOp(a, loser), r.queueOp(a, winner)
			released, added := r.queueOp(a, &rules.Release{Tx: "leaving"}), r.queueOp(a, &rules.Deposit{Tokens: coins(6)})
			b.catchUp()
			l := b.listen()
			send()

			require.ErrorIs(t, lost(), rules.ErrLost)
			require.Equal(t, coinIDs(2), loser.Doubted)
			require.NoError(t, won())
			require.NoError(t, released())
			require.NoError(t, added())
			require.EqualValues(t, 1, r.number("SELECT count(DISTINCT xmin::text) FROM earmark_token WHERE id IN ('c:3', 'c:4', 'c:6')"), "one batch")
			require.Zero(t, r.number("SELECT count(*) FROM earmark_record WHERE name IN ('loser', 'leaving')"))
			b.requireToken(1, earmark.StateFree, "")
			b.requireToken(2, earmark.StateLeased, "other")
			b.requireToken(3, earmark.StateLeased, "winner")
			b.requireToken(4, earmark.StateFree, "")
			b.catchUp()
			l.require(t, 0, 3, 4, 6, 999)
		})
	}
}

func TestARecordThatMovedIsNotMistakenForAnother(t *testing.T) {
	r := newRig(t)
	a := r.replica()
	require.NoError(t, a.deposit(1, 2, 3))
	for i, tx := range []string{"first", "second", "third"} {
		require.NoError(t, a.store.Do(t.Context(), "default", r.claimOf(a, tx, uint64(i+1))))
	}
	require.NoError(t, errorOf(a.Release(t.Context(), earmark.ReleaseRequest{Tx: "first"})))
	r.exec("CREATE TABLE moved AS SELECT * FROM earmark_record ORDER BY ctid; TRUNCATE earmark_record; INSERT INTO earmark_record TABLE moved")
	require.EqualValues(t, 1, r.number("SELECT count(*) FROM earmark_record WHERE ctid = '(0,2)' AND name = 'third'"))

	released, err := a.Release(t.Context(), earmark.ReleaseRequest{Tx: "second"})
	require.NoError(t, err)
	require.Equal(t, 1, released.Released)
	a.requireToken(2, earmark.StateFree, "")
	require.NoError(t, a.pin("third", 3))
	require.ErrorIs(t, a.pin("second", 2), token.ErrLeaseLost)
	require.EqualValues(t, 1, r.number("SELECT count(*) FROM earmark_record WHERE name = 'third'"))
}
