package postgres

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
)

const (
	// logPage is the most rows of the change log that earmark_commit reads. A reader that gets so many may have missed some.
	logPage = 1024
	// Each process trims the log once in trimPeriod. Once in startOverPeriod it does so from the start, for the rows
	// of transactions that committed after the trimming had passed them.
	trimPeriod, startOverPeriod = time.Second, 10 * time.Minute
)

type changeLog struct {
	// interrupted says that a commit lost its connection. The log does not survive a crash or a failover.
	interrupted atomic.Bool

	mu                   sync.Mutex // guards the rest
	trimmed, startedOver time.Time
	// trimmedTo is an xid8 in binary.
	trimmedTo []byte
}

// A cursor is a pg_snapshot in binary: its xmax, and then the transactions that were running, begin at these places.
const xmaxAt, runningAt = 12, 20

func xmax(cursor []byte) uint64 { return binary.BigEndian.Uint64(cursor[xmaxAt:]) }

// addUnseen adds the first transaction that a cursor may not have seen, and then those that are far older. To start
// from those would read the whole log each time, for as long as one of them lasts.
func addUnseen(args *arguments, cursor []byte) {
	const recent = 64
	if cursor == nil {
		args.bytes(nil)
		args.bytes(nil)
		return
	}
	var lingering []uint64
	from := xmax(cursor)
	for at := runningAt; at < len(cursor); at += 8 {
		if running := binary.BigEndian.Uint64(cursor[at:]); running+recent < xmax(cursor) {
			lingering = append(lingering, running)
		} else {
			from = min(from, running)
		}
	}
	scalar(args, xid, from)
	array(args, xid, lingering, itself)
}

// readLog adds to an outcome the rows that were read up to a new cursor, or notes a gap.
func readLog(outcome *store.Outcome, rows []pgtype.DriverBytes, cursor []byte) {
	// The numbers of transactions go back in a failover that loses commits.
	gap := len(rows) >= logPage || outcome.Cursor != nil && xmax(outcome.Cursor) > xmax(cursor)
	size := 0
	for _, runs := range rows {
		size += len(runs)
	}
	changes := slices.Grow(outcome.Changes, size/80)
	for i := 0; i < len(rows) && !gap; i++ {
		var whole bool
		changes, whole = sqlrow.ReadChanges(changes, rows[i])
		gap = rows[i] == nil || !whole
	}
	outcome.Changes, outcome.Cursor, outcome.Gap = changes, slices.Clone(cursor), outcome.Gap || gap
	if outcome.Gap {
		outcome.Changes = nil
	}
}

// trimFrom returns where a transaction that writes should trim the log from, or nil if that is not due.
func (l *changeLog) trimFrom(writes bool) []byte {
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	if !writes || now.Sub(l.trimmed) < trimPeriod {
		return nil
	}
	if now.Sub(l.startedOver) >= startOverPeriod {
		l.startedOver, l.trimmedTo = now, binary.BigEndian.AppendUint64(nil, 1)
	}
	l.trimmed = now
	return l.trimmedTo
}

func (l *changeLog) trimmedUpTo(xid []byte) {
	if xid == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.trimmedTo = slices.Clone(xid)
}
