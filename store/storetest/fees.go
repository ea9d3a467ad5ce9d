package storetest

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/testkit/cases"
	"github.com/earmark-go/earmark/token"
)

var feeTests = []test{
	feeVerdictsAreAfterFees, remainderGoesToFee, feeMaxWaitsForCheaperToken, feeRepeatIgnoresNewRate, splitChangeStaysAboveMinimum,
	feeBeyondFirstPage, feesOnRandomWallets, exactIsCompleteForPowersOfTwo, exactWaitsForItsMatch, exactWithFee,
}

var usualFee = token.Fee{Base: quantity(10), PerInput: quantity(5), PerChange: quantity(3), MinChange: quantity(20)}

func payFee(tx string, amount uint64) earmark.SelectRequest {
	return cases.WithFee(usualFee, payNow(tx, amount))
}

// explained is the verdict that Explain gives of a select.
func (f *fixture) explained(replica int, r earmark.SelectRequest) earmark.Explanation {
	f.t.Helper()
	x, err := f.On(replica).Explain(f.t.Context(), earmark.ExplainRequest{
		Wallet: r.Wallet, Type: r.Type, Amount: r.Amount, MaxInputs: r.MaxInputs, Fee: r.Fee, Exact: r.Exact,
	})
	require.NoError(f.t, err)
	return x
}

var verdicts = map[string]error{
	"ok": nil, "locked": locked, "insufficient_funds": insufficient, "too_many_inputs": token.ErrTooManyInputs,
	"fee_too_high": token.ErrFeeTooHigh, "no_exact_match": token.ErrNoExactMatch,
}

// gets asserts that a select and its explanation both have a verdict. It keeps nothing.
func (f *fixture) gets(replica int, r earmark.SelectRequest, verdict string) {
	f.t.Helper()
	require.Equal(f.t, verdict, f.explained(replica, r).Verdict, "%+v", r)
	require.ErrorIs(f.t, errorOf(f.Try(replica, r)), verdicts[verdict], "%+v", r)
	f.Release(r.Tx)
}

func feeVerdictsAreAfterFees(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(1, 5, 5, 105, 205, 405)
	f.Hold("holder", 0, tokens[5])
	f.gets(0, payFee("a", 290), "ok")
	require.Equal(t, "290", f.Refused(1, payFee("a", 291), locked))
	f.Advance(undoTime)
	require.Equal(t, "290", f.Refused(1, payFee("holder", 291), insufficient))
	require.Equal(t, "690", f.Refused(2, payFee("a", 691), insufficient))
	require.Equal(t, "590", f.Refused(0, cases.Capped(2, payFee("a", 591)), token.ErrTooManyInputs))

	x := f.explained(0, payFee("a", 290))
	require.Equal(t, [2]token.Quantity{quantity(290), quantity(20)}, [2]token.Quantity{x.Most, x.Fee})
	dear := cases.WithFee(token.Fee{Base: quantity(1000)}, payNow("a", 1))
	require.Equal(t, "0", f.Refused(0, dear, insufficient))
}

func remainderGoesToFee(t *testing.T, db Database) {
	f := start(t, db)
	f.Fund(1000)
	for amount, want := range map[uint64]string{985: "15 []", 984: "16 []", 963: "37 []", 900: "18 [82]"} {
		s := f.Select(0, payFee("a", amount))
		require.Equal(t, want, fmt.Sprint(s.Fee, s.Change), "for %d", amount)
		f.Release("a")
	}
}

func feeMaxWaitsForCheaperToken(t *testing.T, db Database) {
	f := start(t, db)
	f.Fund(cases.Times(20, 100)...)
	fee := usualFee
	fee.Max = quantity(30)
	f.gets(0, cases.WithFee(fee, payNow("a", 1000)), "fee_too_high")

	large := f.Fund(5000)
	f.Hold("holder", 0, large...)
	waiter := f.Queue(0, cases.WithFee(fee, pay("a", 1000)))
	f.Release("holder")
	require.Contains(t, f.Served(waiter).Tokens, large[0])
}

