// Package sqlrow is what the SQL stores share: how a row is keyed and laid out in columns, the text of a
// scan, and the format of the change log.
package sqlrow

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"strconv"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Digest is a row's primary key. Names are long and most indexes are of random ones, so a short key keeps
// several times as much of an index in memory.
type Digest = [16]byte

// DigestOf returns the digest of a row's key.
func DigestOf(k *store.Key) Digest {
	id, _ := token.ID{TxId: k.Name, Index: k.Index}.AppendText(make([]byte, 0, 96))
	return DigestOfID(k.Kind, k.TMS, id)
}

// DigestOfID returns the kind, and then the start of the SHA-256 of TMS NUL NAME:INDEX. With the kind first, the
// records that come and go with every payment keep to a few pages.
func DigestOfID(kind store.Kind, tms string, id []byte) (digest Digest) {
	sum := sha256.Sum256(append(appendNames(make([]byte, 0, 192), tms), id...))
	digest[0] = byte(kind)
	copy(digest[1:], sum[:])
	return digest
}

// Table returns the name of the table that has the live or the archived rows. Both have Columns, and key.
func Table(archived bool) string {
	if archived {
		return "earmark_archive"
	}
	return "earmark_live"
}

// Columns are a row's fields, in the order in which the stores read them.
//
// A scan's order is that of owner, rank and key. The first two pack six fields into bytes that sort as those
// do, since an index on all six took a fifth of PostgreSQL's time in a payment. The migrations compute the same.
const Columns = "owner, rank, id, amount, version, flags, holder, until, body"

// AppendOwner appends the kind's byte, and then the TMS, the wallet and the type, each with a NUL after it.
func AppendOwner(b []byte, r *store.Row) []byte {
	return appendNames(append(b, byte(r.Kind)), r.TMS, r.Wallet, string(r.Type))
}

func appendNames(b []byte, names ...string) []byte {
	for _, name := range names {
		b = append(append(b, name...), 0)
	}
	return b
}

// AppendRank appends a live row's amount, as a byte of length and then the digits, and any row's At.
func AppendRank(b []byte, r *store.Row) []byte {
	if !r.Archived {
		length := len(b)
		b = AppendAmount(append(b, 0), r)
		b[length] = byte(len(b) - length - 1)
	}
	return binary.BigEndian.AppendUint64(b, uint64(r.At))
}

// AppendID appends NAME:INDEX.
func AppendID(b []byte, r *store.Row) []byte {
	b, _ = r.ID().AppendText(b)
	return b
}

// AppendAmount appends the amount's digits.
func AppendAmount(b []byte, r *store.Row) []byte {
	b, _ = r.Amount.AppendText(b)
	return b
}

// AppendBody appends the body's JSON, if there is one.
func AppendBody(b []byte, r *store.Row) []byte {
	if r.Body == nil {
		return b
	}
	return append(b, r.Body.JSON()...)
}

// FlagsOf returns the Flags in the lowest byte, and the Serial above them.
func FlagsOf(r *store.Row) int64 { return int64(r.Flags) | int64(r.Serial)<<8 }

// Stored is the values of Columns. B is the driver's type for bytes that it only lends.
type Stored[B ~[]byte] struct {
	owner, rank, id, amount, holder, body B
	version, flags, until                 int64
	// last is the row before. Most rows share their owner with it, and an index may keep millions.
	last store.Row
}

// Fields returns where to scan Columns to.
func (s *Stored[B]) Fields() []any {
	return []any{&s.owner, &s.rank, &s.id, &s.amount, &s.version, &s.flags, &s.holder, &s.until, &s.body}
}

// Row returns the row that was last scanned.
func (s *Stored[B]) Row(archived bool) (*store.Row, error) {
	r := &s.last
	readOwner(r, s.owner)
	colon := bytes.LastIndexByte(s.id, ':')
	index, badIndex := strconv.ParseUint(string(s.id[colon+1:]), 10, 64)
	amount, badAmount := token.ParseQuantity(string(s.amount))
	r.Name, r.Index, r.Amount = Text(s.id[:max(colon, 0)], r.Name), index, amount
	r.Version, r.Archived, r.Flags, r.Serial = s.version, archived, store.Flags(s.flags), uint32(s.flags>>8)
	r.Holder, r.Until, r.At = Text(s.holder, r.Holder), store.Time(s.until), store.Time(binary.BigEndian.Uint64(s.rank[len(s.rank)-8:]))
	r.Body = nil
	if len(s.body) > 0 {
		r.Body = store.Raw(bytes.Clone(s.body))
	}
	return new(*r), errors.Join(badIndex, badAmount)
}

// readOwner undoes AppendOwner, and keeps those of r's strings that are the same.
func readOwner(r *store.Row, owner []byte) {
	nul := []byte{0}
	tms, rest, _ := bytes.Cut(owner[1:], nul)
	wallet, rest, _ := bytes.Cut(rest, nul)
	typ, _, _ := bytes.Cut(rest, nul)
	r.Kind, r.TMS, r.Wallet, r.Type = store.Kind(owner[0]), Text(tms, r.TMS), Text(wallet, r.Wallet), token.Type(Text(typ, string(r.Type)))
}

// WalletOf returns the wallet and the type in an owner.
func WalletOf(owner []byte) (string, token.Type) {
	var r store.Row
	readOwner(&r, owner)
	return r.Wallet, r.Type
}

// InPlace reports an update of a live row that changes nothing which is indexed.
func InPlace(w *store.Write) bool {
	a, b := w.Old, w.New
	return a != nil && b != nil && a != b && !a.Archived && !b.Archived && a.Wallet == b.Wallet && a.Type == b.Type && a.Amount == b.Amount && a.At == b.At
}
