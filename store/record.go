package store

import "github.com/earmark-go/earmark/token"

// Kind says what a record is about.
type Kind uint8

// These values are stored.
const (
	// Tx is named after a transaction, or after the ledger's id for one.
	Tx Kind = iota
	// Quota is named after a wallet whose leases are counted.
	Quota
)

// Key names a record within its TMS.
type Key struct {
	Kind Kind
	Name string
}

// Record leads from a transaction or a wallet to its tokens. It may list tokens that are no longer
// held; their rows decide.
type Record struct {
	// TMS is set only by Store.Records.
	TMS string
	Key
	// Version is the store's own, for telling whether the record has changed.
	Version int64
	Created Time
	// Due is when an open record's last lease ends, or when a closed record was closed.
	Due Time
	// Closed records are history, which only pruning removes: settled transactions and refs.
	Closed bool
	Body
}

// Body is the part of a record that stores do not look into. Its JSON form is stored.
type Body struct {
	Requests []Request `json:"requests,omitempty"`
	// Ref is the ledger's id for this transaction. RefOf is the transaction whose ref this record is.
	Ref   string `json:"ref,omitempty"`
	RefOf string `json:"refOf,omitempty"`
	// PinnedAt is when the transaction first pinned a token that it may still hold.
	PinnedAt Time `json:"pinnedAt,omitempty"`
	// Inputs and Outputs are those of a settled transaction.
	Inputs  []token.ID `json:"inputs,omitempty"`
	Outputs []token.ID `json:"outputs,omitempty"`
	// Fence keeps the record in place until then, so that a claim that was given up cannot land.
	Fence Time `json:"fence,omitempty"`
	// Counted are the tokens that count against a quota. Live is how many were held at the last check.
	Counted []token.ID `json:"counted,omitempty"`
	Live    int        `json:"live,omitempty"`
}

// Request is what one select or lock took from one wallet.
type Request struct {
	// ID lets the claim be undone. It is zero once someone is known to rely on the tokens.
	ID     uint64     `json:"id,omitempty"`
	Wallet string     `json:"wallet,omitempty"`
	Tokens []token.ID `json:"tokens"`
	// At is when a Locker's Lock made the request, unless it has been extended since.
	At Time `json:"at,omitempty"`
	// Key, Params and Change let a select be repeated. Partial says that some of its tokens have left.
	Key     string           `json:"key,omitempty"`
	Params  string           `json:"params,omitempty"`
	Change  []token.Quantity `json:"change,omitempty"`
	Partial bool             `json:"partial,omitempty"`
}

// Void reports a record that says nothing, and so is not stored.
func (r *Record) Void() bool {
	return !r.Closed && len(r.Requests) == 0 && len(r.Counted) == 0 && r.Fence == 0
}

// RecordQuery selects open records by TMS, creation time and key, or closed ones by TMS and key.
type RecordQuery struct {
	// TMS, if not empty, narrows the list.
	TMS    string
	Closed bool
	// DueBy, if not zero, leaves out records that are due later.
	DueBy Time
	// After, if not nil, is the last record of the page before.
	After *Record
	Limit int
}
