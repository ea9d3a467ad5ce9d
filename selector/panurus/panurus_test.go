package panurus_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/internal/testkit/tokentable"
	"github.com/earmark-go/earmark/selector/panurus"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/store/memory"
	"github.com/earmark-go/earmark/store/postgres"
	"github.com/earmark-go/earmark/store/sqlite"
	"github.com/earmark-go/earmark/token"
)

// database is a token table, and the way to open a store beside it.
type database struct {
	*sql.DB
	t      *testing.T
	leases func() (store.Store, error)
}

func open(t *testing.T, driver, address string, conns int, leases func() (store.Store, error)) database {
	db, err := sql.Open(driver, address)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	db.SetMaxOpenConns(conns)
	db.SetMaxIdleConns(conns)
	require.NoError(t, tokentable.Create(t.Context(), db))
	return database{db, t, leases}
}

func openSQLite(t *testing.T) database {
	dir := t.TempDir()
	return open(t, "sqlite", filepath.Join(dir, "app.db")+"?_pragma=synchronous(off)", 1, func() (store.Store, error) {
		return sqlite.Open(t.Context(), filepath.Join(dir, "earmark.db"), sqlite.Options{})
	})
}

func onEachDatabase(t *testing.T, test func(*testing.T, database)) {
	t.Run("sqlite", func(t *testing.T) { test(t, openSQLite(t)) })
	t.Run("postgres", func(t *testing.T) {
		url := testenv.Postgres(t)
		test(t, open(t, "pgx", url, 4, func() (store.Store, error) { return postgres.Open(t.Context(), url, postgres.Options{}) }))
	})
}

func coin(tx string, index uint64, wallet string, amount uint64) token.Token {
	return token.Token{ID: token.ID{TxId: tx, Index: index}, Wallet: wallet, Type: "EUR", Amount: token.NewQuantity(amount)}
}

func (d database) add(tokens ...token.Token) {
	require.NoError(d.t, tokentable.Transfer(d.t.Context(), d.DB, "", nil, tokens))
}

func (d database) set(index int, assignment string) {
	_, err := d.Exec("UPDATE "+tokentable.Name+" SET "+assignment+" WHERE idx = $1", index)
	require.NoError(d.t, err)
}

func (d database) fetcher(formats ...string) *panurus.Fetcher {
	f, err := panurus.NewFetcher(d.DB, tokentable.Name, formats...)
	require.NoError(d.t, err)
	return f
}

// replica returns a service on a store of its own.
func (d database) replica(cfg config.Provider) *panurus.Service {
	leases, err := d.leases()
	require.NoError(d.t, err)
	service := panurus.NewService(d.DB, leases, cfg)
	d.t.Cleanup(func() { require.NoError(d.t, errors.Join(service.Close(), leases.Close())) })
	return service
}

func TestWhatIsSpendable(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d database) {
		var (
			coins []token.Token
			ids   []token.ID
		)
		for i := range uint64(9) {
			coins = append(coins, coin("it's", i, "alice", 255))
			ids = append(ids, coins[i].ID)
		}
		coins[1].Amount, _ = token.ParseQuantity("0xffffffffffffffffffffffffffffffffff")
		d.add(coins...)
		for i, assignment := range []string{
			"owner = false", "spendable = false", "is_deleted = true", "ledger_type = 'old'",
			"token_type = 'USD'", "owner_wallet_id = NULL", "owner_wallet_id = ''",
		} {
			d.set(2+i, assignment)
		}
		list := func(f *panurus.Fetcher, wallet string) []token.Token {
			tokens, err := f.List(t.Context(), wallet, "EUR")
			require.NoError(t, err)
			return tokens
		}
		f := d.fetcher("other", tokentable.Format)
		require.ElementsMatch(t, coins[:2], list(f, "alice"))
		require.ElementsMatch(t, []token.Token{coins[0], coins[1], coins[5]}, list(d.fetcher(), "alice"))
		require.ElementsMatch(t, []token.Token{coin("it's", 7, "", 255), coin("it's", 8, "", 255)}, list(f, ""))
		require.Empty(t, list(f, "' OR ''='"))

		// No row can have these indexes.
		var asked []token.ID
		for i := range uint64(252) {
			asked = append(asked, token.ID{TxId: "it's", Index: 1<<63 + i})
		}
		unspent, err := f.Unspent(t.Context(), append(asked, ids...))
		require.NoError(t, err)
		require.ElementsMatch(t, append(ids[:2:2], ids[6:]...), unspent)
		unspent, err = f.Unspent(t.Context(), nil)
		require.NoError(t, err)
		require.Empty(t, unspent)

		d.set(0, "quantity = 'many'")
		_, err = f.List(t.Context(), "alice", "EUR")
		require.ErrorContains(t, err, `"many"`)
	})
}

func TestASpendReportsItsOutputs(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d database) {
		const mint, pay = `-"mint" <\é>`, `+"pay" <\😀>` // The statements take their ids as JSON.
		input, outputs := coin(mint, 0, "alice", 10), []token.Token{coin(pay, 0, "bob", 3), coin(pay, 1, "alice", 7)}
		d.add(input)
		require.NoError(t, tokentable.Transfer(t.Context(), d.DB, pay, []token.ID{input.ID}, append(outputs, coin(pay, 2, "carol", 1))))
		d.set(2, "owner = false")
		f := d.fetcher()
		var reported []token.Token
		stop := f.Watch(func(added, _ []token.Token) { reported = append(reported, added...) })
		for range 2 {
			unspent, err := f.Unspent(t.Context(), []token.ID{input.ID})
			require.NoError(t, err)
			require.Empty(t, unspent)
			require.ElementsMatch(t, outputs, reported)
			stop()
		}
	})
}

