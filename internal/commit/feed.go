package commit

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// The change log is polled after pauses that grow from the first to the longest. Polling passes any pooler,
// and costs the writers nothing.
const firstPoll, longestPoll = time.Millisecond, 8 * time.Millisecond

// While nobody waits, the commits that several callers share read the change log only this often.
const readPeriod = 8 * time.Millisecond

// Watcher hears what changed.
type Watcher interface {
	// Changed is given this process's changes before their operation returns, with a Writer of zero. It is given
	// other processes' whenever this one reads the change log, with a Writer that, as an int64, is negative in
	// one of any two processes and positive in the other. One token's changes may come out of order.
	// It must not block or call the store, and may keep the rows but not the slice.
	Changed([]store.Change)
}

// feed brings changes to the watchers.
type feed struct {
	watchers atomic.Pointer[[]Watcher]
	// cursor is the place in the change log, as of the time heard. Only the batcher of commits uses the two.
	cursor    []byte
	heard     time.Time
	connected atomic.Bool
	reads     atomic.Uint64

	mu        sync.Mutex // guards the rest, and orders the writers of watchers
	followers int
	stopPolls context.CancelFunc
}

// Watch tells w of changes until stop is called.
func (s *Store) Watch(w Watcher) (stop func()) {
	s.feed.editWatchers(func(all []Watcher) []Watcher { return append(all, w) })
	return func() {
		s.feed.editWatchers(func(all []Watcher) []Watcher {
			return slices.DeleteFunc(all, func(other Watcher) bool { return other == w })
		})
	}
}

// Watchers returns how many watch the store.
func (s *Store) Watchers() int { return len(s.feed.all()) }

func (f *feed) all() []Watcher {
	if all := f.watchers.Load(); all != nil {
		return *all
	}
	return nil
}

func (f *feed) editWatchers(edit func([]Watcher) []Watcher) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watchers.Store(new(edit(slices.Clone(f.all()))))
}

// publish tells the watchers of changes. It overwrites their Writer.
func (s *Store) publish(changes []store.Change) {
	if len(changes) == 0 {
		return
	}
	for i := range changes {
		c := &changes[i]
		if c.Writer != 0 {
			c.Writer -= s.id
		}
		if c.Kind == store.Reset {
			s.meters.resets.Add(1)
		}
	}
	for _, w := range s.feed.all() {
		w.Changed(changes)
	}
}

// due reports whether the next commit should read the change log.
func (f *feed) due() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.followers > 0 || time.Since(f.heard) >= readPeriod
}

// hear takes in what a commit read from the change log.
func (s *Store) hear(outcome *store.Outcome) {
	s.feed.cursor, s.feed.heard = outcome.Cursor, time.Now()
	s.feed.reads.Add(1)
	s.feed.connected.Store(true)
	if outcome.Gap {
		s.publish([]store.Change{{Kind: store.Reset, Row: &store.Row{}}})
	}
	s.publish(outcome.Changes)
}

// doubt resets the wallets of sets whose commit ended in err, if they may have landed. A process does not
// read its own changes from the log.
func (s *Store) doubt(err error, sets ...store.WriteSet) {
	if errors.Is(err, store.ErrUnknown) {
		for i := range sets {
			s.publish(resetsFor(sets[i].Changes))
		}
	}
}

// Follow keeps the watchers within milliseconds of other processes until stop is called.
func (s *Store) Follow() (stop func()) {
	if s.local != nil {
		return func() {}
	}
	f := &s.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	f.followers++
	if f.followers == 1 {
		var ctx context.Context
		ctx, f.stopPolls = context.WithCancel(context.Background())
		go s.poll(ctx)
	}
	return sync.OnceFunc(func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.followers--
		if f.followers == 0 {
			f.stopPolls()
		}
	})
}

func (s *Store) poll(ctx context.Context) {
	pause := firstPoll
	for reads := s.feed.reads.Load(); s.pause(ctx, pause); reads = s.feed.reads.Load() {
		if s.feed.reads.Load() != reads {
			pause = firstPoll // A commit has just read the log.
			continue
		}
		_, _ = s.commits.Add(nil, "", 0).Wait(ctx) // After a failure, the next poll reads from the same place.
		pause = min(pause+pause/4, longestPoll)
	}
}

// Announce tells every process that payers queue for a wallet until the given time. It does not wait.
func (s *Store) Announce(tms, wallet string, typ token.Type, until store.Time) {
	row := &store.Row{Key: store.Key{TMS: tms}, Wallet: wallet, Type: typ, Until: until}
	s.commit(&store.WriteSet{Until: store.Forever, Changes: []store.Change{{Kind: store.Wanted, Writer: s.id, Row: row}}}, wallet)
}
