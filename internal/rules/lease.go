package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Lock leases named tokens, all or none. Those that the transaction already holds are renewed.
type Lock struct {
	Tx     string
	ID     uint64
	Inputs []token.ID
	TTL    time.Duration
	Quota  int

	Tokens  []token.Token
	Expires store.Time
}

// Plan implements store.Op.
func (l *Lock) Plan() store.Plan { return store.Plan{Group: l.Tx, Rows: len(l.Inputs) + 1, Claim: l} }

// Apply implements store.Op.
func (l *Lock) Apply(v store.View) error {
	var rec store.Record
	if err := openTx(v, l.Tx, &rec); err != nil {
		return err
	}
	now := v.Now()
	expires := now.Add(l.TTL)
	rows := load(v, nil, l.Inputs)
	g := newGrant(len(rows))
	for i := range rows {
		switch row := &rows[i]; {
		case row.Spender != "":
			return errSpent(row)
		case row.Origin == store.Missing:
			return errUnknown(row.ID)
		case row.Frozen:
			return errFrozen(row)
		case holds(l.Tx, row, now):
			row.Expires = max(row.Expires, expires)
			v.PutToken(*row)
		case row.Held(now):
			return fmt.Errorf("%w: another transaction holds token %q", token.SelectorSufficientButLockedFunds, row.ID)
		default:
			g.give(v, row, l.Tx, expires, &store.Request{ID: l.ID})
		}
	}
	l.Tokens, l.Expires = tokensOf(rows), earliest(rows)
	if len(g.ids) < len(rows) {
		rec.Requests = confirm(rec.Requests, among(l.Inputs))
	}
	return g.record(v, &rec, expires, l.Quota)
}

// confirm keeps the requests that took a token that matches from being undone: a later caller relies on them.
func confirm(requests []store.Request, match func(token.ID) bool) []store.Request {
	requests = slices.Clone(requests)
	for i := range requests {
		if slices.ContainsFunc(requests[i].Tokens, match) {
			requests[i].ID = 0
		}
	}
	return requests
}

// Guess implements store.Claim.
func (*Lock) Guess(token.ID) (store.Row, bool) { return store.Row{}, false }

// Missed implements store.Claim.
func (*Lock) Missed([]token.ID) error { return nil }

// Undo implements store.Claim.
func (l *Lock) Undo() store.Op { return &Undo{Tx: l.Tx, ID: l.ID, Rows: len(l.Inputs)} }

// Extend renews all that a transaction still holds. It never shortens a lease.
type Extend struct {
	Tx  string
	TTL time.Duration

	Tokens  []token.Token
	Expires store.Time
}

// Plan implements store.Op.
func (e *Extend) Plan() store.Plan { return store.Plan{Group: e.Tx, Rows: 4} }

// Apply implements store.Op.
func (e *Extend) Apply(v store.View) error {
	var rec store.Record
	if err := openTx(v, e.Tx, &rec); err != nil {
		return err
	}
	now := v.Now()
	rows := slices.DeleteFunc(leased(v, nil, &rec), func(row store.Row) bool { return !row.Held(now) })
	if len(rows) == 0 {
		return fmt.Errorf("%w: transaction %q holds nothing", token.ErrLeaseLost, e.Tx)
	}
	for i := range rows {
		rows[i].Expires = max(rows[i].Expires, now.Add(e.TTL))
		v.PutToken(rows[i])
	}
	rec.Requests = slices.Clone(rec.Requests)
	for i := range rec.Requests {
		rec.Requests[i].At = 0
	}
	putOpen(v, &rec, now.Add(e.TTL))
	e.Tokens, e.Expires = tokensOf(rows), earliest(rows)
	return nil
}

// Pin makes a transaction's leases on the inputs last until a settle or a forced release.
type Pin struct {
	Tx, Ref string
	Inputs  []token.ID

	Tokens []token.Token
}

// Plan implements store.Op.
func (p *Pin) Plan() store.Plan { return store.Plan{Group: p.Tx, Rows: len(p.Inputs) + 2} }

// Apply implements store.Op.
func (p *Pin) Apply(v store.View) error {
	var rec store.Record
	if err := openTx(v, p.Tx, &rec); err != nil {
		return err
	}
	if p.Ref != "" && p.Ref != rec.Ref {
		if err := p.name(v, &rec); err != nil {
			return err
		}
	}
	rows := load(v, nil, p.Inputs)
	for _, row := range rows {
		if !holds(p.Tx, &row, v.Now()) {
			return fmt.Errorf("%w: transaction %q does not hold token %q", token.ErrLeaseLost, p.Tx, row.ID)
		}
		if err := usable(&row); err != nil {
			return err
		}
		row.Pinned = true
		v.PutToken(row)
	}
	rec.PinnedAt = cmp.Or(rec.PinnedAt, v.Now())
	v.PutRecord(rec)
	p.Tokens = tokensOf(rows)
	return nil
}

// name gives rec its ref. Refs and transaction ids share one set of names, so a settle can take either.
func (p *Pin) name(v store.View, rec *store.Record) error {
	if rec.Ref != "" {
		return fmt.Errorf("%w: transaction %q is pinned with ref %q", token.ErrConflict, p.Tx, rec.Ref)
	}
	rec.Ref = p.Ref
	if p.Ref == p.Tx {
		return nil
	}
	var other store.Record
	if findTx(v, p.Ref, &other); !other.Void() {
		return fmt.Errorf("%w: ref %q already names another transaction", token.ErrConflict, p.Ref)
	}
	v.PutRecord(store.Record{Key: txKey(p.Ref), Created: v.Now(), Due: v.Now(), Closed: true, Body: store.Body{RefOf: p.Tx}})
	return nil
}
