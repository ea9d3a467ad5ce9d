package driver_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/sqlitefile"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/store/memory"
	"github.com/earmark-go/earmark/store/postgres"
	"github.com/earmark-go/earmark/store/sqlite"
	"github.com/earmark-go/earmark/token"
)

type lockerKind int

const (
	ours lockerKind = iota
	wrapped
	foreign
	// foreignAgain lets a holder lock again.
	foreignAgain
)

// setup is one way to wire a service.
type setup struct {
	name, driver, store string
	locker              lockerKind
	// ownTable says that the application keeps the tokens.
	ownTable bool
}

func setups() (all []setup) {
	for _, s := range []setup{
		{name: "stored", store: "memory"},
		{name: "stored", store: "sqlite"},
		{name: "stored", store: "postgres"},
		{name: "fetched", store: "memory", ownTable: true},
		{name: "fetched", store: "sqlite", ownTable: true},
		{name: "fetched", store: "postgres", ownTable: true},
		{name: "wrapped-stored", store: "memory", locker: wrapped},
		{name: "wrapped-stored", store: "postgres", locker: wrapped},
		{name: "wrapped-fetched", store: "memory", locker: wrapped, ownTable: true},
		{name: "wrapped-fetched", store: "sqlite", locker: wrapped, ownTable: true},
		{name: "foreign", store: "map", locker: foreign, ownTable: true},
		{name: "foreign-again", store: "map", locker: foreignAgain, ownTable: true},
	} {
		for _, s.driver = range []string{"simple", "sherdlock"} {
			all = append(all, s)
		}
	}
	return all
}

// These choose the set-ups that a scenario applies to.
func anywhere(setup) bool       { return true }
func unwrapped(s setup) bool    { return s.locker == ours }
func notOurs(s setup) bool      { return s.locker != ours }
func onOurStore(s setup) bool   { return s.locker <= wrapped }
func withOwnTable(s setup) bool { return s.ownTable }
func fakeClock(s setup) bool    { return s.store != "postgres" }

// wholeUnlockOnly is the one Locker that cannot give back part of a transaction's tokens.
func wholeUnlockOnly(s setup) bool { return !onOurStore(s) && s.driver == "sherdlock" }

func both(a, b func(setup) bool) func(setup) bool { return func(s setup) bool { return a(s) && b(s) } }

type scenario struct {
	name     string
	on       func(setup) bool
	test     func(*testing.T, *world)
	settings config.Selector
}

// run plays each scenario on the set-ups that it applies to. PostgreSQL's share a database, each in its own
// TMS; the others run in a bubble.
func run(t *testing.T, scenarios []scenario) {
	var shared *backend
	for _, s := range setups() {
		t.Run(fmt.Sprintf("%s/%s/%s", s.driver, s.name, s.store), func(sub *testing.T) {
			if s.store == "postgres" && shared == nil {
				shared = openPostgres(outliving{sub, t})
			}
			for _, c := range scenarios {
				if !c.on(s) {
					continue
				}
				sub.Run(c.name, func(t *testing.T) {
					if s.store == "postgres" {
						c.test(t, newWorld(t, s, shared, c.settings))
						return
					}
					synctest.Test(t, func(t *testing.T) { c.test(t, newWorld(t, s, openLocal(t, s.store), c.settings)) })
				})
			}
		})
	}
}

// outliving is a subtest whose cleanups wait for its parent.
type outliving struct {
	testing.TB
	parent testing.TB
}

func (o outliving) Cleanup(f func()) { o.parent.Cleanup(f) }

// backend is the stores of two replicas, and their clock.
type backend struct {
	stores  [2]store.Store
	advance func(*testing.T, time.Duration)
}

func openLocal(t *testing.T, kind string) *backend {
	b := &backend{advance: func(_ *testing.T, d time.Duration) {
		time.Sleep(d)
		synctest.Wait()
	}}
	switch kind {
	case "memory":
		s := memory.New()
		b.open(t, func() (store.Store, error) { return s, nil })
	case "sqlite":
		path := sqlitefile.New(t)
		b.open(t, func() (store.Store, error) { return sqlite.Open(t.Context(), path, sqlite.Options{}) })
	}
	return b
}

func openPostgres(t testing.TB) *backend {
	url := testenv.Postgres(t)
	var ahead time.Duration
	b := &backend{advance: func(t *testing.T, d time.Duration) {
		ahead += d
		testenv.Exec(t, url, fmt.Sprintf(`CREATE OR REPLACE FUNCTION earmark_now() RETURNS bigint LANGUAGE sql
			AS 'SELECT (extract(epoch FROM clock_timestamp()) * 1e9)::bigint + %d'`, ahead))
	}}
	b.open(t, func() (store.Store, error) { return postgres.Open(t.Context(), url, postgres.Options{MaxConns: 2}) })
	return b
}

func (b *backend) open(t testing.TB, open func() (store.Store, error)) {
	for i := range b.stores {
		s, err := open()
		require.NoError(t, err)
		t.Cleanup(func() { _ = s.Close() })
		b.stores[i] = s
	}
}

func values(ids []*token.ID) []token.ID {
	var list []token.ID
	for _, id := range ids {
		list = append(list, *id)
	}
	return list
}
