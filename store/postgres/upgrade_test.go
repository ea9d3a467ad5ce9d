package postgres_test

import (
	"crypto/rand"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/store/postgres"
	"github.com/earmark-go/earmark/token"
)

// rigOnVersion2 has the database of that version's fixture.
func rigOnVersion2(t *testing.T) *rig {
	dump, err := os.ReadFile("../testdata/postgres/v2/earmark.sql")
	require.NoError(t, err)
	r := &rig{T: t, url: testenv.Postgres(t)}
	testenv.Exec(t, r.url, string(dump))
	r.conn = r.connect()
	return r
}

func TestVersion2sRowsBecomeThePortsRows(t *testing.T) {
	t.Parallel()
	r := rigOnVersion2(t)
	r.exec(`
		INSERT INTO earmark_token (tms, id, wallet, type, amount, version, origin, holder, expires, pinned, frozen, reason, spender, spent_at) VALUES
			('t', 'a:1:é2:18446744073709551615', 'w', 'EUR', 9223372036854775808, 1, 1, '', 0, false, true, 'a "b"', '', 0),
			('t', '12:3', 'w', 'EUR', 4, 2, 1, 'tx', 7, true, false, '', '', 0),
			('t', 'b:0', 'v', 'EUR', 5, 3, 2, 'tx', 7, false, false, '', '', 0),
			('t', 's:0', 'w', '', 0, 4, 0, 'tx', 7, false, false, '', 'spender', 8);
		INSERT INTO earmark_record (tms, kind, name, version, created, due, closed, body) VALUES
			('t', 0, 'tx', 5, 1, 2, false, '{"a":1}'), ('t', 0, 'ref', 7, 1, 2, true, '{"b":2}'),
			('t', 1, 'w', 6, 3, 4, false, '{}'), ('t', 1, 'idle', 6, 3, 4, false, '{}')`)
	key := func(kind store.Kind, name string, index uint64) store.Key {
		return store.Key{TMS: "t", Kind: kind, Name: name, Index: index}
	}
	a := r.replica()
	for _, want := range []store.Row{
		{
			Key: key(0, "a:1:é2", math.MaxUint64), Version: 1, Flags: store.Deposited | store.Frozen,
			Wallet: "w", Type: "EUR", Amount: token.NewQuantity(math.MaxInt64 + 1), Body: store.Raw(`{"reason":"a \"b\""}`),
		},
		{
			Key: key(0, "12", 3), Version: 2, Flags: store.Deposited | store.Counted,
			Wallet: "w", Type: "EUR", Amount: token.NewQuantity(4), Holder: "tx", Until: store.Forever,
		},
		{Key: key(0, "b", 0), Version: 3, Flags: store.Borrowed, Wallet: "v", Type: "EUR", Amount: token.NewQuantity(5), Holder: "tx", Until: 7},
		{Key: key(0, "s", 0), Version: 4, Archived: true, Wallet: "w", Holder: "spender", Until: 8, At: 8},
		{Key: key(1, "tx", 0), Version: 5, At: 1, Until: 2, Body: store.Raw(`{"a":1}`)},
		{Key: key(1, "ref", 0), Version: 7, Archived: true, At: 2, Until: 1, Body: store.Raw(`{"b":2}`)},
		{Key: key(2, "w", 0), Version: 6, At: 3, Body: store.Raw(`{"held":1}`)},
	} {
		rows, _, err := a.store.Load(t.Context(), []store.Key{want.Key})
		require.NoError(t, err)
		require.NotNil(t, rows[0], "%+v", want.Key)
		got := *rows[0]
		if want.Body != nil {
			require.JSONEq(t, string(want.Body.JSON()), string(got.Body.JSON()))
			got.Body = want.Body
		}
		require.Equal(t, want, got)
	}
	require.Zero(t, r.number("SELECT count(*) FROM earmark_live WHERE id = 'idle:0'"))
	require.Zero(t, r.number("SELECT count(*) FROM pg_class WHERE relname IN ('earmark_token', 'earmark_record')"), "an old replica cannot write")
}

func TestAnUpgradeDoesNotQueueBehindADump(t *testing.T) {
	t.Parallel()
	r := rigOnVersion2(t)
	_, endDump := r.hold("LOCK earmark_token IN ACCESS SHARE MODE")
	_, err := postgres.Open(t.Context(), r.url, postgres.Options{})
	require.ErrorIs(t, err, token.ErrUnavailable)
	require.ErrorContains(t, err, "lock timeout")
	endDump()
	require.NoError(t, r.replica().lock("tx", 0))
}

func TestNoMigrateLeavesTheSchemaAlone(t *testing.T) {
	t.Parallel()
	empty := testenv.Postgres(t)
	_, err := postgres.Open(t.Context(), empty, postgres.Options{NoMigrate: true})
	require.ErrorIs(t, err, store.ErrNoDatabase)
	require.Zero(t, testenv.Count(t, empty, "SELECT count(*) FROM pg_class WHERE relname LIKE 'earmark%'"))

	r := rigOnVersion2(t)
	_, err = postgres.Open(t.Context(), r.url, postgres.Options{NoMigrate: true})
	require.ErrorContains(t, err, "version 2")
	require.EqualValues(t, 2, r.number("SELECT max(version_id) FROM earmark_schema_version"))
}

func TestARoleKeepsItsRightsOverAnUpgrade(t *testing.T) {
	t.Parallel()
	// A role belongs to the whole server, and can be dropped only after the database that names it.
	role, outside := "app_"+strings.ToLower(rand.Text()), testenv.Postgres(t)
	testenv.Exec(t, outside, "CREATE ROLE "+role)
	t.Cleanup(func() { testenv.Exec(t, outside, "DROP ROLE "+role) })
	r := rigOnVersion2(t)
	r.exec("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO " + role)
	r.replica()

	s, err := postgres.Open(t.Context(), r.url+"&role="+role, postgres.Options{NoMigrate: true})
	require.NoError(t, err)
	newReplica(t, s, config.Selector{}).useEveryStatement()
	r.exec("SET ROLE " + role + "; SELECT setval('earmark_fence', 1)") // as a read does beside a standby
}
