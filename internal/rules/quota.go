package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// count adds the tokens that requests have taken to their wallets' quotas, or refuses them.
// A quota of zero is none.
func count(v store.View, requests []store.Request, quota int, expires store.Time) error {
	if quota == 0 {
		return nil
	}
	// A wallet's tokens are counted together, so that a refusal tells of them all.
	taken := map[string][]token.ID{}
	for i := range requests {
		if r := &requests[i]; r.Wallet != "" {
			taken[r.Wallet] = append(taken[r.Wallet], r.Tokens...)
		}
	}
	for _, wallet := range slices.Sorted(maps.Keys(taken)) {
		if err := countWallet(v, wallet, taken[wallet], quota, expires); err != nil {
			return err
		}
	}
	return nil
}

// countWallet keeps no counter, which would drift as leases expire without a write. The wallet's record
// lists every token that may still be held, and the rows are only read when the list is full or has doubled.
func countWallet(v store.View, wallet string, ids []token.ID, quota int, expires store.Time) error {
	rec := v.Record(store.Key{Kind: store.Quota, Name: wallet})
	if len(rec.Counted)+len(ids) > min(quota, 2*rec.Live+32) {
		rec.Counted = slices.DeleteFunc(slices.Clone(rec.Counted), among(ids))
		recount(v, &rec)
	}
	if len(rec.Counted)+len(ids) > quota {
		return fmt.Errorf("%w: wallet %q has %d tokens held and asks for %d more; maxLocksPerWallet is %d",
			token.SelectorRateLimited, wallet, len(rec.Counted), len(ids), quota)
	}
	rec.Counted = slices.Concat(rec.Counted, ids)
	putOpen(v, &rec, expires)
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
