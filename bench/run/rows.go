package main

import (
	"fmt"

	"github.com/earmark-go/earmark/internal/workload"
)

type options = workload.Options

func rows() []row {
	var all []row
	for _, on := range []backend{onPostgres, onSQLite, onMemory} {
		all = append(all, storeRows(on)...)
	}
	hot := options{Name: "hot"}
	for _, on := range []backend{onPostgres, onMemory} {
		for _, door := range []struct {
			name string
			open opener
		}{{"sherdlock", viaSherdlock}, {"simple", viaSimple}, {"a wrapped Locker", viaWrapper}, {"an own token table", viaOwnTable}} {
			all = append(all, row{
				name: on.name + " hot, through " + door.name, unit: "/s", ours: rate(on, hot, door.open),
				peerName: "the root package", peer: rate(on, hot, viaRoot), slow: true,
			})
		}
	}
	for _, on := range []backend{onPostgres, onSQLite} {
		large, small := oneShot(on)
		all = append(all, row{name: on.name + ": one `earmark select` on a million tokens", unit: "ms", ours: large, peerName: "on 100", peer: small, slow: true})
	}
	return append(all,
		row{name: "PostgreSQL deposit of a million", unit: "s", ours: deposit(onPostgres), peerName: "COPY", peer: copyIn, slow: true},
		row{name: "SQLite deposit of a million", unit: "s", ours: deposit(onSQLite), slow: true},
		row{name: "index of a million tokens, beyond their ids", unit: "B each", ours: indexBytes, slow: true},
		row{name: "memory hot, allocations", unit: "each", ours: func() float64 { return play(onMemory, hot, viaRoot, nil).AllocsPerOp }, slow: true},
		goBench("HTTP on memory, hot", "HTTP/", "earmark", "bare"),
		goBench("limiter, 1 caller", "InProcess/known/", "earmark", "go-limiter"),
		goBench("limiter, 1 caller", "InProcess/known/", "earmark", "x-time-rate"),
		goBench("limiter, 32 callers", "InProcess/parallel/", "earmark", "go-limiter"),
		goBench("limiter, new wallets at the cap", "InProcess/flood/", "earmark", "go-limiter"),
		row{
			name: "limiter, new wallets at the cap", unit: "/s", ours: goRate("InProcess/flood/", "earmark"),
			peerName: "known wallets", peer: goRate("InProcess/known/", "earmark"),
		},
		goBench("limiter on Redis, 32 callers", "Shared/^32$/", "earmark-redis", "redis_rate"),
		goBench("limiter on Redis, 1 caller", "Shared/^1$/", "earmark-redis", "redis_rate"),
		goBench("limiter on PostgreSQL, 32 callers", "Shared/^32$/", "earmark-postgres", "redis_rate"),
	)
}

func storeRows(on backend) []row {
	// beside has a peer only on PostgreSQL, where the plain SQL runs.
	beside := func(name string, o options, like string, connections int) row {
		r := row{name: on.name + " " + name, unit: "/s", ours: rate(on, o, viaRoot)}
		if on.name == onPostgres.name && like != "" {
			r.peerName, r.peer = fmt.Sprintf("plain SQL, %s on %d", like, connections), baseline(like, connections)
		}
		return r
	}
	ownHot := func(name string, ours probe) row {
		return row{name: on.name + " " + name, unit: "/s", ours: ours, peerName: "its own hot", peer: rate(on, options{Name: "hot"}, viaRoot), slow: true}
	}
	once := func(r row) row {
		r.slow = true
		return r
	}
	list := []row{
		beside("hot", options{Name: "hot"}, "hot", 32),
		beside("spread", options{Name: "spread"}, "spread", 32),
	}
	if on.name == onPostgres.name {
		list = append(list,
			beside("hot, 256 callers", options{Name: "hot", Callers: 256}, "hot", 32),
			beside("spread, 256 callers", options{Name: "spread", Callers: 256}, "spread", 32),
			beside("hot, 1 caller", options{Name: "hot", Callers: 1}, "hot", 1),
		)
	}
	large := 3 * *duration // for rows that take one turn, and whose background work comes in waves
	return append(list,
		once(beside("pay", options{Name: "pay", Duration: large}, "hot", 32)),
		once(beside("pay, amounts × 1,000", options{Name: "pay", Scale: 1000, Seed: 7}, "hot", 32)),
		once(beside("bulk", options{Name: "bulk"}, "", 0)),
		once(beside("ledger (ceiling 1,280)", options{Name: "ledger", Duration: 3 * *duration}, "", 0)),
		row{name: on.name + " scarce", unit: "ms", ours: func() float64 { return 1000 * play(on, options{Name: "scarce"}, viaRoot, nil).ElapsedSeconds }},
		noisy(on),
		ownHot("whale", rate(on, options{Name: "whale", Duration: large}, viaRoot)),
		ownHot("hot, heavy-tailed amounts", rate(on, options{Name: "hot", Amounts: workload.HeavyTailed, Seed: 11}, viaRoot)),
		ownHot("hot, 256-bit amounts", rate(on, options{Name: "hot", Amounts: workload.Wide, Seed: 12}, viaRoot)),
		ownHot("spread over 100,000 wallets of 3", rate(on, options{Name: "spread", Wallets: 100_000, Tokens: 3, Seed: 13}, viaRoot)),
		ownHot("hot, a million of its tokens leased", func() float64 {
			return play(on, options{Name: "hot", Duration: large}, viaRoot, leaseMillion).OpsPerSecond
		}),
	)
}

// noisy's peer is the first half of its own run.
func noisy(on backend) row {
	var result workload.Result
	return row{
		name: on.name + " noisy, the others' p99", unit: "ms", peerName: "without the flood", slow: true,
		peer: func() float64 {
			result = play(on, options{Name: "noisy"}, viaRoot, nil)
			return result.Flood.QuietP99Ms
		},
		ours: func() float64 { return result.P99Ms },
	}
}
