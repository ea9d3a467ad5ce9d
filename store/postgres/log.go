package postgres

import (
	"encoding/binary"
	"sync/atomic"
	"time"
)

// logPage is the most rows of the change log that earmark_write reads. A reader that gets so many may have missed some.
const logPage = 1024

// cursor is the pg_snapshot at which the change log was last read. Nil reads nothing.
type cursor []byte

// unread returns the first transaction that the cursor may not have seen, apart from some that are far older.
// Starting from those would read the whole log each time, for as long as one of them lasts.
func (c cursor) unread() (from uint64, lingering []uint64) {
	const (
		xmaxAt, runningAt = 12, 20
		recent            = 64
	)
	if c == nil {
		return 0, nil
	}
	xmax := binary.BigEndian.Uint64(c[xmaxAt:])
	from = xmax
	for i := runningAt; i < len(c); i += 8 {
		if running := binary.BigEndian.Uint64(c[i:]); running+recent < xmax {
			lingering = append(lingering, running)
		} else {
			from = min(from, running)
		}
	}
	return from, lingering
}

// changeLog has the second in which this replica last trimmed the log, and how far.
type changeLog struct {
	trimmed   atomic.Int64
	trimmedTo atomic.Uint64
}

// trimFrom returns where to trim from, once a second, and else zero. Now and then it starts over, for the rows of
// transactions that committed after the trimming had passed them.
func (l *changeLog) trimFrom() uint64 {
	const startOverSeconds = 600
	second := time.Now().Unix()
	last := l.trimmed.Swap(second)
	if last == second {
		return 0
	}
	if last/startOverSeconds != second/startOverSeconds {
		l.trimmedTo.Store(1)
	}
	return l.trimmedTo.Load()
}
