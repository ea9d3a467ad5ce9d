package postgres_test

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/token"
)

// payInSteps makes a whole payment, whose three steps go to the replicas in turn.
func payInSteps(ctx context.Context, tx string, replicas ...*replica) error {
	output := coins(0)[0]
	output.ID = token.ID{TxId: tx}
	at := func(step int) *replica { return replicas[step%len(replicas)] }
	got, err := at(0).Select(ctx, earmark.SelectRequest{Tx: tx, Wallet: output.Wallet, Type: output.Type, Amount: output.Amount})
	if err != nil {
		return err
	}
	if _, err := at(1).Pin(ctx, earmark.PinRequest{Tx: tx, Inputs: got.IDs(), Ref: tx + " ref"}); err != nil {
		return err
	}
	return errorOf(at(2).Settle(ctx, earmark.SettleRequest{Tx: tx + " ref", Inputs: got.IDs(), Outputs: []token.Token{output}}))
}

// Both counts are the whole server's, so the test has one to itself.
func TestACommitTakesOneTransactionIDAndNoMultiXact(t *testing.T) {
	t.Parallel()
	const payments = 10
	url, _ := testenv.StartPostgres(t, "autovacuum=off")
	r := &rig{T: t, url: url}
	r.conn = r.connect()
	a, b, c := r.replica(), r.replica(), r.replica()
	require.NoError(t, a.deposit(1))
	nextID := func() int64 { return r.number("SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint") }
	multiXacts := func() int64 { return r.number("SELECT mxid_age('1')") }

	for _, replicas := range [][]*replica{{a}, {a, b, c}} {
		firstID, before := nextID(), multiXacts()
		for i := range payments {
			replicas[0].catchUp() // so that no step is first tried on stale rows
			require.NoError(t, payInSteps(t.Context(), fmt.Sprint(len(replicas), "-", i), replicas...))
		}
		// A busy machine may make a step late, and so have it tried again. Two ids a commit would make 80.
		require.InDelta(t, 4*payments, nextID()-firstID, 3)
		require.Equal(t, before, multiXacts())
	}
}

func TestAParallelDumpUnderLoadIsWhole(t *testing.T) {
	r := newRig(t)
	r.keepTwoRows()
	a, b := r.replica(), r.replica()
	require.NoError(t, a.deposit(1, 2))
	dump, dumped := filepath.Join(t.TempDir(), "dump"), make(chan error, 1)
	run := func(program string, args ...string) error {
		output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
		if err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		return nil
	}
	pgDump := testenv.Program(t, "pg_dump")
	go func() { dumped <- run(pgDump, "--jobs=2", "--format=directory", "--file="+dump, r.url) }()
	for i := 0; len(dumped) == 0; i++ {
		require.Less(t, i, 20_000, "the dump does not finish")
		require.NoError(t, payInSteps(t.Context(), fmt.Sprint(i), a, b))
	}
	require.NoError(t, <-dumped)

	restored := testenv.Postgres(t)
	require.NoError(t, run(testenv.Program(t, "pg_restore"), "--exit-on-error", "--dbname="+restored, dump))
	require.Equal(t, 2, testenv.Count(t, restored, "SELECT count(*) FROM earmark_live WHERE get_byte(owner, 0) = 0"))
	require.NoError(t, payInSteps(t.Context(), "after", r.replicaAt(restored, config.Selector{})))
}
