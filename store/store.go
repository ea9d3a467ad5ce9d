// Package store is the port between Earmark and the place that keeps its tokens.
//
// Applications open a store with memory.New, sqlite.Open or postgres.Open, pass it on and close it. The
// rest of this package is for whoever writes another back end, and package storetest checks the result.
//
// A store knows nothing of selecting, pinning or settling. It keeps versioned rows, and commits a set of
// writes if the rows that were read are unchanged. A row is live or archived. Live rows are few and change
// often; archived rows are history, and should not slow the live ones down. No key is both.
//
// A store must never show what it could still lose: whatever a call returns, or lets a write rest on, has
// to be as durable as a commit by the time that the call returns.
package store

import (
	"context"
	"math"
	"time"
)

// Store keeps the rows of any number of TMSs. It is safe for concurrent use. Nobody changes a row once it
// has been passed to the store or returned by it, so both may keep it.
type Store interface {
	// Load returns the rows of keys from one snapshot, in their order and with nil where there is none, and
	// the store's time.
	Load(ctx context.Context, keys []Key) ([]*Row, Time, error)
	// Commit makes those of the batch's write sets whose rows are as they were read, and reads the change
	// log. It does not wait long for a row that another writer has locked, but counts it as changed. It may
	// keep the batch's rows, but not its slices, which the caller uses again.
	Commit(ctx context.Context, batch Batch) (Outcome, error)
	// Transact commits what work writes, or nothing if work returns an error. It is for work that is
	// large, or that needs a row which many want.
	Transact(ctx context.Context, work func(Txn) error) error

	// Scan yields the rows that q selects from one snapshot, until yield returns false. It returns the
	// store's time. yield must not use the store.
	Scan(ctx context.Context, q Query, yield func(*Row) bool) (Time, error)
	// Totals adds up the live, deposited tokens that q selects, from one snapshot.
	Totals(ctx context.Context, q TotalsQuery) ([]Total, error)

	// Drop removes all of a TMS's rows, and logs a Reset of it.
	Drop(ctx context.Context, tms string) error
	// Close frees the store's resources.
	Close() error
}

// Txn is a transaction of the store. It sees its own writes, and those that others commit meanwhile.
type Txn interface {
	// Load is Store.Load, except that it need not be one snapshot. With lock, the rows that exist cannot
	// change until the transaction ends, and the time is read once they are locked. If it waits too long
	// for a lock, it fails with ErrBusy. A row that moves to or from the archive during that wait may be missed,
	// and a Write that expects none then reports false.
	Load(ctx context.Context, keys []Key, lock bool) ([]*Row, Time, error)
	// Write makes all of the set and reports true or, if a row is not as it was read, none of it.
	Write(ctx context.Context, set WriteSet) (bool, error)
}

// Time is the store's clock, in nanoseconds since 1970.
type Time int64

// Forever is later than any other Time.
const Forever Time = math.MaxInt64

// Add returns t + d.
func (t Time) Add(d time.Duration) Time { return t + Time(d) }

// UTC returns t as a time.Time.
func (t Time) UTC() time.Time { return time.Unix(0, int64(t)).UTC() }
