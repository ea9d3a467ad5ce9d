package rules

import (
	"fmt"
	"time"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Leased is tokens that a transaction holds, and when the first of their leases ends.
type Leased struct {
	Tokens  []token.Token
	Expires store.Time
}

// Lock leases named tokens, all or none. Those that the transaction already holds are renewed.
// Its fields are those of a Claim.
type Lock struct {
	Tx               string
	ID               uint64
	Inputs           []token.ID
	TTL              time.Duration
	MaxInputs, Quota int
	Recounted        bool
}

// Apply is the rule.
func (l Lock) Apply(v *View) (Leased, error) {
	v.expectNew(v.txKey(l.Tx))
	t, err := v.openTx(l.Tx)
	if err != nil {
		return Leased{}, err
	}
	expires, rows := v.now.Add(l.TTL), v.tokens(l.Inputs)
	var taken []store.Row
	renewed := map[uint32]bool{}
	for i := range rows {
		switch row := &rows[i]; {
		case row.Archived:
			return Leased{}, errSpent(row)
		case !present(row):
			return Leased{}, errUnknown(row.ID())
		case row.Flags.Has(store.Frozen):
			return Leased{}, errFrozen(row)
		case v.holds(l.Tx, row):
			row.Until, renewed[row.Serial] = max(row.Until, expires), true
			v.putToken(*row)
		case v.held(row):
			return Leased{}, fmt.Errorf("%w: another transaction holds token %q", token.SelectorSufficientButLockedFunds, row.ID())
		default:
			row.Until, row.Body = expires, nil
			taken = append(taken, *row)
		}
	}
	if v.room(t, l.MaxInputs, len(taken)) < len(taken) {
		return Leased{}, fmt.Errorf("%w: transaction %q would hold more than maxInputs, %d", token.ErrTooManyInputs, l.Tx, l.MaxInputs)
	}
	if len(renewed) > 0 {
		// This caller relies on the renewed tokens, so the requests that took them can no longer be undone.
		v.editRequests(t, t.Pages, func(r *request) bool {
			if renewed[r.Serial] {
				r.Claim = 0
			}
			return renewed[r.Serial]
		})
	}
	countLeases(taken, l.Quota)
	v.give(t, taken, expires, request{Claim: l.ID})
	t.ClaimedAt = v.now
	v.putTx(t)
	return Leased{v.describeAll(rows), firstExpiry(rows)}, v.checkQuotas(taken, l.Quota, l.Recounted)
}

// Extend renews all that a transaction still holds. It never shortens a lease.
type Extend struct {
	Tx  string
	TTL time.Duration
}

// Apply is the rule.
func (e Extend) Apply(v *View) (Leased, error) {
	t, err := v.openTx(e.Tx)
	if err != nil {
		return Leased{}, err
	}
	expires, rows := v.now.Add(e.TTL), v.holding(t)
	if len(rows) == 0 {
		return Leased{}, fmt.Errorf("%w: transaction %q holds nothing", token.ErrLeaseLost, e.Tx)
	}
	for i := range rows {
		rows[i].Until = max(rows[i].Until, expires)
		v.putToken(rows[i])
	}
	v.editRequests(t, t.Pages, func(r *request) bool {
		dated := r.At != 0
		r.At = 0
		return dated
	})
	t.due = max(t.due, expires)
	v.putTx(t)
	return Leased{v.describeAll(rows), firstExpiry(rows)}, nil
}
