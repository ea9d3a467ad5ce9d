package engine

import (
	"context"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
)

// Stored is a store as a Source and as Claims.
type Stored struct{ Store store.Store }

// Scan implements Source.
func (s Stored) Scan(ctx context.Context, q store.TokenQuery, yield func(store.Change)) (more bool, err error) {
	rows := 0
	err = s.Store.Tokens(ctx, q, func(row *store.Row, now store.Time) bool {
		rows++
		yield(live(row, q.TMS, now))
		return true
	})
	return rows > 0 && rows == q.Limit, err
}

// live describes a row without a lease that has expired.
func live(row *store.Row, tms string, now store.Time) store.Change {
	c := row.Change(tms)
	if c.Until <= now {
		c.Holder, c.Until = "", 0
	}
	return c
}

// Claim implements Claims.
func (s Stored) Claim(ctx context.Context, tms string, c *rules.Claim) error {
	return s.Store.Do(ctx, tms, rules.ScopeOf(ctx).Guard(c))
}
