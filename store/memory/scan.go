package memory

import (
	"context"
	"slices"

	"github.com/earmark-go/earmark/store"
)

func (b *backend) Scan(ctx context.Context, q store.Query, yield func(*store.Row) bool) (store.Time, error) {
	rows, now, err := b.collect(ctx, &q)
	for _, row := range rows {
		if !yield(row) {
			break
		}
	}
	return now, err
}

func (b *backend) collect(ctx context.Context, q *store.Query) (rows []*store.Row, _ store.Time, _ error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.usable(ctx); err != nil {
		return nil, 0, err
	}
	b.walk(q, func(row *store.Row) bool {
		if passes(row, q) {
			rows = append(rows, row)
		}
		return q.Limit == 0 || len(rows) < q.Limit
	})
	return rows, b.Now(), nil
}

func passes(row *store.Row, q *store.Query) bool {
	return row.Flags&(q.With|q.Without) == q.With &&
		(q.UntilBy == 0 || row.Until <= q.UntilBy) &&
		(q.UntilAfter == 0 || row.Until > q.UntilAfter) &&
		(q.AtBy == 0 || row.At <= q.AtBy)
}

func (b *backend) Totals(ctx context.Context, q store.TotalsQuery) (totals []store.Total, _ error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.usable(ctx); err != nil {
		return nil, err
	}
	scan := store.Query{TMS: q.TMS, Wallet: q.Wallet, Type: q.Type}
	if q.After != nil {
		scan.After = &store.Row{Key: store.Key{TMS: q.TMS}, Wallet: q.After.Wallet, Type: q.After.Type + "\x00"}
	}
	now := b.Now()
	first := 0 // of the totals of the wallet and type that is being added up
	b.walk(&scan, func(row *store.Row) bool {
		if !row.Flags.Has(store.Deposited) || !q.Above.IsZero() && row.Amount.Cmp(q.Above) <= 0 {
			return true
		}
		if first < len(totals) && (totals[first].Wallet != row.Wallet || totals[first].Type != row.Type) {
			first = len(totals)
		}
		if q.Limit > 0 && first >= q.Limit {
			return false
		}
		digits, holder := split(row, &q)
		i := first
		for i < len(totals) && (totals[i].Digits != digits || totals[i].Holder != holder) {
			i++
		}
		if i == len(totals) {
			totals = append(totals, store.Total{Wallet: row.Wallet, Type: row.Type, Digits: digits, Holder: holder})
		}
		sum := sumOf(&totals[i], row, now)
		sum.Amount.Increase(row.Amount)
		sum.Tokens++
		return true
	})
	if q.Limit > 0 {
		totals = totals[:min(q.Limit, len(totals))]
	}
	return totals, nil
}

// split returns what tells a token's total from the others of its wallet and type.
func split(row *store.Row, q *store.TotalsQuery) (digits int, holder string) {
	if q.BySize {
		digits = len(row.Amount.Decimal())
	}
	if slices.Contains(q.Holders, row.Holder) {
		holder = row.Holder
	}
	return digits, holder
}

// sumOf returns the part of a total that a token counts towards.
func sumOf(total *store.Total, row *store.Row, now store.Time) *store.Sum {
	switch {
	case row.Flags.Has(store.Frozen):
		return &total.Frozen
	case row.Pinned():
		return &total.Pinned
	case row.Held(now):
		return &total.Leased
	}
	return &total.Free
}
