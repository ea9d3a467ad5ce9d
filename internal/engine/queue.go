package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const (
	// passTime is the longest that later requests may pass one that waits.
	passTime = time.Second
	// A foreign wallet with a queue is read again after pauses between these two.
	firstPause, longestPause = 10 * time.Millisecond, time.Second
)

// waiter is a request that the index could not serve at once.
type waiter struct {
	tx       string
	deadline time.Time
	// After protectedAt, only transactions that hold tokens may pass this one.
	protectedAt time.Time
	signal      chan struct{}

	arrival uint64
	// since is the tick from which a hold in a foreign wallet counts as fresh.
	since   uint32
	attempt *attempt
	served  bool
	// ask wants a verdict. reading is the tick of the survey that will give it.
	ask     bool
	reading uint32
	verdict error
	// locked says that some verdict has found the funds locked. own is what tx held of them then.
	locked bool
	own    token.Quantity
	// probed says that the store was asked about tx, and passes that tx holds tokens.
	probed, passes bool
}

func newWaiter(r *Request, wait time.Duration, since uint32) *waiter {
	now := time.Now()
	return &waiter{
		tx: r.Tx, deadline: now.Add(wait), protectedAt: now.Add(min(passTime, wait/2)),
		signal: make(chan struct{}, 1), since: since,
	}
}

func (q *waiter) wake() {
	select {
	case q.signal <- struct{}{}:
	default:
	}
}

func (q *waiter) late() bool { return !time.Now().Before(q.deadline) }

// arrive notes a new request, and returns the tick that marks its start.
func (w *wallet) arrive() uint32 {
	if w.selects < lastFill {
		w.selects++
	}
	if w.engine.foreign {
		w.tick++
	} else if w.loaded && !w.complete {
		w.fill()
	}
	return w.tick
}

func (w *wallet) takeAtOnce(a *attempt) bool {
	if len(w.queue) > 0 {
		return false
	}
	now := w.engine.now()
	w.expire(now)
	if !w.take(a, now) {
		return false
	}
	w.advise(a, 0, now)
	return true
}

// wait queues q until a has a pick. Instead it may fail, or find that the request is a repeat.
// It is called and returns with the wallet locked.
func (w *wallet) wait(ctx context.Context, q *waiter, a *attempt) (repeated *rules.Claimed, err error) {
	w.enter(q, a)
	defer func() { w.leave(q, err == nil && repeated == nil) }()
	var deadline <-chan time.Time
	for {
		verdict := q.verdict
		q.verdict = nil
		var funds *token.FundsError
		switch {
		case q.served:
			return nil, nil
		case verdict == nil:
		case !errors.As(verdict, &funds):
			return nil, verdict
		default:
			final := !errors.Is(verdict, token.SelectorSufficientButLockedFunds) || !w.admitWaiter(q) || q.late()
			if final || !q.probed {
				if repeated, err := w.probe(ctx, q, funds); err != nil || repeated != nil {
					return repeated, err
				}
			}
			if final && !q.served {
				return nil, verdict
			}
			continue
		}
		if q.locked && deadline == nil {
			deadline = time.After(time.Until(q.deadline))
			if s := w.engine.Store; s != nil {
				defer s.Follow()() //nolint:gocritic // It runs once.
			}
		}
		if err := w.sleep(ctx, q, deadline); err != nil {
			return nil, err
		}
	}
}

// sleep unlocks the wallet until something happens to q.
func (w *wallet) sleep(ctx context.Context, q *waiter, deadline <-chan time.Time) (err error) {
	w.mu.Unlock()
	late := false
	select {
	case <-q.signal:
	case <-deadline:
		late = true
	case <-ctx.Done():
		err = ctx.Err()
	case <-w.engine.ctx.Done():
		err = ErrClosed
	}
	w.mu.Lock()
	if late {
		q.ask = true
		w.dispatch()
	}
	return err
}

// probe asks the store about q's transaction before the request waits or is refused. A settled
// transaction is a conflict and a repeated request has its tokens, whatever the funds.
// It follows the verdict's read, so it sees every claim that the read saw.
func (w *wallet) probe(ctx context.Context, q *waiter, funds *token.FundsError) (*rules.Claimed, error) {
	a := q.attempt
	c := &rules.Claim{Tx: a.Tx, Wallet: a.Wallet, Type: a.Type, Key: a.Key, Params: a.Params}
	if errors.Is(funds, token.SelectorSufficientButLockedFunds) {
		queued, now := max(time.Until(q.deadline), passTime), w.engine.now()
		if w.wantedUntil < now.Add(queued/2) {
			c.Queued, w.wantedUntil = queued, now.Add(queued)
		}
	}
	q.probed = true
	w.mu.Unlock()
	err := w.engine.Claims.Claim(ctx, w.key.TMS, c)
	w.mu.Lock()
	switch {
	case err != nil:
		return nil, err
	case c.Repeated != nil:
		return &c.Claimed, nil
	}
	if q.passes = c.Holds; q.passes {
		w.dispatch()
	}
	return nil, nil
}

