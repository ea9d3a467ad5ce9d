package memory

import (
	"hash/maphash"
	"slices"

	"github.com/earmark-go/earmark/internal/hashed"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// keptJournal is the longest journal whose memory the next op reuses.
const keptJournal = 1024

// view writes straight to the stripes, and keeps what it replaced in case the op fails.
type view struct {
	*memory
	locks
	tms     string
	tmsHash uint64

	changes []store.Change
	// oldTokens are void where there was no row.
	oldTokens []store.Row
	records   []recordWrite
	// spare is a node that is no longer stored, for the next record.
	spare *recordNode
}

// recordWrite is a node put in the place of another. Either may be nil.
type recordWrite struct {
	hash     uint64
	old, new *recordNode
}

func (v *view) begin(tms string) {
	v.now, v.tms, v.tmsHash = v.memory.Now(), tms, maphash.String(v.seed, tms)
}

func (v *view) commit() {
	v.watchers.Changed(v.changes)
	for _, w := range v.records {
		if w.old != nil {
			v.spare = w.old
		}
	}
	v.forget()
}

func (v *view) rollBack() {
	for i := len(v.oldTokens) - 1; i >= 0; i-- {
		hash, n := v.findToken(v.oldTokens[i].ID)
		v.setToken(v.tms, hash, n, &v.oldTokens[i])
	}
	for _, w := range slices.Backward(v.records) {
		v.replaceRecord(w.hash, w.new, w.old)
	}
	v.forget()
}

func (v *view) forget() {
	v.changes, v.oldTokens, v.records = v.changes[:0], v.oldTokens[:0], v.records[:0]
}

// end takes back what was not committed.
func (v *view) end() {
	v.rollBack()
	v.unlock()
	if cap(v.changes)+cap(v.records) <= keptJournal {
		v.views.Put(v)
	}
}

func (v *view) Now() store.Time { return v.now }

func (v *view) findToken(id token.ID) (hash uint64, n *tokenNode) {
	hash = hashed.ID(v.seed, id) ^ v.tmsHash
	if s := v.enter(hash); s != nil {
		n = s.tokens.Find(hash, func(n *tokenNode) bool { return n.value.ID == id && n.tms == v.tms })
	}
	return hash, n
}

func (v *view) Token(id token.ID) store.Row {
	if _, n := v.findToken(id); n != nil {
		return n.value
	}
	return store.Row{Token: token.Token{ID: id}}
}

func (v *view) PutToken(row store.Row) {
	hash, old := v.findToken(row.ID)
	if v.clashed {
		return
	}
	was := extend(&v.oldTokens)
	if old != nil {
		*was = old.value
	} else {
		*was = store.Row{Token: token.Token{ID: row.ID}}
	}
	row.Version = store.NextVersion(was.Version, v.now)
	extend(&v.changes).Describe(v.tms, &row)
	v.setToken(v.tms, hash, old, &row)
}

// extend adds an element to a list without clearing it, for the caller to fill in.
func extend[T any](list *[]T) *T {
	n := len(*list)
	*list = slices.Grow(*list, 1)[:n+1]
	return &(*list)[n]
}

func (v *view) findRecord(key store.Key) (hash uint64, n *recordNode) {
	hash = maphash.String(v.seed, key.Name) ^ v.tmsHash
	if s := v.enter(hash); s != nil {
		n = s.records.Find(hash, func(n *recordNode) bool { return n.value.Key == key && n.tms == v.tms })
	}
	return hash, n
}

func (v *view) Record(key store.Key) store.Record {
	if _, n := v.findRecord(key); n != nil {
		return n.value
	}
	return store.Record{Key: key}
}

func (v *view) PutRecord(rec store.Record) {
	hash, old := v.findRecord(rec.Key)
	if v.clashed {
		return
	}
	var n *recordNode
	if !rec.Void() {
		if n, v.spare = v.spare, nil; n == nil {
			n = new(recordNode)
		}
		n.tms, n.value = v.tms, rec
	}
	v.records = append(v.records, recordWrite{hash, old, n})
	v.replaceRecord(hash, old, n)
}

func (v *view) Want(wallet string, typ token.Type, until store.Time) {
	v.changes = append(v.changes, store.Want(v.tms, wallet, typ, until))
}
