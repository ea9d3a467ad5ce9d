package commit_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
)

func TestEachChangeIsHeardOnceByEveryProcess(t *testing.T) {
	withTwoProcesses(t, func(t *testing.T, a, b *process) {
		a.mustClaim("a", 0)
		require.Equal(t, []store.Change{{Row: a.row(0)}}, a.heard())
		require.Empty(t, b.heard())
		b.mustClaim("b", 1)
		require.NoError(t, a.Ping(t.Context()))
		byA, byB := a.heard(), b.heard()
		require.Len(t, byA, 1)
		require.Equal(t, a.row(1), byA[0].Row)
		require.NotZero(t, byA[0].Writer)
		require.Equal(t, []store.Change{{Writer: -byA[0].Writer, Row: a.row(0)}, {Row: a.row(1)}}, byB)
	})
}

func TestTheLogIsPolledOnlyWhileSomeoneFollows(t *testing.T) {
	withTwoProcesses(t, func(t *testing.T, a, b *process) {
		stopOne, stopOther := b.Follow(), b.Follow()
		stopOne()
		stopOne()
		time.Sleep(time.Second)
		require.Less(t, b.link.polls.Load(), int64(200), "it slows down")
		a.Announce(tms, "w", "EUR", 7)
		time.Sleep(10 * time.Millisecond)
		heard := b.heard()
		require.Len(t, heard, 1)
		require.Equal(t, store.Wanted, heard[0].Kind)

		stopOther()
		time.Sleep(time.Second)
		polls := b.link.polls.Load()
		time.Sleep(time.Second)
		require.Equal(t, polls, b.link.polls.Load())
	})
}

func TestSharedCommitsSkipTheLogUnlessSomeoneFollows(t *testing.T) {
	for follows, want := range map[bool]int{false: 0, true: 1} {
		withTwoProcesses(t, func(t *testing.T, a, b *process) {
			if follows {
				defer b.Follow()()
			}
			resume := make(chan struct{})
			b.link.hookCommits(func(_ context.Context, _ store.Batch, next func() (store.Outcome, error)) (store.Outcome, error) {
				defer func() { <-resume }()
				return next()
			})
			// The first commit reads the log, and the other two claims share the next.
			claims := []<-chan outcome{b.claim(t.Context(), "x", 0), b.claim(t.Context(), "y", 1), b.claim(t.Context(), "z", 2)}
			a.mustClaim("a", 3)
			close(resume)
			for _, claim := range claims {
				require.Equal(t, outcome{won: true}, <-claim)
			}
			fromOthers := func() int {
				return len(slices.DeleteFunc(b.heard(), func(c store.Change) bool { return c.Writer == 0 }))
			}
			require.Equal(t, want, fromOthers())
			b.mustClaim("alone", 4)
			require.Equal(t, 1-want, fromOthers(), "nothing is lost")
		})
	}
}

func TestAGapResetsEverything(t *testing.T) {
	withTwoProcesses(t, func(t *testing.T, a, _ *process) {
		a.link.hookCommits(func(_ context.Context, _ store.Batch, next func() (store.Outcome, error)) (store.Outcome, error) {
			outcome, err := next()
			outcome.Gap = true
			return outcome, err
		})
		require.NoError(t, a.Ping(t.Context()))
		require.Equal(t, []store.Change{{Kind: store.Reset, Row: &store.Row{}}}, a.heard())
	})
}

func TestALargeWriteIsLoggedAsAResetOfItsWallet(t *testing.T) {
	withTwoProcesses(t, func(t *testing.T, a, b *process) {
		var deposit rules.Deposit
		for i := range uint64(5000) {
			deposit = append(deposit, coin(10+i))
		}
		added, err := do(a, deposit.Apply)
		require.NoError(t, err)
		require.Equal(t, len(deposit), added)
		require.Empty(t, a.link.batches, "it holds up no batch")
		require.NoError(t, b.Ping(t.Context()))
		heard := b.heard()
		require.Len(t, heard, 1)
		require.Equal(t, store.Reset, heard[0].Kind)
		require.Equal(t, &store.Row{Key: store.Key{TMS: tms}, Wallet: "w", Type: "EUR"}, heard[0].Row)
	})
}
