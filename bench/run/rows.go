package main

import (
	"fmt"
	"slices"

	"github.com/earmark-go/earmark/internal/workload"
)

type options = workload.Options

var (
	hot     = options{Name: "hot"}
	spread  = options{Name: "spread"}
	payment = options{Name: "payment"}
)

func rows() []row {
	return slices.Concat(paymentRows(), selectRows(), ownTableRows(), hardRows(), limiterRows())
}

// besideSQL sets a workload on PostgreSQL beside the plain SQL for like.
func besideSQL(name string, o options, like string, connections int) row {
	return row{
		name: "PostgreSQL " + name, unit: "/s", ours: rate(onPostgres, o, viaRoot),
		peerName: fmt.Sprintf("plain SQL, %s on %d", like, connections), peer: baseline(like, connections),
	}
}

// besideOwn sets a figure beside that of a workload on the same store, through the root package.
func besideOwn(on backend, name string, ours probe, like options) row {
	return row{name: on.name + " " + name, unit: "/s", ours: ours, peerName: "its own " + like.Name, peer: rate(on, like, viaRoot)}
}

func paymentRows() []row {
	return []row{
		besideSQL("payment", payment, "payment", 32),
		besideSQL("payment, 256 callers", options{Name: "payment", Callers: 256, Tokens: 4000}, "payment", 32),
		besideSQL("payment, 1 caller", options{Name: "payment", Callers: 1}, "payment", 1),
		besideSQL("payment-spread", options{Name: "payment-spread"}, "payment-spread", 32),
		besideSQL("payment-apart", options{Name: "payment-apart"}, "payment", 32),
		besideOwn(onPostgres, "payment, through HTTP", rateOverHTTP(onPostgres, payment), payment),
		besideOwn(onSQLite, "payment", rate(onSQLite, payment, viaRoot), options{Name: "pay"}),
		{name: "memory payment", unit: "/s", ours: rate(onMemory, payment, viaRoot)},
	}
}

func selectRows() []row {
	return []row{
		besideSQL("hot", hot, "hot", 32),
		besideSQL("spread", spread, "spread", 32),
		besideOwn(onPostgres, "hot, amounts × 100,000", rate(onPostgres, options{Name: "hot", Scale: 100_000}, viaRoot), hot),
		besideOwn(onPostgres, "hot, through a wrapped Locker", rate(onPostgres, hot, viaWrapper), hot),
		goBench("HTTP on memory, hot", "../cmd/earmark/internal/httpapi", "HTTP/", "earmark", "bare"),
	}
}

// hardRows are wallets that are short of tokens, flooded or very large.
func hardRows() []row {
	on := onPostgres
	large, small := filled(on, million), filled(on, 100)
	command := func(args ...string) row {
		name := fmt.Sprintf("%s: `earmark %s` on a million tokens", on.name, args[0])
		return row{name: name, unit: "ms", ours: oneShot(large, args), peerName: "on 100", peer: oneShot(small, args)}
	}
	return []row{
		{name: on.name + " ledger (ceiling 1,280)", unit: "/s", ours: rate(on, options{Name: "ledger", Duration: 3 * *duration}, viaRoot)},
		{name: on.name + " scarce", unit: "ms", ours: func() float64 { return 1000 * play(on, options{Name: "scarce"}, viaRoot).ElapsedSeconds }},
		noisy(on),
		{name: on.name + " deposit of 100,000", unit: "s", ours: deposit(on, million/10), peerName: "COPY", peer: copyIn(million / 10)},
		command("select", "w0", "50000000", "BENCH"),
		command("balance", "w0"),
	}
}

func limiterRows() []row {
	return []row{
		goBench("limiter in the process", ".", "InProcess/parallel/", "earmark", "go-limiter"),
		goBench("limiter on Redis", ".", "Shared/^32$/", "earmark-redis", "redis_rate"),
		goBench("limiter on PostgreSQL", ".", "Shared/^32$/", "earmark-postgres", "redis_rate"),
	}
}

// noisy's peer is the first half of its own run.
func noisy(on backend) row {
	var result workload.Result
	return row{
		name: on.name + " noisy, the others' p99", unit: "ms", peerName: "without the flood",
		peer: func() float64 {
			result = play(on, options{Name: "noisy"}, viaRoot)
			return result.Flood.QuietP99Ms
		},
		ours: func() float64 { return result.P99Ms },
	}
}
