package ratelimit

import (
	"reflect"

	"github.com/earmark-go/earmark/config"
)

// Option chooses a service's limiter, whatever its configuration says. The last one counts.
type Option func(*choice)

type choice struct {
	limiter   Limiter
	made      bool
	byDefault bool
}

// WithLimiter meters with l, which stays the caller's to stop. Nil turns metering off.
func WithLimiter(l Limiter) Option {
	if v := reflect.ValueOf(l); (v.Kind() == reflect.Pointer || v.Kind() == reflect.Func) && v.IsNil() {
		l = nil
	}
	return func(c *choice) { *c = choice{limiter: l, made: true} }
}

// WithDefaultLimiter meters in process, at 100 requests a second with a burst of 200.
func WithDefaultLimiter() Option {
	return func(c *choice) { *c = choice{limiter: New(Config{}), made: true, byDefault: true} }
}

// Resolve returns the limiter that opts or else cfg ask for, or nil if selection is unmetered.
// A service calls it once and keeps the result, since a new limiter has forgotten every debt.
func Resolve(cfg config.Selector, opts ...Option) (Limiter, error) {
	var c choice
	for _, opt := range opts {
		if opt != nil {
			opt(&c)
		}
	}
	if cfg.RateLimitStore != "" && (!c.made || c.byDefault) {
		return nil, invalid("rateLimitStore", "is set, so the limiter must come from ratelimit.WithLimiter: open it with ratelimit/redis or ratelimit/postgres")
	}
	if !c.made {
		c.limiter = New(ConfigOf(cfg))
	}
	if l, ok := c.limiter.(*BucketLimiter); ok && l.invalid != nil {
		return nil, l.invalid
	}
	if c.made || cfg.RateLimitEnabled || cfg.RateLimit > 0 || len(cfg.RateLimitWallets) > 0 {
		return c.limiter, nil
	}
	return nil, nil
}
