package postgres_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/commit"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// gather keeps the replica's next commits queued until send, which makes them one batch.
func (r *rig) gather(p *replica) (send func()) {
	finish := r.stopCommit("NEW.id = 'c:999'", func() error { return p.deposit(999) })
	return func() { require.NoError(r, finish()) }
}

var errLost = errors.New("a pick was lost")

// claim returns a call that takes tokens as they are now. It needs no load, so its first wait is for its commit.
func (p *replica) claim(tx string, indexes ...uint64) func(context.Context) error {
	var keys []store.Key
	for _, index := range indexes {
		keys = append(keys, coinKey(index))
	}
	rows, _, err := p.store.Load(p.t.Context(), keys)
	require.NoError(p.t, err)
	claim := &rules.Claim{Tx: tx, ID: p.store.ClaimID(), Parts: []rules.Part{{Picks: rows}}, TTL: time.Hour}
	return func(ctx context.Context) error {
		claimed, err := commit.Do(ctx, p.store, commit.Op{TMS: "default", Known: rows, Undo: rules.Undo{Tx: tx, ID: claim.ID}}, claim.Apply)
		if err == nil && claimed.Parts == nil {
			return errLost
		}
		return err
	}
}

func TestAStaleRowFailsOnlyItsOwnOperation(t *testing.T) {
	r := newRig(t)
	a, b := r.replica(), r.replica()
	require.NoError(t, a.deposit(1, 2, 3, 4, 5))
	require.NoError(t, a.lock("leaving", 4))
	loser, winner := a.claim("loser", 1, 2), a.claim("winner", 3)
	require.NoError(t, b.lock("other", 2))
	send := r.gather(a)
	lost, won := r.queue(t.Context(), loser), r.queue(t.Context(), winner)
	released := r.queue(t.Context(), func(ctx context.Context) error { return errorOf(a.Release(ctx, earmark.ReleaseRequest{Tx: "leaving"})) })
	added := r.queue(t.Context(), func(ctx context.Context) error {
		return errorOf(a.Deposit(ctx, earmark.DepositRequest{Tokens: coins(6)}))
	})
	b.catchUp()
	l := b.listen()
	send()

	require.ErrorIs(t, lost(), errLost)
	require.NoError(t, won())
	require.NoError(t, released())
	require.NoError(t, added())
	require.EqualValues(t, 1, r.number("SELECT count(DISTINCT xmin::text) FROM earmark_live WHERE id IN ('c:3', 'c:4', 'c:6')"), "one batch")
	require.Zero(t, r.number("SELECT count(*) FROM earmark_live WHERE id IN ('loser:0', 'leaving:0') OR owner IS NULL"))
	b.requireToken(1, earmark.StateFree, "")
	b.requireToken(2, earmark.StateLeased, "other")
	b.requireToken(3, earmark.StateLeased, "winner")
	b.requireToken(4, earmark.StateFree, "")
	b.catchUp()
	l.require(t, 0, 3, 4, 6, 999)
}

func TestARowThatMovedIsNotMistakenForAnother(t *testing.T) {
	r := newRig(t)
	a := r.replica()
	require.NoError(t, a.deposit(1, 2, 3))
	for i, tx := range []string{"first", "second", "third"} {
		require.NoError(t, a.claim(tx, uint64(i+1))(t.Context()))
	}
	require.NoError(t, errorOf(a.Release(t.Context(), earmark.ReleaseRequest{Tx: "first"})))
	r.exec("VACUUM FULL earmark_live")

	released, err := a.Release(t.Context(), earmark.ReleaseRequest{Tx: "second"})
	require.NoError(t, err)
	require.Equal(t, 1, released.Released)
	a.requireToken(2, earmark.StateFree, "")
	require.NoError(t, a.pin("third", 3))
	require.ErrorIs(t, a.pin("second", 2), token.ErrLeaseLost)
	require.EqualValues(t, 1, r.number("SELECT count(*) FROM earmark_live WHERE id = 'third:0'"))
}
