package main

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/workload"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const million = 1_000_000

var tms = token.TMSID{Network: "bench"}

func rate(on backend, o options, open opener) probe {
	return func() float64 { return play(on, o, open).OpsPerSecond }
}

// play runs a workload on a new database.
func play(on backend, o options, open opener) workload.Result {
	address, stores, remove := on.replicate()
	defer remove()
	o.Duration, o.Seed = cmp.Or(o.Duration, *duration), cmp.Or(o.Seed, 1)
	w := must(workload.New(o))
	settings := w.Settings(config.Selector{})
	books := must(earmark.New(stores[0], earmark.Config{Selector: settings}))
	defer books.Close()
	var doors []workload.Door
	for _, s := range stores {
		door, shut := open(address, s, settings)
		defer shut() //nolint:gocritic // They are all needed until the end.
		doors = append(doors, door)
	}
	result := must(w.Run(ctx, tms, books, doors...))
	if result.Failed > 0 {
		check(fmt.Errorf("%s on %s: %d operations failed: %s", o.Name, on.name, result.Failed, result.FirstError))
	}
	return result
}

// tokens yields n tokens of the workloads' first wallet, with ids and amounts like a ledger's.
func tokens(n int) iter.Seq2[token.Token, error] {
	return func(yield func(token.Token, error) bool) {
		rng := rand.New(rand.NewPCG(3, 4))
		for range n {
			id := token.ID{TxId: fmt.Sprintf("%016x%016x%016x%016x", rng.Uint64(), rng.Uint64(), rng.Uint64(), rng.Uint64())}
			if !yield(token.Token{ID: id, Wallet: "w0", Type: "BENCH", Amount: token.NewQuantity(1 + rng.Uint64N(1e8))}, nil) {
				return
			}
		}
	}
}

func fill(s store.Store, n int) *earmark.Earmark {
	e := must(earmark.New(s, earmark.Config{}))
	must(e.Import(ctx, tms, tokens(n)))
	return e
}
