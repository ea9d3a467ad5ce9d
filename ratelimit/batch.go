package ratelimit

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"
)

const (
	maxBatch = 256
	// A call to the store goes on this long past the timeout. To cut it short would close its
	// connection, and a new one might never be ready within the timeout.
	callGrace = 5 * time.Second
)

// batcher makes one call to the store at a time, with the requests that came during the last.
type batcher struct {
	store   Store
	health  *health
	timeout time.Duration
	open    context.Context
	cancel  context.CancelFunc

	mu      sync.Mutex // guards the fields below, and the buckets of queued batches
	queue   []*batch
	sending bool
}

type batch struct {
	buckets []Bucket
	began   time.Time
	// timer belongs to the batch, not to its callers, so that a stalled store is noticed even if
	// every caller has a shorter deadline. Whoever gets in first, it or the reply, ends the batch.
	timer *time.Timer

	done  chan struct{} // closed once waits and err are set
	waits []time.Duration
	err   error
}

func newBatcher(store Store, health *health, timeout time.Duration) *batcher {
	open, cancel := context.WithCancel(context.Background())
	return &batcher{store: store, health: health, timeout: timeout, open: open, cancel: cancel}
}

// take returns within the timeout, even if the store ignores its context.
func (q *batcher) take(ctx context.Context, bucket Bucket) (time.Duration, error) {
	b, place := q.join(bucket)
	select {
	case <-b.done:
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	if b.err != nil {
		return 0, b.err
	}
	return b.waits[place], nil
}

func (q *batcher) join(bucket Bucket) (b *batch, place int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.dropExpired()
	if n := len(q.queue); n == 0 || len(q.queue[n-1].buckets) == maxBatch {
		q.queue = append(q.queue, q.newBatch())
	}
	b = q.queue[len(q.queue)-1]
	b.buckets = append(b.buckets, bucket)
	if !q.sending {
		q.sending = true
		go func() {
			for b := q.next(); b != nil; b = q.next() {
				q.send(b)
				runtime.Gosched() // lets the callers that were just woken join the next batch
			}
		}()
	}
	return b, len(b.buckets) - 1
}

func (q *batcher) newBatch() *batch {
	b := &batch{began: time.Now(), done: make(chan struct{})}
	b.timer = time.AfterFunc(q.timeout, func() { q.end(b, nil, fmt.Errorf("no answer within %v", q.timeout)) })
	return b
}

func (q *batcher) dropExpired() {
	for len(q.queue) > 0 && time.Since(q.queue[0].began) >= q.timeout {
		q.queue = q.queue[1:]
	}
}

func (q *batcher) next() (b *batch) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.dropExpired()
	if q.sending = len(q.queue) > 0; q.sending {
		b, q.queue = q.queue[0], q.queue[1:]
	}
	return b
}

func (q *batcher) send(b *batch) {
	ctx, cancel := context.WithTimeout(q.open, q.timeout+callGrace)
	defer cancel()
	waits, err := q.store.Take(ctx, b.buckets)
	if err == nil && len(waits) != len(b.buckets) {
		err = fmt.Errorf("%d answers to %d requests", len(waits), len(b.buckets))
	}
	if b.timer.Stop() {
		q.end(b, waits, err)
	}
}

func (q *batcher) end(b *batch, waits []time.Duration, err error) {
	q.health.record(b.began, err)
	b.waits, b.err = waits, err
	close(b.done)
}

func (q *batcher) close() error {
	q.cancel()
	return q.store.Close()
}
