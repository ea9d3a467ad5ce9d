package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

func TestACancelledClaimLeavesItsBatchAlone(t *testing.T) {
	r := newRig(t)
	a, proxy := r.distantReplica()
	require.NoError(t, a.deposit(1, 2, 3))
	send := r.gather(a)
	earlyCtx, cancelEarly := context.WithCancel(t.Context())
	lateCtx, cancelLate := context.WithCancel(t.Context())
	early, late, kept := r.queue(earlyCtx, a.claim("early", 1)), r.queue(lateCtx, a.claim("late", 2)), r.queue(t.Context(), a.claim("kept", 3))
	cancelEarly()
	require.ErrorIs(t, early(), context.Canceled)

	trap := proxy.Trap(testenv.Reply, leaseWrite)
	send()
	trap.Wait()
	a.requireToken(2, earmark.StateLeased, "late")
	cancelLate()
	require.ErrorIs(t, late(), context.Canceled)
	trap.Resume()
	require.NoError(t, kept())
	require.NoError(t, a.store.Close(), "which waits for the undo")

	b := r.replica()
	b.requireToken(1, earmark.StateFree, "")
	b.requireToken(2, earmark.StateFree, "")
	b.requireToken(3, earmark.StateLeased, "kept")
}

func TestAStuckRowHoldsUpOnlyThoseWhoNeedIt(t *testing.T) {
	r := newRig(t)
	a := r.replicaAt(r.url+"&pool_max_conns=4", config.Selector{})
	require.NoError(t, a.deposit(1, 2))
	send := r.gather(a)
	_, release := r.hold("SELECT FROM earmark_live WHERE id = 'c:1' FOR UPDATE")
	var stuck []func() error
	for i := range 5 { // more than there are connections
		stuck = append(stuck, r.queue(t.Context(), a.claim(fmt.Sprint("stuck", i), 1)))
	}
	other := r.queue(t.Context(), a.claim("other", 2))
	send()
	require.NoError(t, other())
	a.requireToken(2, earmark.StateLeased, "other")
	release()
	var errs []error
	for _, outcome := range stuck {
		errs = append(errs, outcome())
	}
	require.ElementsMatch(t, []error{nil, errLost, errLost, errLost, errLost}, errs)
}

func TestAWriteThatTheDatabaseRefusesFailsAlone(t *testing.T) {
	r := newRig(t)
	a := r.replica()
	require.NoError(t, a.deposit(1, 2))
	r.exec("ALTER TABLE earmark_live ADD CONSTRAINT picky CHECK (holder <> 'refused')")
	send := r.gather(a)
	refused, other := r.queue(t.Context(), a.claim("refused", 1)), r.queue(t.Context(), a.claim("other", 2))
	send()
	refusal, found := errors.AsType[*pgconn.PgError](refused())
	require.True(t, found)
	require.Equal(t, "picky", refusal.ConstraintName)
	require.NoError(t, other())
	a.requireToken(1, earmark.StateFree, "")
}

func TestLongImportsDoNotHoldUpPayments(t *testing.T) {
	for _, conns := range []int{2, 4} {
		t.Run(fmt.Sprint(conns, " connections"), func(t *testing.T) {
			r := newRig(t)
			a := r.replicaAt(fmt.Sprint(r.url, "&pool_max_conns=", conns), config.Selector{})
			require.NoError(t, a.deposit(1))
			ctx, finish := context.WithCancel(t.Context())
			defer finish()
			begun := make(chan uint64, conns)
			var waiting []func() error
			for i := range uint64(conns) {
				waiting = append(waiting, r.start(func() error {
					return a.importOne(10+i, func() {
						begun <- 10 + i
						<-ctx.Done()
					})
				}))
			}
			imported := testenv.Receive(t, begun)
			waiting = append(waiting, r.block(func() error { return a.deposit(imported) }))

			require.NoError(t, a.pay("tx", 0))
			require.NoError(t, a.settle("tx", 1))
			require.ErrorIs(t, a.pay("early", 0), token.SelectorInsufficientFunds, "an import is one step")
			finish()
			for _, outcome := range waiting {
				require.NoError(t, outcome())
			}
			require.NoError(t, a.pay("late", 0))
		})
	}
}

func TestCloseEndsWhatIsStuck(t *testing.T) {
	r := newRig(t)
	a, proxy := r.distantReplica()
	require.NoError(t, a.deposit(1))
	r.hold("SELECT FROM earmark_live FOR UPDATE")
	write := r.block(func() error { return a.lock("tx", 1) })
	trap := proxy.Trap(testenv.Reply, "alice")
	read := r.start(func() error { return errorOf(a.Balance(t.Context(), earmark.BalanceRequest{Wallet: "alice"})) })
	trap.Wait()
	closed := r.start(a.store.Close)
	require.ErrorIs(t, read(), store.ErrClosed)
	require.ErrorIs(t, write(), token.ErrUnavailable)
	trap.Cut() // or the driver would spend its own timeout on saying goodbye
	require.NoError(t, closed())
}

func TestAConnectionThatGoesSilentIsGivenUp(t *testing.T) {
	r := newRig(t)
	a, proxy := r.distantReplica()
	require.NoError(t, a.deposit(1))
	trap := proxy.Trap(testenv.Reply, leaseWrite)
	require.ErrorIs(t, r.start(func() error { return a.pay("lost", 0) })(), token.ErrUnavailable)
	require.NoError(t, a.pay("next", 0))
	trap.Cut()
}

func TestAStalledReadHoldsUpNoOther(t *testing.T) {
	r := newRig(t)
	a, proxy := r.distantReplica()
	require.NoError(t, a.deposit(1, 2))
	trap := proxy.Trap(testenv.Reply, readOf(1))
	stalled := r.start(func() error { return a.look(t.Context(), 1) })
	trap.Wait()
	a.requireToken(2, earmark.StateFree, "")
	trap.Resume()
	require.NoError(t, stalled())
}

func TestReadsThatAreGivenUpHoldUpNoPayment(t *testing.T) {
	r := newRig(t)
	proxy := testenv.StartProxy(r, r.url)
	a := r.replicaAt(proxy.URL+"&pool_max_conns=4", config.Selector{})
	require.NoError(t, a.deposit(1))
	for range 2 {
		trap := proxy.Trap(testenv.Reply, readOf(1))
		t.Cleanup(trap.Cut)
		ctx, cancel := context.WithCancel(t.Context())
		read := r.start(func() error { return a.look(ctx, 1) })
		trap.Wait()
		cancel()
		require.ErrorIs(t, read(), context.Canceled)
	}
	require.NoError(t, a.pay("tx", 0))
}
