// Package store is the port between Earmark and the place that keeps its tokens.
//
// A store knows nothing of selecting, pinning or settling. It keeps token rows and records, applies an
// Op to them atomically, tells the time and says what changed. Applications open one with
// memory.New, sqlite.Open or postgres.Open, pass it on and close it. The other methods are for Earmark
// itself and may change.
package store

import (
	"context"
	"iter"
	"math"
	"time"

	"github.com/earmark-go/earmark/token"
)

// Store keeps the tokens of any number of TMSs. It is safe for concurrent use.
type Store interface {
	// Do applies op atomically and durably. If op returns an error, nothing is written.
	Do(ctx context.Context, tms string, op Op) error
	// Read applies op to one snapshot and discards what it writes.
	Read(ctx context.Context, tms string, op Op) error
	// Import applies a stream of any length as one atomic step.
	Import(ctx context.Context, tms string, ops iter.Seq2[Op, error]) error
	// Tokens yields rows from one snapshot until yield returns false. The row is only valid during
	// the call, and yield must not use the store. now is the store's time at the snapshot.
	Tokens(ctx context.Context, q TokenQuery, yield func(row *Row, now Time) bool) error
	// Records returns one page of records.
	Records(ctx context.Context, q RecordQuery) ([]Record, error)
	// Drop removes all that a TMS has stored.
	Drop(ctx context.Context, tms string) error

	// Watch tells w of changes until stop is called. It hears of this process's changes before Do
	// returns, and of other processes' whenever this one writes or follows.
	Watch(w Watcher) (stop func())
	// Follow keeps watchers within milliseconds of other processes until stop is called.
	Follow() (stop func())
	// Now estimates the store's time without asking it.
	Now() Time

	// Close finishes the writes in flight and frees the store's resources.
	Close() error
}

// Op is one atomic step.
type Op interface {
	// Apply must depend on nothing but the op and the view. A store may call it many times, also on
	// rows that it has only guessed; the last call counts.
	Apply(View) error
	Plan() Plan
}

// View is one TMS as an Op sees it. Slices in what it returns are shared and must not be changed.
type View interface {
	Now() Time
	// Token returns a row, which is void if the store has none.
	Token(token.ID) Row
	// PutToken writes a row, or deletes it if it is void.
	PutToken(Row)
	// Record returns a record, which is void if the store has none.
	Record(Key) Record
	// PutRecord writes a record, or deletes it if it is void.
	PutRecord(Record)
	// Want tells every watcher that payers queue for a wallet until the given time.
	Want(wallet string, typ token.Type, until Time)
}

// Plan helps a store to batch an Op.
type Plan struct {
	// Group is the wallet or transaction on whose behalf the op runs. Groups share a batch fairly.
	Group string
	// Rows is about how many rows it writes.
	Rows int
	// Claim is set if the op takes tokens.
	Claim Claim
}

// Claim is what a store needs to know of an Op that takes tokens.
type Claim interface {
	// Guess returns the row that the caller expects a token to have, if it expects one.
	Guess(token.ID) (Row, bool)
	// Missed reports tokens that were not as guessed. It returns the op's error, or nil if the store
	// should read them and apply the op again.
	Missed([]token.ID) error
	// Undo returns the op that takes the claim back, or keeps it from landing late.
	Undo() Op
}

// Time is the store's clock, in nanoseconds since 1970.
type Time int64

// Forever is later than any other Time.
const Forever Time = math.MaxInt64

// Add returns t + d.
func (t Time) Add(d time.Duration) Time { return t + Time(d) }

// UTC returns t as a time.Time.
func (t Time) UTC() time.Time { return time.Unix(0, int64(t)).UTC() }
