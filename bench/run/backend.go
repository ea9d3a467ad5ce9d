package main

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/store/memory"
	"github.com/earmark-go/earmark/store/postgres"
	"github.com/earmark-go/earmark/store/sqlite"
)

var ctx = context.Background()

// backend is a kind of store.
type backend struct {
	name     string
	replicas int
	// create returns the address of a new database, as the command takes it.
	create func() (address string, remove func())
	open   func(address string) store.Store
}

var (
	onMemory = backend{
		"memory", 1,
		func() (string, func()) { return "memory:", func() {} },
		func(string) store.Store { return memory.New() },
	}
	onSQLite = backend{
		"SQLite", 1,
		func() (string, func()) {
			dir := must(os.MkdirTemp("", "earmark-bench"))
			return "sqlite:" + filepath.Join(dir, "bench.db"), func() { check(os.RemoveAll(dir)) }
		},
		func(address string) store.Store {
			return must(sqlite.Open(ctx, strings.TrimPrefix(address, "sqlite:"), sqlite.Options{}))
		},
	}
	onPostgres = backend{
		"PostgreSQL", 3, newDatabase,
		func(address string) store.Store { return must(postgres.Open(ctx, address, postgres.Options{})) },
	}
)

func newDatabase() (address string, remove func()) {
	server := os.Getenv("EARMARK_TEST_POSTGRES")
	conn, name := must(pgx.Connect(ctx, server)), "bench_"+strings.ToLower(rand.Text())
	must(conn.Exec(ctx, "CREATE DATABASE "+name))
	u := must(url.Parse(server))
	u.Path = name
	return u.String(), func() {
		must(conn.Exec(ctx, "DROP DATABASE "+name+" WITH (FORCE)"))
		check(conn.Close(ctx))
	}
}

// replicate opens the replicas of a new database.
func (b backend) replicate() (address string, stores []store.Store, remove func()) {
	address, drop := b.create()
	for range b.replicas {
		stores = append(stores, b.open(address))
	}
	return address, stores, func() {
		for _, s := range stores {
			check(s.Close())
		}
		drop()
	}
}
