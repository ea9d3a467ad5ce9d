package gcra_test

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/earmark-go/earmark/ratelimit/internal/gcra"
)

// The model counts credit in an ordinary token bucket, and forgets nothing.
func TestTableMatchesTokenBuckets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := rapid.IntRange(1, 80).Draw(t, "capacity")
		refill := time.Duration(rapid.IntRange(1, 4).Draw(t, "burst")) * time.Second
		// At most one row's worth is ever evicted, so that no debt can be lost.
		wallets := rapid.IntRange(1, capacity+4)
		pace := gcra.Pace{Interval: time.Second, Slack: refill - time.Second}
		table := gcra.NewTable(capacity)
		spent := map[int]time.Duration{}
		var now time.Duration
		for range 400 {
			if rapid.IntRange(0, 40).Draw(t, "pause") == 40 {
				passed := time.Duration(rapid.Int64Range(0, 3e9).Draw(t, "passed"))
				now += passed
				for wallet := range spent {
					spent[wallet] = max(spent[wallet]-passed, 0)
				}
			}
			wallet := wallets.Draw(t, "wallet")
			short := max(time.Second-(refill-spent[wallet]), 0)
			if short == 0 {
				spent[wallet] += time.Second
			}
			require.Equal(t, short, table.Take("tms", strconv.Itoa(wallet), pace, now))
			require.LessOrEqual(t, table.Len(), capacity)
		}
	})
}

func TestTimeNeverMovesBack(t *testing.T) {
	table, pace := gcra.NewTable(8), gcra.Pace{Interval: time.Second}
	require.Zero(t, table.Take("tms", "alice", pace, 0))
	require.Zero(t, table.Take("tms", "bob", pace, time.Minute)) // sweeps alice
	require.Zero(t, table.Take("tms", "alice", pace, time.Millisecond))
	require.Equal(t, time.Second, table.Take("tms", "alice", pace, time.Minute))
}

func TestALateCallerIsJudgedAtItsBucketsTime(t *testing.T) {
	table, pace := gcra.NewTable(8), gcra.Pace{Interval: time.Microsecond, Slack: time.Microsecond}
	for _, now := range []time.Duration{0, time.Millisecond, time.Microsecond} {
		require.Zero(t, table.Take("tms", "alice", pace, now))
	}
	require.Equal(t, time.Microsecond, table.Take("tms", "alice", pace, time.Microsecond))
}

// Each round begins with a sweep. The table then grows, or evicts no more than a row of debts holds.
func TestRacingCallersGetExactlyTheBurst(t *testing.T) {
	const wallets, burst, callers = 100, 5, 8
	pace := gcra.Pace{Interval: time.Second, Slack: (burst - 1) * time.Second}
	for _, capacity := range []int{wallets - 4, wallets, 2 * wallets} {
		table := gcra.NewTable(capacity)
		for round := range 40 {
			if round%4 == 0 {
				table.Clear()
			}
			var (
				passed  [wallets]atomic.Int32
				running sync.WaitGroup
				now     = time.Duration(round) * time.Hour
			)
			for caller := range callers {
				running.Go(func() {
					for i := range wallets * burst {
						if wallet := (i + 13*caller) % wallets; table.Take("tms", strconv.Itoa(wallet), pace, now) == 0 {
							passed[wallet].Add(1)
						}
					}
				})
			}
			running.Wait()
			for i := range passed {
				require.EqualValues(t, burst, passed[i].Load())
			}
			require.Equal(t, min(capacity, wallets), table.Len())
		}
	}
}
