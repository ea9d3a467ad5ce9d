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

func txKey(name string) store.Key { return store.Key{Kind: store.Tx, Name: name} }

// readTx returns the record with this name. An open transaction's ref goes with its last pin, also when
// another's settle took that without writing this record.
func readTx(v store.View, name string) store.Record {
	rec := v.Record(txKey(name))
	if rec.PinnedAt != 0 && !anyPinned(leased(v, make([]store.Row, 0, 4), &rec)) {
		rec.Ref, rec.PinnedAt = "", 0
	}
	return rec
}

func anyPinned(rows []store.Row) bool {
	return slices.ContainsFunc(rows, func(row store.Row) bool { return row.Pinned })
}

// openTx returns the record of a transaction that may still take or pin tokens.
func openTx(v store.View, name string) (store.Record, error) {
	rec := readTx(v, name)
	switch {
	case rec.RefOf != "":
		return rec, fmt.Errorf("%w: %q is the ref of another transaction", token.ErrConflict, name)
	case rec.Closed:
		return rec, fmt.Errorf("%w: transaction %q is already settled", token.ErrConflict, name)
	}
	return rec, nil
}

// findTx returns the record of the transaction that has this id or this ref. For a ref that its
// transaction has given up, it returns a void record.
func findTx(v store.View, name string) store.Record {
	rec := readTx(v, name)
	if rec.RefOf == "" {
		return rec
	}
	if owner := readTx(v, rec.RefOf); owner.Ref == name {
		return owner
	}
	return store.Record{Key: rec.Key}
}

// putOpen writes an open record that has to stay at least until due.
func putOpen(v store.View, rec store.Record, due store.Time) {
	if rec.Created == 0 {
		rec.Created = v.Now()
	}
	rec.Due = max(rec.Due, due)
	v.PutRecord(rec)
}

// load appends the rows of ids. Ops read all their rows before they judge any, so that a remote store
// can fetch them together.
func load(v store.View, rows []store.Row, ids []token.ID) []store.Row {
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
func unlease(row store.Row) store.Row {
	row.Holder, row.Expires, row.Pinned = "", 0, false
	return row
}

// displace notes the transaction, other than tx, that is about to lose row.
func displace(displaced []string, row *store.Row, tx string, now store.Time) []string {
	if row.Held(now) && row.Holder != tx && !slices.Contains(displaced, row.Holder) {
		return append(displaced, row.Holder)
	}
	return displaced
}

// filter returns requests with only the tokens that keep accepts.
func filter(requests []store.Request, keep func(token.ID) bool) []store.Request {
	var kept []store.Request
	for _, r := range requests {
		var ids []token.ID
		for _, id := range r.Tokens {
			if keep(id) {
				ids = append(ids, id)
			}
		}
		if len(ids) > 0 {
			r.Partial = r.Partial || len(ids) < len(r.Tokens)
			r.Tokens = ids
			kept = append(kept, r)
		}
	}
	return kept
}

// byWallet appends copies of request that list rows: one for each run of rows of one wallet.
func byWallet(requests []store.Request, request store.Request, rows []store.Row) []store.Request {
	ids := make([]token.ID, len(rows))
	first := 0
	for i := range rows {
		ids[i] = rows[i].ID
		if i+1 == len(rows) || rows[i+1].Wallet != rows[i].Wallet {
			request.Wallet, request.Tokens = rows[i].Wallet, ids[first:i+1:i+1]
			requests = append(requests, request)
			first = i + 1
		}
	}
	return requests
}

func idsOf(rows []store.Row) map[token.ID]bool {
	ids := make(map[token.ID]bool, len(rows))
	for i := range rows {
		ids[rows[i].ID] = true
	}
	return ids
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