// statements is a pgx tracer that keeps what a connection is sent.
type statements []pgx.TraceQueryStartData

func (s *statements) TraceQueryStart(ctx context.Context, _ *pgx.Conn, sent pgx.TraceQueryStartData) context.Context {
	*s = append(*s, sent)
	return ctx
}

func (*statements) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

// A plan that scans a small table is kept while the table grows.
func TestChecksDoNotScanTheTable(t *testing.T) {
	url := testenv.Postgres(t)
	d := open(t, "pgx", url, 1, nil)
	_, err := d.Exec(`INSERT INTO ` + tokentable.Name + ` (tx_id, idx, token_type, quantity, stored_at, is_deleted, spent_by)
		SELECT 'tx' || n, 0, 'EUR', '0x1', now(), n <= 100, 'tx' || n + 100 FROM generate_series(1, 1000) n; ANALYZE ` + tokentable.Name)
	require.NoError(t, err)
	var (
		ids  []token.ID
		sent statements
	)
	for i := range 100 {
		ids = append(ids, token.ID{TxId: fmt.Sprint("tx", 1+i)})
	}
	cfg, err := pgx.ParseConfig(url)
	require.NoError(t, err)
	cfg.Tracer = &sent
	traced := database{DB: stdlib.OpenDB(*cfg), t: t}
	defer traced.Close()
	_, err = traced.fetcher().Unspent(t.Context(), ids)
	require.NoError(t, err)

	require.Len(t, sent, 2)
	for _, s := range sent {
		var plan string
		require.NoError(t, d.QueryRow("EXPLAIN (FORMAT YAML) "+s.SQL, s.Args...).Scan(&plan))
		require.NotContains(t, plan, "Seq Scan")
	}
}

func TestBadTables(t *testing.T) {
	for _, name := range []string{"", "a b", `"a"`, "a;b", "a.b.c", "1a"} {
		_, err := panurus.NewService(&sql.DB{}, memory.New(), nil).SelectorManager(panurus.TMS{Table: name})
		require.ErrorIs(t, err, token.ErrInvalid, name)
	}
	_, err := panurus.NewFetcher(nil, "tokens")
	require.ErrorIs(t, err, token.ErrInvalid)
}

func TestFormatsAndErrors(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d database) {
		insufficient, locked := errors.New("theirs: insufficient"), errors.New("theirs: locked")
		service := d.replica(config.Selector{RetryInterval: -1})
		pay := func(tx, format string) error {
			manager, err := service.SelectorManager(panurus.TMS{Table: tokentable.Name, Formats: []string{format}})
			require.NoError(t, err)
			s, err := manager.NewSelector(tx)
			require.NoError(t, err)
			_, _, err = s.Select(t.Context(), token.Wallet("alice"), "10", "EUR")
			return panurus.MapError(err, insufficient, locked)
		}
		d.add(coin("mint", 0, "alice", 10))
		err := pay("a", "other")
		require.ErrorIs(t, err, insufficient)
		require.ErrorIs(t, err, token.SelectorInsufficientFunds)
		require.NoError(t, pay("a", tokentable.Format))
		err = pay("b", tokentable.Format)
		require.ErrorIs(t, err, locked)
		require.NotErrorIs(t, err, insufficient)
	})
}

// The payers use the wallet up exactly. They make one output of change, and never unlock.
func TestPayersQueueForChange(t *testing.T) {
	const payersEach = 100
	for _, c := range []struct {
		replicas, tokens int
		// linked has spent_by name the transaction that made the change.
		linked bool
	}{{1, 1, false}, {3, 2, true}} {
		t.Run(fmt.Sprint(c.replicas, " replicas"), func(t *testing.T) {
			play := func(t *testing.T, d database) {
				for i := range uint64(c.tokens) {
					d.add(coin("mint", i, "alice", uint64(payersEach*c.replicas/c.tokens)))
				}
				var (
					payers sync.WaitGroup
					paid   sync.Map
				)
				errs := make([]error, c.replicas*payersEach)
				for replica := range c.replicas {
					manager, err := d.replica(config.Selector{NumRetries: 12}).SelectorManager(panurus.TMS{Table: tokentable.Name})
					require.NoError(t, err)
					for i := replica * payersEach; i < (replica+1)*payersEach; i++ {
						payers.Go(func() { errs[i] = d.payOne(manager, fmt.Sprint("pay", i), c.linked, &paid) })
					}
				}
				payers.Wait()
				require.NoError(t, errors.Join(errs...))
				left, err := d.fetcher().List(t.Context(), "alice", "EUR")
				require.NoError(t, err)
				require.Empty(t, left)
			}
			onEachDatabase(t, play)
			t.Run("memory", func(t *testing.T) {
				d := openSQLite(t)
				shared := memory.New()
				d.leases = func() (store.Store, error) { return shared, nil }
				play(t, d)
			})
		})
	}
}

func (d database) payOne(manager token.SelectorManager, tx string, linked bool, paid *sync.Map) error {
	s, err := manager.NewSelector(tx)
	if err != nil {
		return err
	}
	picked, sum, err := s.Select(d.t.Context(), token.Wallet("alice"), "1", "EUR")
	if err != nil {
		return err
	}
	var inputs []token.ID
	for _, id := range picked {
		other, twice := paid.LoadOrStore(*id, tx)
		if twice {
			return fmt.Errorf("token %v went to %q and to %q", id, other, tx)
		}
		inputs = append(inputs, *id)
	}
	var change []token.Token
	if worth, _ := sum.Uint64(); worth > 1 {
		change = append(change, coin(tx, 0, "alice", worth-1))
	}
	if !linked {
		tx = "someone"
	}
	return tokentable.Transfer(d.t.Context(), d.DB, tx, inputs, change)
}
