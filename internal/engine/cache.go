package engine

import (
	"hash/maphash"
	"sync/atomic"
)

const (
	// walletCost is what an empty index counts for, in tokens.
	walletCost = 8
	shortcuts  = 1 << 13
)

func (e *Engine) find(key Key) *wallet {
	shortcut := e.shortcut(key)
	w := shortcut.Load()
	if w != nil && w.key == key {
		return w
	}
	e.mu.RLock()
	defer e.mu.RUnlock()
	if w = e.wallets[key]; w != nil {
		shortcut.Store(w)
	}
	return w
}

func (e *Engine) shortcut(key Key) *atomic.Pointer[wallet] {
	hash := maphash.String(e.seed, key.TMS) + 3*maphash.String(e.seed, key.Wallet) + 5*maphash.String(e.seed, string(key.Type))
	return &e.shortcuts[hash%shortcuts]
}

// lock returns key's wallet, locked. It makes one if there is none.
func (e *Engine) lock(key Key) *wallet {
	for {
		w := e.find(key)
		if w == nil {
			w = e.add(key)
		}
		w.mu.Lock()
		if !w.dropped {
			if !w.used {
				w.used = true
			}
			return w
		}
		w.mu.Unlock()
	}
}

func (e *Engine) add(key Key) *wallet {
	e.evict()
	e.mu.Lock()
	defer e.mu.Unlock()
	w := e.wallets[key]
	if w == nil {
		w = &wallet{engine: e, key: key, used: true}
		w.size, w.seed = &e.size, e.seed
		e.wallets[key] = w
		e.size.Add(walletCost)
	}
	return w
}

func (e *Engine) full() bool { return e.size.Load() > int64(e.Settings.FetcherCacheSize) }

// evict drops idle wallets if the cache is full. One that was used since the last eviction gets a
// second chance. It frees an eighth of the cache, so that the walk is rare.
func (e *Engine) evict() {
	if !e.full() {
		return
	}
	goal := int64(e.Settings.FetcherCacheSize - e.Settings.FetcherCacheSize/8)
	e.mu.Lock()
	defer e.mu.Unlock()
	for range 2 {
		for _, w := range e.wallets {
			if e.size.Load() <= goal {
				return
			}
			w.mu.Lock()
			if !w.used && len(w.queue) == 0 && w.reading == 0 && w.claiming.Load() == 0 {
				e.drop(w)
			}
			w.used = false
			w.mu.Unlock()
		}
	}
}

// drop needs both locks.
func (e *Engine) drop(w *wallet) {
	w.clear()
	w.dropped = true
	delete(e.wallets, w.key)
	e.shortcut(w.key).CompareAndSwap(w, nil)
	e.size.Add(-walletCost)
}

// Reset implements store.Watcher. It forgets every index.
func (e *Engine) Reset() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, w := range e.wallets {
		w.mu.Lock()
		if len(w.queue) == 0 {
			e.drop(w)
		} else {
			w.clear()
			w.loaded, w.complete, w.selects, w.explorer.filled = false, false, 0, 0
			w.lookAgain()
		}
		w.mu.Unlock()
	}
}

// Refresh says that a wallet has changed in a source that cannot say so itself.
func (e *Engine) Refresh(key Key) {
	if w := e.find(key); w != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.loaded = false
		w.lookAgain()
	}
}

// Waiters returns the number of requests that queue for a wallet in this process.
func (e *Engine) Waiters(key Key) int {
	w := e.find(key)
	if w == nil {
		return 0
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.waiting
}
