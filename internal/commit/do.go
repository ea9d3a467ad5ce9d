package commit

import (
	"context"
	"errors"
	"sync"

	"go.opentelemetry.io/otel/attribute"

	"github.com/earmark-go/earmark/internal/access"
	"github.com/earmark-go/earmark/internal/batch"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/tracing"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// maxConflicts is how often an operation's commit may conflict before it locks its rows.
const maxConflicts = 3

// Op says where a rule runs.
type Op struct {
	TMS string
	// Group is the wallet or caller on whose behalf it runs. Groups share a full batch fairly.
	Group string
	// Known are rows that the caller has had from the store. They may be out of date.
	Known []*store.Row
	// Undo is set if the rule takes tokens. It is run if the rule may have committed without its caller knowing.
	Undo rules.Undo
	// Spent are tokens that have left the application's table. If the rule deletes the row of one, the watchers
	// are told that it is archived, so that they do not take it for free.
	Spent map[token.ID]bool
	// OnEvents, if set, is given the events that were committed.
	OnEvents func(ctx context.Context, tms string, events []rules.Event)
}

// attempt is the memory that Do works in. It is used again only after a commit, when no batch can still be reading it.
type attempt struct {
	cached cachedRows
	view   rules.View
	set    store.WriteSet
}

var spareAttempts = sync.Pool{New: func() any { return new(attempt) }}

// Do applies a rule atomically and durably, within the scope of ctx's caller. If the rule fails, nothing is
// written. If ctx ends first, Do returns at once and the rule may still be run, so it must share no memory
// that the caller goes on to change.
func Do[T any](ctx context.Context, s *Store, op Op, rule func(*rules.View) (T, error)) (none T, _ error) {
	ctx, span := tracing.Start(ctx, "earmark.commit")
	defer span.End()
	caller := access.Of(ctx)
	a := spareAttempts.Get().(*attempt)
	a.cached = cachedRows{store: s, known: op.Known}
	view, rows, now, fresh := &a.view, rules.Rows(&a.cached), s.Now(), false
	for conflicts := 0; ; {
		if err := ctx.Err(); err != nil {
			return none, err
		}
		result, err := rules.Run(view, op.TMS, now, caller, rows, rule)
		writes := err == nil && view.Wrote()
		switch {
		case view.Missing() || !writes && (!fresh || view.Guessed()):
			// No commit will check this result, so it must rest on one snapshot of the store.
		case !writes:
			return result, err
		default:
			changes := a.set.Changes[:0]
			a.set = view.WriteSet()
			large := len(a.set.Writes) > maxRows
			if s.local == nil && (view.Contended() || large) || conflicts == maxConflicts {
				return doLocked(ctx, s, &op, rule, view.Keys(), large)
			}
			a.set.Changes = appendChanges(changes, a.set.Writes, s.id)
			markSpent(a.set.Changes, op.Spent)
			committed, err := await(ctx, s, &op, s.commit(&a.set, op.Group))
			if mayBeOneSet(err) {
				return doLocked(ctx, s, &op, rule, view.Keys(), true)
			}
			if err != nil {
				return none, err
			}
			if committed {
				op.committed(ctx, view)
				spareAttempts.Put(a)
				return result, nil
			}
			conflicts++
			span.Set(attribute.Int("earmark.conflicts", conflicts))
		}
		snapshot, err := s.load(ctx, op.Group, view.Keys())
		if err != nil {
			return none, err
		}
		rows, now, fresh = snapshot, snapshot.now, true
	}
}

// mayBeOneSet reports an error of a batch for which one of its operations may be to blame. Each then runs alone.
func mayBeOneSet(err error) bool {
	return errors.Is(err, store.ErrBusy) || errors.Is(err, store.ErrRefused)
}

func (op *Op) committed(ctx context.Context, view *rules.View) {
	if events := view.Events(); len(events) > 0 && op.OnEvents != nil {
		op.OnEvents(ctx, op.TMS, events)
	}
}

// await returns the outcome of an operation's commit. If the caller will not learn it, a claim is undone.
func await[In, Out any](ctx context.Context, s *Store, op *Op, call *batch.Call[In, Out]) (Out, error) {
	out, err := call.Wait(ctx)
	if op.Undo.ID != 0 && err != nil && (ctx.Err() != nil || errors.Is(err, store.ErrUnknown)) {
		s.undo(op.TMS, op.Undo, call.Done, &call.Err)
	}
	return out, err
}
