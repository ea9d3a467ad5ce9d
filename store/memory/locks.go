package memory

import "github.com/earmark-go/earmark/store"

// locks are the stripes that one op holds. It waits only while it holds none, or for all of them in
// order, so no two ops wait for each other.
type locks struct {
	now  store.Time
	held []uint8
	has  [stripes]bool
	// clashed says that the stripe busy could not be had. The op's reads have meant nothing since,
	// and it must start again.
	clashed bool
	busy    uint8
}

// enter returns the stripe of a hash, locked, or nil if it cannot be had.
func (v *view) enter(hash uint64) *stripe {
	i := stripeOf(hash)
	s := &v.stripes[i]
	switch {
	case v.has[i]:
		return s
	case v.clashed:
		return nil
	case s.mu.TryLock():
		if v.keep(i); s.used <= v.now {
			return s
		}
	}
	v.clashed, v.busy = true, i
	return nil
}

func (v *view) keep(i uint8) { v.held, v.has[i] = append(v.held, i), true }

// await trades the stripes held for the one that clashed, or for all.
func (v *view) await(all bool) {
	v.unlock()
	first, last := int(v.busy), int(v.busy)
	if all {
		first, last = 0, stripes-1
	}
	for i := first; i <= last; i++ {
		v.stripes[i].mu.Lock()
		v.keep(uint8(i))
	}
}

func (v *view) unlock() {
	for _, i := range v.held {
		s := &v.stripes[i]
		s.used, v.has[i] = max(s.used, v.now), false
		s.mu.Unlock()
	}
	v.held, v.clashed = v.held[:0], false
}
