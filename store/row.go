package store

import "github.com/earmark-go/earmark/token"

// Kind says what a row is about. Only tokens mean anything to a store.
type Kind uint8

// Token is the kind of a token's row. Its key's Name and Index are the token's id.
const Token Kind = 0

// Key names a row.
type Key struct {
	TMS   string
	Name  string
	Index uint64
	Kind  Kind
}

// TokenKey returns the key of a token's row.
func TokenKey(tms string, id token.ID) Key { return Key{TMS: tms, Name: id.TxId, Index: id.Index} }

// Flags are what a query can ask of a row. These values are stored.
type Flags uint8

const (
	// Deposited is a token that the store owns. A token without it has a row only to remember a lease, a
	// spend or a freeze.
	Deposited Flags = 1 << iota
	// Borrowed is a token in the application's own table. It has a row only while it is not free.
	Borrowed
	// Frozen is a token that nobody may take.
	Frozen
	// HasData is a token whose data is in a row of its own.
	HasData
	// Counted is a token whose lease counts against its wallet's quota.
	Counted
)

// Has reports whether all of want are set.
func (f Flags) Has(want Flags) bool { return f&want == want }

// Row is a token or a record. A store keeps every field as it is given, and the comments say what a token's mean.
type Row struct {
	Key
	// Version is positive, and differs from the row's earlier versions. A token's grows.
	Version int64
	// Archived is a token that is spent.
	Archived bool
	Flags    Flags
	// Serial tells the holder's requests apart.
	Serial uint32

	Wallet string
	Type   token.Type
	Amount token.Quantity
	// Holder is the transaction that has leased or spent the token. It stays after a lease expires.
	Holder string
	// Until is when the lease ends, which is Forever for a pin, or when the token was spent.
	Until Time
	// At is when an archived row's history begins to age, or when a live record was made. It is zero for
	// a live token.
	At Time
	// Body is nil in most tokens' rows.
	Body Body
}

// Body is the part of a row that a store does not look into. It may keep the value, or its JSON as Raw.
type Body interface{ JSON() []byte }

// Raw is a body as it is stored.
type Raw []byte

// JSON returns r.
func (r Raw) JSON() []byte { return r }

// ID returns a token's id.
func (r *Row) ID() token.ID { return token.ID{TxId: r.Name, Index: r.Index} }

// Token returns a token without its data.
func (r *Row) Token() token.Token {
	return token.Token{ID: r.ID(), Wallet: r.Wallet, Type: r.Type, Amount: r.Amount}
}

// Held reports whether a transaction holds the token.
func (r *Row) Held(now Time) bool { return !r.Archived && r.Until > now }

// Pinned reports whether the token is held for good.
func (r *Row) Pinned() bool { return r.Until == Forever }
