// Package engine selects tokens: it admits a request, picks from an index of the wallet, asks for the
// pick to be claimed, and queues the request while the funds are locked.
//
// The index is a hint. Only a claim gives a token to a transaction, and only a fresh read of the source
// refuses a request.
package engine

import (
	"context"
	"fmt"
	"hash/maphash"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/metrics"
	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// ErrClosed is the error of requests to an engine that is closed.
var ErrClosed = fmt.Errorf("%w: the selector is shutting down", token.ErrUnavailable)

// Source lists a wallet's tokens.
type Source interface {
	// Scan yields tokens from one consistent read, and reports whether the limit may have cut it short.
	// A token has no holder once its lease has expired, and no version if nothing is known of its lease.
	// A foreign source lists the whole wallet, largest first, whatever the query's order and limit.
	Scan(ctx context.Context, q store.TokenQuery, yield func(store.Change)) (more bool, err error)
}

// Claims takes picks.
type Claims interface {
	// Claim does what c.Apply describes. After any error but rules.ErrLost, c may still be in use.
	Claim(ctx context.Context, tms string, c *rules.Claim) error
}

// Config is what an engine is made of.
type Config struct {
	// Settings must be valid, with its defaults applied.
	Settings config.Selector
	// Store tells the time and what changed. It is nil behind a Locker that is not ours.
	Store store.Store
	// Source and Claims are nil if Store keeps the tokens. Otherwise the engine is foreign: it cannot
	// hear of every change, so it looks again from time to time while requests wait.
	Source Source
	Claims Claims
	// Tidy, if set, runs after the store's own tidying.
	Tidy    func(context.Context) error
	Limiter ratelimit.Limiter
	Metrics metrics.Provider
	Logger  *slog.Logger
}

// Engine serves any number of TMSs and wallets.
type Engine struct {
	Config
	foreign  bool
	strategy pick.Strategy
	seed     maphash.Seed
	meters   meters
	unwatch  func()
	upkeep   upkeep

	// ctx ends when the engine is closed.
	ctx    context.Context
	cancel context.CancelFunc
	reads  sync.WaitGroup

	// size is the number of tokens indexed, plus walletCost for each wallet.
	size    atomic.Int64
	mu      sync.RWMutex // guards wallets; never taken under a wallet's lock
	wallets map[Key]*wallet
	// shortcuts lead to some of wallets without a lock that every core would write to. They are set under mu.
	shortcuts [shortcuts]atomic.Pointer[wallet]
}

// Key names one wallet's tokens of one type.
type Key struct {
	TMS, Wallet string
	Type        token.Type
}

// New returns an engine. It starts no goroutine until the first request.
func New(c Config) (*Engine, error) {
	strategy, err := pick.ParseStrategy(c.Settings.Strategy)
	if err != nil {
		return nil, err
	}
	e := &Engine{
		Config: c, foreign: c.Source != nil, strategy: strategy, seed: maphash.MakeSeed(),
		meters: newMeters(c.Metrics), wallets: map[Key]*wallet{}, unwatch: func() {},
	}
	if !e.foreign {
		e.Source, e.Claims = Stored{c.Store}, Stored{c.Store}
	}
	if e.Logger == nil {
		e.Logger = slog.Default()
	}
	e.ctx, e.cancel = context.WithCancel(context.Background())
	if c.Store != nil {
		e.unwatch = c.Store.Watch(e)
	}
	return e, nil
}

// Close ends all waiting and background work. Claims in flight finish, and leases stay.
func (e *Engine) Close() {
	e.cancel()
	e.unwatch()
	e.Shutdown()
	e.Reset() // takes each wallet's lock, so every read has been counted or will not start
	e.reads.Wait()
}

// Changed implements store.Watcher. A change without a version is taken as the latest.
func (e *Engine) Changed(changes []store.Change) {
	for len(changes) > 0 {
		key, n := keyOf(&changes[0]), 1
		for n < len(changes) && keyOf(&changes[n]) == key {
			n++
		}
		if w := e.find(key); w != nil {
			w.changed(changes[:n])
		}
		changes = changes[n:]
	}
}

func keyOf(c *store.Change) Key { return Key{c.TMS, c.Wallet, c.Type} }
