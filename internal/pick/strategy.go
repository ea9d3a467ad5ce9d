package pick

import (
	"fmt"
	"strings"

	"github.com/earmark-go/earmark/token"
)

// Strategy is a rule for choosing among the sets of tokens that could pay.
type Strategy uint8

const (
	// Balanced pays exactly if one or two tokens can; otherwise it takes few and sweeps up some dust.
	Balanced Strategy = iota
	// Fewest takes as few tokens as can pay.
	Fewest
	// Smallest takes the smallest tokens first, to consolidate a wallet.
	Smallest
)

var strategyNames = []string{Balanced: "balanced", Fewest: "fewest", Smallest: "smallest"}

// ParseStrategy is the inverse of String.
func ParseStrategy(name string) (Strategy, error) {
	for s := range Smallest + 1 {
		if s.String() == name {
			return s, nil
		}
	}
	return 0, fmt.Errorf("%w: strategy %.80q is not one of %s", token.ErrInvalid, name, strings.Join(strategyNames, ", "))
}

// String returns the name that settings and requests use.
func (s Strategy) String() string {
	if int(s) >= len(strategyNames) {
		return fmt.Sprintf("Strategy(%d)", s)
	}
	return strategyNames[s]
}
