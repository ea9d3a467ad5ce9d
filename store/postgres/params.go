package postgres

import (
	"encoding/binary"
	"iter"
	"strconv"
	"sync"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/earmark-go/earmark/token"
)

// params are a statement's arguments in PostgreSQL's binary format. pgx would allocate for each element of
// each array, which for a batch costs more than the rest of its way through this process.
type params struct {
	values [][]byte
	buf    []byte
}

var spareParams = sync.Pool{New: func() any { return &params{buf: []byte{}} }}

func newParams() *params { return spareParams.Get().(*params) }

func (p *params) free() {
	clear(p.values)
	p.values, p.buf = p.values[:0], p.buf[:0]
	spareParams.Put(p)
}

// end closes the argument that began at start in buf.
func (p *params) end(start int) { p.values = append(p.values, p.buf[start:len(p.buf):len(p.buf)]) }

// bytes adds an argument that is null if value is nil.
func (p *params) bytes(value []byte) { p.values = append(p.values, value) }

// joined adds parts as one argument.
func (p *params) joined(parts [][]byte) {
	start := len(p.buf)
	for _, part := range parts {
		p.buf = append(p.buf, part...)
	}
	p.end(start)
}

// kind is one of PostgreSQL's types.
type kind[V comparable] struct {
	oid    uint32
	append func([]byte, V) []byte
}

//nolint:gosec // The conversions keep the bits.
var (
	smallint = kind[int16]{pgtype.Int2OID, func(b []byte, v int16) []byte { return binary.BigEndian.AppendUint16(b, uint16(v)) }}
	integer  = kind[int]{pgtype.Int4OID, func(b []byte, v int) []byte { return binary.BigEndian.AppendUint32(b, uint32(v)) }}
	bigint   = kind[int64]{pgtype.Int8OID, func(b []byte, v int64) []byte { return binary.BigEndian.AppendUint64(b, uint64(v)) }}
	text     = kind[string]{pgtype.TextOID, func(b []byte, v string) []byte { return append(b, v...) }}
	xid      = kind[uint64]{pgtype.XID8OID, binary.BigEndian.AppendUint64}
	tokenID  = kind[token.ID]{pgtype.TextOID, func(b []byte, v token.ID) []byte {
		return strconv.AppendUint(append(append(b, v.TxId...), ':'), v.Index, 10)
	}}
	tid     = kind[place]{pgtype.TIDOID, func(b []byte, v place) []byte { return append(b, v[:]...) }}
	boolean = kind[bool]{pgtype.BoolOID, func(b []byte, v bool) []byte {
		if v {
			return append(b, 1)
		}
		return append(b, 0)
	}}
)

func scalar[V comparable](p *params, k kind[V], value V) {
	start := len(p.buf)
	p.buf = k.append(p.buf, value)
	p.end(start)
}

// optional is scalar with null for the zero value.
func optional[V comparable](p *params, k kind[V], value V) {
	if value == *new(V) {
		p.bytes(nil)
	} else {
		scalar(p, k, value)
	}
}

// array adds one value for each of rows, or null if there are none.
func array[R any, V comparable](p *params, k kind[V], rows []R, value func(*R) V) {
	arrayFrom(p, k, 1, rows, value)
}

func arrayFrom[R any, V comparable](p *params, k kind[V], lowerBound int, rows []R, value func(*R) V) {
	if len(rows) == 0 {
		p.bytes(nil)
		return
	}
	start, b := len(p.buf), p.buf
	const dimensions, nulls = 1, 0
	for _, field := range [...]int{dimensions, nulls, int(k.oid), len(rows), lowerBound} {
		b = integer.append(b, field)
	}
	for i := range rows {
		at := len(b)
		b = k.append(append(b, 0, 0, 0, 0), value(&rows[i]))
		binary.BigEndian.PutUint32(b[at:], uint32(len(b)-at-4)) //nolint:gosec // A value is far smaller.
	}
	p.buf = b
	p.end(start)
}

// sparse is array without the rows at either end that have the usual value.
func sparse[R any, V comparable](p *params, k kind[V], rows []R, usual V, value func(*R) V) {
	for len(rows) > 0 && value(&rows[len(rows)-1]) == usual {
		rows = rows[:len(rows)-1]
	}
	first := 0
	for first < len(rows) && value(&rows[first]) == usual {
		first++
	}
	arrayFrom(p, k, first+1, rows[first:], value)
}

func itself[V any](value *V) V { return *value }

// elements yields the values of an array, with nil for null.
func elements(raw []byte) iter.Seq[[]byte] {
	const header, null = 20, 1<<32 - 1
	return func(yield func([]byte) bool) {
		for rest := raw[min(header, len(raw)):]; len(rest) > 0; {
			var value []byte
			size := binary.BigEndian.Uint32(rest)
			if rest = rest[4:]; size != null {
				value, rest = rest[:size], rest[size:]
			}
			if !yield(value) {
				return
			}
		}
	}
}
