package rules

import (
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// grant is what one op gives to a transaction.
type grant struct {
	ids []token.ID
	// requests list ids: one for each run of tokens of one wallet.
	requests []store.Request
}

// newGrant has room for so many tokens.
func newGrant(tokens int) grant { return grant{ids: make([]token.ID, 0, tokens)} }

// give writes a row as held by tx, and lists it in a request that is like the given one.
func (g *grant) give(v store.View, row *store.Row, tx string, expires store.Time, like *store.Request) {
	row.Holder, row.Expires = tx, expires
	v.PutToken(*row)
	if n := len(g.requests); n == 0 || g.requests[n-1].Wallet != row.Wallet {
		g.requests = append(g.requests, *like)
	}
	g.ids = append(g.ids, row.ID)
	last, end := &g.requests[len(g.requests)-1], len(g.ids)
	last.Wallet, last.Tokens = row.Wallet, g.ids[end-len(last.Tokens)-1:end:end]
}

// record counts the tokens against their wallets' quotas, and writes them to their transaction's record.
func (g *grant) record(v store.View, rec *store.Record, expires store.Time, quota int) error {
	if err := count(v, g.requests, quota, expires); err != nil {
		return err
	}
	if len(rec.Requests) == 0 {
		rec.Requests = g.requests
	} else {
		// An earlier request may list a token that it lost. It must not seem to hold it again.
		given := among(g.ids)
		rec.Requests = slices.Concat(without(rec.Requests, given), g.requests)
	}
	putOpen(v, rec, expires)
	return nil
}
