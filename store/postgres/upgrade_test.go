package postgres_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store/postgres"
	"github.com/earmark-go/earmark/token"
)

// A replica that was started on schema version 1 goes on writing through earmark_swap.
func TestAnOlderReplicaStillHoldsItsTokens(t *testing.T) {
	r := newRig(t)
	a := r.replica()
	require.NoError(t, a.deposit(1))
	stale := r.claimOf(a, "new", 1)
	r.exec(`SELECT earmark_swap(1, NULL, 0, 0, NULL, '', '{0}', 0` + strings.Repeat(", NULL", 11) + `,
		0, '{0}', '{default}', '{c:1}', ARRAY[version], ARRAY[version + 1], '{old}', ARRAY[earmark_now() + 1e12::bigint]` + strings.Repeat(", NULL", 10) + `)
		FROM earmark_token`)
	require.ErrorIs(t, a.store.Do(t.Context(), "default", stale), rules.ErrLost)
	a.requireToken(1, earmark.StateLeased, "old")
}

func TestAnUpgradeDoesNotQueueBehindADump(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.replica().deposit(1))
	r.exec(`DROP FUNCTION earmark_write, earmark_trim; ALTER TABLE earmark_token DROP padding;
		DELETE FROM earmark_schema_version WHERE version_id = 2`)
	_, endDump := r.hold("LOCK earmark_token IN ACCESS SHARE MODE")
	_, err := postgres.Open(t.Context(), r.url, postgres.Options{})
	require.ErrorIs(t, err, token.ErrUnavailable)
	require.ErrorContains(t, err, "lock timeout")
	endDump()
	require.NoError(t, r.replica().pay("tx", 0))
}
