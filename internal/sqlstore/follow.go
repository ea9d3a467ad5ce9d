package sqlstore

import (
	"context"
	"sync"
	"time"

	"github.com/earmark-go/earmark/store"
)

// The change log is polled after pauses that grow from the first to the longest. LISTEN would not pass a
// pooler, and NOTIFY makes every commit take one global lock.
const firstPoll, longestPoll = time.Millisecond, 8 * time.Millisecond

// follower polls for as long as anyone follows.
type follower struct {
	mu    sync.Mutex // guards the rest
	users int
	stop  context.CancelFunc
}

// poll is an op that only makes the guessing lane read the change log.
type poll struct{}

func (poll) Apply(store.View) error { return nil }
func (poll) Plan() store.Plan       { return store.Plan{} }

// Follow implements store.Store.
func (s *Store) Follow() (stop func()) {
	f := &s.follower
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.users++; f.users == 1 {
		var ctx context.Context
		ctx, f.stop = context.WithCancel(context.Background())
		go s.follow(ctx)
	}
	return sync.OnceFunc(func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.users--; f.users == 0 {
			f.stop()
		}
	})
}

func (s *Store) follow(ctx context.Context) {
	pause := firstPoll
	for swaps := s.swaps.Load(); s.pause(ctx, pause); swaps = s.swaps.Load() {
		if s.swaps.Load() != swaps {
			pause = firstPoll // a write has just read the log
			continue
		}
		_ = s.Do(ctx, "", poll{}) // a failure reaches the watchers as a reset
		pause = min(pause+pause/4, longestPoll)
	}
}
