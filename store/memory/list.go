package memory

import (
	"context"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// lastName sorts after every name, since 0xff is in no UTF-8 text.
const lastName = "\xff"

// sorted runs list alone, once absorb has emptied a backlog of every stripe.
func (m *memory) sorted(ctx context.Context, absorb func(*stripe), list func(now store.Time)) error {
	// A backlog may be long, so most of it is done while the other stripes are in use.
	for i := 0; i < stripes && ctx.Err() == nil; i++ {
		s := &m.stripes[i]
		s.mu.Lock()
		absorb(s)
		s.mu.Unlock()
	}
	return m.alone(ctx, func(now store.Time) {
		for i := range m.stripes {
			absorb(&m.stripes[i])
		}
		list(now)
	})
}

func (m *memory) Tokens(ctx context.Context, q store.TokenQuery, yield func(*store.Row, store.Time) bool) error {
	list := func(now store.Time) {
		listed := 0
		visit := func(n *tokenNode) bool {
			row := &n.value
			switch {
			case n.tms != q.TMS:
				return false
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
		switch from := (&tokenNode{tms: q.TMS, value: store.Row{Token: start(q)}}); q.Order {
		case store.Ascending:
			m.unspent.tree.Ascend(from, visit)
		case store.Descending:
			m.unspent.tree.Descend(from, visit)
		case store.Spent:
			m.spent.tree.Ascend(from, visit)
		}
	}
	if q.Order == store.Spent {
		return m.sorted(ctx, func(s *stripe) { m.spent.absorb(&s.spent) }, list)
	}
	return m.alone(ctx, func(now store.Time) {
		for i := range m.stripes {
			m.unspent.absorb(&m.stripes[i].unspent)
		}
		list(now)
	})
}

// start returns a token that sorts just outside the first one that q lists.
func start(q store.TokenQuery) token.Token {
	if q.After != nil {
		return *q.After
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
	return from
}

func (m *memory) Records(ctx context.Context, q store.RecordQuery) (page []store.Record, err error) {
	o, from := m.recordOrder(q.Closed), &recordNode{tms: q.TMS}
	if after := q.After; after != nil && after.TMS >= q.TMS {
		from.tms, from.value.Created, from.value.Key = after.TMS, after.Created, store.Key{Kind: after.Kind, Name: after.Name + "\x00"}
	}
	err = m.sorted(ctx, func(s *stripe) { o.absorb(s.recordBacklog(q.Closed)) }, func(store.Time) {
		o.tree.Ascend(from, func(n *recordNode) bool {
			if len(page) == q.Limit || q.TMS != "" && n.tms != q.TMS {
				return false
			}
			if q.DueBy == 0 || n.value.Due <= q.DueBy {
				page = append(page, n.value)
				page[len(page)-1].TMS = n.tms
			}
			return true
		})
	})
	return page, err
}
