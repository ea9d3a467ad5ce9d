package engine

import (
	"runtime"
	"sync"
)

// spins is how often a busy mutex is tried, which takes a microsecond or two. On one core it would be in vain.
var spins = min(runtime.GOMAXPROCS(0)-1, 1) * 2000

// mutex is held for less time than it takes to park a goroutine and wake it. A sync.Mutex parks at once
// if any other goroutine could run, so this one first keeps trying.
type mutex struct{ sync.Mutex }

func (m *mutex) Lock() {
	for range spins {
		if m.TryLock() {
			return
		}
	}
	m.Mutex.Lock()
}
