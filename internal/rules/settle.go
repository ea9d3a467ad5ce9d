package rules

import (
	"fmt"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Settle records that the ledger accepted a transaction.
type Settle struct {
	Tx           string
	Inputs       []token.ID
	Outputs      []token.Token
	AllowUnknown bool
}

// Settled counts the tokens that a settle spent and added, and names the others that held an input.
type Settled struct {
	Spent, Added int
	Displaced    []string
}

// Apply is the rule.
func (s Settle) Apply(v *View) (Settled, error) {
	inputs, outputs := v.tokens(s.Inputs), make([]token.ID, len(s.Outputs))
	for i := range s.Outputs {
		outputs[i] = s.Outputs[i].ID
		v.expectNew(store.TokenKey(v.tms, outputs[i]))
	}
	t := s.find(v, inputs)
	if t.closed {
		return Settled{}, s.repeat(v, t, outputs)
	}
	s.accept(v, t)
	v.setLost(t, nil)
	added, err := Deposit(s.Outputs).Apply(v)
	if err != nil {
		return Settled{}, err
	}

	var holders byHolder
	for _, row := range inputs {
		switch {
		case row.Archived:
			return Settled{}, errSpent(&row)
		case !present(&row) && !s.AllowUnknown && row.Holder != t.name:
			return Settled{}, errUnknown(row.ID())
		case row.Holder != t.name && v.held(&row):
			holders.add(row.Holder, row)
			if row.Pinned() {
				v.editNotes(&row, func(n *Notes) { n.Displaced = row.Holder })
			}
		}
		t.addWallet(row.Wallet)
		unlease(&row)
		row.Archived, row.Holder, row.Until, row.At = true, t.name, v.now, v.now
		v.putToken(row)
	}
	v.displace(&holders, t.name)
	v.free(t, func(*store.Row, *request) bool { return true })

	t.closed, t.due = true, v.now
	t.record = record{Wallets: t.Wallets, Ref: t.Ref, Versions: t.Versions, IDIsRef: t.IDIsRef, Inputs: s.Inputs, Outputs: outputs}
	v.putTx(t)
	return Settled{len(s.Inputs), added, holders.names}, nil
}

// find returns the transaction to settle. The ledger may accept a version that was released by force. That
// still settles the job, so that it cannot pay again, unless the job has been submitted anew.
func (s Settle) find(v *View, inputs []store.Row) *tx {
	// The inputs' holder is nearly always the transaction, so it is loaded along with the ref.
	if len(inputs) > 0 && inputs[0].Pinned() {
		v.glance(v.txKey(inputs[0].Holder))
	}
	t := v.resolve(s.Tx)
	switch {
	case t.name == s.Tx || t.hasRef(s.Tx):
	case t.RefOf != "" || len(t.refs()) > 0 || t.closed && !sameIDs(t.Inputs, s.Inputs):
		return &tx{name: s.Tx}
	case t.closed:
		t.accept(s.Tx, t.Inputs) // It was settled by its id, and a revert may come by this ref.
		v.putTx(t)
	}
	return t
}

func (s Settle) repeat(v *View, t *tx, outputs []token.ID) error {
	otherVersion := t.Ref != "" && t.Ref != s.Tx && t.name != s.Tx
	if otherVersion || !sameIDs(t.Inputs, s.Inputs) || !sameIDs(t.Outputs, outputs) {
		return fmt.Errorf("%w: transaction %q was settled with other inputs or outputs", token.ErrConflict, s.Tx)
	}
	for _, given := range s.Outputs {
		given.Data, given.Frozen = "", ""
		if row := v.token(given.ID); row.Flags.Has(store.Deposited) && row.Token() != given {
			return &token.DepositError{Given: given, Known: row.Token()}
		}
	}
	return nil
}

// accept notes the version that the ledger accepted. A settle by the transaction's id may be of any, even of one
// that was never pinned, so it is a ref's only if its outputs or inputs show that.
func (s Settle) accept(v *View, t *tx) {
	ref := s.Tx
	if s.Tx == t.name && (t.Ref != s.Tx || len(t.Versions) > 0) {
		t.Versions = v.versions(t)
		ref = s.evidentRef(t)
	}
	t.accept(ref, s.Inputs)
}

func (s Settle) evidentRef(t *tx) string {
	for _, output := range s.Outputs {
		if t.hasRef(output.ID.TxId) {
			return output.ID.TxId
		}
	}
	if len(t.Versions) == 1 && len(without(s.Inputs, t.Versions[0].Inputs)) == 0 {
		return t.Versions[0].Ref
	}
	fits := slices.DeleteFunc(slices.Clone(t.Versions), func(v version) bool { return !sameIDs(v.Inputs, s.Inputs) })
	switch {
	case len(fits) == 1:
		return fits[0].Ref
	case slices.ContainsFunc(fits, func(v version) bool { return v.Ref == s.Tx }):
		return s.Tx
	}
	return ""
}
