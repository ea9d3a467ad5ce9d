package memory

import (
	"context"
	"maps"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// lastName sorts after every name, since 0xff is in no UTF-8 text.
const lastName = "\xff"

func (m *memory) Tokens(ctx context.Context, q store.TokenQuery, yield func(*store.Row, store.Time) bool) error {
	if err := m.lock(ctx); err != nil {
		return err
	}
	defer m.mu.Unlock()
	t := m.tables[q.TMS]
	if t == nil {
		return nil
	}
	now, listed := m.Now(), 0
	visit := func(row *store.Row) bool {
		switch {
		case q.Wallet != nil && row.Wallet != *q.Wallet:
			return q.Order == store.Spent
		case q.Type != "" && row.Type != q.Type:
			return q.Order == store.Spent || q.Wallet == nil
		case q.FreeAt != 0 && row.Held(q.FreeAt):
			return true
		case q.After != nil && row.ID == q.After.ID && (q.Order == store.Spent || row.Token == *q.After):
			return true
		}
		listed++
		return yield(row, now) && listed != q.Limit
	}
	switch from := start(q); q.Order {
	case store.Ascending:
		t.unspent.Ascend(from, visit)
	case store.Descending:
		t.unspent.Descend(from, visit)
	case store.Spent:
		t.spent.Ascend(from, visit)
	}
	return nil
}

// start returns a row that sorts just outside the first one that q lists.
func start(q store.TokenQuery) *store.Row {
	if q.After != nil {
		return &store.Row{Token: *q.After}
	}
	var from token.Token
	if q.Wallet != nil {
		from.Wallet, from.Type = *q.Wallet, q.Type
	}
	switch {
	case q.Order != store.Descending:
	case q.Wallet == nil:
		from.Wallet = lastName
	case q.Type == "":
		from.Type = lastName
	default:
		from.Type += "\x00"
	}
	return &store.Row{Token: from}
}

func (m *memory) Records(ctx context.Context, q store.RecordQuery) ([]store.Record, error) {
	if err := m.lock(ctx); err != nil {
		return nil, err
	}
	defer m.mu.Unlock()
	names := []string{q.TMS}
	if q.TMS == "" {
		names = slices.Sorted(maps.Keys(m.tables))
	}
	var page []store.Record
	for _, tms := range names {
		t, from := m.tables[tms], &store.Record{}
		if t == nil || q.After != nil && tms < q.After.TMS || len(page) == q.Limit {
			continue
		}
		if q.After != nil && tms == q.After.TMS {
			from.Created, from.Key = q.After.Created, store.Key{Kind: q.After.Kind, Name: q.After.Name + "\x00"}
		}
		t.recordTree(q.Closed).Ascend(from, func(rec *store.Record) bool {
			if q.DueBy == 0 || rec.Due <= q.DueBy {
				page = append(page, *rec)
				page[len(page)-1].TMS = tms
			}
			return len(page) < q.Limit
		})
	}
	return page, nil
}
