package storetest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/testkit/cases"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

var cancelTests = []test{
	cancelAtEveryPoint, cancelAmongOthers, stalledStore, failingStore, retryWaitsForUndo, retryAfterSlowWrite, hastyRetryIsLocked,
	undoLandsAfterTheRead, slowUndoIsAwaited, laterClaimHidesNoUndo, pinIsNotInDoubt,
}

// fuse cancels a request at the nth point that it passes. There is one on each side of each call to the store.
type fuse struct {
	left   atomic.Int64
	cancel atomic.Pointer[context.CancelFunc]
}

func newFuse(s *spy) *fuse {
	f := &fuse{}
	around := func(_ context.Context, next func() error) error {
		f.burn()
		defer f.burn()
		return next()
	}
	s.aroundReads(around)
	s.aroundWrites(around)
	return f
}

// run reports whether the request reached the nth point.
func (f *fuse) run(ctx context.Context, n int, request func(context.Context) error) (reached bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	f.cancel.Store(&cancel)
	f.left.Store(int64(n))
	err = request(ctx)
	synctest.Wait() // for the undo
	return f.left.Swap(0) <= 0, err
}

func (f *fuse) burn() {
	left := f.left.Add(-1)
	if left == 0 {
		(*f.cancel.Load())()
		runtime.Gosched() // The caller may leave before the call goes on.
	}
}

func cancelAtEveryPoint(t *testing.T, db Database) {
	f := start(t, db)
	fuse := newFuse(f.spy(0))
	tokens := f.Fund(1, 2, 4)
	earlier := f.Hold("a", time.Hour, tokens[0])
	for name, request := range map[string]func(context.Context) error{
		"select": func(ctx context.Context) error { return errorOf(f.On(0).Select(ctx, pay("a", 6))) },
		"keyed":  func(ctx context.Context) error { return errorOf(f.On(0).Select(ctx, cases.Keyed("k", pay("a", 6)))) },
		"many": func(ctx context.Context) error {
			return errorOf(f.On(0).SelectMany(ctx, payMany("a", part(cases.Wallet, 6))))
		},
		"sweep": func(ctx context.Context) error { return errorOf(f.On(0).Sweep(ctx, sweepAll("a"))) },
		"lock": func(ctx context.Context) error {
			return errorOf(f.On(0).Lock(ctx, earmark.LockRequest{Tx: "a", Inputs: ids(tokens)}))
		},
	} {
		failures := 0
		for n, reached := 1, true; reached; n++ {
			f.cluster.restart(0)
			var err error
			reached, err = fuse.run(t.Context(), n, request)
			if err == nil {
				f.Holds("a", tokens...)
				f.Release("a", tokens[1:]...)
			} else {
				require.ErrorIs(t, err, context.Canceled, "%s at point %d", name, n)
				failures++
			}
			f.Holds("a", tokens[0])
			require.Equal(t, earlier.ExpiresAt, f.Status(tokens[0]).ExpiresAt)
			f.CanPay(6)
		}
		require.Positive(t, failures, name)
	}
}

// cancelAmongOthers cancels every other caller while its write shares a batch.
func cancelAmongOthers(t *testing.T, db Database) {
	f := start(t, db)
	f.Fund(cases.Times(60, 1)...)
	f.CanPay(60)
	var cancels sync.Map // by transaction
	for replica := range f.Replicas {
		f.spy(replica).onCommit = func(_ context.Context, batch store.Batch, next func(store.Batch) (store.Outcome, error)) (store.Outcome, error) {
			for _, set := range batch.Sets {
				for _, write := range set.Writes {
					if cancel, found := cancels.Load(write.Key.Name); found {
						cancel.(context.CancelFunc)()
					}
				}
			}
			time.Sleep(time.Millisecond) // so that the next batch fills
			return next(batch)
		}
	}
	errs := cases.Together(60, func(i int) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if i%2 == 1 {
			cancels.Store(fmt.Sprint("tx", i), cancel)
		}
		return errorOf(f.On(i).Select(ctx, pay(fmt.Sprint("tx", i), 1)))
	})
	time.Sleep(promptly)
	synctest.Wait()
	var served []string
	for i, err := range errs {
		if i%2 == 0 || !errors.Is(err, context.Canceled) {
			require.NoError(t, err)
			served = append(served, fmt.Sprint("tx", i))
		}
	}
	require.Less(t, len(served), 60)
	require.ElementsMatch(t, served, txsOf(f.Leases(earmark.LeasesRequest{})))
	f.CanPay(uint64(60 - len(served)))
}

// trouble runs check while a replica's loads, and then its writes, end as fail says. Afterwards nothing
// may be held, and the replica must work again.
func trouble(f *fixture, fail func(context.Context) error, check func(readsWork bool)) {
	var loads, writes atomic.Bool
	while := func(broken *atomic.Bool) hook {
		return func(ctx context.Context, next func() error) error {
			if broken.Load() {
				return fail(ctx)
			}
			return next()
		}
	}
	f.spy(0).aroundReads(while(&loads))
	f.spy(0).aroundWrites(while(&writes))
	f.Hold("holder", 0, f.Fund(10, 10)[0])
	for _, broken := range []*atomic.Bool{&loads, &writes} {
		broken.Store(true)
		check(broken == &writes)
		broken.Store(false)
		time.Sleep(time.Minute) // for what was stalled to end, and for the undo
		f.Holds("a")
		f.CanPay(10)
	}
}

func stalledStore(t *testing.T, db Database) {
	f := start(t, db)
	stall := func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}
	trouble(f, stall, func(bool) {
		for _, amount := range []uint64{10, 20} {
			const deadline = 50 * time.Millisecond
			ctx, cancel := context.WithTimeout(t.Context(), deadline)
			began := time.Now()
			require.ErrorIs(t, errorOf(f.On(0).Select(ctx, pay("a", amount))), context.DeadlineExceeded)
			tookAbout(t, began, deadline)
			cancel()
		}
	})
}

