// Package rules says what each operation does to token rows and records. It is the only place that
// does: every store runs these same ops.
//
// A store checks that the rows an op wrote had not changed since it read them. Each op that gives
// tokens to a transaction or pins them therefore writes that transaction's record too.
package rules

import (
	"fmt"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// CheckTx reports a transaction id that no record could have as its name.
func CheckTx(tx string) error { return token.CheckName("the transaction id", tx) }

func txKey(name string) store.Key { return store.Key{Kind: store.Tx, Name: name} }

// readTx reads the record with this name into rec, which is too large to hand back through each caller.
// An open transaction's ref goes with its last pin, also when another's settle took that without
// writing this record.
func readTx(v store.View, name string, rec *store.Record) {
	*rec = v.Record(txKey(name))
	if rec.PinnedAt != 0 && !anyPinned(leased(v, make([]store.Row, 0, 4), rec)) {
		rec.Ref, rec.PinnedAt = "", 0
	}
}

func anyPinned(rows []store.Row) bool {
	return slices.ContainsFunc(rows, func(row store.Row) bool { return row.Pinned })
}

// openTx reads the record of a transaction that may still take or pin tokens.
func openTx(v store.View, name string, rec *store.Record) error {
	switch readTx(v, name, rec); {
	case rec.RefOf != "":
		return fmt.Errorf("%w: %q is the ref of another transaction", token.ErrConflict, name)
	case rec.Closed:
		return fmt.Errorf("%w: transaction %q is already settled", token.ErrConflict, name)
	}
	return nil
}

// findTx reads the record of the transaction that has this id or this ref. For a ref that its
// transaction has given up, the record is void.
func findTx(v store.View, name string, rec *store.Record) {
	if readTx(v, name, rec); rec.RefOf == "" {
		return
	}
	if readTx(v, rec.RefOf, rec); rec.Ref != name {
		*rec = store.Record{Key: txKey(name)}
	}
}

// putOpen writes an open record that has to stay at least until due.
func putOpen(v store.View, rec *store.Record, due store.Time) {
	if rec.Created == 0 {
		rec.Created = v.Now()
	}
	rec.Due = max(rec.Due, due)
	v.PutRecord(*rec)
}

// load appends the rows of ids. Ops read all their rows before they judge any, so that a remote store
// can fetch them together.
func load(v store.View, rows []store.Row, ids []token.ID) []store.Row {
	rows = slices.Grow(rows, len(ids))
	for _, id := range ids {
		rows = append(rows, v.Token(id))
	}
	return rows
}

// leased appends the rows that name rec's transaction as their holder, expired ones too.
func leased(v store.View, rows []store.Row, rec *store.Record) []store.Row {
	for i := range rec.Requests {
		for _, id := range rec.Requests[i].Tokens {
			if row := v.Token(id); row.Holder == rec.Name {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func holds(tx string, row *store.Row, now store.Time) bool { return row.Holder == tx && row.Held(now) }

// usable reports a held token that its holder must not submit to the ledger now.
func usable(row *store.Row) error {
	switch {
	case row.Origin == store.Missing:
		return fmt.Errorf("%w: token %q was reverted", token.ErrLeaseLost, row.ID)
	case row.Frozen:
		return errFrozen(row)
	}
	return nil
}

// unlease ends a row's lease.
func unlease(row *store.Row) { row.Holder, row.Expires, row.Pinned = "", 0, false }

// displace notes the transaction, other than tx, that is about to lose row.
func displace(displaced []string, row *store.Row, tx string, now store.Time) []string {
	if row.Held(now) && row.Holder != tx && !slices.Contains(displaced, row.Holder) {
		return append(displaced, row.Holder)
	}
	return displaced
}

// without returns requests less the tokens that match, and shares their memory if none does.
func without(requests []store.Request, match func(token.ID) bool) []store.Request {
	first := 0
	for first < len(requests) && !slices.ContainsFunc(requests[first].Tokens, match) {
		first++
	}
	kept := requests[:first:first]
	for _, r := range requests[first:] {
		if ids := slices.DeleteFunc(slices.Clone(r.Tokens), match); len(ids) > 0 {
			r.Tokens, r.Partial = ids, r.Partial || len(ids) < len(r.Tokens)
			kept = append(kept, r)
		}
	}
	return kept
}

// among returns a test for being one of ids.
func among(ids []token.ID) func(token.ID) bool {
	if len(ids) <= 8 {
		return func(id token.ID) bool { return slices.Contains(ids, id) }
	}
	set := make(map[token.ID]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return func(id token.ID) bool { return set[id] }
}

func tokensOf(rows []store.Row) []token.Token {
	tokens := make([]token.Token, len(rows))
	for i := range rows {
		tokens[i] = rows[i].Token
	}
	return tokens
}

// earliest returns when the first of rows' leases ends.
func earliest(rows []store.Row) store.Time {
	first := store.Forever
	for i := range rows {
		first = min(first, rows[i].Until())
	}
	return first
}

func errUnknown(id token.ID) error {
	return fmt.Errorf("%w: token %q is unknown", token.ErrInvalid, id)
}

func errSpent(row *store.Row) error {
	return fmt.Errorf("%w: token %q was spent by %q", token.ErrConflict, row.ID, row.Spender)
}

func errFrozen(row *store.Row) error {
	return fmt.Errorf("%w: token %q is frozen", token.ErrConflict, row.ID)
}
