package wallet

import (
	"time"

	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// demandWindow is how long a peak of payers protects a wallet's tokens from being merged.
const demandWindow = 30 * time.Second

// Pick is tokens that are reserved for a claim, with their fee and the advice on change.
type Pick struct {
	rules.Part
	// Prefetch, unless it is nil, is what the engine should read of the wallet in the background.
	Prefetch *Prefetch

	wallet  *Wallet
	entries []*entry
}

// Take returns a pick at once, or nil if the request has to queue.
func (w *Wallet) Take(want *pick.Request) *Pick {
	w.lock()
	defer w.unlock()
	if len(w.queue) > 0 {
		return nil
	}
	now := w.cache.Now()
	w.expire(now)
	p, _ := w.take(*want, now)
	if p != nil {
		w.advise(p, want, 0, now)
	}
	return p
}

// take reserves a pick. If there is none, it says by how much the free tokens fall short.
func (w *Wallet) take(want pick.Request, now store.Time) (_ *Pick, short token.Quantity) {
	if w.coverage == cold {
		return nil, short
	}
	want.Reserve, want.Trend = w.demand.payers(len(w.held)+w.waiting, now), &w.trend
	entries, refusal := w.choose(want, now)
	if refusal.Verdict != nil {
		if refusal.Most.Cmp(want.Amount) < 0 {
			return nil, want.Amount.Sub(refusal.Most)
		}
		return nil, token.NewQuantity(1)
	}
	p := &Pick{wallet: w, entries: entries, Prefetch: w.nextPrefetch(want.Amount)}
	p.Picks = make([]*store.Row, len(entries))
	for i, e := range entries {
		w.hold(e)
		e.Value.reserved, p.Picks[i] = true, e.Value.row
	}
	w.trend.Picked(&want, len(entries))
	return p, short
}

// advise splits a pick's change so that each of the unserved requests here gets a token. While any replica
// has a queue it also keeps a few spare, or the replica that makes the change would take all of it.
func (w *Wallet) advise(p *Pick, want *pick.Request, unserved int, now store.Time) {
	short := unserved - w.promised
	if now < w.demand.wantedUntil {
		spare := w.free.Len()
		if w.free.Sum().Cmp(want.Amount) < 0 {
			spare = 0
		}
		short += max(0, 1+len(w.held)/8-spare)
	}
	var sum token.Quantity
	for _, e := range p.entries {
		sum.Increase(e.Amount)
	}
	p.Fee, p.Change = want.Bill(len(p.entries), sum, min(1+max(0, short), w.cache.MaxChangeOutputs))
	if extra := len(p.Change) - 1; extra > 0 {
		p.entries[0].Value.promised += int32(extra)
		w.promised += extra
	}
}

// Finish ends the reservation once the pick has been claimed or given up. lost are the tokens that the claim
// could not have, as it found them, and may include those of other wallets.
func (p *Pick) Finish(lost []*store.Row) {
	w := p.wallet
	w.lock()
	defer w.unlock()
	var found map[token.ID]*store.Row
	if len(lost) > 0 {
		found = make(map[token.ID]*store.Row, len(lost))
		for _, row := range lost {
			found[row.ID()] = row
		}
	}
	w.partition.lost = w.partition.lost || len(lost) > 0
	for i, e := range p.entries {
		if w.entries[e.Tie] != e {
			continue
		}
		e.Value.reserved = false
		switch row := found[p.Picks[i].ID()]; {
		case row == nil || e.Value.version > max(row.Version, p.Picks[i].Version):
			w.place(e)
		case rules.Spendable(row) && row.Wallet == w.Wallet && row.Type == w.Type:
			w.set(e, row)
		default:
			w.remove(e)
		}
	}
}

// Announce reports whether the other replicas should be told that payers queue for so long, and until when.
func (w *Wallet) Announce(wait time.Duration) (until store.Time, due bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now, wait := w.cache.Now(), max(wait, passTime)
	if w.demand.wantedUntil >= now.Add(wait/2) {
		return 0, false
	}
	w.demand.wantedUntil = now.Add(wait)
	return w.demand.wantedUntil, true
}

// demand estimates how many tokens a wallet's payers need, on all replicas.
type demand struct {
	// peaks is the most payers seen in this window and in the one before.
	peaks      [2]int
	windowEnds store.Time
	// wantedUntil is how long payers queue on some replica.
	wantedUntil store.Time
}

func (d *demand) payers(current int, now store.Time) int {
	if now > d.windowEnds {
		if now > d.windowEnds.Add(demandWindow) {
			d.peaks[0] = 0
		}
		d.peaks, d.windowEnds = [2]int{0, d.peaks[0]}, now.Add(demandWindow)
	}
	d.peaks[0] = max(d.peaks[0], current)
	return max(d.peaks[0], d.peaks[1])
}
