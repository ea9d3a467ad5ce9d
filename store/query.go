package store

import "github.com/earmark-go/earmark/token"

// Query selects rows of one kind. Live ones come in the order of their TMS, Wallet, Type, Amount and At,
// and archived ones likewise without the Amount. Text is ordered by its bytes. Rows that are equal in all
// those come in an order that is up to the store, but does not change.
type Query struct {
	Kind     Kind
	Archived bool
	// TMS and Type, unless they are empty, and Wallet, unless it is nil, narrow the list. The other two need a TMS.
	TMS    string
	Wallet *string
	Type   token.Type

	Descending bool
	// After, unless it is nil, is where the list resumes: a row that agrees with the three fields above, and
	// need not exist. If its Name is empty, it sorts below all the rows that it is otherwise equal to.
	After *Row
	// Limit, unless it is zero, is the most rows to yield.
	Limit int

	// The rest filter the list, unless they are zero. A row has all of With and none of Without.
	With, Without Flags
	// UntilBy and AtBy keep the rows whose Until, or At, is at or before that time. UntilAfter keeps the others.
	UntilBy, UntilAfter, AtBy Time
}

// TotalsQuery asks for one Total for each wallet and type, in that order.
type TotalsQuery struct {
	TMS string
	// Wallet, unless it is nil, and Type, unless it is empty, narrow the list.
	Wallet *string
	Type   token.Type
	// After, unless it is nil, has the Wallet and Type after which the list resumes.
	After *Total
	// Limit, unless it is zero, is the most totals to return.
	Limit int
	// Above leaves out the tokens that are worth so much or less.
	Above token.Quantity

	// The rest split the total of one Wallet and Type further, in any order. BySize gives one for each number
	// of decimal digits. Each of Holders that is some token's Holder gets one of its own.
	BySize  bool
	Holders []string
}

// Total is tokens by their state at the store's time. A frozen token counts as nothing else.
type Total struct {
	Wallet string
	Type   token.Type
	// Digits and Holder are set if the query splits by them.
	Digits int
	Holder string

	Free, Leased, Pinned, Frozen Sum
}

// Sum is a number of tokens and what they are worth.
type Sum struct {
	Amount token.Quantity
	Tokens int
}

// Plus returns the two sums together.
func (s Sum) Plus(other Sum) Sum { return Sum{s.Amount.Add(other.Amount), s.Tokens + other.Tokens} }
