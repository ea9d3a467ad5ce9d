package postgres_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/token"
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
	require.NoError(t, a.store.Import(t.Context(), "default", importOf(2, nil)))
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
						err = replicas[payer%len(replicas)].payItself(fmt.Sprint(payer, "-", i))
					}
					return err
				}))
			}
			for _, outcome := range outcomes {
				require.NoError(t, outcome())
			}
			require.EqualValues(t, payers*payments, r.number("SELECT count(*) FROM earmark_token WHERE spender <> ''"))
			require.EqualValues(t, 4, r.number("SELECT count(*) FROM earmark_token WHERE spender = '' AND holder = ''"))
		})
	}
}

func (p *replica) payItself(tx string) error {
	output := coins(0)[0]
	output.ID = token.ID{TxId: tx}
	got, err := p.Select(p.t.Context(), earmark.SelectRequest{Tx: tx, Wallet: output.Wallet, Type: output.Type, Amount: output.Amount})
	if err != nil {
		return err
	}
	return errorOf(p.Settle(p.t.Context(), earmark.SettleRequest{Tx: tx, Inputs: got.IDs(), Outputs: []token.Token{output}}))
}
