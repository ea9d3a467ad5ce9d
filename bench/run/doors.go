package main

import (
	"context"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/workload"
	"github.com/earmark-go/earmark/selector/simple"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// opener makes one replica's door.
type opener func(address string, s store.Store, settings config.Selector) (door workload.Door, shut func())

func viaRoot(_ string, s store.Store, settings config.Selector) (workload.Door, func()) {
	e := must(earmark.New(s, earmark.Config{Selector: settings}))
	return e, func() { check(e.Close()) }
}

func viaWrapper(_ string, s store.Store, settings config.Selector) (workload.Door, func()) {
	wrapped := simple.LockerProviderFunc(func(_, _, _ string) (simple.Locker, error) {
		return struct{ simple.Locker }{simple.NewLocker(s, tms)}, nil
	})
	return through(simple.NewService(wrapped, settings), simple.StoredTokens(s, tms))
}

// managerDoor serves the workloads that only select and release.
type managerDoor struct {
	workload.Door
	manager token.SelectorManager
}

func through(service token.SelectorService, fetcher token.Fetcher) (workload.Door, func()) {
	return managerDoor{manager: must(service.SelectorManager(&token.TMS{ID: tms, Fetcher: fetcher}))}, func() { check(service.Close()) }
}

func (d managerDoor) Select(ctx context.Context, r earmark.SelectRequest) (earmark.Selection, error) {
	selector, err := d.manager.NewSelector(r.Tx)
	if err != nil {
		return earmark.Selection{}, err
	}
	defer selector.Close()
	ids, sum, err := selector.Select(ctx, token.Wallet(r.Wallet), r.Amount.Decimal(), r.Type)
	picked := earmark.Selection{Tx: r.Tx, Sum: sum, Tokens: make([]token.Token, len(ids))}
	picked.Change = selector.(token.ChangeAdviser).Change()
	for i, id := range ids {
		picked.Tokens[i].ID = *id
	}
	return picked, err
}

func (d managerDoor) Release(ctx context.Context, r earmark.ReleaseRequest) (earmark.Released, error) {
	return earmark.Released{}, d.manager.Unlock(ctx, r.Tx)
}
