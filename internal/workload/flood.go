package workload

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
)

// Rates are in requests a second.
const (
	walletRate = 100
	floodRate  = 100 * walletRate
	// pacedRate is for all the other wallets together. No store is saturated by it, so a queue in the
	// figures is the flood's doing.
	pacedRate = 2000
	flooders  = 32
)

// Flood is what the noisy wallet got, and the others' p99 before it began.
type Flood struct {
	Admitted   int     `json:"admitted"`
	Denied     int     `json:"denied"`
	QuietP99Ms float64 `json:"quietP99Ms"`
}

// pace returns the period that keeps each wallet at a quarter of its limit or less.
func (r *run) pace() time.Duration {
	return time.Duration(r.callers) * time.Second / time.Duration(min(pacedRate, r.wallets*walletRate/4))
}

// timeFlooded times the callers twice: alone, and beside the flood.
func (r *run) timeFlooded(ctx context.Context) (Result, error) {
	quiet, err := r.timePlain(ctx)
	if err != nil {
		return Result{}, err
	}
	var (
		result Result
		flood  *tally
	)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		flood, err = round{callers: r.flooders, wallets: r.noisy, duration: r.opts.Duration, period: flooders * time.Second / floodRate}.play(ctx)
		return err
	})
	group.Go(func() (err error) {
		result, err = r.timePlain(ctx)
		return err
	})
	if err := group.Wait(); err != nil {
		return Result{}, err
	}
	result.Flood = &Flood{Admitted: flood.done, Denied: flood.denied, QuietP99Ms: quiet.P99Ms}
	return result, nil
}
