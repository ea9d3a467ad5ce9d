package token_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/token"
)

func TestRateLimitError(t *testing.T) {
	err := &token.RateLimitError{Wallet: "alice", RetryAfter: 1500 * time.Millisecond}
	require.ErrorIs(t, err, token.SelectorRateLimited)
	require.ErrorContains(t, err, `"alice" may ask again in 1.5s`)
}

func TestFeeTooHighBlamesTheFee(t *testing.T) {
	err := &token.FundsError{Verdict: token.ErrFeeTooHigh, Wallet: "alice", Type: "USD", Requested: token.NewQuantity(30), Most: token.NewQuantity(900)}
	require.ErrorContains(t, err, `paying 30 "USD" from wallet "alice" costs more than`)
}

func TestFundsErrorMatchesOnlyItsVerdict(t *testing.T) {
	verdicts := []error{token.SelectorInsufficientFunds, token.SelectorSufficientButLockedFunds, token.ErrTooManyInputs}
	for i, verdict := range verdicts {
		err := &token.FundsError{
			Verdict: verdict, Wallet: "alice", Type: "USD",
			Requested: token.NewQuantity(30_001), Most: token.NewQuantity(25_500),
		}
		require.ErrorIs(t, err, verdict)
		require.NotErrorIs(t, err, verdicts[(i+1)%len(verdicts)])
		require.ErrorContains(t, err, "at most 25500 of the 30001")
	}
}
