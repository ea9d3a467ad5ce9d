package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/earmark-go/earmark/internal/engine"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// borrowed keeps leases in one of our stores, on tokens in the application's own table.
type borrowed struct {
	*Leases
	fetcher token.Fetcher
}

// Scan lists the fetcher's tokens with what our store says of their leases.
func (b borrowed) Scan(ctx context.Context, q store.TokenQuery, yield func(store.Change)) (bool, error) {
	q.Limit = 0
	rows := map[token.ID]store.Change{}
	if _, err := (engine.Stored{Store: b.Store}).Scan(ctx, q, func(c store.Change) { rows[c.ID] = c }); err != nil {
		return false, err
	}
	return listed{b.fetcher}.Scan(ctx, q, func(c store.Change) {
		if row, ok := rows[c.ID]; ok {
			row.Token = c.Token
			c = row
		}
		yield(c)
	})
}

func (b borrowed) take(ctx context.Context, tms string, c *rules.Claim, check func() error) error {
	c.Borrow, c.Quick = true, false
	err := b.Store.Do(ctx, tms, c)
	if errors.Is(err, rules.ErrLost) {
		for i := range c.Lost {
			// Our store has it as spent or different while the fetcher still lists it. If it were just
			// forgotten, the next listing would bring it back.
			if lost := &c.Lost[i]; lost.State == store.Gone {
				*lost = store.Change{Token: lost.Token, Until: b.Store.Now().Add(c.TTL)}
			}
		}
	}
	if err != nil || len(c.Picks) == 0 {
		return err
	}
	if err = check(); err != nil {
		ctx, cancel := undoing(ctx)
		defer cancel()
		if undoErr := b.Store.Do(ctx, tms, c.Undo()); undoErr != nil {
			return notUndone(err, undoErr)
		}
	}
	return err
}

// dropSpent ends the leases, pinned or not, on tokens that the fetcher no longer has. The application
// need not unlock a transaction that the ledger accepted.
func (b borrowed) dropSpent(ctx context.Context) error {
	for page, err := range rules.Pages(ctx, b.Store, store.RecordQuery{TMS: b.TMS, Limit: 256}) {
		var look rules.Look
		for i := range page {
			for _, request := range page[i].Requests {
				look.IDs = append(look.IDs, request.Tokens...)
			}
		}
		if err == nil {
			err = b.Store.Read(ctx, b.TMS, &look)
		}
		if err == nil {
			err = b.drop(ctx, slices.DeleteFunc(look.Rows, func(row store.Row) bool { return row.Origin != store.Borrowed || row.Holder == "" }))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b borrowed) drop(ctx context.Context, rows []store.Row) error {
	if len(rows) == 0 {
		return nil
	}
	ids := make([]token.ID, len(rows))
	for i := range rows {
		ids[i] = rows[i].ID
	}
	spent, err := spentAmong(ctx, b.fetcher, ids)
	if err != nil {
		return err
	}
	return b.Store.Do(ctx, b.TMS, releaseRows(slices.DeleteFunc(rows, func(row store.Row) bool { return !spent[row.ID] }), true))
}
