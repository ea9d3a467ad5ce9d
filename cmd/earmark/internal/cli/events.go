package cli

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/token"
)

const (
	// followWait is how long one request waits for an event: less than the minute that proxies allow.
	followWait  = 25 * time.Second
	followPause = time.Second
	// shownIDs is how many of an event's tokens a table names. JSON has them all.
	shownIDs = 3
)

type eventsCmd struct {
	Wallet string        `placeholder:"WALLET" help:"Only those that concern this wallet."`
	After  uint64        `placeholder:"ID" help:"Go on from this event."`
	Limit  int           `placeholder:"N" help:"Stop after this many. The default is all."`
	Newest bool          `xor:"order" help:"List backwards."`
	Wait   time.Duration `xor:"wait" placeholder:"DURATION" help:"How long to wait if there is no event yet."`
	Follow bool          `xor:"order,wait" short:"f" help:"Print events as they happen, until interrupted. With --json, one on each line."`
}

func (c *eventsCmd) Run(a *app) error {
	if c.Limit < 0 || c.Wait < 0 {
		return invalid("--limit or --wait is negative")
	}
	r := earmark.EventsRequest{TMS: a.tms, After: c.After, Wallet: c.Wallet, Wait: c.Wait, Newest: c.Newest}
	if c.Follow {
		return a.followEvents(r, cmp.Or(c.Limit, math.MaxInt))
	}
	return a.listEvents(r, cmp.Or(c.Limit, math.MaxInt))
}

func (a *app) listEvents(r earmark.EventsRequest, limit int) error {
	all := earmark.EventPage{Events: []earmark.Event{}, More: true}
	for all.More && len(all.Events) < limit {
		r.Limit = min(pageSize, limit-len(all.Events))
		page, err := ask(a, needs{}, earmark.Operations.Events, r)
		if err != nil {
			return err
		}
		all = earmark.EventPage{Events: append(all.Events, page.Events...), Next: page.Next, More: page.More}
		r.After = page.Next
		if len(all.Events) > 0 {
			r.Wait = 0
		}
	}
	output(a.printer, all, func(all earmark.EventPage) {
		showEvents(a.table(eventHeader...), all.Events)
		switch {
		case all.More:
			a.note("there may be more: add --after %d", all.Next)
		case len(all.Events) == 0:
			a.line("No events.")
		}
	})
	if len(all.Events) == 0 {
		a.noteIfEmpty()
	}
	return nil
}

// followEvents outlasts a store that fails for a while, once it has answered.
func (a *app) followEvents(r earmark.EventsRequest, limit int) error {
	if err := a.connect(needs{}); err != nil {
		return err
	}
	if a.absent {
		return invalid("there is no store at %s to follow", a.location)
	}
	t := a.table(eventHeader...)
	for answered := false; limit > 0; answered = true {
		r.Limit = min(pageSize, limit)
		page, err := a.ops.Events(a.ctx, r)
		switch {
		case a.ctx.Err() != nil:
			return nil //nolint:nilerr // An interrupt is the usual end.
		case answered && errors.Is(err, token.ErrUnavailable):
			a.note("%s; trying again", hidePasswords(err.Error()))
			a.pause(followPause)
			continue
		case err != nil:
			return err
		case a.json:
			for _, e := range page.Events {
				printJSON(a.printer, e)
			}
		default:
			showEvents(t, page.Events)
		}
		if err := a.flush(); err != nil {
			return err
		}
		r.After, r.Wait, limit = page.Next, followWait, limit-len(page.Events)
	}
	return nil
}

func (a *app) pause(d time.Duration) {
	select {
	case <-time.After(d):
	case <-a.ctx.Done():
	}
}

var eventHeader = []string{"ID", "AT", "KIND", "ACTOR", "TX", "REF", "BY", "TOKENS", "REASON"}

func showEvents(t *table, events []earmark.Event) {
	for _, e := range events {
		ids := texts(e.IDs[:min(len(e.IDs), shownIDs)])
		if more := len(e.IDs) - shownIDs; more > 0 {
			ids = append(ids, "and "+strconv.Itoa(more)+" more")
		}
		t.row(strconv.FormatUint(e.ID, 10), when(e.At), string(e.Kind), e.Actor, e.Tx, e.Ref, e.By, strings.Join(ids, " "), e.Reason)
	}
	t.flush()
}
