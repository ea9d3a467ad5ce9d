package store

// Write replaces one row. Old is the row as it was read, and is nil if there was none. New is nil to
// delete it. If the two are the same pointer, or both nil, the write only checks that nothing has changed,
// and keeps it so until the commit.
type Write struct {
	Key      Key
	Old, New *Row
}

// WriteSet is the writes of one operation, each to another key. All are made or none.
type WriteSet struct {
	Writes []Write
	// The set conflicts unless the store's time is at or after From, and before Until.
	From, Until Time
	// Changes go to the change log in the same commit.
	Changes []Change
}

// Batch is write sets that share a commit. No two have a key in common. There may be none, which only
// reads the change log.
type Batch struct {
	Sets []WriteSet
	// Reader is the Writer of the changes that the caller need not be told of. If it is zero, the log is not read,
	// and the outcome's Changes, Cursor and Gap mean nothing.
	Reader uint64
	// Cursor is from the caller's last Outcome. Nil finds the end of the log.
	Cursor []byte
}

// Outcome is the result of a Batch.
type Outcome struct {
	// Now is the store's time.
	Now Time
	// Conflicts are the indexes of the sets that were not made.
	Conflicts []int
	// Changes are those that others have logged between the batch's Cursor and this one. Gap says that some
	// are lost. The log only keeps hints fresh, so a store without one may leave all three zero: a waiting
	// request then notices other processes' releases only at its deadline.
	Changes []Change
	Cursor  []byte
	Gap     bool
}

// ChangeKind says what a Change tells of.
type ChangeKind uint8

const (
	// Written is a token's new row, which may come without its Body. A row that was deleted has no Flags.
	Written ChangeKind = iota
	// Wanted says that payers queue for the row's TMS, Wallet and Type, up to its Until.
	Wanted
	// Reset says that the row's TMS, Wallet and Type have changed more than is worth telling. An empty Type
	// stands for all of the TMS, and an empty TMS for everything.
	Reset
)

// Change is an entry of the change log.
type Change struct {
	Kind ChangeKind
	// Writer tells processes apart. It is the same in all the changes of one commit.
	Writer uint64
	Row    *Row
}