func failingStore(t *testing.T, db Database) {
	f := start(t, db)
	fail := func(context.Context) error { return fmt.Errorf("%w: %w", token.ErrUnavailable, errPlanted) }
	trouble(f, fail, func(readsWork bool) {
		f.Refused(0, pay("a", 10), errPlanted)
		if !readsWork {
			f.Refused(0, pay("a", 20), errPlanted)
			f.Refused(0, pay("a", 30), errPlanted)
		}
	})
}

// undoTime is how long a select waits for its own transaction's fresh claim to be taken back.
const undoTime = 2 * time.Second

// retryWaitsForUndo plays the undo by hand, as a release.
func retryWaitsForUndo(t *testing.T, db Database) {
	f := start(t, db)
	hundred := f.Fund(100)
	f.Select(0, pay("a", 100))
	retry := make(chan cases.Outcome, 1)
	go func() {
		s, err := f.Try(1, pay("a", 100))
		retry <- cases.Outcome{Selection: s, Err: err}
	}()
	stillWaits(t, retry)
	require.NoError(t, errorOf(f.On(0).Release(t.Context(), earmark.ReleaseRequest{Tx: "a"})))
	require.Equal(t, hundred, f.Served(retry).Tokens)

	// Where no undo comes, the verdict is only delayed. The replica that answered the select need not wait.
	began := time.Now()
	f.Refused(1, pay("a", 100), insufficient)
	f.Refused(2, pay("a", 101), insufficient)
	tookAbout(t, began, 0)
	f.Refused(2, pay("a", 100), insufficient)
	require.LessOrEqual(t, time.Since(began), undoTime+promptly)
}

func retryAfterSlowWrite(t *testing.T, db Database) {
	const deadline, slow = 50 * time.Millisecond, 150 * time.Millisecond
	f := start(t, db)
	hundred := f.Fund(100)
	var before atomic.Int64
	f.spy(0).aroundWrites(func(_ context.Context, next func() error) error {
		first := time.Duration(before.Load())
		time.Sleep(first)
		defer time.Sleep(slow - first)
		return next()
	})
	for _, retryOn := range []int{0, 1} {
		for _, landsAfter := range []time.Duration{0, slow / 2, slow} {
			before.Store(int64(landsAfter))
			ctx, cancel := context.WithTimeout(t.Context(), deadline)
			require.ErrorIs(t, errorOf(f.On(0).Select(ctx, pay("a", 100))), context.DeadlineExceeded)
			cancel()
			require.Equal(t, hundred, f.Select(retryOn, pay("a", 100)).Tokens)
			time.Sleep(10 * slow)
			f.Holds("a", hundred...)
			f.Release("a")
		}
	}
}

// giveUp has replica 0 make a claim of a's whose caller leaves, and holds up its undo until the result is called.
// Replica 0 commits nothing else meanwhile.
func (f *fixture) giveUp(amount uint64) (undo func()) {
	ctx, cancel := context.WithCancel(f.t.Context())
	proceed, undone := make(chan struct{}), make(chan struct{})
	var commits atomic.Int64
	f.spy(0).aroundWrites(func(_ context.Context, next func() error) error {
		switch commits.Add(1) {
		case 1:
			defer time.Sleep(time.Millisecond) // so that the caller is gone before the reply
			defer cancel()
		case 2:
			<-proceed
			defer close(undone)
		}
		return next()
	})
	require.ErrorIs(f.t, errorOf(f.On(0).Select(ctx, pay("a", amount))), context.Canceled)
	allow := sync.OnceFunc(func() { close(proceed) })
	undo = func() {
		allow()
		<-undone
		time.Sleep(time.Millisecond)
	}
	f.t.Cleanup(undo)
	return undo
}

func hastyRetryIsLocked(t *testing.T, db Database) {
	f := start(t, db)
	f.Fund(100)
	undo := f.giveUp(100)
	for replica := range 2 {
		require.Equal(t, "0", f.Refused(replica, payNow("a", 100), locked))
		f.Refused(replica, cases.Within(undoTime/10, pay("a", 100)), locked)
		require.ErrorIs(t, errorOf(f.On(replica).Sweep(t.Context(), sweepAll("a"))), locked)
		f.Refused(replica, payNow("a", 101), insufficient)
	}
	undo()
	f.Select(1, payNow("a", 100))
}

// undoLandsAfterTheRead frees the tokens between the read that counts them as the transaction's and the refusal.
func undoLandsAfterTheRead(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(100)
	f.Hold("a", time.Hour, f.Deposit(f.Mint("bob", 1))...)
	undo := f.giveUp(100)
	f.Advance(undoTime)
	f.spy(1).onScan = func(_ context.Context, _ store.Query, next func() error) error {
		defer undo()
		return next()
	}
	require.Equal(t, tokens, f.Select(1, payNow("a", 100)).Tokens)
}

func slowUndoIsAwaited(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(100)
	undo := f.giveUp(100)
	time.AfterFunc(3*undoTime, undo)
	require.Equal(t, tokens, f.Select(0, pay("a", 100)).Tokens)
}

func laterClaimHidesNoUndo(t *testing.T, db Database) {
	f := start(t, db)
	f.Fund(100, 1)
	f.giveUp(100)
	f.Select(1, pay("a", 1))
	f.Refused(1, payNow("a", 100), locked)
}

func pinIsNotInDoubt(t *testing.T, db Database) {
	f := start(t, db)
	f.Secure("a", "hash", f.Fund(100)...)
	for replica := range f.Replicas {
		f.Refused(replica, payNow("a", 100), insufficient)
	}
}
