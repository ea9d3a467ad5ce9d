package postgres

import (
	"encoding/binary"
	"sync"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
)

// arguments are a statement's, in PostgreSQL's binary format. pgx's own encoding allocates for each element of
// each array, and session.committing needs the bytes anyway.
type arguments struct {
	values [][]byte
	buf    []byte
	// message is room for all that is sent.
	message []byte
}

var spareArguments = sync.Pool{New: func() any { return &arguments{buf: []byte{}} }}

func newArguments() *arguments { return spareArguments.Get().(*arguments) }

func (a *arguments) free() {
	clear(a.values)
	a.values, a.buf, a.message = a.values[:0], a.buf[:0], a.message[:0]
	spareArguments.Put(a)
}

// add makes an argument of what has been appended to buf.
func (a *arguments) add(buf []byte) {
	a.values, a.buf = append(a.values, buf[len(a.buf):len(buf):len(buf)]), buf
}

// bytes adds an argument that is null if value is nil.
func (a *arguments) bytes(value []byte) { a.values = append(a.values, value) }

// sqlType is one of PostgreSQL's types.
type sqlType[V any] struct {
	oid    uint32
	append func([]byte, V) []byte
}

var (
	integer = sqlType[int]{pgtype.Int4OID, func(b []byte, v int) []byte { return binary.BigEndian.AppendUint32(b, uint32(v)) }}
	bigint  = sqlType[int64]{pgtype.Int8OID, func(b []byte, v int64) []byte { return binary.BigEndian.AppendUint64(b, uint64(v)) }}
	xid     = sqlType[uint64]{pgtype.XID8OID, binary.BigEndian.AppendUint64}
	text    = sqlType[string]{pgtype.TextOID, func(b []byte, v string) []byte { return append(b, v...) }}
	uuid    = sqlType[sqlrow.Digest]{pgtype.UUIDOID, func(b []byte, v sqlrow.Digest) []byte { return append(b, v[:]...) }}
	owner   = sqlType[*store.Row]{pgtype.ByteaOID, sqlrow.AppendOwner}
	rank    = sqlType[*store.Row]{pgtype.ByteaOID, sqlrow.AppendRank}
	id      = sqlType[*store.Row]{pgtype.TextOID, sqlrow.AppendID}
	amount  = sqlType[*store.Row]{pgtype.TextOID, sqlrow.AppendAmount}
	body    = sqlType[*store.Row]{pgtype.TextOID, sqlrow.AppendBody}
	boolean = sqlType[bool]{pgtype.BoolOID, func(b []byte, v bool) []byte {
		if v {
			return append(b, 1)
		}
		return append(b, 0)
	}}
)

func scalar[V any](a *arguments, t sqlType[V], value V) { a.add(t.append(a.buf, value)) }

// array adds one value for each of items, or null if there are none.
func array[T, V any](a *arguments, t sqlType[V], items []T, value func(*T) V) {
	if len(items) == 0 {
		a.bytes(nil)
		return
	}
	const dimensions, hasNulls, lowerBound = 1, 0, 1
	b := a.buf
	for _, word := range [...]int{dimensions, hasNulls, int(t.oid), len(items), lowerBound} {
		b = integer.append(b, word)
	}
	for i := range items {
		size := len(b)
		b = t.append(append(b, 0, 0, 0, 0), value(&items[i]))
		binary.BigEndian.PutUint32(b[size:], uint32(len(b)-size-4))
	}
	a.add(b)
}

func itself[V any](value *V) V { return *value }
