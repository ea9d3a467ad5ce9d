package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// maxVersions bounds a record. A ledger's own rules stop fee bumps long before.
const maxVersions = 256

// Pin makes a transaction's leases on the inputs last until a settle or a forced release.
type Pin struct {
	Tx, Ref string
	// Replaces is the latest ref, if Ref is another version of the same payment.
	Replaces string
	Inputs   []token.ID
}

// Apply is the rule.
func (p Pin) Apply(v *View) ([]token.Token, error) {
	rows := v.tokens(p.Inputs)
	if p.Ref != "" && p.Ref != p.Tx {
		v.expectNew(v.txKey(p.Ref))
	}
	t, err := v.openTx(p.Tx)
	if err != nil {
		return nil, err
	}
	switch {
	case p.Ref == "":
		t.Versions = v.versions(t) // No version is known to spend these inputs.
	case !t.hasRef(p.Ref):
		err = p.addVersion(v, t, rows)
	case len(t.Versions) > 0:
		t.setInputs(p.Ref, union(t.Versions[t.versionOf(p.Ref)].Inputs, p.Inputs))
	}
	if err != nil {
		return nil, err
	}
	tokens := make([]token.Token, len(rows))
	for i, row := range rows {
		if !v.holds(p.Tx, &row) {
			return nil, fmt.Errorf("%w: transaction %q does not hold token %q", token.ErrLeaseLost, p.Tx, row.ID())
		}
		if err := usable(&row); err != nil {
			return nil, err
		}
		row.Until, tokens[i] = store.Forever, row.Token()
		v.putToken(row)
	}
	t.PinnedAt = cmp.Or(t.PinnedAt, v.now)
	v.putTx(t)
	return tokens, nil
}

// addVersion gives t a new ref. The ledger can accept only one of two transactions that share an input, so a
// replacement must share one with every earlier version.
func (p Pin) addVersion(v *View, t *tx, inputs []store.Row) error {
	switch {
	case p.Replaces != t.Ref && t.Ref == "":
		return fmt.Errorf("%w: transaction %q has no ref to replace", token.ErrConflict, p.Tx)
	case p.Replaces != t.Ref:
		return fmt.Errorf("%w: transaction %q is pinned with ref %q", token.ErrConflict, p.Tx, t.Ref)
	case len(t.Versions) >= maxVersions:
		return fmt.Errorf("%w: transaction %q has %d refs", token.ErrTooLarge, p.Tx, maxVersions)
	case t.Ref != "" || t.PinnedAt != 0:
		t.Versions = v.versions(t)
		shared := among(p.Inputs)
		for _, earlier := range t.Versions {
			if !slices.ContainsFunc(earlier.Inputs, shared) {
				return fmt.Errorf("%w: ref %q shares no input with %q, so the ledger could accept both", token.ErrConflict, p.Ref, cmp.Or(earlier.Ref, p.Tx))
			}
		}
		t.setInputs(p.Ref, p.Inputs)
		t.IDIsRef = t.hasRef(t.name) || t.IDIsRef
	}
	if p.Replaces != "" {
		v.emit(Event{Kind: EventReplace, Tx: t.name, Ref: p.Ref, Reason: "replaces " + p.Replaces}, t.Wallets, inputs)
	}
	// Refs and transaction ids share one set of names, so that a settle can take either.
	if p.Ref != p.Tx {
		if other := v.findTx(p.Ref); other.name != p.Tx && !other.void() {
			return fmt.Errorf("%w: ref %q already names another transaction", token.ErrConflict, p.Ref)
		}
		v.putTx(&tx{name: p.Ref, due: v.now, closed: true, record: record{RefOf: p.Tx, Wallets: t.Wallets}})
	}
	t.Ref = p.Ref
	return nil
}