func feeRepeatIgnoresNewRate(t *testing.T, db Database) {
	f := start(t, db)
	f.Fund(1000, 2000)
	first := f.Select(0, cases.Keyed("k", payFee("a", 500)))
	f.cluster.restart(1)
	for replica := range f.Replicas {
		again, err := f.On(replica).Select(t.Context(), cases.Keyed("k", cases.WithFee(token.Fee{PerInput: quantity(5000)}, pay("a", 500))))
		require.NoError(t, err)
		require.Equal(t, first, again)
	}
}

func splitChangeStaysAboveMinimum(t *testing.T, db Database) {
	f := start(t, db)
	f.Hold("holder", 0, f.Fund(10_000)...)
	fee := usualFee
	fee.MinChange = quantity(3000)
	var queue []<-chan cases.Outcome
	for i := range 6 {
		queue = append(queue, f.Queue(0, cases.WithFee(fee, pay(fmt.Sprint("tx", i), 7))))
	}
	f.Release("holder")
	for i, next := range queue {
		s := f.Served(next)
		require.True(t, i > 0 || len(s.Change) > 1, "the queue calls for a split: %v", s.Change)
		f.Release(s.Tx)
	}
}

func feeBeyondFirstPage(t *testing.T, db Database) {
	f := start(t, db)
	f.Fund(cases.Times(1200, 5)...)
	f.Fund(cases.Times(600, 6)...)
	require.Equal(t, "590", f.Refused(0, payFee("a", 591), insufficient))
	require.Len(t, f.Select(1, payFee("a", 590)).Tokens, 600)
}

// feesOnRandomWallets judges by the tokens' worth after fees. Try checks each selection's sums.
func feesOnRandomWallets(t *testing.T, db Database) {
	f, rng := start(t, db), rand.New(rand.NewPCG(firstSeed(t), 0))
	for i := range cases.Volume(t, 15, 500) {
		wallet, amounts, most := fmt.Sprint("wallet", i), make([]uint64, 1+rng.IntN(8)), -10
		for j := range amounts {
			amounts[j] = 1 + rng.Uint64N(1+rng.Uint64N(200))
			most += max(0, int(amounts[j])-5)
		}
		f.Deposit(f.Mint(wallet, amounts...))
		f.gets(i, cases.From(wallet, payFee("a", uint64(max(0, most)+1))), "insufficient_funds")
		if most > 0 {
			f.gets(i, cases.From(wallet, payFee("a", uint64(most))), "ok")
			f.gets(i, cases.From(wallet, payFee("a", uint64(1+rng.IntN(most)))), "ok")
		}
	}
}

func exactIsCompleteForPowersOfTwo(t *testing.T, db Database) {
	f := start(t, db)
	f.Fund(2, 2, 2, 16, 16)
	for amount := uint64(1); amount <= 39; amount++ {
		verdict := "no_exact_match"
		switch {
		case amount > 38:
			verdict = "insufficient_funds"
		case amount%2 == 0 && amount%16 <= 6:
			verdict = "ok"
		}
		f.gets(int(amount), cases.Exactly(payNow("a", amount)), verdict)
	}

	for bit := range 12 { // more tokens than a replica reads at first
		f.Deposit(f.Mint("mint", cases.Times(100, 1<<bit)...))
	}
	f.Select(0, cases.From("mint", cases.Exactly(payNow("a", 0b1010_1010_1011))))
}

func exactWaitsForItsMatch(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(4, 8, 64)
	f.Hold("holder", 0, tokens[0])
	f.gets(0, cases.Exactly(payNow("a", 12)), "locked")
	waiter := f.Queue(1, cases.Exactly(pay("a", 12)))
	f.Release("holder")
	require.ElementsMatch(t, tokens[:2], f.Served(waiter).Tokens)
}

func exactWithFee(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(105, 205, 5000)
	f.gets(0, cases.Exactly(payFee("a", 1000)), "no_exact_match")
	require.ElementsMatch(t, tokens[:2], f.Select(0, cases.Exactly(payFee("a", 290))).Tokens)
}
