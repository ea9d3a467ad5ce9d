package sqlstore

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// guesser is the base of the guessing lane. Whatever it has no idea of, it takes to be absent.
type guesser struct {
	mu      sync.Mutex // guards the memos
	tokens  Memo[TokenKey, store.Row]
	records Memo[RecordKey, store.Record]

	// Only the lane uses these.
	claim   store.Claim
	sheet   sheet
	changes []store.Change
}

func (g *guesser) token(key TokenKey) store.Row {
	if g.claim != nil {
		if row, ok := g.claim.Guess(key.ID); ok {
			return row
		}
	}
	row := g.tokens.Get(key)
	row.ID = key.ID
	return row
}

func (g *guesser) record(key RecordKey) store.Record {
	rec := g.records.Get(key)
	rec.Key = key.Key
	return rec
}

// remember keeps the leases that sh wrote, since their next op will probably come through this process.
func (g *guesser) remember(sh *sheet, failed []int) {
	keep := func(op int) bool { return sh.rows() <= 4*maxRows && !slices.Contains(failed, op) }
	g.mu.Lock()
	defer g.mu.Unlock()
	for i := range sh.tokens.list {
		c := &sh.tokens.list[i]
		g.tokens.Set(c.key, &c.new, c.new.Holder != "" && keep(c.op))
	}
	for i := range sh.records.list {
		c := &sh.records.list[i]
		g.records.Set(c.key, &c.new, !c.new.Closed && !c.new.Void() && keep(c.op))
	}
}

// runGuessed sends the calls whose rows can be guessed, and passes the others to the locking lane.
func (s *Store) runGuessed(calls []*call) (left []*call) {
	sent, polls, left := s.guess(s.withoutAbandoned(calls))
	if len(sent)+len(polls) == 0 {
		return left
	}
	g := &s.guesser
	batch := g.sheet.batch(len(sent), s.id)
	batch.GuessedAt = g.sheet.now
	ctx, cancel := context.WithTimeout(context.Background(), batchTimeout)
	defer cancel()
	reply, err := s.backend.Swap(ctx, batch)
	s.swaps.Add(1)
	switch {
	case errors.Is(err, ErrContended), errors.Is(err, ErrRefused):
		s.locking.push(sent...)
	case err != nil:
		s.watchers.Reset() // the database may have restarted and lost its log
		s.finishAll(sent, unavailable(err))
	default:
		s.publish(reply)
		s.report(sent, batch, reply)
	}
	s.finishAll(polls, nil)
	return left
}

// guess applies calls to the guesser's sheet, as long as it has room.
func (s *Store) guess(calls []*call) (sent, polls, left []*call) {
	g := &s.guesser
	var unguessed []*call
	defer func() { s.locking.push(unguessed...) }()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sheet.reset(g, s.Now())
	sent = make([]*call, 0, len(calls))
	for i, c := range calls {
		if g.sheet.rows() > 2*maxRows {
			return sent, polls, calls[i:]
		}
		g.claim, g.sheet.op = c.plan.Claim, len(sent)
		if _, isPoll := c.op.(poll); isPoll {
			polls = append(polls, c)
		} else if kept, _ := g.sheet.apply(c.tms, c.op, g.sheet.checkable); kept {
			sent = append(sent, c)
		} else {
			unguessed = append(unguessed, c)
		}
	}
	return sent, polls, nil
}

// publish tells the watchers what other processes and the batch did.
func (s *Store) publish(reply Reply) {
	g := &s.guesser
	s.setClock(reply.Now)
	g.remember(&g.sheet, reply.Failed)
	changes, whole := decodeNews(g.changes[:0], reply.News)
	if reply.Gap || !whole {
		s.watchers.Reset()
		changes = changes[:0]
	}
	for i := range changes {
		changes[i].Peer -= s.id
	}
	changes = g.sheet.changes(changes, reply.Failed)
	s.watchers.Changed(changes)
	if len(changes) <= 16*maxRows {
		g.changes = changes
	}
}

func (s *Store) report(sent []*call, batch *Batch, reply Reply) {
	if len(sent) > 0 {
		s.batchSize.Observe(float64(len(sent)))
	}
	for op, c := range sent {
		if !slices.Contains(reply.Failed, op) {
			s.finish(c, nil)
			continue
		}
		var missed []token.ID
		for _, i := range reply.Missed {
			if w := &batch.Tokens[i]; w.Op == op {
				missed = append(missed, w.New.ID)
			}
		}
		if c.plan.Claim != nil && missed != nil {
			if err := c.plan.Claim.Missed(missed); err != nil {
				s.finish(c, err)
				continue
			}
		}
		s.locking.push(c)
	}
}

func (s *Store) finishAll(calls []*call, err error) {
	for _, c := range calls {
		s.finish(c, err)
	}
}
