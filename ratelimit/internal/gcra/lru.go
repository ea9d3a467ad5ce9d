package gcra

import (
	"sync"
	"sync/atomic"
	"time"
)

// lru is a hash table whose buckets are also linked in order of use. It is written by hand for when there
// are more wallets than buckets. With sync.Map and container/list, 10,000 wallets then took three times as long.
//
// Any goroutine may call find. The other methods are for one at a time.
type lru struct {
	// chains has the first bucket for each value of a key's low bits.
	chains atomic.Pointer[chains]
	// ring is no bucket: the oldest is newer than it, and the newest older.
	ring bucket
	free []*bucket
	len  int
}

type chains []atomic.Pointer[bucket]

func (c chains) of(key uint64) *atomic.Pointer[bucket] { return &c[key&uint64(len(c)-1)] }

// bucket fills one cache line, so that requests for different wallets write to none in common.
type bucket struct {
	mu sync.Mutex // guards level and now; the key changes only in the lru's methods
	level
	// now is the latest time that the bucket has been asked at, or dropped.
	now time.Duration

	next         atomic.Pointer[bucket] // in its chain
	older, newer *bucket
}

const dropped = -time.Hour

// find returns key's bucket locked, or nil. Beside another method it may miss one, or find one that is dropped.
func (c *lru) find(key uint64) *bucket {
	chains := c.chains.Load()
	if chains == nil {
		return nil
	}
	for b := chains.of(key).Load(); b != nil; b = b.next.Load() {
		b.mu.Lock()
		if b.key == key {
			return b
		}
		b.mu.Unlock()
	}
	return nil
}

// add returns a new bucket, locked.
func (c *lru) add(l level) *bucket {
	if len(c.free) == 0 {
		c.grow()
	}
	b := c.free[len(c.free)-1]
	c.free = c.free[:len(c.free)-1]
	b.mu.Lock()
	b.level = l
	c.chains.Load().push(b)
	c.linkNewest(b)
	c.len++
	return b
}

func (c *lru) touch(b *bucket) {
	b.unlink()
	c.linkNewest(b)
}

// oldest returns that bucket locked.
func (c *lru) oldest() *bucket {
	c.ring.newer.mu.Lock()
	return c.ring.newer
}

// drop takes a locked bucket, and unlocks it.
func (c *lru) drop(b *bucket) {
	b.now = dropped
	b.mu.Unlock()
	link := c.chains.Load().of(b.key)
	for link.Load() != b {
		link = &link.Load().next
	}
	link.Store(b.next.Load())
	b.unlink()
	c.free = append(c.free, b)
	c.len--
}

func (c *lru) clear() {
	c.chains.Store(nil)
	c.ring.older, c.ring.newer, c.free, c.len = nil, nil, nil, 0
}

// grow doubles the room for buckets. None may be free.
func (c *lru) grow() {
	if c.len == 0 {
		c.ring.older, c.ring.newer = &c.ring, &c.ring
	}
	more := make([]bucket, max(c.len, 16))
	c.free = make([]*bucket, len(more), c.len+len(more))
	for i := range more {
		c.free[i] = &more[i]
	}
	wider := make(chains, 4*cap(c.free)) // sparse, as a longer chain costs a mispredicted branch
	for b := c.ring.newer; b != &c.ring; b = b.newer {
		wider.push(b)
	}
	c.chains.Store(&wider)
}

func (c chains) push(b *bucket) {
	first := c.of(b.key)
	b.next.Store(first.Load())
	first.Store(b)
}

func (b *bucket) unlink() { b.older.newer, b.newer.older = b.newer, b.older }

func (c *lru) linkNewest(b *bucket) {
	b.older, b.newer = c.ring.older, &c.ring
	b.older.newer, c.ring.older = b, b
}
