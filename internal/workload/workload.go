// Package workload drives payers against a store, times them, and checks that no token has two holders.
package workload

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/earmark-go/earmark/token"
)

// Options choose a workload and vary it. Zero in a field means the workload's own value.
type Options struct {
	Name     string
	Callers  int
	Duration time.Duration
	Seed     uint64
	// Wallets each start with Tokens tokens.
	Wallets, Tokens int
	// Scale multiplies the bounds of the amounts.
	Scale   uint64
	Amounts Amounts
	// OnPhase, if not nil, is called as each phase begins.
	OnPhase func(Phase)
}

// Phase is a part of a run. Only Timing counts towards the figures.
type Phase string

// The phases, in order.
const (
	Filling   Phase = "filling the wallets"
	WarmingUp Phase = "warming up"
	Timing    Phase = "timing"
	Checking  Phase = "checking and cleaning up"
)

// shape is what tells one workload from another.
type shape struct {
	wallets, tokens, callers int
	// worth is each token's amount and ask each request's. Zero means that they are drawn.
	worth, ask uint64
	// scale is the default of Options.Scale.
	scale uint64
	// realistic names things as a ledger does, selects with a key, and is timed from the first payment.
	realistic bool
	// apart takes each step of a payment on the next replica.
	apart bool
	// finish ends the transaction that a select began.
	finish func(*caller, context.Context, *payment) error
	// once has each caller pay once, from a wallet that has just enough for them all.
	once bool
	// reshapes says that the wallet's size drifts for a long while before it settles.
	reshapes bool
	// flooded turns the limiter on, paces the callers below it, and adds a wallet that floods it.
	flooded bool
}

var shapes = map[string]shape{
	"payment":        {wallets: 1, tokens: 1000, scale: 1e5, realistic: true, finish: (*caller).payByRef},
	"payment-spread": {wallets: 1000, tokens: 100, scale: 1e5, realistic: true, finish: (*caller).payByRef},
	"payment-apart":  {wallets: 1, tokens: 1000, scale: 1e5, realistic: true, apart: true, finish: (*caller).payByRef},

	"spread": {wallets: 1000, tokens: 100, finish: (*caller).release},
	"hot":    {wallets: 1, tokens: 10_000, finish: (*caller).release},
	"pay":    {wallets: 1, tokens: 10_000, finish: (*caller).payItself, reshapes: true},
	"scarce": {wallets: 1, tokens: 2, callers: 300, ask: 1, finish: (*caller).payWithOneChange, once: true},
	"ledger": {wallets: 1, tokens: 1, callers: 64, worth: 1e12, finish: (*caller).payThroughLedger},
	"noisy":  {wallets: 1000, tokens: 100, finish: (*caller).release, flooded: true},
}

const (
	maxCallers = 10_000
	maxTokens  = 100_000_000
	maxScale   = 1_000_000_000
)

// Names lists the workloads.
func Names() []string { return slices.Sorted(maps.Keys(shapes)) }

// Workload is a checked set of options.
type Workload struct {
	opts Options
	shape
}

// New checks o, and fills in its defaults.
func New(o Options) (*Workload, error) {
	s, known := shapes[o.Name]
	if !known {
		return nil, invalid("workload %q is not one of %s", o.Name, strings.Join(Names(), ", "))
	}
	s.callers, s.wallets, s.tokens = cmp.Or(o.Callers, s.callers, 32), cmp.Or(o.Wallets, s.wallets), cmp.Or(o.Tokens, s.tokens)
	o.Duration, o.Scale, o.Amounts = cmp.Or(o.Duration, 5*time.Second), cmp.Or(o.Scale, s.scale, 1), cmp.Or(o.Amounts, Uniform)
	switch {
	case s.callers < 0 || s.callers > maxCallers:
		return nil, invalid("callers must be between 1 and %d", maxCallers)
	case s.wallets < 0 || s.tokens < 0 || s.tokens > maxTokens/s.wallets:
		return nil, invalid("wallets times tokens must be between 1 and %d", maxTokens)
	case o.Duration < 0:
		return nil, invalid("the duration is negative")
	case o.Scale > maxScale:
		return nil, invalid("the scale is above %d", maxScale)
	case !slices.Contains([]Amounts{Uniform, HeavyTailed, Wide}, o.Amounts):
		return nil, invalid("amounts %q is not %s, %s or %s", o.Amounts, Uniform, HeavyTailed, Wide)
	case s.worth+s.ask > 0 && (o.Scale > 1 || o.Amounts != Uniform):
		return nil, invalid("%s has fixed amounts, which cannot be scaled or reshaped", o.Name)
	}
	if s.once {
		s.worth = uint64((s.callers + s.tokens - 1) / s.tokens)
	}
	if o.OnPhase == nil {
		o.OnPhase = func(Phase) {}
	}
	return &Workload{o, s}, nil
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", token.ErrInvalid, fmt.Sprintf(format, args...))
}
