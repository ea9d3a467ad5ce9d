package commit

import (
	"context"
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/batch"
	"github.com/earmark-go/earmark/store"
)

// commitCall is a write set on its way to the store, or nil to read the change log. Its result says whether
// it was committed.
type commitCall = batch.Call[*store.WriteSet, bool]

func (s *Store) commit(set *store.WriteSet, group string) *commitCall {
	if s.local == nil {
		return s.commits.Add(set, group, len(set.Writes))
	}
	return batch.Finished[*store.WriteSet](s.commitLocal(set))
}

func (s *Store) commitLocal(set *store.WriteSet) (committed bool, _ error) {
	if s.open.Err() != nil {
		return false, store.ErrClosed
	}
	outcome, err := s.Commit(context.Background(), store.Batch{Sets: []store.WriteSet{*set}})
	if err != nil || len(outcome.Conflicts) > 0 {
		return false, unavailable(err)
	}
	s.publish(set.Changes)
	return true, nil
}

// commitBatch sends the sets in one commit. Of two that have a row in common, the later one conflicts.
func (s *Store) commitBatch(calls []*commitCall) {
	var others []*commitCall
	sent := make([]*commitCall, 0, len(calls))
	sets := make([]store.WriteSet, 0, len(calls))
	taken := s.taken
	defer clear(taken)
	overlaps := func(w store.Write) bool { return taken[hash(&w.Key)] }
	for _, c := range calls {
		if c.In == nil || slices.ContainsFunc(c.In.Writes, overlaps) {
			others = append(others, c)
			continue
		}
		for i := range c.In.Writes {
			taken[hash(&c.In.Writes[i].Key)] = true
		}
		sent, sets = append(sent, c), append(sets, *c.In)
	}

	conflicts, err := s.send(sets)
	for i, c := range sent {
		c.Finish(err == nil && !slices.Contains(conflicts, i), err)
	}
	for _, c := range others {
		c.Finish(false, err)
	}
}

// send commits sets, and tells the cache and the watchers what they and other processes changed.
func (s *Store) send(sets []store.WriteSet) (conflicts []int, _ error) {
	if err := s.enter(); err != nil {
		return nil, err
	}
	defer s.busy.Done()
	// Close does not cut this short, since a commit that is given up may still land.
	ctx, cancel := context.WithTimeout(context.Background(), batchTimeout)
	defer cancel()
	next := store.Batch{Sets: sets}
	if len(sets) <= 1 || s.feed.due() {
		next.Reader, next.Cursor = s.id, s.feed.cursor
	}
	outcome, err := s.Commit(ctx, next)
	if err != nil {
		s.doubt(err, sets...)
		return nil, unavailable(err)
	}
	s.setClock(outcome.Now)
	if next.Reader != 0 {
		s.hear(&outcome)
	}
	if len(outcome.Conflicts) > 0 {
		s.feed.heard = time.Time{} // The hints are out of date.
	}
	if len(sets) > 0 {
		s.meters.batchSize.Observe(float64(len(sets)))
		s.meters.conflicts.Add(float64(len(outcome.Conflicts)))
	}
	changes := s.changes
	for i := range sets {
		if !slices.Contains(outcome.Conflicts, i) {
			s.cache.update(sets[i].Writes)
			changes = append(changes, sets[i].Changes...)
		}
	}
	s.publish(changes)
	clear(changes)
	s.changes = changes[:0]
	return outcome.Conflicts, nil
}
