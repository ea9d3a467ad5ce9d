package store

import (
	"math/rand/v2"

	"github.com/earmark-go/earmark/token"
)

// Origin says how the store came to have a row.
type Origin uint8

// These values are stored.
const (
	// Missing is a token that is not deposited. It has a row only to remember a spend, pin or freeze.
	Missing Origin = iota
	// Deposited is a token that the store owns.
	Deposited
	// Borrowed is a token in the application's own table. It has a row only while it is not free.
	Borrowed
)

// Row is all that a store knows of one token.
type Row struct {
	token.Token
	// Version grows with every write. The store sets it; zero means that there is no row.
	Version int64

	// Holder stays set after the lease expires, until the row is next written.
	Holder  string
	Expires Time

	Spender string
	SpentAt Time

	Reason string
	Frozen bool
	Pinned bool
	Origin Origin
}

// SetFate copies all but the token from another row.
func (r *Row) SetFate(from *Row) {
	r.Version, r.Holder, r.Expires, r.Spender, r.SpentAt = from.Version, from.Holder, from.Expires, from.Spender, from.SpentAt
	r.Reason, r.Frozen, r.Pinned, r.Origin = from.Reason, from.Frozen, from.Pinned, from.Origin
}

// Void reports a row that says nothing, and so is not stored.
func (r *Row) Void() bool {
	return r.Origin != Deposited && r.Holder == "" && r.Spender == "" && !r.Frozen
}

// Until returns the time at which no transaction holds the token any more.
func (r *Row) Until() Time {
	if r.Pinned {
		return Forever
	}
	return r.Expires
}

// Held reports whether a transaction holds the token.
func (r *Row) Held(now Time) bool { return r.Until() > now }

// NextVersion returns the version that follows was. A new row starts from the clock, so that it does
// not repeat the versions of a deleted row with the same id.
func NextVersion(was int64, now Time) int64 {
	if was == 0 {
		return int64(now) + 1 + rand.Int64N(1<<20) //nolint:gosec // Not a secret.
	}
	return was + 1
}

// Order says which rows a TokenQuery lists, and how.
type Order uint8

const (
	// Ascending lists deposited and borrowed tokens that are unspent, by wallet, type, amount and id.
	Ascending Order = iota
	// Descending is the reverse of Ascending.
	Descending
	// Spent lists spent tokens by id.
	Spent
)

// TokenQuery selects token rows. How ids compare is up to the store.
type TokenQuery struct {
	TMS string
	// Wallet, if not nil, and Type, if not empty, narrow the list.
	Wallet *string
	Type   token.Type
	Order  Order
	// FreeAt, if not zero, leaves out the tokens that are held at that time.
	FreeAt Time
	// After, if not nil, is where the list resumes. It must match Wallet and Type.
	After *token.Token
	// Limit, if not zero, is the most rows to yield.
	Limit int
}
