package memory

import (
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// keptJournal is the longest journal whose memory the next op reuses.
const keptJournal = 1024

// view writes straight to a table, and keeps what it replaced in case the op fails.
type view struct {
	tms string
	*table
	now        store.Time
	changes    []store.Change
	oldTokens  []store.Row
	oldRecords []oldRecord
}

type oldRecord struct {
	key store.Key
	rec *store.Record
}

func (v *view) begin(tms string, t *table, now store.Time) {
	v.tms, v.table, v.now = tms, t, now
	v.changes, v.oldTokens, v.oldRecords = v.changes[:0], v.oldTokens[:0], v.oldRecords[:0]
}

func (v *view) end() {
	if cap(v.changes) > keptJournal {
		*v = view{}
	}
}

func (v *view) rollBack() {
	for _, row := range slices.Backward(v.oldTokens) {
		v.setToken(v.tokens[row.ID], &row)
	}
	for _, old := range slices.Backward(v.oldRecords) {
		v.setRecord(old.key, v.records[old.key], old.rec)
	}
}

func (v *view) Now() store.Time { return v.now }

func (v *view) Token(id token.ID) store.Row { return orVoid(v.tokens[id], id) }

func orVoid(row *store.Row, id token.ID) store.Row {
	if row == nil {
		return store.Row{Token: token.Token{ID: id}}
	}
	return *row
}

func (v *view) PutToken(row store.Row) {
	old := v.tokens[row.ID]
	v.oldTokens = append(v.oldTokens, orVoid(old, row.ID))
	row.Version = store.NextVersion(v.oldTokens[len(v.oldTokens)-1].Version, v.now)
	v.setToken(old, &row)
	v.changes = append(v.changes, row.Change(v.tms))
}

func (v *view) Record(key store.Key) store.Record {
	if rec := v.records[key]; rec != nil {
		return *rec
	}
	return store.Record{Key: key}
}

func (v *view) PutRecord(rec store.Record) {
	var stored *store.Record
	if !rec.Void() {
		stored = new(rec)
	}
	old := v.records[rec.Key]
	v.oldRecords = append(v.oldRecords, oldRecord{rec.Key, old})
	v.setRecord(rec.Key, old, stored)
}

func (v *view) Want(wallet string, typ token.Type, until store.Time) {
	v.changes = append(v.changes, store.Want(v.tms, wallet, typ, until))
}
