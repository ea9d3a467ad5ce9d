package commit

import (
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// appendChanges appends what writes mean to those who pick tokens.
func appendChanges(changes []store.Change, writes []store.Write, writer uint64) []store.Change {
	changes = slices.Grow(changes, len(writes))
	for i := range writes {
		w := &writes[i]
		if w.Key.Kind != store.Token || w.Old == w.New {
			continue
		}
		if w.Old != nil && (w.New == nil || w.Old.Wallet != w.New.Wallet || w.Old.Type != w.New.Type) {
			gone := &store.Row{Key: w.Key, Version: w.Old.Version + 1, Wallet: w.Old.Wallet, Type: w.Old.Type, Amount: w.Old.Amount}
			changes = append(changes, store.Change{Writer: writer, Row: gone})
		}
		if w.New != nil {
			changes = append(changes, store.Change{Writer: writer, Row: w.New})
		}
	}
	return changes
}

// markSpent has the changes that delete the rows of spent tokens say that those are archived.
func markSpent(changes []store.Change, spent map[token.ID]bool) {
	for i := 0; i < len(changes) && len(spent) > 0; i++ {
		if row := changes[i].Row; row.Flags == 0 && row.Holder == "" && spent[row.ID()] {
			row.Archived = true
		}
	}
}

// summarize returns changes, or the resets that stand for them if they are too many to log.
func summarize(changes []store.Change) []store.Change {
	if len(changes) <= 2*maxRows {
		return changes
	}
	return resetsFor(changes)
}

// resetsFor returns a Reset for each wallet that changes tell of, or for each TMS if the wallets are too many.
func resetsFor(changes []store.Change) []store.Change {
	distinct := func(name func(*store.Row) store.Row) (resets []store.Change) {
		seen := map[store.Row]bool{}
		for _, c := range changes {
			row := name(c.Row)
			nameless := c.Kind != store.Reset && c.Row.Type == "" // a token that was never deposited is in no index
			if !seen[row] && !nameless {
				seen[row], resets = true, append(resets, store.Change{Kind: store.Reset, Writer: c.Writer, Row: new(row)})
			}
		}
		return resets
	}
	resets := distinct(func(r *store.Row) store.Row {
		return store.Row{Key: store.Key{TMS: r.TMS}, Wallet: r.Wallet, Type: r.Type}
	})
	if len(resets) > 2*maxRows {
		return distinct(func(r *store.Row) store.Row { return store.Row{Key: store.Key{TMS: r.TMS}} })
	}
	return resets
}
