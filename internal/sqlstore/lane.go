package sqlstore

import (
	"runtime"
	"sync"
)

// maxRows is about the most rows in one batch. An op with more runs beside the lanes.
const maxRows = 1024

// lane runs batches of calls, one at a time. It has a goroutine only while it has work.
type lane struct {
	// run returns the calls that it had no room for.
	run func([]*call) []*call

	mu      sync.Mutex // guards queue and running
	queue   []*call
	running bool
}

func (l *lane) push(calls ...*call) {
	if len(calls) == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queue = append(l.queue, calls...)
	if !l.running {
		l.running = true
		go l.drain()
	}
}

func (l *lane) drain() {
	var left []*call
	for {
		// The callers that the last batch woke are about to queue again. Letting them makes batches fuller.
		runtime.Gosched()
		runtime.Gosched()
		batch := l.next(left)
		if len(batch) == 0 {
			return
		}
		left = l.run(batch)
	}
}

func (l *lane) next(left []*call) (batch []*call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(left) > 0 {
		l.queue = append(left, l.queue...)
	}
	batch, l.queue = fairShare(l.queue)
	l.running = len(batch) > 0
	return batch
}

// fairShare splits a queue into the next batch and the rest. If not all of it fits, each group first
// gets an equal share, so that one wallet's flood does not hold up the others.
func fairShare(queue []*call) (batch, rest []*call) {
	total := 0
	for _, c := range queue {
		total += c.plan.Rows
	}
	if total <= maxRows {
		return queue, nil
	}
	used := map[[2]string]int{}
	for _, c := range queue {
		used[c.group()] = 0
	}
	room := maxRows
	for _, share := range []int{max(1, maxRows/len(used)), maxRows} {
		rest = nil
		for _, c := range queue {
			if group := c.group(); room > 0 && used[group] < share {
				batch, room = append(batch, c), room-c.plan.Rows
				used[group] += c.plan.Rows
			} else {
				rest = append(rest, c)
			}
		}
		queue = rest
	}
	return batch, rest
}
