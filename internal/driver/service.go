// Package driver puts the engine behind Panurus's selector services, and puts fetchers and Lockers behind
// the engine. The simple and sherdlock drivers differ only in the shape of their Locker.
package driver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/engine"
	"github.com/earmark-go/earmark/metrics"
	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/token"
)

// Parts is what a driver has for one TMS.
type Parts struct {
	Fetcher token.Fetcher
	// Leases is set for our own Locker. Any other, also one that embeds ours, is Foreign: its Lock must be
	// called for every token.
	Leases  *Leases
	Foreign Foreign
}

// Service is a token.SelectorService.
type Service struct {
	parts   func(*token.TMS) (Parts, error)
	metrics metrics.Provider

	settings config.Selector
	limiter  ratelimit.Limiter
	err      error

	mu       sync.Mutex // guards backings
	backings map[string]*backing
}

// backing is what all of one TMS's managers share.
type backing struct {
	engine *engine.Engine
	// tms is the name that the engine and its store use.
	tms string
	// One of these two is set.
	leases *Leases
	book   *lockerClaims
}

// NewService returns a service that asks parts once for each TMS. If the settings are bad, the service
// returns the same error from every SelectorManager.
func NewService(parts func(*token.TMS) (Parts, error), cfg config.Provider, m metrics.Provider, opts []ratelimit.Option) (*Service, error) {
	s := &Service{parts: parts, metrics: m, backings: map[string]*backing{}}
	if s.settings, s.err = config.Read(cfg); s.err == nil {
		s.limiter, s.err = ratelimit.Resolve(s.settings, opts...)
	}
	return s, s.err
}

// SelectorManager implements token.SelectorService.
func (s *Service) SelectorManager(tms *token.TMS) (token.SelectorManager, error) {
	switch {
	case s.err != nil:
		return nil, s.err
	case tms == nil:
		return nil, fmt.Errorf("%w: the TMS is nil", token.ErrInvalid)
	case tms.Precision > token.MaxPrecision:
		return nil, fmt.Errorf("%w: a precision of %d bits is above %d", token.ErrInvalid, tms.Precision, token.MaxPrecision)
	}
	b, err := s.backing(tms)
	if err != nil {
		return nil, err
	}
	m := &manager{b, cmp.Or(tms.Precision, s.settings.PrecisionOf(tms.ID))}
	if b.leases != nil {
		return leaseManager{m}, nil
	}
	return m, nil
}

// Shutdown implements token.SelectorService.
func (s *Service) Shutdown() {
	s.mu.Lock()
	backings := maps.Clone(s.backings)
	s.mu.Unlock() // the work that we wait for calls the application, which may ask for a manager
	for _, b := range backings {
		b.engine.Shutdown()
	}
}

func (s *Service) backing(tms *token.TMS) (*backing, error) {
	name := tms.ID.String()
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.backings[name]; b != nil {
		return b, nil
	}
	if err := token.CheckText("the TMS id", name); err != nil {
		return nil, err
	}
	parts, err := s.parts(tms)
	if err == nil && parts.Leases != nil {
		err = s.checkLeases(parts.Leases)
	}
	var b *backing
	if err == nil {
		b, err = s.assemble(name, parts)
	}
	if err != nil {
		return nil, fmt.Errorf("TMS %q: %w", name, err)
	}
	s.backings[name] = b
	return b, nil
}

// checkLeases refuses one Locker for two TMSs. Each would take the other's tokens for spent, since its own
// fetcher does not have them, and end their leases.
func (s *Service) checkLeases(l *Leases) error {
	if l.Store == nil {
		return fmt.Errorf("%w: the store is nil", token.ErrInvalid)
	}
	for name, b := range s.backings {
		if b.leases != nil && *b.leases == *l {
			return fmt.Errorf("%w: its Locker already serves TMS %q; each needs its own", token.ErrInvalid, name)
		}
	}
	return nil
}

func (s *Service) assemble(name string, parts Parts) (b *backing, err error) {
	b = &backing{tms: name, leases: parts.Leases}
	cfg := engine.Config{Settings: s.settings, Limiter: s.limiter, Metrics: s.metrics}
	checked := &checkedClaims{fetcher: parts.Fetcher}
	stored, _ := parts.Fetcher.(StoredTokens)
	switch l := parts.Leases; {
	case parts.Fetcher == nil:
		return nil, fmt.Errorf("%w: there is no fetcher", token.ErrInvalid)
	case l != nil && *l == Leases(stored):
		cfg.Store, b.tms = l.Store, l.TMS
	case l != nil:
		cfg.Store, b.tms = l.Store, l.TMS
		own := borrowed{l, parts.Fetcher}
		cfg.Source, cfg.Claims, cfg.Tidy, checked.take = own, checked, own.dropSpent, own.take
	case s.settings.MaxLocksPerWallet > 0:
		return nil, fmt.Errorf("%w: maxLocksPerWallet needs Earmark's own Locker, not wrapped", token.ErrInvalid)
	default:
		b.book = &lockerClaims{Foreign: parts.Foreign, ttl: s.settings.LeaseExpiry, stored: stored, txs: map[string]*lockedTx{}}
		cfg.Source, cfg.Claims, cfg.Tidy, checked.take = listed{parts.Fetcher}, checked, b.book.tidy, b.book.take
	}
	if b.tms != name && s.limiter != nil {
		cfg.Limiter = rescoped{s.limiter, name}
	}
	if b.engine, err = engine.New(cfg); err != nil {
		return nil, err
	}
	checked.watcher = b.engine
	return b, nil
}

// rescoped charges the TMS's own allowance although its Locker files leases under another name.
type rescoped struct {
	limiter ratelimit.Limiter
	scope   string
}

func (r rescoped) Allow(ctx context.Context, _, wallet string) error {
	return r.limiter.Allow(ctx, r.scope, wallet)
}
