package sqlrow

import (
	"encoding/binary"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// The change log holds runs of changes, and any two runs can be joined. A change is a byte of the bits below,
// and then its fields: numbers as varints, and text after its length. With JSON in place of this format, the
// workload payment ran 19% slower on PostgreSQL.
const (
	kindBits    = 0b11
	archivedBit = 1 << 2
	// sameWalletBit leaves out the writer, TMS, wallet and type, and sameHolderBit the holder and the time.
	// They are those of the change before.
	sameWalletBit = 1 << 3
	sameHolderBit = 1 << 4
)

// AppendChanges appends one run.
func AppendChanges(b []byte, changes []store.Change) []byte {
	var last *store.Row
	for _, c := range changes {
		r, bits, start := c.Row, byte(c.Kind), len(b)
		b = append(b, 0, byte(r.Flags))
		if r.Archived {
			bits |= archivedBit
		}
		if last != nil && r.TMS == last.TMS && r.Wallet == last.Wallet && r.Type == last.Type {
			bits |= sameWalletBit
		} else {
			b = appendText(appendText(appendText(binary.AppendUvarint(b, c.Writer), r.TMS), r.Wallet), r.Type)
		}
		if last != nil && r.Holder == last.Holder && r.Until == last.Until {
			bits |= sameHolderBit
		} else {
			b = binary.AppendUvarint(appendText(b, r.Holder), uint64(r.Until))
		}
		var amount [40]byte
		b = appendText(appendText(b, r.Name), r.Amount.AppendBytes(amount[:0]))
		for _, n := range [...]uint64{r.Index, uint64(r.Version), uint64(r.Serial)} {
			b = binary.AppendUvarint(b, n)
		}
		b[start], last = bits, r
	}
	return b
}

func appendText[T ~string | []byte](b []byte, text T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

// ReadChanges appends the changes in some runs. It reports false if they are malformed.
func ReadChanges(to []store.Change, runs []byte) ([]store.Change, bool) {
	in, last, writer := reader{rest: runs}, &store.Row{}, uint64(0)
	for len(in.rest) > 0 && !in.bad {
		head := in.take(2)
		if in.bad {
			break
		}
		bits := head[0]
		r := &store.Row{Flags: store.Flags(head[1]), Archived: bits&archivedBit != 0}
		r.TMS, r.Wallet, r.Type, r.Holder, r.Until = last.TMS, last.Wallet, last.Type, last.Holder, last.Until
		if bits&sameWalletBit == 0 {
			writer = in.number()
			r.TMS, r.Wallet, r.Type = in.text(r.TMS), in.text(r.Wallet), token.Type(in.text(string(r.Type)))
		}
		if bits&sameHolderBit == 0 {
			r.Holder, r.Until = in.text(r.Holder), store.Time(in.number())
		}
		r.Name = in.text(last.Name)
		amount := in.take(in.number())
		if len(amount) > token.MaxPrecision/8 {
			return to, false
		}
		r.Amount = token.QuantityFromBytes(amount)
		r.Index, r.Version, r.Serial = in.number(), int64(in.number()), uint32(in.number())
		to, last = append(to, store.Change{Kind: store.ChangeKind(bits & kindBits), Writer: writer, Row: r}), r
	}
	return to, !in.bad
}

type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	r.rest, r.bad = r.rest[max(size, 0):], r.bad || size <= 0
	return n
}

func (r *reader) take(size uint64) (field []byte) {
	if size > uint64(len(r.rest)) {
		r.bad = true
		return nil
	}
	field, r.rest = r.rest[:size], r.rest[size:]
	return field
}

func (r *reader) text(likely string) string { return Text(r.take(r.number()), likely) }

// Text returns b as a string. It shares the memory of likely if that is the same.
func Text(b []byte, likely string) string {
	if string(b) == likely {
		return likely
	}
	return string(b)
}
