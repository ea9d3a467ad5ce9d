// Package ratelimit throttles selection requests, with one allowance for each wallet in each TMS.
//
// A [BucketLimiter] is exact and costs little more than reading the clock, but each process has its
// own. A [SharedLimiter], from the redis or postgres package below this one, gives all processes one
// allowance for the price of a round trip. Selection is unmetered unless the configuration or an
// [Option] turns a limiter on.
package ratelimit

import "context"

// Limiter decides whether a wallet may make one more selection. It is asked once for each Select,
// before any token is touched, and never for Unlock or Close.
type Limiter interface {
	// Allow charges one request to walletID in the TMS whose id is scope. It refuses with an error
	// that wraps token.SelectorRateLimited, and never refuses the empty walletID.
	Allow(ctx context.Context, scope string, walletID string) error
}
