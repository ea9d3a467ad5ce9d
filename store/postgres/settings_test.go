package postgres_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// setDefault changes a setting for the sessions that begin afterwards.
func (r *rig) setDefault(setting string) {
	r.exec("ALTER DATABASE " + r.conn.Config().Database + " SET " + setting)
}

func TestEveryCommitIsSynchronous(t *testing.T) {
	r := newRig(t)
	r.setDefault("synchronous_commit = off")
	r.exec("CREATE TABLE commits (setting text)")
	r.atCommit("true", "INSERT INTO commits VALUES (current_setting('synchronous_commit'))")
	a := r.replica()
	require.NoError(t, a.deposit(1))
	require.NoError(t, a.lock("tx", 1))
	require.NoError(t, a.importOne(2, nil))
	require.EqualValues(t, 3, r.number("SELECT count(*) FROM commits WHERE setting = 'on'"))
}

func TestAStricterIsolationFailsNoCall(t *testing.T) {
	for _, level := range []string{"repeatable read", "serializable"} {
		t.Run(level, func(t *testing.T) {
			r := newRig(t)
			r.setDefault("default_transaction_isolation = '" + level + "'")
			replicas := []*replica{r.replica(), r.replica(), r.replica()}
			a, b := replicas[0], replicas[1]

			// The second insert meets a row that its snapshot cannot see.
			first := r.stopCommit("NEW.id = 'c:0'", func() error { return a.deposit(0) })
			second := r.block(func() error { return b.deposit(0, 1, 2, 3) })
			require.NoError(t, first())
			require.NoError(t, second())

			const payers, payments = 6, 10
			var outcomes []func() error
			for payer := range payers {
				outcomes = append(outcomes, r.start(func() (err error) {
					for i := 0; i < payments && err == nil; i++ {
						err = payInSteps(t.Context(), fmt.Sprint(payer, "-", i), replicas[payer%len(replicas)])
					}
					return err
				}))
			}
			for _, outcome := range outcomes {
				require.NoError(t, outcome())
			}
			require.EqualValues(t, payers*payments, r.number("SELECT count(*) FROM earmark_archive WHERE get_byte(owner, 0) = 0"))
			require.EqualValues(t, 4, r.number("SELECT count(*) FROM earmark_live WHERE get_byte(owner, 0) = 0 AND holder = ''"))
		})
	}
}

func TestACommitReadsFewRowsWhateverTheStatisticsSay(t *testing.T) {
	const tokens = 400
	r := newRig(t)
	r.exec("ALTER TABLE earmark_live SET (autovacuum_enabled = false); ALTER TABLE earmark_archive SET (autovacuum_enabled = false)")
	a, b := r.replica(), r.replica()
	require.NoError(t, b.deposit(0, 1))
	require.NoError(t, b.settle("gone", 0))
	require.NoError(t, b.store.Drop(t.Context(), "default"))
	r.exec("VACUUM (ANALYZE, TRUNCATE false) earmark_live, earmark_archive")
	require.NoError(t, a.deposit(0))
	require.NoError(t, a.lock("plans", 0))
	require.NoError(t, a.settle("plans", 0))
	var indexes []uint64
	for i := range uint64(2 * tokens) {
		indexes = append(indexes, 1+i)
	}
	require.NoError(t, b.deposit(indexes...))
	require.NoError(t, b.settle("many", indexes[tokens:]...))

	r.exec("CREATE TABLE reads (n bigint)")
	r.atCommit("true", `INSERT INTO reads SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ~ '^earmark_(live|archive)'`)
	require.NoError(t, a.lock("tx", 1))
	require.NoError(t, a.pin("tx", 1))
	require.NoError(t, a.settle("tx", 1))
	require.NoError(t, a.deposit(2, 2*tokens+1), "which conflicts, and so has its rows checked first")
	require.GreaterOrEqual(t, r.number("SELECT count(*) FROM reads"), int64(4))
	require.Less(t, r.number("SELECT max(n) FROM reads"), int64(tokens/4))
}
