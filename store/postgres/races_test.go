package postgres_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/token"
)

func TestAPinThatCommitsAfterExpiryKeepsItsToken(t *testing.T) {
	r := newRig(t)
	a, b := r.replica(), r.replica()
	require.NoError(t, a.deposit(1))
	require.NoError(t, a.pay("first", 0))
	pinned := r.stopCommit(isPinned, func() error { return a.pin("first", 1) })
	r.advance(time.Hour)
	paid := r.block(func() error { return b.pay("second", earmark.NoWait) })
	require.NoError(t, pinned())
	require.ErrorIs(t, paid(), token.SelectorSufficientButLockedFunds)
	b.requireToken(1, earmark.StatePinned, "first")
}

func TestAPinLosesToAClaimThatHasNotCommitted(t *testing.T) {
	r := newRig(t)
	a, b := r.replica(), r.replica()
	require.NoError(t, a.deposit(1))
	require.NoError(t, a.pay("first", 0))
	r.advance(time.Hour)
	paid := r.stopCommit("NEW.holder = 'second'", func() error { return b.pay("second", earmark.NoWait) })
	r.advance(-time.Hour) // so that only the row can tell the pin
	pinned := r.block(func() error { return a.pin("first", 1) })
	require.NoError(t, paid())
	require.ErrorIs(t, pinned(), token.ErrLeaseLost)
	a.requireToken(1, earmark.StateLeased, "second")
}

func TestOnlyTheDatabasesClockEndsALease(t *testing.T) {
	lease := func(t *testing.T, ttl time.Duration) (*rig, *replica, time.Time) {
		r := newRig(t)
		r.stopClock(time.Now())
		a := r.replica()
		require.NoError(t, a.deposit(1))
		locked, err := a.Lock(t.Context(), earmark.LockRequest{Tx: "first", Inputs: coinIDs(1), TTL: ttl})
		require.NoError(t, err)
		return r, a, locked.ExpiresAt
	}
	t.Run("a replica that is behind", func(t *testing.T) {
		r, a, expiry := lease(t, 200*time.Millisecond)
		r.stopClock(expiry)
		require.ErrorIs(t, a.pin("first", 1), token.ErrLeaseLost)
	})
	t.Run("a replica that is ahead", func(t *testing.T) {
		_, a, expiry := lease(t, 10*time.Millisecond)
		testenv.Await(t, "the replica thinks that the lease is over", func() bool { return a.store.Now().UTC().After(expiry) })
		require.ErrorIs(t, a.lock("second", 1), token.SelectorSufficientButLockedFunds)
	})
}

func TestRowsAreLockedInOneOrder(t *testing.T) {
	for name, first := range map[string]string{
		"records before tokens": "earmark_live WHERE get_byte(owner, 0) = 1",
		"tokens by id":          "earmark_live WHERE id = 'c:1'",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			a, b := r.replica(), r.replica()
			require.NoError(t, a.deposit(1, 2))
			require.NoError(t, a.lock("tx", 1, 2))
			_, release := r.hold("SELECT FROM " + first + " FOR UPDATE")
			settled := r.start(func() error { return b.settle("tx", 2, 1) })
			// Its first tries lock nothing beforehand, and give up within moments.
			testenv.Await(r, "a locking load waits", func() bool {
				return r.number(`SELECT count(*) FROM pg_stat_activity
					WHERE datname = current_database() AND wait_event IN ('transactionid', 'tuple') AND query LIKE '%FOR UPDATE%'`) > 0
			})
			r.exec("SELECT FROM earmark_live WHERE id = 'c:2' FOR UPDATE NOWAIT")
			release()
			require.NoError(t, settled())
		})
	}
}

func TestADeadlockIsRetried(t *testing.T) {
	r := newRig(t)
	a := r.replica()
	require.NoError(t, a.deposit(1, 2))
	other, release := r.hold("SET LOCAL deadlock_timeout = '1min'; SELECT FROM earmark_live WHERE id = 'c:2' FOR UPDATE")
	locked := r.block(func() error { return a.lock("tx", 1, 2) })
	require.NoError(t, errorOf(other.Exec(t.Context(), "SELECT FROM earmark_live WHERE id = 'c:1' FOR UPDATE")))
	release()
	require.NoError(t, locked())
	a.requireToken(1, earmark.StateLeased, "tx")
}

func TestADepositThatWaitsForASettleRevivesNothing(t *testing.T) {
	for name, deposited := range map[string][]uint64{"replayed": {1}, "spent ahead": nil} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			a, b := r.replica(), r.replica()
			require.NoError(t, a.deposit(deposited...))
			settled := r.stopCommit(isSpent, func() error { return a.settle("tx", 1) })
			again := r.block(func() error { return b.deposit(1) })
			require.NoError(t, settled())
			require.NoError(t, again())
			b.requireToken(1, earmark.StateSpent, "tx")
			require.ErrorIs(t, b.pay("other", 0), token.SelectorInsufficientFunds)
		})
	}
}