// admitWaiter counts q among those that wait for locked funds, if there is room.
func (w *wallet) admitWaiter(q *waiter) bool {
	if q.locked {
		return true
	}
	if q.late() || w.key.Wallet != "" && w.waiting >= w.engine.Settings.MaxWaitersPerWallet {
		return false
	}
	q.locked = true
	w.countWaiter(1)
	w.engine.meters.waits.Add(1)
	w.dispatch()
	return true
}

func (w *wallet) countWaiter(delta int) {
	w.waiting += delta
	w.engine.meters.waiters.Add(float64(delta))
}

// enter queues q. One that comes back from a lost claim gets its old place.
func (w *wallet) enter(q *waiter, a *attempt) {
	if q.arrival == 0 {
		w.arrivals++
		q.arrival = w.arrivals
		w.doubtOwn(q)
	}
	if q.locked {
		w.countWaiter(1)
	}
	q.attempt, q.served, q.verdict, q.reading = a, false, nil, 0
	q.ask = !q.locked || q.late() || !w.loaded
	at, _ := slices.BinarySearchFunc(w.queue, q.arrival, func(other *waiter, arrival uint64) int {
		return cmp.Compare(other.arrival, arrival)
	})
	w.queue = slices.Insert(w.queue, at, q)
	w.dispatch()
}

// doubtOwn has the Locker asked again about what q's transaction held before q began. It may have been
// unlocked elsewhere, and a survey for an older request would still count it as q's own.
func (w *wallet) doubtOwn(q *waiter) {
	if w.engine.Store != nil {
		return // the store names holders itself
	}
	for _, h := range slices.Backward(w.holds) {
		if h.holder == q.tx && h.since < q.since {
			w.release(h.entry, false)
		}
	}
}

// leave takes q out of the queue. Unless it goes on to claim, a pick that it was given is put back.
func (w *wallet) leave(q *waiter, claims bool) {
	if q.locked {
		w.countWaiter(-1)
	}
	q.reading = 0
	switch {
	case claims:
	case q.served:
		w.finish(q.attempt, nil)
	default:
		w.queue = slices.DeleteFunc(w.queue, func(other *waiter) bool { return other == q })
		if len(w.queue) == 0 && w.surveying {
			w.stopSurvey()
		}
		w.dispatch()
	}
}

// dispatch gives free tokens to the queue, oldest first, and arranges what the others need next.
// It runs after anything that could let a request go ahead.
func (w *wallet) dispatch() {
	if len(w.queue) == 0 {
		w.rest()
		return
	}
	now, clock := w.engine.now(), time.Now()
	w.expire(now)
	var (
		served       []*waiter
		barred, asks bool
		unserved     int
	)
	w.queue = slices.DeleteFunc(w.queue, func(q *waiter) bool {
		if (!barred || q.passes) && w.take(q.attempt, now) {
			served = append(served, q)
			return true
		}
		if w.total.Cmp(q.attempt.want.Amount.Add(q.own)) >= 0 {
			unserved++
		} else if q.locked && q.reading == 0 && q.verdict == nil {
			q.ask = true // what it waits for seems to have been spent
		}
		barred = barred || q.locked && !clock.Before(q.protectedAt)
		asks = asks || q.ask
		return false
	})
	for _, q := range served {
		w.advise(q.attempt, unserved, now)
		q.served = true
		q.wake()
	}
	if asks {
		w.startSurvey()
	}
	w.setAlarm(now)
}

// reconsider has the waiters of a transaction that has just got tokens ask again. They may now pass,
// be a repeat, or be waiting for what is their own.
func (w *wallet) reconsider(tx string) {
	for _, q := range w.queue {
		if q.tx == tx {
			q.ask, q.probed = true, false
		}
	}
}

// lookAgain makes every waiter ask for a new verdict, for which no earlier hold counts as fresh.
func (w *wallet) lookAgain() {
	w.tick++
	for _, q := range w.queue {
		q.ask, q.since = true, w.tick
	}
	w.dispatch()
}

// setAlarm wakes the queue when the next hold ends or, in a foreign wallet, the next look is due.
func (w *wallet) setAlarm(now store.Time) {
	if len(w.queue) == 0 {
		w.rest()
		return
	}
	at := store.Forever
	if len(w.holds) > 0 {
		at = w.due
	}
	if w.engine.foreign && w.waiting > 0 {
		if w.nextLook == 0 {
			w.pause = min(max(2*w.pause, firstPause), longestPause)
			w.nextLook = now.Add(w.pause)
		}
		at = min(at, w.nextLook)
	}
	// The store's time is an estimate that can jump, so it is looked at again every so often.
	after := min(time.Duration(at-now), longestPause)
	if w.alarm == nil {
		w.alarm = time.AfterFunc(after, w.ring)
	} else {
		w.alarm.Reset(after)
	}
}

func (w *wallet) ring() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.nextLook != 0 && w.nextLook <= w.engine.now() {
		w.nextLook = 0
		w.lookAgain()
	} else {
		w.dispatch()
	}
}

// rest stops the alarm of a wallet without a queue.
func (w *wallet) rest() {
	if w.alarm != nil {
		w.alarm.Stop()
		w.alarm = nil
	}
	if w.pause != 0 && w.claiming.Load() == 0 {
		w.pause, w.nextLook = 0, 0
	}
}
