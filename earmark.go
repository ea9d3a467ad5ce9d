package earmark

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/engine"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/metrics"
	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Config sets up an Earmark. The zero value is ready for use.
type Config struct {
	Selector config.Selector
	// Metrics is nil for none, and Logger for slog's default.
	Metrics metrics.Provider
	Logger  *slog.Logger
}

// Earmark selects from the tokens in one store. It is safe for concurrent use; a process needs one.
//
// Every request names a TMS, and the zero TMS is "default".
type Earmark struct {
	store  store.Store
	engine *engine.Engine
}

// New returns an Earmark on s. The options beat the rate limit in cfg.
func New(s store.Store, cfg Config, opts ...ratelimit.Option) (*Earmark, error) {
	if s == nil {
		return nil, fmt.Errorf("%w: the store is nil", token.ErrInvalid)
	}
	if err := cfg.Selector.Validate(); err != nil {
		return nil, err
	}
	limiter, err := ratelimit.Resolve(cfg.Selector, opts...)
	if err != nil {
		return nil, err
	}
	e, err := engine.New(engine.Config{
		Settings: cfg.Selector.WithDefaults(), Store: s, Limiter: limiter, Metrics: cfg.Metrics, Logger: cfg.Logger,
	})
	if err != nil {
		return nil, err
	}
	return &Earmark{store: s, engine: e}, nil
}

// Close refuses further selects and locks, and ends those that wait, with token.ErrUnavailable. Leases
// stay, and the other operations work until the caller closes the store.
func (e *Earmark) Close() error {
	e.engine.Close()
	return nil
}

// Ping reports whether the store answers.
func (e *Earmark) Ping(ctx context.Context) error {
	_, err := e.store.Records(ctx, store.RecordQuery{Limit: 1})
	return err
}

// RefreshMetrics updates the gauges that otherwise change once a leaseCleanupTickPeriod.
func (e *Earmark) RefreshMetrics(ctx context.Context) error { return e.engine.Measure(ctx) }

// do applies op to a TMS, unless one of checks is an error. The store may go on using op after ctx has
// ended, so op must share no slice with the caller.
func (e *Earmark) do(ctx context.Context, tms token.TMSID, op store.Op, checks ...error) error {
	name, err := nameOf(tms, checks...)
	if err != nil {
		return err
	}
	return e.store.Do(ctx, name, rules.ScopeOf(ctx).Guard(op))
}

// nameOf returns the name under which a TMS is stored, or else the first error among checks.
func nameOf(tms token.TMSID, checks ...error) (string, error) {
	for _, err := range checks {
		if err != nil {
			return "", err
		}
	}
	name := tms.String()
	return name, token.CheckText("the TMS id", name)
}

// checkIDs refuses a list that is malformed, has an id twice, or has fewer than least.
func checkIDs(ids []token.ID, least int) error {
	if len(ids) < least {
		return fmt.Errorf("%w: the list of tokens or inputs is empty", token.ErrInvalid)
	}
	if len(ids) == 0 {
		return nil
	}
	seen := make(map[token.ID]bool, len(ids))
	for _, id := range ids {
		if err := id.Check(); err != nil {
			return err
		}
		if seen[id] {
			return fmt.Errorf("%w: token %q is named twice", token.ErrInvalid, id)
		}
		seen[id] = true
	}
	return nil
}

func (e *Earmark) checkTokens(tms token.TMSID, tokens ...token.Token) error {
	precision := e.engine.Settings.PrecisionOf(tms)
	for i := range tokens {
		if err := tokens[i].Check(precision); err != nil {
			return fmt.Errorf("token %.80q: %w", tokens[i].ID, err)
		}
	}
	return nil
}

// listed keeps an empty list from being null in JSON.
func listed[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
