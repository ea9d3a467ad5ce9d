package storetest

import (
	"context"
	"sync/atomic"

	"github.com/earmark-go/earmark/store"
)

// spy counts what a replica asks of its store, and lets a test interfere.
type spy struct {
	store.Store
	writes, loads, rows atomic.Int64

	// Each hook stands in for a call, which next makes. Set them before the replica selects.
	onWrite func(ctx context.Context, op store.Op, next func(store.Op) error) error
	onLoad  func(ctx context.Context, q store.TokenQuery, next func() error) error
}

func (s *spy) Do(ctx context.Context, tms string, op store.Op) error {
	s.writes.Add(1)
	next := func(op store.Op) error { return s.Store.Do(ctx, tms, op) }
	if s.onWrite == nil {
		return next(op)
	}
	return s.onWrite(ctx, op, next)
}

func (s *spy) Tokens(ctx context.Context, q store.TokenQuery, yield func(*store.Row, store.Time) bool) error {
	s.loads.Add(1)
	next := func() error {
		return s.Store.Tokens(ctx, q, func(row *store.Row, now store.Time) bool {
			s.rows.Add(1)
			return yield(row, now)
		})
	}
	// Look-ups read whole wallets. Only the engine's reads are of one wallet and have a limit.
	if s.onLoad == nil || q.Wallet == nil || q.Limit == 0 {
		return next()
	}
	return s.onLoad(ctx, q, next)
}

func (s *spy) calls() int64 { return s.writes.Load() + s.loads.Load() }
