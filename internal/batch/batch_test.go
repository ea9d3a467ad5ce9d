package batch

import (
	"context"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

const room = 1024

type call = Call[int, int]

func callsOf(n int, group string, weight int) (calls []*call) {
	for range n {
		calls = append(calls, &call{group: group, weight: weight})
	}
	return calls
}

func TestCallsThatQueueDuringABatchShareTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var batches [][]int
		proceed := make(chan struct{})
		b := Batcher[int, int]{MaxWeight: 3, Run: func(calls []*call) {
			<-proceed
			var batch []int
			for _, c := range calls {
				batch = append(batch, c.In)
				c.Finish(-c.In, nil)
			}
			batches = append(batches, batch)
		}}
		calls := []*call{b.Add(0, "", 1)}
		synctest.Wait()
		for i := 1; i <= 5; i++ {
			calls = append(calls, b.Add(i, "", 1))
		}

		// The first is in a batch, and so goes on. The other is withdrawn.
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		for _, c := range []*call{calls[0], calls[2]} {
			_, err := c.Wait(ended)
			require.ErrorIs(t, err, context.Canceled)
		}
		close(proceed)
		synctest.Wait()
		require.Equal(t, [][]int{{0}, {1, 3}, {4, 5}}, batches)
		require.ErrorIs(t, calls[2].Err, context.Canceled)
		for _, c := range slices.Delete(calls, 2, 3) {
			out, err := c.Wait(t.Context())
			require.NoError(t, err)
			require.Equal(t, -c.In, out)
		}

		out, err := b.Add(6, "", 1).Wait(t.Context())
		require.NoError(t, err)
		require.Equal(t, -6, out, "an idle batcher starts again")
	})
}

func TestACallThatFinishesLateHoldsUpNoBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		proceed := make(chan struct{})
		b := Batcher[int, int]{Run: func(calls []*call) {
			<-proceed
			if c := calls[0]; c.In > 0 {
				c.Finish(c.In, nil)
			}
		}}
		late := b.Add(0, "", 0)
		go late.Wait(t.Context()) //nolint:errcheck // It ends with the test.
		synctest.Wait()
		close(proceed)
		out, err := b.Add(1, "", 0).Wait(t.Context())
		require.NoError(t, err)
		require.Equal(t, 1, out)
	})
}

func TestAFinishedCallHasItsResultWhateverTheContext(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for range 20 {
		out, err := Finished[int](7, nil).Wait(ended)
		require.NoError(t, err)
		require.Equal(t, 7, out)
	}
}

func TestFairShare(t *testing.T) {
	type weights = map[string]int
	flood := callsOf(room, "flood", 2)
	for name, c := range map[string]struct {
		queue []*call
		want  weights
	}{
		"all fits":                    {callsOf(3, "a", 2), weights{"a": 6}},
		"a flood alone fills a batch": {flood, weights{"flood": room}},
		"a latecomer passes a flood":  {slices.Concat(flood, callsOf(1, "a", 2)), weights{"flood": room - 2, "a": 2}},
		"two floods get half each":    {slices.Concat(flood, callsOf(room, "a", 2)), weights{"flood": room / 2, "a": room / 2}},
	} {
		t.Run(name, func(t *testing.T) {
			batch, _ := fairShare(c.queue, room)
			got := weights{}
			for _, c := range batch {
				got[c.group] += c.weight
			}
			require.Equal(t, c.want, got)
		})
	}
}

// Each two bytes are a call's group and weight.
func FuzzFairShare(f *testing.F) {
	f.Add([]byte{0, 0})
	f.Add([]byte{0, 255, 0, 255, 1, 1, 1, 0, 2, 128})
	f.Add(slices.Repeat([]byte{0, 1, 0, 3, 1, 200, 2, 0}, 40))
	f.Fuzz(func(t *testing.T, data []byte) {
		var queue []*call
		for i := 1; i < len(data); i += 2 {
			queue = append(queue, callsOf(1, strconv.Itoa(int(data[i-1])), 4*int(data[i]))...)
		}
		waiting := map[string][]*call{}
		for _, c := range queue {
			waiting[c.group] = append(waiting[c.group], c)
		}
		for len(queue) > 0 {
			batch, rest := fairShare(queue, room)
			require.NotEmpty(t, batch)
			require.Len(t, rest, len(queue)-len(batch))
			require.Same(t, queue[0], batch[0], "the oldest call never waits")
			weight := 0
			for _, c := range batch {
				require.LessOrEqual(t, weight, room, "only the last call may overflow a batch")
				require.Same(t, waiting[c.group][0], c, "a group keeps its order")
				weight, waiting[c.group] = weight+c.weight, waiting[c.group][1:]
			}
			require.True(t, len(rest) == 0 || weight >= room, "no call waits while there is room")
			queue = rest
		}
	})
}
