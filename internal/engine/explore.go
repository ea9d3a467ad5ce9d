package engine

import (
	"context"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// A wallet with more tokens than the first page is read further in the background, as it is used. One of
// ordinary size is soon read whole. A larger one never is: good picks need only the tokens near what is asked for.
const (
	// A fill reads firstPage tokens for each select that the wallet has served, at these two counts.
	firstFill, lastFill = 8, 64
	// explorePage is how many tokens are read after a pick that was not exact, up to an index of maxExplored.
	explorePage, maxExplored = 32, 1 << 17
	// Every so many of those reads are of the smallest tokens, so that dust is found.
	dustEvery = 16
	maxRest   = 1024
)

// explorer runs one background read at a time.
type explorer struct {
	busy bool
	// filled is the count of selects at the last fill.
	filled, reads int
	// After a read that found nothing new, rest chances are passed up. The rest doubles while that goes on.
	rest, skip int
}

// fill reads the largest free tokens, if the wallet has been used enough to be worth it.
func (w *wallet) fill() {
	x, due := &w.explorer, 0
	for _, n := range [...]int{firstFill, lastFill} {
		if w.selects >= n {
			due = n
		}
	}
	if x.busy || x.filled >= due {
		return
	}
	x.busy, x.filled = true, due
	limit := max(min(due*firstPage, w.engine.Settings.FetcherCacheSize/2), 1)
	w.readBehind(store.TokenQuery{Order: store.Descending, Limit: limit}, func(more bool, _ int) {
		x.busy, w.complete = false, w.complete || !more
	})
}

// explore reads the tokens that could pay an amount exactly, alone or in a pair, for the next such request.
func (w *wallet) explore(amount token.Quantity) {
	x := &w.explorer
	if x.busy || w.engine.foreign || x.filled < lastFill || w.len() >= maxExplored || w.engine.full() {
		return
	}
	if x.skip--; x.skip >= 0 {
		return
	}
	q := store.TokenQuery{Limit: explorePage}
	if x.reads++; x.reads%dustEvery != 0 {
		if amount.Cmp(w.free.Largest()) > 0 {
			amount = amount.Div(2)
		}
		q.After = w.at(amount)
	}
	x.busy = true
	w.readBehind(q, func(_ bool, added int) {
		if x.rest = min(2*x.rest+1, maxRest); added > 0 {
			x.rest = 0
		}
		x.busy, x.skip = false, x.rest
	})
}

// readBehind merges the free tokens that q lists, and then calls done with the wallet locked.
// If the read fails, the index stays as good as it was.
func (w *wallet) readBehind(q store.TokenQuery, done func(more bool, added int)) {
	e := w.engine
	if e.ctx.Err() != nil {
		return
	}
	start := w.beginRead()
	e.reads.Go(func() {
		ctx, cancel := context.WithTimeout(e.ctx, readTimeout)
		defer cancel()
		rows, more, err := w.readFree(ctx, q)
		e.evict()
		w.mu.Lock()
		defer w.mu.Unlock()
		before := w.len()
		if !w.dropped {
			w.merge(rows, read{start: start})
		}
		w.endRead()
		done(more || err != nil, w.len()-before)
		w.dispatch()
	})
}

// near reads the tokens around an amount and the smallest, so that the first pick from a large wallet
// is about as good as one from all of it.
func (w *wallet) near(ctx context.Context, amount token.Quantity) (all []store.Change, err error) {
	for _, q := range []store.TokenQuery{{After: w.at(amount)}, {After: w.at(amount), Order: store.Descending}, {}} {
		q.Limit = 2 * explorePage
		rows, _, err := w.readFree(ctx, q)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return all, nil
}

func (w *wallet) readFree(ctx context.Context, q store.TokenQuery) (rows []store.Change, more bool, err error) {
	q.FreeAt = w.engine.now()
	more, err = w.scan(ctx, q, func(c store.Change) { rows = append(rows, c) })
	return rows, more, err
}

// at returns the place in a list just before the tokens worth amount.
func (w *wallet) at(amount token.Quantity) *token.Token {
	return &token.Token{Wallet: w.key.Wallet, Type: w.key.Type, Amount: amount}
}
