package workload

import (
	"context"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/store/memory"
	"github.com/earmark-go/earmark/token"
)

// slowDoor lets a bubble's clock advance, which work alone does not.
type slowDoor struct{ Door }

func (d slowDoor) Select(ctx context.Context, r earmark.SelectRequest) (earmark.Selection, error) {
	time.Sleep(time.Millisecond)
	return d.Door.Select(ctx, r)
}

// play runs a workload on fake time, through two replicas whose doors are wrapped.
func play(t *testing.T, o Options, wrap func(Door) Door) (result Result, err error) {
	synctest.Test(t, func(t *testing.T) {
		w, newErr := New(o)
		require.NoError(t, newErr)
		s := memory.New()
		open := func() *earmark.Earmark {
			e, err := earmark.New(s, earmark.Config{Selector: w.Settings(config.Selector{})})
			require.NoError(t, err)
			t.Cleanup(func() { require.NoError(t, e.Close()) })
			return e
		}
		books := open()
		result, err = w.Run(t.Context(), token.TMSID{}, books, wrap(slowDoor{books}), wrap(slowDoor{open()}))
	})
	return result, err
}

func honest(d Door) Door { return d }

func TestWorkloads(t *testing.T) {
	const short = 20 * time.Millisecond
	for name, c := range map[string]struct {
		Options
		check func(*testing.T, Result)
	}{
		"payment":        {Options{Name: "payment", Duration: short}, func(t *testing.T, r Result) { require.Equal(t, 32*20, r.Operations) }},
		"payment-spread": {Options{Name: "payment-spread", Wallets: 20, Duration: short}, func(t *testing.T, r Result) { require.NotEqual(t, 2000, r.FinalTokens) }},
		"payment-apart":  {Options{Name: "payment-apart", Duration: short}, func(t *testing.T, r Result) { require.NotEqual(t, 1000, r.FinalTokens) }},
		"spread":         {Options{Name: "spread", Wallets: 20, Duration: short}, func(t *testing.T, r Result) { require.Equal(t, 2000, r.FinalTokens) }},
		"hot": {Options{Name: "hot", Duration: short}, func(t *testing.T, r Result) {
			require.Equal(t, 32*20, r.Operations)
			require.InDelta(t, 32_000, r.OpsPerSecond, 1)
			require.InEpsilon(t, 1, r.P99Ms, 0.01)
		}},
		"hot, wide":  {Options{Name: "hot", Tokens: 2000, Amounts: Wide, Duration: short}, func(t *testing.T, r Result) { require.Equal(t, 2000, r.FinalTokens) }},
		"pay":        {Options{Name: "pay", Tokens: 1000, Duration: short}, func(t *testing.T, r Result) { require.Less(t, r.FinalTokens, 900) }},
		"pay, heavy": {Options{Name: "pay", Tokens: 1000, Scale: 1000, Amounts: HeavyTailed, Duration: short}, func(t *testing.T, r Result) { require.NotEqual(t, 1000, r.FinalTokens) }},
		"scarce": {Options{Name: "scarce"}, func(t *testing.T, r Result) {
			require.Equal(t, 300, r.Operations)
			require.Zero(t, r.FinalTokens)
		}},
		"ledger": {Options{Name: "ledger", Duration: time.Second}, func(t *testing.T, r Result) {
			require.Greater(t, r.P50Ms, 50.0)
			require.GreaterOrEqual(t, r.FinalTokens, 64)
		}},
		"noisy": {Options{Name: "noisy", Wallets: 10, Duration: time.Second / 4}, func(t *testing.T, r Result) {
			require.InDelta(t, floodRate/4, r.Flood.Admitted+r.Flood.Denied, flooders)
			require.InDelta(t, 2*(2*walletRate+walletRate/4), r.Flood.Admitted, 4, "each replica's burst and rate")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := play(t, c.Options, honest)
			require.NoError(t, err)
			require.Zero(t, r.Failed, r.FirstError)
			require.Positive(t, r.Operations)
			c.check(t, r)
		})
	}
}

// stepDoor notes the requests that reach one replica.
type stepDoor struct {
	Door
	pins    []earmark.PinRequest
	settles []earmark.SettleRequest
}

func (d *stepDoor) Pin(ctx context.Context, r earmark.PinRequest) (earmark.Pinned, error) {
	d.pins = append(d.pins, r)
	return d.Door.Pin(ctx, r)
}

func (d *stepDoor) Settle(ctx context.Context, r earmark.SettleRequest) (earmark.Settled, error) {
	d.settles = append(d.settles, r)
	return d.Door.Settle(ctx, r)
}

