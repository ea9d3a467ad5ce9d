package cases

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/token"
)

// The wallet and type that tests use unless they name others.
const (
	Wallet            = "alice"
	Type   token.Type = "EUR"
)

// Never is a period of tidying that shows that nothing relies on it.
const Never = 10_000 * time.Hour

// patience is how long a request may wait. A fixture gives up on it sooner, so a verdict that is given
// only when the wait is over fails the test.
const patience = 2 * time.Minute

// Fixture is a cluster with shorthands. Those that name no replica take the replicas in turn.
type Fixture struct {
	Cluster
	t        *testing.T
	turn, id atomic.Uint64
}

// NewFixture returns a fixture that checks the default TMS when the test ends.
func NewFixture(t *testing.T, c Cluster) *Fixture {
	f := Unchecked(t, c)
	t.Cleanup(func() {
		if !t.Failed() {
			f.check()
		}
	})
	return f
}

// Unchecked is NewFixture without that check.
func Unchecked(t *testing.T, c Cluster) *Fixture { return &Fixture{Cluster: c, t: t} }

// On returns a replica. The numbers wrap around.
func (f *Fixture) On(replica int) earmark.Operations { return f.Replicas[replica%len(f.Replicas)] }

// Any returns the next replica.
func (f *Fixture) Any() earmark.Operations { return f.Replicas[f.turn.Add(1)%uint64(len(f.Replicas))] }

// Mint returns tokens that are not deposited yet.
func (f *Fixture) Mint(wallet string, amounts ...uint64) []token.Token {
	quantities := make([]token.Quantity, len(amounts))
	for i, amount := range amounts {
		quantities[i] = token.NewQuantity(amount)
	}
	return Outputs(fmt.Sprint("mint", f.id.Add(1)), wallet, quantities)
}

// Fund deposits new tokens in the usual wallet.
func (f *Fixture) Fund(amounts ...uint64) []token.Token {
	f.t.Helper()
	return f.Deposit(f.Mint(Wallet, amounts...))
}

// Deposit adds tokens that must be new, and returns them.
func (f *Fixture) Deposit(tokens []token.Token) []token.Token {
	f.t.Helper()
	var (
		got earmark.Deposited
		err error
	)
	if len(tokens) > 1000 {
		got, err = f.Any().Import(f.t.Context(), token.TMSID{}, Stream(tokens))
	} else {
		got, err = f.Any().Deposit(f.t.Context(), earmark.DepositRequest{Tokens: tokens})
	}
	require.NoError(f.t, err)
	require.Equal(f.t, earmark.Deposited{Added: len(tokens)}, got)
	return tokens
}

// Try selects, and turns a selection that does not add up into an error. Any goroutine may call it.
func (f *Fixture) Try(replica int, r earmark.SelectRequest) (earmark.Selection, error) {
	ctx, cancel := context.WithTimeout(f.t.Context(), patience/2)
	defer cancel()
	s, err := f.On(replica).Select(ctx, r)
	if err != nil {
		return s, err
	}
	return s, CheckSelection(r, s)
}

// Select must succeed.
func (f *Fixture) Select(replica int, r earmark.SelectRequest) earmark.Selection {
	f.t.Helper()
	s, err := f.Try(replica, r)
	require.NoError(f.t, err)
	return s
}

// Refused must fail with want. If that is about funds, it returns the most that could be paid.
func (f *Fixture) Refused(replica int, r earmark.SelectRequest, want error) (most string) {
	f.t.Helper()
	_, err := f.Try(replica, r)
	require.ErrorIs(f.t, err, want)
	if funds, ok := errors.AsType[*token.FundsError](err); ok {
		require.NotErrorIs(f.t, err, token.SelectorRateLimited)
		return funds.Most.String()
	}
	return ""
}

// Outcome is how a select ended.
type Outcome struct {
	earmark.Selection
	Err error
}

// Queue starts a select, and returns once it waits for locked funds.
func (f *Fixture) Queue(replica int, r earmark.SelectRequest) <-chan Outcome {
	f.t.Helper()
	return enqueue(f, replica, r.Wallet, func() Outcome {
		s, err := f.Try(replica, r)
		return Outcome{s, err}
	})
}

// QueueMany starts a select of several parts, and returns once it waits for a wallet.
func (f *Fixture) QueueMany(replica int, wallet string, r earmark.SelectManyRequest) <-chan error {
	f.t.Helper()
	return enqueue(f, replica, wallet, func() error {
		_, err := f.TryMany(replica, r)
		return err
	})
}

func enqueue[T any](f *Fixture, replica int, wallet string, request func() T) <-chan T {
	f.t.Helper()
	waiters := func() int {
		x, err := f.On(replica).Explain(f.t.Context(), earmark.ExplainRequest{Wallet: wallet, Type: Type, Amount: quantity(1)})
		require.NoError(f.t, err)
		return x.Waiters
	}
	before, done := waiters(), make(chan T, 1)
	go func() { done <- request() }()
	for waiters() <= before {
		select {
		case o := <-done:
			require.FailNow(f.t, "the select did not wait", "%+v", o)
		case <-time.After(time.Millisecond):
		}
	}
	return done
}

// Served returns the selection of a queued request, which must succeed.
func (f *Fixture) Served(queued <-chan Outcome) earmark.Selection {
	f.t.Helper()
	o := <-queued
	require.NoError(f.t, o.Err)
	return o.Selection
}

// Lock leases tokens for the default time.
func (f *Fixture) Lock(tx string, tokens ...token.Token) error {
	_, err := f.Any().Lock(f.t.Context(), earmark.LockRequest{Tx: tx, Inputs: IDs(tokens)})
	return err
}

// Pin pins tokens.
func (f *Fixture) Pin(tx, ref string, tokens ...token.Token) error {
	_, err := f.Any().Pin(f.t.Context(), earmark.PinRequest{Tx: tx, Ref: ref, Inputs: IDs(tokens)})
	return err
}

// Release frees the tokens, or all of a transaction's, without force.
func (f *Fixture) Release(tx string, tokens ...token.Token) earmark.Released {
	f.t.Helper()
	got, err := f.Any().Release(f.t.Context(), earmark.ReleaseRequest{Tx: tx, Inputs: IDs(tokens)})
	require.NoError(f.t, err)
	return got
}

// Settle must succeed.
func (f *Fixture) Settle(tx string, inputs []token.Token, outputs ...token.Token) earmark.Settled {
	f.t.Helper()
	got, err := f.Any().Settle(f.t.Context(), earmark.SettleRequest{Tx: tx, Inputs: IDs(inputs), Outputs: outputs})
	require.NoError(f.t, err)
	return got
}

// Explain explains a payment from the usual wallet.
func (f *Fixture) Explain(replica int, amount uint64) earmark.Explanation {
	f.t.Helper()
	x, err := f.On(replica).Explain(f.t.Context(), earmark.ExplainRequest{Wallet: Wallet, Type: Type, Amount: token.NewQuantity(amount)})
	require.NoError(f.t, err)
	return x
}

// Holds asserts all that a transaction holds.
func (f *Fixture) Holds(tx string, tokens ...token.Token) {
	f.t.Helper()
	var held []token.Token
	for _, lease := range f.Leases(earmark.LeasesRequest{Tx: tx}) {
		held = append(held, lease.Tokens...)
	}
	require.ElementsMatch(f.t, tokens, held, "what %q holds", tx)
}

// Idle asserts that no transaction holds anything.
func (f *Fixture) Idle() {
	f.t.Helper()
	require.Empty(f.t, f.Leases(earmark.LeasesRequest{}))
}
