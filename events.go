package earmark

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/access"
	"github.com/earmark-go/earmark/internal/engine"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/token"
)

const (
	// eventStep is how many events are read at once. A page ends once it has read eventsSearched of them, or
	// has eventPageTokens ids.
	eventStep, eventsSearched, eventPageTokens = 100, 2000, 50_000
	// eventPoll is how often a call that waits looks for new events.
	eventPoll = 200 * time.Millisecond
)

// EventKind says what an Event records.
type EventKind string

// The kinds of event.
const (
	EventForceRelease EventKind = "force_release"
	EventFreeze       EventKind = "freeze"
	EventUnfreeze     EventKind = "unfreeze"
	EventRevert       EventKind = "revert"
	EventPrune        EventKind = "prune"
	EventDisplaced    EventKind = "displaced"
	EventReplace      EventKind = "replace"
)

// EventKinds lists every kind of event.
func EventKinds() []EventKind {
	return []EventKind{EventForceRelease, EventFreeze, EventUnfreeze, EventRevert, EventPrune, EventDisplaced, EventReplace}
}

// Event is something that overrode a promise. It was written in the same commit.
type Event struct {
	// ID counts a TMS's events from 1, without a gap. A prune forgets the oldest.
	ID     uint64    `json:"id"`
	At     time.Time `json:"at"`
	Kind   EventKind `json:"kind"`
	Actor  string    `json:"actor"`
	Reason string    `json:"reason,omitempty"`
	Tx     string    `json:"tx,omitempty"`
	Ref    string    `json:"ref,omitempty"`
	// By is the transaction whose settle displaced Tx.
	By string `json:"by,omitempty"`
	// IDs are the tokens concerned, and Wallets their owners. A prune lists neither.
	IDs     []token.ID `json:"ids"`
	Wallets []string   `json:"wallets"`
}

// EventsRequest reads a TMS's events in order.
type EventsRequest struct {
	TMS token.TMSID
	// After is the Next of the page before, or zero to begin.
	After  uint64
	Wallet string
	// Wait is how long to wait if there is no event yet.
	Wait  time.Duration
	Limit int
	// Newest lists backwards: from the latest event, or from the one before After.
	Newest bool
}

// EventPage is one page of events. A filter may leave it short, or empty, before the end.
type EventPage struct {
	Events []Event `json:"events"`
	// Next is the After with which to resume.
	Next uint64 `json:"next"`
	// More says that there are events beyond Next already.
	More bool `json:"more"`
}

// WithActor names who makes the requests under the returned context, for their events. Without it the
// actor is the user that runs the process. The service uses the name of the caller's key.
func WithActor(ctx context.Context, name string) context.Context {
	caller := access.Of(ctx)
	caller.Actor = name
	return access.With(ctx, caller)
}

// Events lists what overrode a promise, in the order of its commits. A consumer that passes on Next misses none,
// unless they are pruned first.
func (e *Earmark) Events(ctx context.Context, r EventsRequest) (EventPage, error) {
	size, err := pageSize(r.Limit)
	if err != nil {
		return EventPage{}, err
	}
	if limit := max(e.engine.Settings.MaxWait, 5*time.Minute); r.Wait < 0 || r.Wait > limit {
		return EventPage{}, fmt.Errorf("%w: a wait of %v is not between zero and %v", token.ErrInvalid, r.Wait, limit)
	}
	if _, err := query(ctx, r.TMS, r.Wallet, ""); err != nil {
		return EventPage{}, err
	}
	deadline := time.Now().Add(r.Wait)
	for {
		page, err := e.eventPage(ctx, &r, size)
		if err != nil || len(page.Events) > 0 || page.More || r.Newest || !time.Now().Before(deadline) {
			return page, err
		}
		r.After = page.Next
		select {
		case <-time.After(min(eventPoll, time.Until(deadline))):
		case <-ctx.Done():
			return EventPage{}, ctx.Err()
		case <-e.engine.Closed():
			return EventPage{}, engine.ErrClosed
		}
	}
}

func (e *Earmark) eventPage(ctx context.Context, r *EventsRequest, size int) (EventPage, error) {
	page, ids := EventPage{Events: []Event{}, Next: r.After, More: true}, 0
	for searched := 0; page.More && len(page.Events) < size && searched < max(size, eventsSearched) && ids < eventPageTokens; {
		// The steps grow while a filter leaves the page short.
		read := rules.ReadEvents{After: page.Next, Limit: min(eventStep, size+4*searched), Newest: r.Newest}
		got, err := do(ctx, e, r.TMS, lookUps, read.Apply)
		if err != nil {
			return EventPage{}, err
		}
		page.Next, page.More, searched = got.Next, got.More, searched+read.Limit
		for _, event := range got.Events {
			if len(page.Events) == size {
				page.Next, page.More = page.Events[size-1].ID, true
				break
			}
			if r.Wallet == "" || slices.Contains(event.Wallets, r.Wallet) {
				page.Events, ids = append(page.Events, eventOf(event)), ids+len(event.IDs)
			}
		}
	}
	return page, nil
}

func eventOf(e rules.Event) Event {
	return Event{
		ID: e.ID, At: e.At.UTC(), Kind: EventKind(e.Kind), Actor: e.Actor, Reason: e.Reason, Tx: e.Tx, Ref: e.Ref, By: e.By,
		IDs: listed(slices.Clone(e.IDs)), Wallets: listed(slices.Clone(e.Wallets)),
	}
}

// report logs and counts the events that an operation has committed.
func (e *Earmark) report(ctx context.Context, tms string, events []rules.Event) {
	for _, event := range events {
		e.events.With("kind", event.Kind).Add(1)
		e.log.InfoContext(ctx, "event", "tms", tms, "id", event.ID, "kind", event.Kind, "actor", event.Actor,
			"reason", event.Reason, "tx", event.Tx, "ref", event.Ref, "tokens", len(event.IDs))
	}
}
