package token

import (
	"errors"
	"fmt"
	"time"
)

// The verdicts of a selection, under the names that Panurus gives them.
//
//nolint:revive,staticcheck,errname // The names are fixed by Panurus's API.
var (
	// SelectorInsufficientFunds means that the wallet has too little, even counting what other
	// transactions hold.
	SelectorInsufficientFunds = errors.New("insufficient funds")
	// SelectorSufficientButLockedFunds means that other transactions held the tokens for as long as the
	// request could wait.
	SelectorSufficientButLockedFunds = errors.New("funds are locked")
	// SelectorRateLimited means that a limiter, a quota or a Locker's own policy refused the request for
	// now. A Locker returns an error that wraps it to end a selection at once.
	SelectorRateLimited = errors.New("selection rate limit exceeded")
)

var (
	// ErrTooManyInputs means that the wallet has enough, but not within the cap on inputs.
	ErrTooManyInputs = errors.New("too many inputs")
	// ErrLeaseLost means that the transaction no longer holds a token that it named or asked to renew.
	ErrLeaseLost = errors.New("lease lost")
	// ErrConflict means that the request contradicts what the store has recorded.
	ErrConflict = errors.New("conflict")
	// ErrInvalid means that the request or a setting is malformed, or names a token that is unknown.
	ErrInvalid = errors.New("invalid input")
	// ErrTooLarge means that the request is past a stated limit of size.
	ErrTooLarge = errors.New("too large")
	// ErrUnavailable means that the store failed or is closed. A select or a lock that returns it is
	// undone; any other write may have happened, and is safe to repeat.
	ErrUnavailable = errors.New("store unavailable")
)

// RateLimitError is a denial that knows when to try again. It matches SelectorRateLimited.
type RateLimitError struct {
	Wallet     string
	RetryAfter time.Duration
}

func (e *RateLimitError) Error() string {
	return fmt.Sprintf("%v: wallet %q may ask again in %v", SelectorRateLimited, e.Wallet, e.RetryAfter)
}

func (e *RateLimitError) Unwrap() error { return SelectorRateLimited }

// FundsError says why a wallet could not pay. It matches its Verdict.
type FundsError struct {
	// Verdict is SelectorInsufficientFunds, SelectorSufficientButLockedFunds or ErrTooManyInputs.
	Verdict   error
	Wallet    string
	Type      Type
	Requested Quantity
	// Most is the most that could be paid: with every token, with the free ones, or within the cap on
	// inputs, according to the verdict.
	Most Quantity
}

func (e *FundsError) Error() string {
	return fmt.Sprintf("%v: wallet %q can pay at most %s of the %s %q requested", e.Verdict, e.Wallet, e.Most, e.Requested, e.Type)
}

func (e *FundsError) Unwrap() error { return e.Verdict }
