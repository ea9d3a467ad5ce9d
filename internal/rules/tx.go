package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// CheckTx reports a transaction id that no record could have as its name.
func CheckTx(tx string) error { return token.CheckName("the transaction id", tx) }

// tx is a transaction's record, or a ref's. Every rule that gives a transaction tokens or pins them writes
// it, so that two such rules cannot both commit on the same view of it.
type tx struct {
	name    string
	created store.Time
	// due is when the last lease ends or, once the record is closed, when that happened.
	due store.Time
	// closed records are history: settled transactions, and refs.
	closed bool
	record
}

// record is the body of a tx. Its slices may be shared, so they are copied before they are changed.
type record struct {
	// Wallets are those that the transaction has paid from.
	Wallets []string `json:"wallets,omitempty"`
	// Requests lead to the tokens that it holds. They may list others; the tokens' rows decide. Further
	// requests are in the Pages. Listed counts the tokens in all of them, and Serial the requests ever made.
	Requests []request `json:"requests,omitempty"`
	Pages    []uint8   `json:"pages,omitempty"`
	Listed   int       `json:"listed,omitempty"`
	Serial   uint32    `json:"serial,omitempty"`
	// ClaimedAt is when it made its latest claim.
	ClaimedAt store.Time `json:"claimedAt,omitempty"`
	// Fence keeps the record in place until then, so that a claim that was given up cannot land.
	Fence store.Time `json:"fence,omitempty"`

	// PinnedAt is when it first pinned a token.
	PinnedAt store.Time `json:"pinnedAt,omitempty"`
	// Ref is the ledger's id for its latest version or, once it is settled, for the one that was accepted.
	// Versions lists them all. It may leave out a lone one whose inputs are just what is pinned or lost.
	Ref      string    `json:"ref,omitempty"`
	Versions []version `json:"versions,omitempty"`
	// IDIsRef says that a version with the transaction's own id as its ref has stood beside another.
	IDIsRef bool `json:"idIsRef,omitempty"`
	// Lost are tokens that it has submitted and another transaction has.
	Lost []loss `json:"lost,omitempty"`

	// Inputs and Outputs are those that it was settled with.
	Inputs  []token.ID `json:"inputs,omitempty"`
	Outputs []token.ID `json:"outputs,omitempty"`

	// RefOf is the transaction whose ref this record is named after.
	RefOf string `json:"refOf,omitempty"`
}

type loss struct {
	ID token.ID `json:"id"`
	By string   `json:"by"`
}

func (t *tx) void() bool {
	return !t.closed && t.Listed == 0 && t.Fence == 0 && t.PinnedAt == 0
}

func (t *tx) addWallet(wallet string) {
	if !slices.Contains(t.Wallets, wallet) {
		t.Wallets = append(slices.Clip(t.Wallets), wallet)
	}
}

func (v *View) txKey(name string) store.Key { return v.key(KindTx, name, 0) }

// read sets t to the record with this name, from its row, which may be nil.
func (t *tx) read(name string, row *store.Row) error {
	*t = tx{name: name}
	if row == nil {
		return nil
	}
	err := parse(row, &t.record)
	t.closed, t.created, t.due = row.Archived, row.At, row.Until
	if t.closed {
		t.created, t.due = t.due, t.created
	}
	if t.Listed == 0 { // Schema 2 stored neither this nor Wallets.
		for _, r := range t.Requests {
			t.Listed += len(r.Tokens)
			t.addWallet(r.Wallet)
		}
	}
	return err
}

// anyTx reads a record whatever the caller's scope. Nothing of it may reach the caller.
func (v *View) anyTx(name string) *tx { return v.parseTx(name, v.get(v.txKey(name))) }

// parseTx is tx.read within a rule.
func (v *View) parseTx(name string, row *store.Row) *tx {
	v.txs = append(v.txs, tx{}) // If that moves them, the earlier ones are still good where they were.
	t := &v.txs[len(v.txs)-1]
	v.fault = cmp.Or(v.fault, t.read(name, row))
	return t
}

// tx reads the record with this name. It belongs to the wallets that the transaction pays from. Those that it
// pays to do not count, or a payer would lose sight of every payment once it was settled.
func (v *View) tx(name string) *tx { return v.allowTx(v.anyTx(name)) }

func (v *View) allowTx(t *tx) *tx {
	if v.caller.Scope == nil {
		return t
	}
	for _, wallet := range t.Wallets {
		v.allow(wallet)
	}
	if len(t.Wallets) == 0 {
		for _, id := range t.Inputs {
			v.allow(v.token(id).Wallet) // A pruned input has no wallet, which leaves the record to nobody.
		}
	}
	return t
}

func (v *View) putTx(t *tx) {
	if t.void() {
		v.put(v.txKey(t.name), nil)
		return
	}
	t.created = cmp.Or(t.created, v.now)
	row := &store.Row{Archived: t.closed, At: t.created, Until: t.due, Body: &body[record]{t.record}}
	if t.closed {
		row.At, row.Until = t.due, t.created
	}
	v.put(v.txKey(t.name), row)
}

// openTx reads the record of a transaction that may still take or pin tokens.
func (v *View) openTx(name string) (*tx, error) {
	t := v.tx(name)
	switch {
	case t.RefOf != "":
		return t, fmt.Errorf("%w: %q is the ref of another transaction", token.ErrConflict, name)
	case t.closed:
		return t, fmt.Errorf("%w: transaction %q is already settled", token.ErrConflict, name)
	case len(t.Lost) > 0:
		return t, fmt.Errorf("%w: transaction %q was displaced by %q; release it by force once the ledger can no longer accept it",
			token.ErrConflict, name, t.Lost[0].By)
	}
	return t, nil
}

// resolve reads the record of the transaction that has this id, or that has or had this ref.
func (v *View) resolve(name string) *tx {
	named := v.allowTx(v.parseTx(name, v.glance(v.txKey(name))))
	if named.RefOf == "" {
		v.get(v.txKey(name))
		return named
	}
	// While the transaction lists the ref, the ref's own row cannot change.
	t := v.tx(named.RefOf)
	if !t.hasRef(name) {
		v.get(v.txKey(name))
		if len(named.Wallets) == 0 {
			v.allow("") // Schema 2 did not say whose a ref is.
		}
	}
	return t
}

// findTx is resolve, except that a ref which its transaction has given up leads to a void record.
func (v *View) findTx(name string) *tx {
	t := v.resolve(name)
	if t.name != name && !t.hasRef(name) {
		return &tx{name: name}
	}
	return t
}
