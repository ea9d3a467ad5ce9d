package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"iter"
	"runtime"
	"sync"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/tokentable"
	"github.com/earmark-go/earmark/internal/workload"
	"github.com/earmark-go/earmark/selector/panurus"
	"github.com/earmark-go/earmark/selector/sherdlock"
	"github.com/earmark-go/earmark/selector/tokenlockdb"
	"github.com/earmark-go/earmark/token"
)

// ownTableRows are an application that keeps its tokens in a table like Panurus's, beside Earmark's leases.
func ownTableRows() []row {
	hot := options{Name: "hot", Scale: 100_000}
	scarce := func(name string, replicas int, o options) row {
		on := onPostgres
		on.replicas = replicas
		return row{name: "PostgreSQL own-scarce, " + name, unit: "ms", ours: func() float64 { return 1000 * playOnTable(on, o, new(history)).ElapsedSeconds }}
	}
	return []row{
		besideOwn(onPostgres, "own-hot", func() float64 { return playOnTable(onPostgres, hot, new(history)).OpsPerSecond }, hot),
		ownPayment(1000),
		ownPayment(50_000),
		scarce("100 payers of one token", 1, options{Name: "scarce", Callers: 100, Tokens: 1}),
		scarce("300 payers of two", 3, options{Name: "scarce"}),
	}
}

// ownPayment's peer makes the very writes of Earmark's run again, so Earmark has to run first.
func ownPayment(tokens int) row {
	var result workload.Result
	return row{
		name: "PostgreSQL own-payment, " + figure(float64(tokens)) + " tokens", unit: "/s", peerName: "the table's update alone",
		peer: func() float64 {
			var h history
			result = playOnTable(onPostgres, options{Name: "payment", Tokens: tokens}, &h)
			return h.replay(result.Callers)
		},
		ours: func() float64 { return result.OpsPerSecond },
	}
}

// playOnTable selects through sherdlock, and notes the table's writes in h. It neither pins nor unlocks a payment.
func playOnTable(on backend, o options, h *history) workload.Result {
	address, stores, remove := on.replicate()
	defer remove()
	dbs, shut := openTable(address, len(stores))
	defer shut()
	o.Duration, o.Seed = cmp.Or(o.Duration, *duration), cmp.Or(o.Seed, 1)
	w := must(workload.New(o))
	var doors []workload.Door
	for i, db := range dbs {
		fetchers := sherdlock.FetcherProviderFunc(func(token.TMSID) (token.Fetcher, error) {
			return panurus.NewFetcher(db, tokentable.Name, tokentable.Format)
		})
		door, shut := through(sherdlock.NewService(fetchers, tokenlockdb.NewStoreServiceManager(stores[i]), w.Settings(config.Selector{}), nil), nil)
		defer shut() //nolint:gocritic // They are all needed until the end.
		doors = append(doors, tableDoor{door, db, h})
	}
	result := must(w.Run(ctx, tms, tableBooks{dbs[0], h}, doors...))
	if result.Failed > 0 {
		check(fmt.Errorf("%s on the application's table: %d operations failed: %s", o.Name, result.Failed, result.FirstError))
	}
	return result
}

// openTable creates the table, and gives each replica its own connections to it.
func openTable(address string, replicas int) (dbs []*sql.DB, shut func()) {
	for range replicas {
		db := must(sql.Open("pgx", address))
		db.SetMaxOpenConns(10)
		db.SetMaxIdleConns(10)
		dbs = append(dbs, db)
	}
	check(tokentable.Create(ctx, dbs[0]))
	return dbs, func() {
		for _, db := range dbs {
			check(db.Close())
		}
	}
}

func fillTable(db *sql.DB, tokens []token.Token) {
	check(tokentable.Transfer(ctx, db, "", nil, tokens))
	must(db.ExecContext(ctx, "ANALYZE "+tokentable.Name))
}

// history is what a run wrote to the table.
type history struct {
	first []token.Token

	mu       sync.Mutex // guards payments
	payments []earmark.SettleRequest
}

// replay writes the history to a new table, with nothing selected or leased, and returns the payments a second.
func (h *history) replay(callers int) float64 {
	address, remove := onPostgres.create()
	defer remove()
	dbs, shut := openTable(address, onPostgres.replicas)
	defer shut()
	fillTable(dbs[0], h.first)
	next := make(chan *earmark.SettleRequest, len(h.payments))
	for i := range h.payments {
		next <- &h.payments[i]
	}
	close(next)

	runtime.GC()
	started := time.Now()
	var group sync.WaitGroup
	for i := range callers {
		group.Go(func() {
			for r := range next {
				check(tokentable.Transfer(ctx, dbs[i%len(dbs)], r.Tx, r.Inputs, r.Outputs))
			}
		})
	}
	group.Wait()
	return float64(len(h.payments)) / time.Since(started).Seconds()
}

// tableDoor settles in the table.
type tableDoor struct {
	workload.Door
	db      *sql.DB
	history *history
}

func (tableDoor) Pin(context.Context, earmark.PinRequest) (earmark.Pinned, error) {
	return earmark.Pinned{}, nil
}

func (d tableDoor) Settle(ctx context.Context, r earmark.SettleRequest) (earmark.Settled, error) {
	d.history.mu.Lock()
	d.history.payments = append(d.history.payments, r)
	d.history.mu.Unlock()
	return earmark.Settled{Spent: len(r.Inputs), Added: len(r.Outputs)}, tokentable.Transfer(ctx, d.db, r.Tx, r.Inputs, r.Outputs)
}

// tableBooks fills and counts the table's one wallet.
type tableBooks struct {
	db      *sql.DB
	history *history
}

func (b tableBooks) Import(_ context.Context, _ token.TMSID, tokens iter.Seq2[token.Token, error]) (earmark.Deposited, error) {
	for t, err := range tokens {
		b.history.first = append(b.history.first, must(t, err))
	}
	fillTable(b.db, b.history.first)
	return earmark.Deposited{Added: len(b.history.first)}, nil
}

func (b tableBooks) Balance(ctx context.Context, _ earmark.BalanceRequest) (earmark.Balances, error) {
	tokens, err := must(panurus.NewFetcher(b.db, tokentable.Name)).List(ctx, "w0", "BENCH")
	balance := earmark.Balance{Tokens: len(tokens)}
	for _, t := range tokens {
		balance.Available.Increase(t.Amount)
	}
	return earmark.Balances{Balances: []earmark.Balance{balance}}, err
}
