package token

import "context"

// OwnerFilter names the wallet to select from.
type OwnerFilter interface {
	ID() string
}

// Wallet is the plainest OwnerFilter: the wallet's id.
type Wallet string

// ID returns the wallet's id.
func (w Wallet) ID() string { return string(w) }

// Selector leases tokens to one transaction.
type Selector interface {
	// Select leases tokens that are worth at least quantity, and returns them with their sum.
	// A second call adds other tokens. A call that fails adds none.
	Select(ctx context.Context, ownerFilter OwnerFilter, quantity string, tokenType Type) ([]*ID, Quantity, error)
	// Close ends the use of this selector. The transaction keeps its tokens.
	Close() error
}

// SelectorManager makes the selectors of one TMS.
type SelectorManager interface {
	// NewSelector returns a selector for the transaction txID.
	NewSelector(txID string) (Selector, error)
	// Unlock frees the tokens that txID holds, except pinned ones.
	Unlock(ctx context.Context, txID string) error
	// Close ends the use of txID's selectors. The transaction keeps its tokens.
	Close(txID string) error
}
