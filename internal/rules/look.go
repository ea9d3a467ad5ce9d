package rules

import (
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// TxStatus is where a transaction stands.
type TxStatus struct {
	Name    string
	Created store.Time
	Wallets []string
	// Ref is the ledger's id for its latest version or, once it is Settled, for the accepted one.
	Ref  string
	Refs []string
	// RefInputs has what each of Refs was pinned with, while the transaction is open.
	RefInputs map[string][]token.ID
	// Displaced says that it has submitted a token that it does not hold. By has that token, if it is known who.
	Displaced bool
	By        string
	// Held are the rows of the tokens that it holds.
	Held []store.Row

	Settled         bool
	Inputs, Outputs []token.ID
}

// LookUpTxs reads transactions by their ids or refs. With Filter, one outside the caller's scope comes back
// with nothing but its name, and is no error.
type LookUpTxs struct {
	Names  []string
	Filter bool
}

// Apply is the rule. It writes nothing.
func (l LookUpTxs) Apply(v *View) ([]TxStatus, error) {
	found := make([]TxStatus, len(l.Names))
	for i, name := range l.Names {
		before := v.fault
		found[i] = v.status(v.findTx(name))
		if l.Filter && v.fault == ErrForbidden { //nolint:errorlint // The view sets this very value.
			found[i], v.fault = TxStatus{Name: name}, before
		}
	}
	return found, nil
}

func (v *View) status(t *tx) TxStatus {
	s := TxStatus{Name: t.name, Created: t.created, Wallets: t.Wallets, Ref: t.Ref, Refs: t.refs(), Held: v.holding(t), Settled: t.closed}
	s.Displaced = t.PinnedAt != 0 && (len(t.Lost) > 0 || !slices.ContainsFunc(s.Held, func(row store.Row) bool { return row.Pinned() }))
	if len(t.Lost) > 0 {
		s.By = t.Lost[0].By
	}
	if !t.closed && t.Ref != "" {
		s.RefInputs = map[string][]token.ID{}
		for _, version := range v.versions(t) {
			s.RefInputs[version.Ref] = slices.Clone(version.Inputs)
		}
		delete(s.RefInputs, "")
	}
	s.Inputs = slices.Clone(t.Inputs)
	for _, id := range t.Outputs {
		if v.caller.Scope == nil || v.seesToken(id) {
			s.Outputs = append(s.Outputs, id)
		}
	}
	return s
}

// Holder is what a transaction's own record says of it.
type Holder struct {
	Ref     string
	Created store.Time
}

// LookUpHolders reads transactions by their ids, without their tokens. Of one that is not wholly in the caller's
// scope, it tells only when it began.
type LookUpHolders []string

// Apply is the rule. It writes nothing.
func (names LookUpHolders) Apply(v *View) (map[string]Holder, error) {
	holders := make(map[string]Holder, len(names))
	for _, name := range names {
		t := v.anyTx(name)
		if !v.sees(t.Wallets) {
			t.Ref = ""
		}
		holders[name] = Holder{t.Ref, t.created}
	}
	return holders, nil
}

func (v *View) seesToken(id token.ID) bool {
	row := v.get(store.TokenKey(v.tms, id))
	return row != nil && v.caller.Scope.Has(row.Wallet)
}

// TxSummary is what an open transaction's own row says of it.
type TxSummary struct {
	Wallets   []string
	PinnedAt  store.Time
	Displaced bool
	// Dated says that it may have a lease from a Locker's Lock.
	Dated bool
	// Listed is the most tokens that it can hold.
	Listed int
}

// Summarize reads a live row of KindTx.
func Summarize(row *store.Row) (TxSummary, error) {
	var t tx
	err := t.read(row.Name, row)
	dated := len(t.Pages) > 0 || slices.ContainsFunc(t.Requests, func(r request) bool { return r.At != 0 })
	return TxSummary{t.Wallets, t.PinnedAt, len(t.Lost) > 0, dated, t.Listed}, err
}

// TokenStatus is a token's row, which is nil if it has none, and its data.
type TokenStatus struct {
	*store.Row
	Data string
}

// TokensFound is tokens as they were at the time Now.
type TokensFound struct {
	Tokens []TokenStatus
	Now    store.Time
}

// LookUpTokens reads tokens by id, and with Data their data too.
type LookUpTokens struct {
	IDs  []token.ID
	Data bool
}

// Apply is the rule. It writes nothing.
func (l LookUpTokens) Apply(v *View) (TokensFound, error) {
	found := TokensFound{make([]TokenStatus, len(l.IDs)), v.now}
	for i, row := range v.tokens(l.IDs) {
		if void(&row) {
			continue
		}
		found.Tokens[i].Row = &row
		if l.Data {
			found.Tokens[i].Data = v.describe(&row).Data
		}
	}
	return found, nil
}

// Clock is the rule that reads the store's time.
func Clock(v *View) (store.Time, error) {
	v.get(v.eventCountKey()) // A rule that reads no row would be answered without the store.
	return v.now, nil
}
