// Package config reads and checks the settings under token.selector.
package config

import "time"

// Selector is the token.selector section. In every field, zero means the default.
type Selector struct {
	Driver string

	NumRetries             int
	RetryInterval          time.Duration
	LeaseExpiry            time.Duration
	LeaseCleanupTickPeriod time.Duration
	FetcherCacheSize       int

	Strategy         string
	MaxInputs        int
	MaxChangeOutputs int
	Precision        uint64
	TMSPrecision     map[string]uint64

	MaxLocksPerWallet   int
	MaxWaitersPerWallet int
	MaxTTL              time.Duration
	MaxWait             time.Duration

	RateLimitEnabled    bool
	RateLimit           float64
	RateLimitBurst      int
	RateLimitMaxBuckets int
	RateLimitStore      string
}
