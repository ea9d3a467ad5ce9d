package memory

import (
	"cmp"
	"strings"

	"github.com/tidwall/btree"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// table is one TMS. The trees order what the maps hold, for lists.
type table struct {
	tokens         map[token.ID]*store.Row
	unspent, spent *btree.BTreeG[*store.Row]
	records        map[store.Key]*store.Record
	open, closed   *btree.BTreeG[*store.Record]
}

func newTable() *table {
	unlocked := btree.Options{NoLocks: true}
	return &table{
		tokens:  map[token.ID]*store.Row{},
		unspent: btree.NewBTreeGOptions(byWallet, unlocked),
		spent:   btree.NewBTreeGOptions(byID, unlocked),
		records: map[store.Key]*store.Record{},
		open:    btree.NewBTreeGOptions(byAge, unlocked),
		closed:  btree.NewBTreeGOptions(byKey, unlocked),
	}
}

func byWallet(a, b *store.Row) bool {
	switch {
	case a.Wallet != b.Wallet:
		return a.Wallet < b.Wallet
	case a.Type != b.Type:
		return a.Type < b.Type
	case a.Amount != b.Amount:
		return a.Amount.Cmp(b.Amount) < 0
	}
	return byID(a, b)
}

func byID(a, b *store.Row) bool {
	return cmp.Or(strings.Compare(a.ID.TxId, b.ID.TxId), cmp.Compare(a.ID.Index, b.ID.Index)) < 0
}

func byAge(a, b *store.Record) bool {
	if a.Created != b.Created {
		return a.Created < b.Created
	}
	return byKey(a, b)
}

func byKey(a, b *store.Record) bool {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name)) < 0
}

func (t *table) tokenTree(row *store.Row) *btree.BTreeG[*store.Row] {
	switch {
	case row.Spender != "":
		return t.spent
	case row.Origin == store.Missing:
		return nil
	}
	return t.unspent
}

func (t *table) recordTree(closed bool) *btree.BTreeG[*store.Record] {
	if closed {
		return t.closed
	}
	return t.open
}

// setToken replaces old, which is nil if there is no row.
func (t *table) setToken(old, row *store.Row) {
	tree := t.tokenTree(row)
	if old != nil {
		was := t.tokenTree(old)
		if was == tree && old.Token == row.Token && !row.Void() {
			*old = *row
			return
		}
		if was != nil {
			was.Delete(old)
		}
	}
	if row.Void() {
		delete(t.tokens, row.ID)
		return
	}
	stored := *row
	t.tokens[row.ID] = &stored
	if tree != nil {
		tree.Set(&stored)
	}
}

// setRecord replaces old with rec. Either may be nil.
func (t *table) setRecord(key store.Key, old, rec *store.Record) {
	if old != nil {
		t.recordTree(old.Closed).Delete(old)
	}
	if rec == nil {
		delete(t.records, key)
		return
	}
	t.records[key] = rec
	t.recordTree(rec.Closed).Set(rec)
}
