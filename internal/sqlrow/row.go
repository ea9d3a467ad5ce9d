// Package sqlrow is what the SQL stores share: how a row is keyed and laid out in columns, the text of a
// scan, and the format of the change log.
package sqlrow

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"strconv"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Digest is a row's primary key. Names are long and most indexes are of random ones, so a short key keeps
// several times as much of an index in memory.
type Digest = [16]byte

// DigestOf returns the kind, and then the start of the SHA-256 of TMS NUL NAME NUL INDEX, with the index in
// decimal. With the kind first, the records that come and go with every payment keep to a few pages.
func DigestOf(k *store.Key) (digest Digest) {
	text := append(make([]byte, 0, 192), k.TMS...)
	text = append(append(text, 0), k.Name...)
	text = strconv.AppendUint(append(text, 0), k.Index, 10)
	sum := sha256.Sum256(text)
	digest[0] = byte(k.Kind)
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
const Columns = "owner, rank, name, idx, amount, version, flags, serial, holder, until, body"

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
		digits := r.Amount.Decimal()
		b = append(append(b, byte(len(digits))), digits...)
	}
	return binary.BigEndian.AppendUint64(b, uint64(r.At))
}

// ReadOwner undoes AppendOwner. Most rows share their owner with the one before, and an index may keep millions,
// so it keeps those of r's strings that are the same.
func ReadOwner(r *store.Row, owner []byte) {
	nul := []byte{0}
	tms, rest, _ := bytes.Cut(owner[1:], nul)
	wallet, rest, _ := bytes.Cut(rest, nul)
	typ, _, _ := bytes.Cut(rest, nul)
	r.Kind, r.TMS, r.Wallet, r.Type = store.Kind(owner[0]), Text(tms, r.TMS), Text(wallet, r.Wallet), token.Type(Text(typ, string(r.Type)))
}

// WalletOf returns the wallet and the type in an owner.
func WalletOf(owner []byte) (string, token.Type) {
	var r store.Row
	ReadOwner(&r, owner)
	return r.Wallet, r.Type
}

// ReadAt returns the At in a rank.
func ReadAt(rank []byte) store.Time { return store.Time(binary.BigEndian.Uint64(rank[len(rank)-8:])) }

// InPlace reports an update of a live row that changes nothing which is indexed.
func InPlace(w *store.Write) bool {
	a, b := w.Old, w.New
	return a != nil && b != nil && a != b && !a.Archived && !b.Archived && a.Wallet == b.Wallet && a.Type == b.Type && a.Amount == b.Amount && a.At == b.At
}
