// Package sqlstore is what the SQL stores share: group commit, the guessing and reading of rows, undoing,
// and the change log's format.
//
// An op first runs on guessed rows: the picker's view of free tokens, and what this process last wrote.
// The database then writes the result if the rows' versions are as guessed, for a whole batch in one
// round trip. An op that cannot be guessed, or was guessed wrong, runs in a second lane that locks and
// reads its rows first. Neither lane has a timer: a batch is whatever queued during the one before.
package sqlstore

import (
	"context"
	"errors"
	"time"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// MaxLag is how far the time that a batch guessed may be behind the store's.
const MaxLag = 250 * time.Millisecond

// A Backend marks its errors with these where they apply. Nothing was written if it does not say ErrUnsure.
var (
	// ErrContended is a deadlock, or a lock that was not granted in time.
	ErrContended = errors.New("contended")
	// ErrRefused is any other error of a database that works. One op of a batch may have caused it.
	ErrRefused = errors.New("refused")
	// ErrUnsure is a commit whose outcome is unknown.
	ErrUnsure = errors.New("outcome unknown")
)

// Backend is one kind of SQL database.
type Backend interface {
	// Swap commits each op of b whose rows all have the expected versions, and reads the change log.
	// It is called by one goroutine at a time, and may reorder the writes that are not inserts.
	Swap(ctx context.Context, b *Batch) (Reply, error)
	Begin(ctx context.Context, mode Mode) (Tx, error)
	// Query runs one SELECT and calls each for its rows, until that returns false.
	Query(ctx context.Context, sql string, args []any, each func(row Scanner, now store.Time) (bool, error)) error
	// Drop deletes a TMS, and logs news.
	Drop(ctx context.Context, tms string, news []byte) error
	// Amount returns the text that the amount column takes.
	Amount(token.Quantity) string
	Close() error
}

// Mode is what a transaction is for.
type Mode uint8

const (
	// Reading sees one snapshot and writes nothing.
	Reading Mode = iota
	// Sharing locks what it fetches. It serves many callers, so it does not wait long for a lock.
	Sharing
	// Alone is Sharing for one op, which may be large. It does not wait long either, but is tried again:
	// ops that wait for a stuck row must not keep every connection.
	Alone
	// Importing may run long, so it locks only what it writes.
	Importing
)

// Tx is a database transaction.
type Tx interface {
	// Fetch reads the records and then the tokens, each in the order given, into rows.
	// It returns the store's time after that.
	Fetch(ctx context.Context, records []RecordKey, tokens []TokenKey, rows *Rows) (store.Time, error)
	// Write writes all of b or, if a version is not as expected, nothing. It may commit as well.
	Write(ctx context.Context, b *Batch, commit bool) (written bool, err error)
	// End rolls back what was not committed.
	End(ctx context.Context)
}

// Scanner is one row of a result.
type Scanner interface{ Scan(into ...any) error }

// TokenKey names a token row.
type TokenKey struct {
	TMS string
	ID  token.ID
}

// RecordKey names a record.
type RecordKey struct {
	TMS string
	store.Key
}

// Batch is the writes of several ops, no two of which touch one row.
type Batch struct {
	// GuessedAt, if set, is the time that the ops took for the store's. If it is ahead, or more than
	// MaxLag behind, all of them fail.
	GuessedAt store.Time
	// Inserts come first, in the order of their keys, so that two batches cannot deadlock on them.
	Records               []RecordWrite
	Tokens                []TokenWrite
	NewRecords, NewTokens int
	// News has each op's entry for the change log.
	News [][]byte
}

// Empty reports a batch that only reads the change log.
func (b *Batch) Empty() bool { return len(b.News) == 0 }

// Ops lists the batch's ops.
func (b *Batch) Ops() []int {
	ops := make([]int, len(b.News))
	for op := range ops {
		ops[op] = op
	}
	return ops
}

// TokenWrite inserts a row if Old has no version, deletes it if New is void, and else updates it.
type TokenWrite struct {
	Op       int
	TMS      string
	Old, New *store.Row
}

// RecordWrite is like TokenWrite.
type RecordWrite struct {
	Op   int
	TMS  string
	Was  int64
	New  *store.Record
	Body string
}

// Reply is the outcome of a Swap.
type Reply struct {
	Now store.Time
	// Failed lists the ops that were not written, and Missed those of the batch's Tokens that were to blame.
	Failed, Missed []int
	// News is other processes' entries since the last Swap. Gap says that some are lost.
	News []byte
	Gap  bool
}
