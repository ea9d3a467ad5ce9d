package engine

import (
	"context"

	"github.com/earmark-go/earmark/internal/commit"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/wallet"
	"github.com/earmark-go/earmark/store"
)

// Source is where tokens are listed and claimed. The engine believes what it says, and never asks whose it is.
//
// It describes a token as a store would: by a row that is Deposited, with a Version that grows whenever the
// token's lease changes. A token is gone once its row is Archived or Frozen, or is not Deposited.
type Source interface {
	// Scan returns a wallet's tokens from one consistent read, and reports whether the limit may have cut them
	// short. A source that cannot page may ignore the query's order, limit and filters, and return the whole wallet.
	Scan(ctx context.Context, q store.Query) (page wallet.Page, err error)
	// Totals is only called for a wallet of which Scan has said that there is more.
	Totals(ctx context.Context, q store.TotalsQuery) ([]store.Total, error)
	// Claim does what c.Apply describes, and tells the watchers of the tokens that it took before it returns.
	// After an error it holds nothing.
	Claim(ctx context.Context, tms string, c rules.Claim) (rules.Claimed, error)

	// Watch tells w of changes until stop is called.
	Watch(w commit.Watcher) (stop func())
	// ClaimID returns the ID for a new claim. Delivered reports whether the caller of a claim is known to have
	// been told of it. Any other recent claim may be about to be undone.
	ClaimID() uint64
	Delivered(claim uint64) bool

	// Follow says that a request waits for a wallet until stop is called. Meanwhile the watchers must hear
	// promptly of its changes, or else be told to Reset it now and then.
	Follow(key wallet.Key) (stop func())
	// Announce tells the watchers of every process that payers queue for a wallet. It does not wait.
	Announce(key wallet.Key, until store.Time)
	// Now estimates the source's time without asking it.
	Now() store.Time
}
