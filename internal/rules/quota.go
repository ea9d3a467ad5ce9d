package rules

import (
	"fmt"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// count adds the tokens that request is about to take to its wallet's quota, or refuses them.
//
// Leases expire without a write, so a counter would drift. The wallet's record lists every token that
// may still be held, and the rows are only read when the list is full or has doubled.
func count(v store.View, request *store.Request, quota int, expires store.Time) error {
	if request.Wallet == "" {
		return nil
	}
	rec := v.Record(store.Key{Kind: store.Quota, Name: request.Wallet})
	if len(rec.Counted)+len(request.Tokens) > min(quota, 2*rec.Live+32) {
		recount(v, &rec)
	}
	if len(rec.Counted)+len(request.Tokens) > quota {
		return fmt.Errorf("%w: wallet %q has %d tokens held and asks for %d more; maxLocksPerWallet is %d",
			token.SelectorRateLimited, request.Wallet, len(rec.Counted), len(request.Tokens), quota)
	}
	rec.Counted = slices.Concat(rec.Counted, request.Tokens)
	putOpen(v, rec, expires)
	return nil
}

// recount leaves only the held tokens in a quota's list, each once.
func recount(v store.View, rec *store.Record) {
	var held []token.ID
	seen := make(map[token.ID]bool, len(rec.Counted))
	for _, id := range rec.Counted {
		if row := v.Token(id); !seen[id] && row.Held(v.Now()) {
			seen[id] = true
			held = append(held, id)
		}
	}
	rec.Counted, rec.Live = held, len(held)
}
