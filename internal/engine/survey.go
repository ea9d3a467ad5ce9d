package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const (
	// firstPage is how many of its largest tokens are read when a wallet is first used.
	firstPage = 512
	// growth is the factor by which a read that was too short grows.
	growth = 8
	// readTimeout keeps a stalled read from blocking its wallet for good.
	readTimeout = time.Minute
)

// question is a request that wants a verdict.
type question struct {
	*waiter
	amount    token.Quantity
	maxInputs int
}

// startSurvey reads the wallet for all who ask. One read at a time serves any number of them; those
// who ask meanwhile get the next, since a verdict must come from a read begun after the request.
func (w *wallet) startSurvey() {
	e := w.engine
	if w.surveying || e.ctx.Err() != nil {
		return
	}
	start := w.beginRead()
	var questions []question
	since := start
	for _, q := range w.queue {
		if q.ask {
			q.ask, q.reading, since = false, start, min(since, q.since)
			questions = append(questions, question{q, q.attempt.want.Amount, q.attempt.want.MaxInputs})
		}
	}
	ctx, cancel := context.WithTimeout(e.ctx, readTimeout)
	w.surveying, w.stopSurvey = true, cancel
	cold := !w.loaded
	e.reads.Go(func() {
		defer cancel()
		var err error
		for limit := firstPage; len(questions) > 0 && err == nil; limit *= growth {
			questions, err = w.survey(ctx, questions, read{start, since}, limit, cold && limit == firstPage)
		}
		if e.ctx.Err() != nil {
			err = ErrClosed
		} else if err != nil && !errors.Is(err, token.ErrUnavailable) {
			err = fmt.Errorf("%w: reading wallet %q: %w", token.ErrUnavailable, w.key.Wallet, err)
		}
		e.evict()
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, q := range questions {
			q.answer(start, err)
		}
		w.surveying = false
		w.endRead()
		w.dispatch()
	})
}

// read is one pass over the source. It began at the tick start, for requests no older than since.
type read struct{ start, since uint32 }

// survey reads up to limit of the largest tokens, and returns the questions that those do not settle.
func (w *wallet) survey(ctx context.Context, questions []question, r read, limit int, cold bool) ([]question, error) {
	e := w.engine
	t := newTally(questions, firstPage)
	if e.foreign {
		t.keep = e.Settings.FetcherCacheSize
	}
	more, err := w.scan(ctx, store.TokenQuery{Order: store.Descending, Limit: limit}, t.add)
	var near []store.Change
	if err == nil && more && cold {
		near, err = w.near(ctx, questions[0].amount)
	}
	if err != nil {
		return questions, err
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.dropped {
		return nil, nil
	}
	w.merge(t.rows, r)
	w.merge(near, r)
	if !more && t.rest.IsZero() {
		w.sweep(r.start)
		w.complete = true
	}
	w.loaded = true
	w.fillInLeases(t.rows)
	var open []question
	for _, q := range questions {
		if q.reading != r.start {
			continue
		}
		verdict, own := t.judge(q, !more)
		if verdict == nil {
			open = append(open, q)
			continue
		}
		verdict.Wallet, verdict.Type, q.own = w.key.Wallet, w.key.Type, own
		q.answer(r.start, verdict)
	}
	w.dispatch()
	return open, nil
}

// answer needs the wallet's lock.
func (q question) answer(start uint32, verdict error) {
	if q.reading == start {
		q.verdict, q.reading = verdict, 0
		q.wake()
	}
}

func (w *wallet) scan(ctx context.Context, q store.TokenQuery, yield func(store.Change)) (more bool, err error) {
	q.TMS, q.Wallet, q.Type = w.key.TMS, &w.key.Wallet, w.key.Type
	return w.engine.Source.Scan(ctx, q, func(c store.Change) {
		if c.Borrowed && !w.engine.foreign {
			c.State = store.Gone
		}
		yield(c)
	})
}

func (w *wallet) beginRead() (start uint32) {
	w.reading++
	w.tick++
	return w.tick
}

func (w *wallet) endRead() {
	if w.reading--; w.reading == 0 {
		w.gone = nil
	}
}

// merge takes in what a read found. That beats all that the index knew before the read began, but not
// what it has learnt since.
func (w *wallet) merge(rows []store.Change, r read) {
	for i := range rows {
		c := &rows[i]
		e := w.find(&c.Token)
		if e == nil {
			if version, left := w.gone[w.tie(c.ID)]; !left || c.Version > version || c.Version == 0 {
				w.set(nil, c)
			}
			continue
		}
		h := w.holdOf(e)
		switch old := e.Value.seen < r.start; {
		case c.Version > e.Value.version:
			w.set(e, c)
		case h != nil && h.claim != 0:
		case w.engine.foreign && c.Until == 0 && h != nil && h.since >= r.since:
			// A claim for these very requests was refused, which the source cannot know.
		case old || c.Version == e.Value.version:
			w.set(e, c)
		}
		e.Value.seen = w.tick
	}
}

// fillInLeases adds to a foreign source's rows what claims have found out about their holders.
func (w *wallet) fillInLeases(rows []store.Change) {
	if !w.engine.foreign {
		return
	}
	for i := range rows {
		if c := &rows[i]; c.Until == 0 {
			if e := w.heldAt(w.tie(c.ID)); e != nil {
				if c.Until = store.Forever; w.engine.Store == nil {
					c.Holder = w.holdOf(e).holder
				}
			}
		}
	}
}
