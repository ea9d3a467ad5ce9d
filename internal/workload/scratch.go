package workload

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const dropTimeout = 5 * time.Minute

// Settings returns the settings for a run: those of base that shape selection, and the workload's own
// limits, precision and leases, without which its figures and its check would mean nothing.
func (w *Workload) Settings(base config.Selector) config.Selector {
	s := config.Selector{
		Strategy: base.Strategy, MaxInputs: base.MaxInputs, MaxChangeOutputs: base.MaxChangeOutputs,
		FetcherCacheSize: base.FetcherCacheSize, MaxWaitersPerWallet: maxCallers,
	}
	if w.opts.Amounts == Wide {
		s.Precision = token.MaxPrecision
	}
	if w.flooded {
		s.RateLimit = walletRate
	}
	return s
}

// RunOn plays the workload through one Earmark on each of stores, which must lead to the same data. It
// works in a new TMS, and removes that even if ctx is cancelled.
func (w *Workload) RunOn(ctx context.Context, base config.Selector, stores ...store.Store) (_ Result, err error) {
	tms := token.TMSID{Network: "bench-" + rand.Text()[:12]}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), dropTimeout)
		defer cancel()
		if dropErr := stores[0].Drop(ctx, tms.String()); dropErr != nil {
			err = errors.Join(err, fmt.Errorf("the scratch TMS %s was left behind: %w", tms, dropErr))
		}
	}()
	var (
		books Books
		doors []Door
	)
	for _, s := range stores {
		e, err := earmark.New(s, earmark.Config{Selector: w.Settings(base)})
		if err != nil {
			return Result{}, err
		}
		defer e.Close()
		books, doors = e, append(doors, e)
	}
	return w.Run(ctx, tms, books, doors...)
}