// The repeat finds no record, and then waits for the input: it must not see only half of the first.
func TestASettleThatWaitsForItsTwinIsARepeat(t *testing.T) {
	r := newRig(t)
	a, b := r.replica(), r.replica()
	require.NoError(t, a.deposit(1))
	request := earmark.SettleRequest{Tx: "tx", Inputs: coinIDs(1), Outputs: coins(2)}
	settled := r.stopCommit(isSpent, func() error { return errorOf(a.Settle(t.Context(), request)) })
	var repeat earmark.Settled
	repeated := r.block(func() (err error) {
		repeat, err = b.Settle(t.Context(), request)
		return err
	})
	require.NoError(t, settled())
	require.NoError(t, repeated())
	require.Zero(t, repeat.Spent+repeat.Added)
}

// onEachClaim has a claim lose its connection. A select is decided on cached rows, and a lock loads its own.
func onEachClaim(t *testing.T, test func(r *rig, a *replica, proxy *testenv.Proxy, claim func() error)) {
	t.Parallel()
	for name, claim := range map[string]func(*replica) error{
		"select": func(p *replica) error { return p.pay("tx", 0) },
		"lock":   func(p *replica) error { return p.lock("tx", 1) },
	} {
		for when, earlier := range map[string][]uint64{"first ": nil, "later ": {2}} {
			t.Run(when+name, func(t *testing.T) {
				r := newRig(t)
				a, proxy := r.distantReplica()
				require.NoError(t, a.deposit(append(earlier, 1)...))
				if earlier != nil {
					require.NoError(t, a.lock("tx", earlier...))
				}
				test(r, a, proxy, func() error { return claim(a) })
				testenv.Await(t, "the claim is undone", func() bool {
					return r.number("SELECT count(*) FROM earmark_live WHERE id = 'c:1' AND holder = ''") == 1
				})
				if earlier != nil {
					a.requireToken(2, earmark.StateLeased, "tx")
				}
				require.NoError(t, a.pay("next", 0))
			})
		}
	}
}

func TestAnUndoWaitsForItsUncommittedClaim(t *testing.T) {
	onEachClaim(t, func(r *rig, _ *replica, proxy *testenv.Proxy, claim func() error) {
		trap := proxy.Trap(testenv.Request, leaseWrite)
		trap.Disarm()
		claimed := r.stopCommit("NEW.holder = 'tx'", claim)
		trap.CutClient()
		r.awaitBlocked()
		require.ErrorIs(r, claimed(), token.ErrUnavailable)
	})
}

func TestAnUndoFencesAClaimThatArrivesLate(t *testing.T) {
	onEachClaim(t, func(r *rig, _ *replica, proxy *testenv.Proxy, claim func() error) {
		trap := proxy.Trap(testenv.Request, leaseWrite)
		claimed := r.start(claim)
		trap.CutClient()
		require.ErrorIs(r, claimed(), token.ErrUnavailable)
		testenv.Await(r, "the undo has left its fence", func() bool {
			return r.number(`SELECT count(*) FROM earmark_live WHERE id = 'tx:0' AND body LIKE '%"fence"%'`) == 1
		})
		trap.Resume()
	})
}

func TestAClaimWhoseReplyIsLostIsUndone(t *testing.T) {
	onEachClaim(t, func(r *rig, a *replica, proxy *testenv.Proxy, claim func() error) {
		trap := proxy.Trap(testenv.Reply, leaseWrite)
		claimed := r.start(claim)
		trap.Wait()
		a.requireToken(1, earmark.StateLeased, "tx")
		trap.Cut()
		require.ErrorIs(r, claimed(), token.ErrUnavailable)
	})
}

func TestTheQuotaCountsAClaimThatHasNotCommitted(t *testing.T) {
	for name, earlier := range map[string][]uint64{"first claims": nil, "later claims": {3}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			quota := config.Selector{MaxLocksPerWallet: 1 + len(earlier)}
			a, b := r.replicaAt(r.url, quota), r.replicaAt(r.url, quota)
			require.NoError(t, a.deposit(1, 2, 3))
			if earlier != nil {
				require.NoError(t, b.lock("earlier", earlier...))
			}
			first := r.stopCommit("NEW.holder = 'first'", func() error { return a.lock("first", 1) })
			second := r.block(func() error { return b.lock("second", 2) })
			require.NoError(t, first())
			require.ErrorIs(t, second(), token.SelectorRateLimited)
			r.advance(time.Hour)
			require.NoError(t, b.lock("second", 2), "leases that expire leave the quota without a write")
		})
	}
}