func TestAPaymentApartMovesOnAndSettlesByRef(t *testing.T) {
	var doors []*stepDoor
	_, err := play(t, Options{Name: "payment-apart", Callers: 1, Duration: time.Millisecond}, func(d Door) Door {
		doors = append(doors, &stepDoor{Door: d})
		return doors[len(doors)-1]
	})
	require.NoError(t, err)
	pin, settle := doors[1].pins[0], doors[0].settles[0]
	require.Regexp(t, "^[0-9a-f]{64} [0-9a-f]{64}$", pin.Tx+" "+pin.Ref)
	require.Equal(t, pin.Ref, settle.Tx)
	for i, output := range settle.Outputs {
		require.Equal(t, token.ID{TxId: pin.Ref, Index: uint64(i)}, output.ID)
	}
}

// earlyRelease frees tokens that its caller believes it holds.
type earlyRelease struct{ Door }

func (d earlyRelease) Select(ctx context.Context, r earmark.SelectRequest) (earmark.Selection, error) {
	got, err := d.Door.Select(ctx, r)
	if err == nil && r.Amount != token.NewQuantity(1) {
		_, err = d.Release(ctx, earmark.ReleaseRequest{Tx: r.Tx})
	}
	return got, err
}

// lostChange drops a settle's outputs.
type lostChange struct{ Door }

func (d lostChange) Settle(ctx context.Context, r earmark.SettleRequest) (earmark.Settled, error) {
	r.Outputs = r.Outputs[:1]
	return d.Door.Settle(ctx, r)
}

// unspent frees a settle's inputs instead of spending them.
type unspent struct{ Door }

func (d unspent) Settle(ctx context.Context, r earmark.SettleRequest) (earmark.Settled, error) {
	_, err := d.Release(ctx, earmark.ReleaseRequest{Tx: r.Tx, Force: true})
	return earmark.Settled{}, err
}

func TestBrokenPromisesAreCaught(t *testing.T) {
	_, err := play(t, Options{Name: "ledger", Duration: time.Second}, func(d Door) Door { return earlyRelease{d} })
	require.ErrorIs(t, err, ErrBroken)
	require.ErrorContains(t, err, "while it was held")

	_, err = play(t, Options{Name: "payment", Tokens: 10, Duration: time.Second}, func(d Door) Door { return unspent{d} })
	require.ErrorIs(t, err, ErrBroken)
	require.ErrorContains(t, err, "held or spent")

	_, err = play(t, Options{Name: "pay", Tokens: 500, Callers: 2, Scale: 1000, Duration: time.Millisecond}, func(d Door) Door { return lostChange{d} })
	require.ErrorIs(t, err, ErrBroken)
	require.ErrorContains(t, err, "was deposited")
}

func TestTheScratchTMSGoesEvenIfInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := &dropSpy{Store: memory.New()}
	w, err := New(Options{Name: "hot", Duration: time.Hour, OnPhase: func(p Phase) {
		if p == WarmingUp {
			cancel()
		}
	}})
	require.NoError(t, err)
	_, err = w.RunOn(ctx, config.Selector{}, s)
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, [2]int{10_000, 0}, s.sizes)
}

// dropSpy counts a TMS's tokens before and after it is dropped.
type dropSpy struct {
	store.Store
	sizes [2]int
}

func (s *dropSpy) Drop(ctx context.Context, tms string) error {
	e, err := earmark.New(s.Store, earmark.Config{})
	if err != nil {
		return err
	}
	defer e.Close()
	count := func(n *int) error {
		found, err := e.Balance(ctx, earmark.BalanceRequest{TMS: token.TMSID{Network: tms}})
		for _, b := range found.Balances {
			*n += b.Tokens
		}
		return err
	}
	if err := count(&s.sizes[0]); err != nil {
		return err
	}
	if err := s.Store.Drop(ctx, tms); err != nil {
		return err
	}
	return count(&s.sizes[1])
}

func TestBadOptions(t *testing.T) {
	for _, o := range []Options{
		{Name: "hto"},
		{Name: "hot", Callers: -1},
		{Name: "hot", Wallets: math.MaxInt, Tokens: 2},
		{Name: "hot", Amounts: "normal"},
		{Name: "hot", Scale: math.MaxUint64},
		{Name: "scarce", Scale: 2},
	} {
		_, err := New(o)
		require.ErrorIs(t, err, token.ErrInvalid, "%+v", o)
	}
}

func TestQuantiles(t *testing.T) {
	var h histogram
	require.Zero(t, h.quantileMs(0.5))
	for i := range 10_000 {
		h.add(time.Duration(i+1) * time.Microsecond)
	}
	require.InEpsilon(t, 5, h.quantileMs(0.5), 0.01)
	require.InEpsilon(t, 9.9, h.quantileMs(0.99), 0.01)
	h.add(time.Hour)
	require.InEpsilon(t, float64(1<<longestBits)/1e6, h.quantileMs(1), 0.01)
}
