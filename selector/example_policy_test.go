package selector_test

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/selector/sherdlock"
	"github.com/earmark-go/earmark/selector/simple"
	"github.com/earmark-go/earmark/selector/simple/inmemory"
	"github.com/earmark-go/earmark/selector/tokenlockdb"
	"github.com/earmark-go/earmark/token"
)

// budget stands for a quota system that the application already runs.
type budget struct{ left atomic.Int64 }

func newBudget(units int64) *budget {
	b := &budget{}
	b.left.Store(units)
	return b
}

func (b *budget) charge(wallet string) error {
	if wallet != "" && b.left.Add(-1) < 0 {
		return fmt.Errorf("%w: no budget is left for %q", token.SelectorRateLimited, wallet)
	}
	return nil
}

// Allow makes it a ratelimit.Limiter.
func (b *budget) Allow(_ context.Context, _, wallet string) error { return b.charge(wallet) }

// A Limiter is charged for each Select.
func Example_ownLimiter() {
	service := simple.NewService(inmemory.NewLockerProvider(), nil, ratelimit.WithLimiter(newBudget(2)))
	pay(service, &token.TMS{Fetcher: simple.StoredTokens(funded(), token.TMSID{})}, "10", "50", "20")
	// Output:
	// 10 from [mint:0]
	// 50 from [mint:2]
	// 20 must wait
}

type budgetedLocker struct {
	simple.Locker
	budget *budget
}

func (l budgetedLocker) Lock(ctx context.Context, wallet string, id *token.ID, tx string, reclaim bool) (string, error) {
	if err := l.budget.charge(wallet); err != nil {
		return "", err
	}
	return l.Locker.Lock(ctx, wallet, id, tx, reclaim)
}

// A Locker is charged for each token.
func Example_wrappedLocker() {
	lockers := simple.LockerProviderFunc(func(_, _, _ string) (simple.Locker, error) {
		return budgetedLocker{inmemory.NewLocker(), newBudget(2)}, nil
	})
	pay(simple.NewService(lockers, nil), &token.TMS{Fetcher: simple.StoredTokens(funded(), token.TMSID{})}, "10", "30")
	// Output:
	// 10 from [mint:0]
	// 30 must wait
}

type budgetedStore struct {
	tokenlockdb.TokenLockStore
	budget *budget
}

func (s budgetedStore) Lock(ctx context.Context, id *token.ID, tx, wallet string) error {
	if err := s.budget.charge(wallet); err != nil {
		return err
	}
	return s.TokenLockStore.Lock(ctx, id, tx, wallet)
}

func Example_wrappedLockStore() {
	db := funded()
	stores := tokenlockdb.ManagerFunc(func(tms token.TMSID) (tokenlockdb.TokenLockStore, error) {
		return budgetedStore{tokenlockdb.New(db, tms), newBudget(2)}, nil
	})
	service := sherdlock.NewService(sherdlock.StoredTokens(db), stores, nil, nil)
	pay(service, &token.TMS{}, "10", "30")
	// Output:
	// 10 from [mint:0]
	// 30 must wait
}
