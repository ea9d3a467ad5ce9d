package sqlstore

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/store"
)

func callsOf(n int, tms, group string, rows int) (calls []*call) {
	for range n {
		calls = append(calls, &call{tms: tms, plan: store.Plan{Group: group, Rows: rows}})
	}
	return calls
}

func rowsByGroup(calls []*call) map[[2]string]int {
	rows := map[[2]string]int{}
	for _, c := range calls {
		rows[c.group()] += c.plan.Rows
	}
	return rows
}

func TestFairShare(t *testing.T) {
	type rows = map[[2]string]int
	flood := callsOf(maxRows, "t", "flood", 2)
	for name, c := range map[string]struct {
		queue []*call
		want  rows
	}{
		"all fits":                    {callsOf(3, "t", "a", 2), rows{{"t", "a"}: 6}},
		"a flood alone fills a batch": {flood, rows{{"t", "flood"}: maxRows}},
		"a latecomer passes a flood":  {slices.Concat(flood, callsOf(1, "t", "a", 2)), rows{{"t", "flood"}: maxRows - 2, {"t", "a"}: 2}},
		"each TMS has its own groups": {slices.Concat(flood, callsOf(maxRows, "u", "flood", 2)), rows{{"t", "flood"}: maxRows / 2, {"u", "flood"}: maxRows / 2}},
	} {
		t.Run(name, func(t *testing.T) {
			batch, _ := fairShare(c.queue)
			require.Equal(t, c.want, rowsByGroup(batch))
		})
	}
}

// Each two bytes are a call's group and size.
func FuzzFairShare(f *testing.F) {
	f.Add([]byte{0, 0})
	f.Add([]byte{0, 255, 0, 255, 1, 1, 1, 0, 2, 128})
	f.Add(slices.Repeat([]byte{0, 1, 0, 3, 1, 200, 2, 0}, 40))
	f.Fuzz(func(t *testing.T, data []byte) {
		var queue []*call
		for i := 1; i < len(data); i += 2 {
			queue = append(queue, callsOf(1, "t", strconv.Itoa(int(data[i-1])), 4*int(data[i]))...)
		}
		waiting := map[[2]string][]*call{}
		for _, c := range queue {
			waiting[c.group()] = append(waiting[c.group()], c)
		}
		for len(queue) > 0 {
			batch, rest := fairShare(queue)
			require.NotEmpty(t, batch)
			require.Len(t, rest, len(queue)-len(batch))
			require.Same(t, queue[0], batch[0], "the oldest call never waits")
			rows := 0
			for _, c := range batch {
				require.LessOrEqual(t, rows, maxRows, "only the last call may overflow a batch")
				require.Same(t, waiting[c.group()][0], c, "a group keeps its order")
				rows, waiting[c.group()] = rows+c.plan.Rows, waiting[c.group()][1:]
			}
			require.True(t, len(rest) == 0 || rows >= maxRows, "no call waits while there is room")
			queue = rest
		}
	})
}
