package gcra

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTheLeastRecentlyUsedIsEvicted(t *testing.T) {
	for name, c := range map[string]struct {
		wallets, evicted string
		gap              time.Duration
	}{
		"used before the table filled": {"abacd", "b", tick},
		"used at once in a full table": {"abccbad", "c", 0},
	} {
		t.Run(name, func(t *testing.T) {
			table := NewTable(3)
			for i, wallet := range strings.Split(c.wallets, "") {
				require.Zero(t, table.Take("tms", wallet, Pace{Interval: time.Second, Slack: time.Hour}, time.Duration(i)*c.gap))
			}
			require.Equal(t, 3, table.Len())
			require.Nil(t, table.buckets.find(table.key("tms", c.evicted)))
		})
	}
}
