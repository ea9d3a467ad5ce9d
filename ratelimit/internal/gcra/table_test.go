package gcra_test

import (
	"strconv"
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
