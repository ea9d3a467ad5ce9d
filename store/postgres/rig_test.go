package postgres_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/commit"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/store/postgres"
	"github.com/earmark-go/earmark/token"
)

// leaseWrite is in every request that writes a lease, and in no other.
const leaseWrite = `"requests"`

// rig is a database in which a test sets the clock, holds locks and stops commits.
type rig struct {
	*testing.T
	url   string
	conn  *pgx.Conn
	ahead time.Duration
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{T: t, url: testenv.Postgres(t)}
	r.conn = r.connect()
	require.NoError(t, r.replica().store.Close())
	r.exec("ALTER FUNCTION earmark_now RENAME TO real_now")
	r.advance(0)
	return r
}

// rewrite changes a constant in one of the schema's functions.
func (r *rig) rewrite(name, usual, instead string) {
	var function string
	require.NoError(r, r.conn.QueryRow(r.Context(), "SELECT pg_get_functiondef($1::text::regproc)", name).Scan(&function))
	require.Equal(r, 1, strings.Count(function, usual))
	r.exec(strings.Replace(function, usual, instead, 1))
}

func (r *rig) connect() *pgx.Conn {
	conn, err := pgx.Connect(r.Context(), r.url)
	require.NoError(r, err)
	r.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

func (r *rig) exec(sql string) {
	r.Helper()
	_, err := r.conn.Exec(r.Context(), sql)
	require.NoError(r, err)
}

func (r *rig) number(sql string) (n int64) {
	r.Helper()
	require.NoError(r, r.conn.QueryRow(r.Context(), sql).Scan(&n))
	return n
}

func (r *rig) advance(d time.Duration) {
	r.ahead += d
	r.exec(clockAt(fmt.Sprintf("real_now() + %d", r.ahead)))
}

func (r *rig) stopClock(at time.Time) { r.exec(clockAt(fmt.Sprint(at.UnixNano()))) }

// hold runs sql in a transaction, which keeps its locks until release.
func (r *rig) hold(sql string) (tx pgx.Tx, release func()) {
	r.Helper()
	tx, err := r.connect().Begin(r.Context())
	require.NoError(r, err)
	_, err = tx.Exec(r.Context(), sql)
	require.NoError(r, err)
	return tx, func() { require.NoError(r, tx.Rollback(r.Context())) }
}

// atCommit runs a PL/pgSQL statement at the commit of each write of a token that meets condition.
func (r *rig) atCommit(condition, statement string) {
	r.exec(`CREATE FUNCTION at_commit() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
			AS $$ BEGIN ` + statement + `; RETURN NULL; END $$`)
	for _, table := range []string{"earmark_live", "earmark_archive"} {
		r.exec(`CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT OR UPDATE ON ` + table + ` INITIALLY DEFERRED
			FOR EACH ROW WHEN (get_byte(NEW.owner, 0) = 0 AND ` + condition + `) EXECUTE FUNCTION at_commit()`)
	}
}

// The conditions that a token is pinned, and that it is spent.
const isPinned, isSpent = "NEW.until = 9223372036854775807", "length(NEW.rank) = 8"

// stopCommit starts write, and returns once it has written a token that meets condition and is about to
// commit. finish lets it, and returns its error.
func (r *rig) stopCommit(condition string, write func() error) (finish func() error) {
	r.Helper()
	r.atCommit(condition, "PERFORM pg_advisory_xact_lock_shared(1)")
	_, release := r.hold("SELECT pg_advisory_xact_lock(1)")
	outcome := r.start(write)
	r.awaitWait("'advisory'")
	return func() error {
		release()
		return outcome()
	}
}

// block starts call, and returns once something waits for a row.
func (r *rig) block(call func() error) (outcome func() error) {
	r.Helper()
	outcome = r.start(call)
	r.awaitBlocked()
	return outcome
}

func (r *rig) awaitBlocked() {
	r.Helper()
	r.awaitWait("'transactionid', 'tuple'")
}

func (r *rig) awaitWait(events string) {
	r.Helper()
	testenv.Await(r, "a session waits for "+events, func() bool {
		return r.number("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event IN ("+events+")") > 0
	})
}

func (r *rig) start(call func() error) (outcome func() error) {
	done := make(chan error, 1)
	go func() { done <- call() }()
	return func() error { return testenv.Receive(r, done) }
}

// queue starts call, and returns once the store has queued it, which is when it first waits on its context.
func (r *rig) queue(ctx context.Context, call func(context.Context) error) (outcome func() error) {
	queued := make(chan struct{})
	outcome = r.start(func() error { return call(watchedContext{ctx, sync.OnceFunc(func() { close(queued) })}) })
	testenv.Receive(r, queued)
	return outcome
}

type watchedContext struct {
	context.Context
	waitedOn func()
}

func (c watchedContext) Done() <-chan struct{} {
	c.waitedOn()
	return c.Context.Done()
}

// replica is one process. Its tokens are all worth 10, and are named by their index.
type replica struct {
	*earmark.Earmark
	t     *testing.T
	store *commit.Store
}

func (r *rig) replica() *replica { return r.replicaAt(r.url, config.Selector{}) }

func (r *rig) replicaAt(url string, settings config.Selector) *replica {
	s, err := postgres.Open(r.Context(), url, postgres.Options{})
	require.NoError(r, err)
	return newReplica(r.T, s, settings)
}

func newReplica(t *testing.T, s store.Store, settings config.Selector) *replica {
	e, err := earmark.New(s, earmark.Config{Selector: settings})
	require.NoError(t, err)
	t.Cleanup(func() {
		require.NoError(t, e.Close())
		require.NoError(t, s.Close())
	})
	return &replica{e, t, s.(*commit.Store)}
}

// distantReplica reaches the database through a proxy.
func (r *rig) distantReplica() (*replica, *testenv.Proxy) {
	proxy := testenv.StartProxy(r, r.url)
	return r.replicaAt(proxy.URL, config.Selector{}), proxy
}

func coinIDs(indexes ...uint64) (ids []token.ID) {
	for _, i := range indexes {
		ids = append(ids, token.ID{TxId: "c", Index: i})
	}
	return ids
}

func coins(indexes ...uint64) (tokens []token.Token) {
	for _, id := range coinIDs(indexes...) {
		tokens = append(tokens, token.Token{ID: id, Wallet: "alice", Type: "EUR", Amount: token.NewQuantity(10)})
	}
	return tokens
}

func coinKey(index uint64) store.Key { return store.TokenKey("default", coinIDs(index)[0]) }

// readOf is in every request that reads a token by its id.
func readOf(index uint64) string {
	digest := sqlrow.DigestOf(new(coinKey(index)))
	return string(digest[:])
}

func errorOf[T any](_ T, err error) error { return err }

func (p *replica) deposit(indexes ...uint64) error {
	return errorOf(p.Deposit(p.t.Context(), earmark.DepositRequest{Tokens: coins(indexes...)}))
}

func (p *replica) pay(tx string, wait time.Duration) error {
	return errorOf(p.Select(p.t.Context(), earmark.SelectRequest{Tx: tx, Wallet: "alice", Type: "EUR", Amount: token.NewQuantity(10), Wait: wait}))
}

func (p *replica) lock(tx string, indexes ...uint64) error {
	return errorOf(p.Lock(p.t.Context(), earmark.LockRequest{Tx: tx, Inputs: coinIDs(indexes...)}))
}

func (p *replica) pin(tx string, indexes ...uint64) error {
	return errorOf(p.Pin(p.t.Context(), earmark.PinRequest{Tx: tx, Inputs: coinIDs(indexes...)}))
}

func (p *replica) settle(tx string, indexes ...uint64) error {
	return errorOf(p.Settle(p.t.Context(), earmark.SettleRequest{Tx: tx, Inputs: coinIDs(indexes...), AllowUnknown: true}))
}

// importOne imports one token, and calls meanwhile before the import ends.
func (p *replica) importOne(index uint64, meanwhile func()) error {
	return errorOf(p.store.Import(p.t.Context(), "default", func(yield func(rules.Deposit, error) bool) {
		more := yield(coins(index), nil)
		if more && meanwhile != nil {
			meanwhile()
		}
	}))
}

// look reads a token's row.
func (p *replica) look(ctx context.Context, index uint64) error {
	return errorOf(commit.Do(ctx, p.store, commit.Op{TMS: "default"}, rules.LookUpTokens{IDs: coinIDs(index)}.Apply))
}

// requireToken checks a token's state, and its holder or spender.
func (p *replica) requireToken(index uint64, state earmark.State, tx string) {
	p.t.Helper()
	page, err := p.Tokens(p.t.Context(), earmark.TokensRequest{ID: coinIDs(index)[0]})
	require.NoError(p.t, err)
	require.Len(p.t, page.Tokens, 1)
	require.Equal(p.t, state, page.Tokens[0].State)
	require.Equal(p.t, tx, page.Tokens[0].Holder+page.Tokens[0].Spender)
}

// listener notes the indexes of the tokens that a replica hears of, and its resets.
type listener struct {
	mu     sync.Mutex
	heard  []uint64
	resets int
}

func (p *replica) listen() *listener {
	l := &listener{}
	p.t.Cleanup(p.store.Watch(l))
	return l
}

// catchUp reads the change log, as any commit does.
func (p *replica) catchUp() { require.NoError(p.t, p.store.Ping(p.t.Context())) }

func (l *listener) Changed(changes []store.Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range changes {
		if c.Kind == store.Reset {
			l.resets++
		} else {
			l.heard = append(l.heard, c.Row.Index)
		}
	}
}

// require checks what was noted since it was last called.
func (l *listener) require(t *testing.T, resets int, heard ...uint64) {
	t.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	require.Equal(t, resets, l.resets, "resets")
	require.Equal(t, heard, slices.Sorted(slices.Values(l.heard)))
	l.heard, l.resets = nil, 0
}
