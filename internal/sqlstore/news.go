package sqlstore

import (
	"encoding/binary"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// The change log is a run of changes, each a flag byte and then its fields. Any two runs can be joined.
const (
	stateBits    = 0b11
	borrowedFlag = 1 << 2
	// sameFlag leaves out the writer, TMS, wallet and type, which are those of the change before.
	sameFlag = 1 << 3
	// resetFlag stands alone, for more changes than are worth logging.
	resetFlag = 1 << 7

	maxNewsBytes = 256 << 10
)

var resetNews = []byte{resetFlag}

// encodeNews returns one run for each op.
func encodeNews(ops int, each func(func(op int, c store.Change))) [][]byte {
	news := make([][]byte, ops)
	var (
		all    = make([]byte, 0, 192*ops)
		last   store.Change
		lastOp = -1
		start  int
	)
	each(func(op int, c store.Change) {
		if len(all) > maxNewsBytes {
			return
		}
		if op != lastOp {
			start = len(all)
			all = append(all, news[op]...)
		}
		all = appendChange(all, &c, op == lastOp && c.Peer == last.Peer && c.TMS == last.TMS && c.Wallet == last.Wallet && c.Type == last.Type)
		news[op], last, lastOp = all[start:], c, op
	})
	if len(all) > maxNewsBytes {
		for op := range news {
			news[op] = resetNews
		}
	}
	return news
}

func appendChange(b []byte, c *store.Change, same bool) []byte {
	flags := byte(c.State)
	if c.Borrowed {
		flags |= borrowedFlag
	}
	if same {
		b = append(b, flags|sameFlag)
	} else {
		b = appendField(appendField(appendField(append(b, flags), c.TMS), c.Wallet), c.Type)
		b = binary.AppendUvarint(b, uint64(c.Peer)) //nolint:gosec // It is positive.
	}
	var amount [40]byte
	b = appendField(appendField(appendField(b, c.ID.TxId), c.Amount.AppendBytes(amount[:0])), c.Holder)
	return binary.AppendUvarint(binary.AppendUvarint(binary.AppendUvarint(b, c.ID.Index), uint64(c.Version)), uint64(c.Until)) //nolint:gosec // Both are positive.
}

func appendField[T ~string | []byte](b []byte, field T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(field))), field...)
}

// decodeNews appends the changes in news, whose names all share one copy of it. It reports false if the
// reader must reset instead.
func decodeNews(to []store.Change, news []byte) (changes []store.Change, ok bool) {
	r := reader{rest: news, all: string(news)}
	var c store.Change
	for len(r.rest) > 0 {
		flags := r.rest[0]
		r.rest = r.rest[1:]
		if flags&sameFlag == 0 {
			c.TMS, c.Wallet, c.Type = r.text(), r.text(), token.Type(r.text())
			c.Peer = int64(r.number()) //nolint:gosec // As it was written.
		}
		c.ID.TxId = r.text()
		amount := r.field()
		c.Holder = r.text()
		c.ID.Index, c.Version, c.Until = r.number(), int64(r.number()), store.Time(r.number()) //nolint:gosec // As they were written.
		if r.bad || flags&resetFlag != 0 || len(amount) > token.MaxPrecision/8 {
			return to, false
		}
		c.Amount, c.State, c.Borrowed = token.QuantityFromBytes(amount), store.State(flags&stateBits), flags&borrowedFlag != 0
		to = append(to, c)
	}
	return to, true
}

type reader struct {
	all  string
	rest []byte
	bad  bool
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	r.rest, r.bad = r.rest[max(size, 0):], r.bad || size <= 0
	return n
}

func (r *reader) field() (field []byte) {
	if n := r.number(); n > uint64(len(r.rest)) {
		r.bad = true
	} else {
		field, r.rest = r.rest[:n], r.rest[n:]
	}
	return field
}

func (r *reader) text() string {
	size := len(r.field())
	end := len(r.all) - len(r.rest)
	return r.all[end-size : end]
}
