package workload

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/earmark-go/earmark/token"
)

// round is a stretch of work. It ends for a caller at the first of its two limits.
type round struct {
	callers []*caller
	wallets []wallet
	// each is the most operations for one caller; zero means no limit.
	each     int
	duration time.Duration
	// period, if not zero, is the time between the starts of one caller's operations.
	period time.Duration
}

// tally is what callers did in one round.
type tally struct {
	done, failed, denied, inputs int
	// growth is the number of tokens made less the number spent.
	growth     int
	firstError error
	latencies  histogram
	elapsed    time.Duration
}

func (t *tally) merge(other *tally) {
	t.done, t.failed, t.denied = t.done+other.done, t.failed+other.failed, t.denied+other.denied
	t.inputs, t.growth = t.inputs+other.inputs, t.growth+other.growth
	t.firstError = cmp.Or(t.firstError, other.firstError)
	t.latencies.merge(&other.latencies)
}

// play returns once every operation that it began has ended.
func (r round) play(ctx context.Context) (*tally, error) {
	for _, c := range r.callers {
		c.tally = tally{}
	}
	group, ctx := errgroup.WithContext(ctx)
	started := time.Now()
	for i, c := range r.callers {
		group.Go(func() error { return r.loop(ctx, c, started, r.period*time.Duration(i)/time.Duration(len(r.callers))) })
	}
	err := group.Wait()
	total := &tally{elapsed: time.Since(started)}
	for _, c := range r.callers {
		total.merge(&c.tally)
	}
	return total, err
}

// loop reads the clock once for each operation, unless it is paced: one's end is the next one's start.
func (r round) loop(ctx context.Context, c *caller, started time.Time, due time.Duration) error {
	t, now := &c.tally, time.Since(started)
	for left := cmp.Or(r.each, math.MaxInt); left > 0 && max(now, due) < r.duration; left-- {
		if due > now {
			select {
			case <-time.After(due - now):
			case <-ctx.Done():
				return ctx.Err()
			}
			now = time.Since(started)
		}
		err := c.operate(ctx, &r.wallets[c.rng.IntN(len(r.wallets))])
		began := now
		now, due = time.Since(started), due+r.period
		switch {
		case err == nil:
			t.done, t.inputs = t.done+1, t.inputs+len(c.payment.Tokens)
			t.latencies.add(now - began)
		case errors.Is(err, ErrBroken), ctx.Err() != nil:
			return err
		default:
			t.failed, t.firstError = t.failed+1, cmp.Or(t.firstError, err)
			if errors.Is(err, token.SelectorRateLimited) {
				t.denied++
			}
		}
	}
	return nil
}
