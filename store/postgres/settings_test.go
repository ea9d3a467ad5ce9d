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
			first := r.stopCommit("NEW.name = 'c' AND NEW.idx = 0", func() error { return a.deposit(0) })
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
