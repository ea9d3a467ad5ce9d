package failover

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/token"
)

// pair is a primary and its synchronous standby.
type pair struct {
	t                      *testing.T
	primary, standby       *testenv.Server
	primaryURL, standbyURL string
	// url names both, the standby first.
	url string
}

func newPair(t *testing.T, settings ...string) *pair {
	p := &pair{t: t}
	p.primaryURL, p.primary = testenv.StartPostgres(t, append(settings, "synchronous_standby_names=*")...)
	p.standbyURL, p.standby = testenv.StartStandby(t, p.primary)
	p.url = testenv.PostgresURL(p.standby, p.primary)
	p.awaitStandby()
	return p
}

func (p *pair) awaitStandby() {
	testenv.Await(p.t, "the standby is synchronous", func() bool {
		return testenv.Count(p.t, p.primaryURL, "SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'") == 1
	})
}

func (p *pair) restartStandby() {
	p.standby.Restart()
	p.awaitStandby()
}

// failOver kills the primary, and promotes a standby that was down. Whatever it missed is lost.
func (p *pair) failOver() {
	p.primary.Kill()
	p.standby.Restart()
	// A statement that waited for the promotion would hold a snapshot, which can block the replay that it waits for.
	testenv.Exec(p.t, p.standbyURL, "SELECT pg_promote(wait => false)")
	testenv.Await(p.t, "the standby is promoted", func() bool {
		return testenv.Count(p.t, p.standbyURL, "SELECT count(*) WHERE NOT pg_is_in_recovery()") == 1
	})
}

// waiting selects the sessions whose commit is on the primary's disk, and waits for the standby.
const waiting = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'"

// endWaits calls an administrator's function on every commit that waits, from now until stop is called. PostgreSQL
// then shows each such commit to other sessions, and after pg_cancel_backend even reports it as a success.
func (p *pair) endWaits(function string) (stop func()) {
	admin, err := pgx.Connect(p.t.Context(), p.primaryURL)
	require.NoError(p.t, err)
	ctx, cancel := context.WithCancel(p.t.Context())
	ended := make(chan error, 1)
	go func() {
		var err error
		for err == nil && ctx.Err() == nil {
			_, err = admin.Exec(p.t.Context(), "SELECT count("+function+"(pid)), pg_sleep(0.005)"+waiting)
		}
		ended <- err
	}()
	return func() {
		cancel()
		require.NoError(p.t, <-ended)
		require.NoError(p.t, admin.Close(p.t.Context()))
	}
}

func (p *pair) waiters() int { return testenv.Count(p.t, p.primaryURL, "SELECT count(*)"+waiting) }

var ten = token.NewQuantity(10)

// coin is the only token of the wallet with that name.
func coin(name string) token.Token {
	return token.Token{ID: token.ID{TxId: "mint-" + name}, Wallet: name, Type: "EUR", Amount: ten}
}

func deposit(ctx context.Context, at earmark.Operations, name string) error {
	_, err := at.Deposit(ctx, earmark.DepositRequest{Tokens: []token.Token{coin(name)}})
	return err
}

// lease selects the wallet's coin for the transaction of the same name.
func lease(ctx context.Context, at earmark.Operations, name string) error {
	_, err := at.Select(ctx, earmark.SelectRequest{Tx: name, Key: "once", Wallet: name, Type: "EUR", Amount: ten})
	return err
}

func pin(ctx context.Context, at earmark.Operations, name string) error {
	_, err := at.Pin(ctx, earmark.PinRequest{Tx: name, Inputs: []token.ID{coin(name).ID}, Ref: "ref-" + name})
	return err
}

func stateOf(ctx context.Context, at earmark.Operations, name string) (earmark.State, error) {
	page, err := at.Tokens(ctx, earmark.TokensRequest{Wallet: name})
	if len(page.Tokens) == 0 {
		return earmark.StateNone, err
	}
	return page.Tokens[0].State, err
}
