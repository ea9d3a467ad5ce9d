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
	// ErrFeeTooHigh means that even the fewest inputs cost more than the fee's Max.
	ErrFeeTooHigh = errors.New("fee too high")
	// ErrNoExactMatch means that no tokens were found that add up to the amount.
	ErrNoExactMatch = errors.New("no exact match")
	// ErrForbidden means that the caller's key does not allow the request.
	ErrForbidden = errors.New("forbidden")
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
	// Verdict is SelectorInsufficientFunds, SelectorSufficientButLockedFunds, ErrTooManyInputs,
	// ErrFeeTooHigh or ErrNoExactMatch.
	Verdict   error
	Wallet    string
	Type      Type
	Requested Quantity
	// Most is the most that could be paid: with every token, with the free ones, or within the cap on
	// inputs, according to the verdict. It is after fees.
	Most Quantity
	// Queued says that the free tokens could pay, but are kept for a request that has waited longer.
	Queued bool
}

func (e *FundsError) Error() string {
	switch {
	case e.Queued:
		return fmt.Sprintf("%v: wallet %q keeps its free %q for a request that has waited longer", e.Verdict, e.Wallet, e.Type)
	case errors.Is(e.Verdict, ErrTooManyInputs):
		return fmt.Sprintf("%v: wallet %q can pay at most %s of the %s %q requested within maxInputs, which counts all that the transaction holds",
			e.Verdict, e.Wallet, e.Most, e.Requested, e.Type)
	case errors.Is(e.Verdict, ErrFeeTooHigh):
		return fmt.Sprintf("%v: paying %s %q from wallet %q costs more than the fee's max, or leaves the recipient too little",
			e.Verdict, e.Requested, e.Type, e.Wallet)
	case errors.Is(e.Verdict, ErrNoExactMatch):
		return fmt.Sprintf("%v: no tokens of wallet %q were found that add up to %s %q", e.Verdict, e.Wallet, e.Requested, e.Type)
	}
	return fmt.Sprintf("%v: wallet %q can pay at most %s of the %s %q requested", e.Verdict, e.Wallet, e.Most, e.Requested, e.Type)
}

func (e *FundsError) Unwrap() error { return e.Verdict }

// PartError says which part of a select of several failed. It matches Err.
type PartError struct {
	// Part is the index in the request's list, from zero.
	Part int
	Err  error
}

func (e *PartError) Error() string { return fmt.Sprintf("parts[%d]: %v", e.Part, e.Err) }

func (e *PartError) Unwrap() error { return e.Err }

// DepositError is a deposit of an id that is known with another wallet, type or amount. It matches ErrConflict.
type DepositError struct{ Given, Known Token }

func (e *DepositError) Error() string {
	return fmt.Sprintf("%v: token %q is known as %s %q in wallet %q", ErrConflict, e.Known.ID, e.Known.Amount, e.Known.Type, e.Known.Wallet)
}

func (e *DepositError) Unwrap() error { return ErrConflict }
