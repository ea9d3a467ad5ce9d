package main

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

func output(program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	return strings.TrimSpace(string(must(cmd.Output())))
}

func seconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

func baseline(workload string, connections int) probe {
	return func() float64 {
		address, remove := newDatabase()
		defer remove()
		whole := strconv.Itoa(int(max(duration.Seconds(), 1)))
		return must(strconv.ParseFloat(output("baseline/run", address, workload, strconv.Itoa(connections), whole), 64))
	}
}

var nsPerOp = regexp.MustCompile(`([\d.]+) ns/op`)

// goRate runs a Go benchmark of the package in dir.
func goRate(dir, group, who string) probe {
	return func() float64 {
		text := output("go", "-C", dir, "test", "-run", "^$", "-bench", group+"^"+who+"$", "-benchtime", (*duration / 2).String(), ".")
		return 1e9 / must(strconv.ParseFloat(nsPerOp.FindStringSubmatch(text)[1], 64))
	}
}

func goBench(name, dir, group, ours, peer string) row {
	return row{name: name, unit: "/s", ours: goRate(dir, group, ours), peerName: peer, peer: goRate(dir, group, peer)}
}

// shared removes the databases that outlast a row.
var shared []func()

// filled returns the address of a database of n tokens, which it makes when it is first asked.
func filled(on backend, n int) (address func() string) {
	return sync.OnceValue(func() string {
		address, stores, remove := on.replicate()
		shared = append(shared, remove)
		check(fill(stores[0], n).Close())
		return address
	})
}

// oneShot times a whole process, which starts with nothing cached.
func oneShot(address func() string, args []string) probe {
	return func() float64 {
		program, discard := buildCommand()
		defer discard()
		args := append(slices.Clip(args), "--store", address(), "--tms", tms.String())
		return 1000 * seconds(func() { output(program, args...) })
	}
}

func deposit(on backend, n int) probe {
	return func() float64 {
		_, stores, remove := on.replicate()
		defer remove()
		return seconds(func() { check(fill(stores[0], n).Close()) })
	}
}

// copyIn times PostgreSQL's own COPY of the same tokens into the same table.
func copyIn(n int) probe {
	return func() float64 {
		address, stores, remove := onPostgres.replicate()
		defer remove()
		check(fill(stores[0], n).Close())
		conn := must(pgx.Connect(ctx, address))
		defer conn.Close(ctx)
		var text bytes.Buffer
		must(conn.PgConn().CopyTo(ctx, &text, "COPY earmark_live TO STDOUT"))
		must(conn.Exec(ctx, "TRUNCATE earmark_live; CHECKPOINT"))
		return seconds(func() { must(conn.PgConn().CopyFrom(ctx, &text, "COPY earmark_live FROM STDIN")) })
	}
}

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
