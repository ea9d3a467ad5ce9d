package ratelimit

import (
	"context"
	"strconv"
	"time"
)

// Store keeps the buckets of a SharedLimiter where all processes reach them.
type Store interface {
	// Take charges one request to each bucket in turn, and returns a wait for each: zero if it was
	// charged, else the time until it could be. A bucket may come more than once. An error means
	// that the store has failed. It is logged, so it must hold no secret.
	Take(ctx context.Context, buckets []Bucket) (waits []time.Duration, err error)
	Close() error
}

// Bucket names one allowance and gives its size. Both durations are whole microseconds.
type Bucket struct {
	Scope, Wallet string
	// Interval is the time in which one request is earned back.
	Interval time.Duration
	// Refill is the time in which the whole burst is.
	Refill time.Duration
}

// Key returns a string that no other scope and wallet share.
func (b Bucket) Key() string { return strconv.Itoa(len(b.Scope)) + ":" + b.Scope + ":" + b.Wallet }
