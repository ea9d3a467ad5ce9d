package engine

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
)

// upkeep is the goroutine that tidies the store.
type upkeep struct {
	running atomic.Bool
	mu      sync.Mutex // guards stop, and orders Start against Shutdown
	stop    func()
}

// Start begins the background work unless it is running. It fails if the engine is closed.
func (e *Engine) Start() error {
	u := &e.upkeep
	if u.running.Load() {
		return nil
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if e.ctx.Err() != nil {
		return ErrClosed
	}
	if u.running.Swap(true) {
		return nil
	}
	ctx, cancel := context.WithCancel(e.ctx)
	var done sync.WaitGroup
	done.Go(func() { e.tidyEvery(ctx, e.Settings.LeaseCleanupTickPeriod) })
	u.stop = func() {
		cancel()
		done.Wait()
	}
	return nil
}

// Shutdown ends the background work until the next Start.
func (e *Engine) Shutdown() {
	u := &e.upkeep
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.running.Swap(false) {
		u.stop()
	}
}

func (e *Engine) tidyEvery(ctx context.Context, period time.Duration) {
	ticks := time.NewTicker(period)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		if err := e.tidy(ctx); err != nil && ctx.Err() == nil {
			e.Logger.WarnContext(ctx, "could not tidy expired leases", "error", err)
		}
	}
}

func (e *Engine) tidy(ctx context.Context) error {
	if e.Store != nil {
		if err := rules.Tidy(ctx, e.Store, ""); err != nil {
			return err
		}
	}
	if e.Tidy != nil {
		if err := e.Tidy(ctx); err != nil {
			return err
		}
	}
	return e.Measure(ctx)
}

// Measure brings up to date the gauges that no request sets.
func (e *Engine) Measure(ctx context.Context) error {
	if !e.meters.on {
		return nil
	}
	if limiter, ok := e.Limiter.(interface{ Len() int }); ok {
		e.meters.buckets.Set(float64(limiter.Len()))
	}
	if e.Store == nil {
		return nil
	}
	oldest := store.Forever
	for page, err := range rules.Pages(ctx, e.Store, store.RecordQuery{Limit: 4096}) {
		if err != nil {
			return err
		}
		for i := range page {
			oldest = min(oldest, cmp.Or(page[i].PinnedAt, store.Forever))
		}
	}
	e.meters.oldestPin.Set(time.Duration(max(0, e.now()-oldest)).Seconds())
	return nil
}
