// Package batch lets concurrent callers share one round trip. It has no timer: a batch is whatever queued
// during the one before, so a lone caller waits for nobody.
package batch

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// lightCalls is how many of the heaviest light calls fill a batch.
const lightCalls = 32

// Call is one caller's part of a batch.
type Call[In, Out any] struct {
	In In
	// Out and Err are set once Done is closed.
	Out  Out
	Err  error
	Done chan struct{}

	group  string
	weight int
	// taken is set by the first of a batch and Withdraw.
	taken atomic.Bool
	// asleep is held by the caller for as long as it is in Wait.
	asleep sync.Mutex
}

// Started returns a call that runs outside any batch. Whoever runs it must finish it.
func Started[In, Out any](in In) *Call[In, Out] {
	c := &Call[In, Out]{In: in, Done: make(chan struct{})}
	c.taken.Store(true)
	return c
}

// closed is the Done of calls that never waited.
var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// Finished returns a call that already has its result.
func Finished[In, Out any](out Out, err error) *Call[In, Out] {
	c := &Call[In, Out]{Out: out, Err: err, Done: closed}
	c.taken.Store(true)
	return c
}

// Finish hands the caller its result.
func (c *Call[In, Out]) Finish(out Out, err error) {
	c.Out, c.Err = out, err
	close(c.Done)
}

// Wait returns the result, or ctx's error. In that case the call is withdrawn if it is still queued.
// One goroutine at a time may wait.
func (c *Call[In, Out]) Wait(ctx context.Context) (none Out, _ error) {
	if c.Done == closed {
		return c.Out, c.Err
	}
	c.asleep.Lock()
	defer c.asleep.Unlock()
	select {
	case <-c.Done:
		return c.Out, c.Err
	case <-ctx.Done():
		c.Withdraw(ctx.Err())
		return none, ctx.Err()
	}
}

// Withdraw finishes the call with err, unless a batch has taken it.
func (c *Call[In, Out]) Withdraw(err error) {
	if c.take() {
		var none Out
		c.Finish(none, err)
	}
}

// letResume returns once the caller of a finished call is running again.
func (c *Call[In, Out]) letResume() {
	select {
	case <-c.Done:
		c.asleep.Lock()
		c.asleep.Unlock() //nolint:staticcheck // It only waits for the lock.
	default:
	}
}

func (c *Call[In, Out]) take() bool { return c.taken.CompareAndSwap(false, true) }

// Batcher runs one batch at a time. It has a goroutine only while it has work.
type Batcher[In, Out any] struct {
	// Run must finish every call, though it may do so after it returns.
	Run func([]*Call[In, Out])
	// MaxWeight is about the most that the calls of one batch weigh together.
	MaxWeight int

	mu      sync.Mutex // guards queue and running
	queue   []*Call[In, Out]
	running bool
}

// Add queues a call. A group's light calls get one share of a full batch and its heavy ones another, so that a
// payment does not queue behind bulk work.
func (b *Batcher[In, Out]) Add(in In, group string, weight int) *Call[In, Out] {
	if weight > b.MaxWeight/lightCalls {
		group += "\x00heavy"
	}
	c := &Call[In, Out]{In: in, Done: make(chan struct{}), group: group, weight: weight}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queue = append(b.queue, c)
	if !b.running {
		b.running = true
		go b.drain()
	}
	return c
}

func (b *Batcher[In, Out]) drain() {
	var calls []*Call[In, Out]
	for {
		// The callers that the last batch woke are about to queue again. Letting them makes batches fuller.
		for _, c := range slices.Backward(calls) {
			c.letResume() // A yield alone would leave those that are queued on a thread without a core.
		}
		runtime.Gosched()
		runtime.Gosched()
		queued := b.next()
		if len(queued) == 0 {
			return
		}
		calls = queued[:0]
		for _, c := range queued {
			wanted := c.take()
			if wanted {
				calls = append(calls, c)
			}
		}
		if len(calls) > 0 {
			b.Run(calls)
		}
	}
}

func (b *Batcher[In, Out]) next() (calls []*Call[In, Out]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	calls, b.queue = fairShare(b.queue, b.MaxWeight)
	b.running = len(calls) > 0
	return calls
}

// fairShare splits a queue into the next batch and the rest. If not all of it fits, each group first
// gets an equal share, so that one group's flood does not hold up the others.
func fairShare[In, Out any](queue []*Call[In, Out], room int) (batch, rest []*Call[In, Out]) {
	total := 0
	for _, c := range queue {
		total += c.weight
	}
	if total <= room {
		return queue, nil
	}
	used := map[string]int{}
	for _, c := range queue {
		used[c.group] = 0
	}
	for _, share := range []int{max(1, room/len(used)), room} {
		rest = nil
		for _, c := range queue {
			if room > 0 && used[c.group] < share {
				batch, room = append(batch, c), room-c.weight
				used[c.group] += c.weight
			} else {
				rest = append(rest, c)
			}
		}
		queue = rest
	}
	return batch, rest
}
