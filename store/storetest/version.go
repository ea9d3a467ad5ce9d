package storetest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/testkit/cases"
	"github.com/earmark-go/earmark/token"
)

// These try to pin a replacement that the ledger could accept beside an earlier version, by sharing with that
// one only a token which it is not known to spend.
var versionTests = []test{
	settleByIDWithMoreInputs, settleByIDWithOtherInputs, settleByIDAfterABump, settleByIDWithoutARef, settleByIDOfAKnownVersion,
	settleByRefCorrectsItsInputs, settleByAnIDThatIsARef, pinWithoutARefIsNoVersions, releasedInputIsNoVersions,
}

// refusesReplacement asserts that a job's next version cannot have just these inputs, though the job holds them.
func (f *fixture) refusesReplacement(latest string, inputs ...token.Token) {
	f.t.Helper()
	f.Hold("job", 0, inputs...)
	err := f.Replace("job", latest, "next", inputs...)
	require.ErrorIs(f.t, err, token.ErrConflict)
	require.ErrorContains(f.t, err, "shares no input")
}

func settleByIDWithMoreInputs(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(1, 2)
	f.Secure("job", "h1", tokens[0])
	f.Settle("job", tokens)
	f.Revert("job")
	f.refusesReplacement("h1", tokens[1])
	require.Equal(t, map[string][]token.ID{"h1": ids(tokens[:1])}, f.Tx("job").RefInputs)
	require.NoError(t, f.Replace("job", "h1", "h2", tokens[0]))
}

func settleByIDWithOtherInputs(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(1, 2)
	f.Secure("job", "h1", tokens[0])
	f.Settle("job", tokens[1:])
	require.Empty(t, f.Tx("job").SettledRef)
	f.Revert("h1")
	f.Are(earmark.StatePinned, tokens...)
	f.refusesReplacement("h1", tokens[0])
	f.refusesReplacement("h1", tokens[1])

	require.Equal(t, earmark.Released{Released: 1, Pinned: 1}, f.Force("h1"), "what was settled may be accepted again")
	f.stands("job", earmark.StatePinned)
	require.Equal(t, earmark.Released{Released: 1}, f.Force("job"))
	f.Secure("job", "afresh", tokens[0])
}

func settleByIDAfterABump(t *testing.T, db Database) {
	f := start(t, db)
	tokens := bumped(f)
	f.Settle("job", []token.Token{tokens[0], tokens[4]})
	f.Revert("job")
	f.refusesReplacement("h3", tokens[1], tokens[2])
	f.Force("h1")
	f.Force("h2")
	f.refusesReplacement("h3", tokens[4])
	require.NoError(t, f.Replace("job", "h3", "h4", tokens[0]))
}

func settleByIDWithoutARef(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(1, 2)
	f.Settle("job", tokens[:1])
	f.Revert("job")
	f.refusesReplacement("", tokens[1])
	require.NoError(t, f.Pin("job", "h1", tokens...))
}

// settleByIDOfAKnownVersion has settles that show which ref was accepted, so that its release frees the job.
func settleByIDOfAKnownVersion(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(1, 2, 4)
	change := cases.Outputs("h1", cases.Wallet, []token.Quantity{quantity(1)})
	for _, settle := range []struct{ inputs, outputs []token.Token }{{tokens[:2], nil}, {tokens[:1], nil}, {tokens, change}} {
		f.Secure("job", "h1", tokens[:2]...)
		f.Settle("job", settle.inputs, settle.outputs...)
		require.Equal(t, "h1", f.Tx("job").SettledRef)
		f.Revert("job")
		require.Equal(t, earmark.Released{Released: len(settle.inputs)}, f.Force("h1"))
		f.Idle()
	}
}

func settleByRefCorrectsItsInputs(t *testing.T, db Database) {
	f := start(t, db)
	tokens := bumped(f)
	f.Settle("h1", tokens[:1])
	f.Revert("h1")
	f.refusesReplacement("h3", tokens[1], tokens[2])
}

func settleByAnIDThatIsARef(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(1, 2, 4)
	f.Secure("job", "job", tokens[0])
	f.Hold("job", 0, tokens[1])
	require.NoError(t, f.Replace("job", "job", "h2", tokens[:2]...))
	f.Settle("job", tokens[:2])
	require.Equal(t, "h2", f.Tx("job").SettledRef)
	f.Revert("job")
	f.refusesReplacement("h2", tokens[1])

	f.Settle("job", tokens)
	f.Revert("job")
	for _, name := range []string{"job", "h2", "job"} {
		f.Force(name)
		f.Are(earmark.StatePinned, tokens...)
	}
	// The last of those may be a repeat of the first, so the version without a ref goes only if its inputs are named.
	require.NoError(t, errorOf(f.On(0).Release(t.Context(), earmark.ReleaseRequest{Tx: "job", Inputs: ids(tokens), Force: true})))
	f.Idle()
}

func pinWithoutARefIsNoVersions(t *testing.T, db Database) {
	f := start(t, db)
	tokens := f.Fund(1, 2, 4)
	f.Secure("job", "h1", tokens[0])
	f.Secure("job", "", tokens[1])
	f.refusesReplacement("h1", tokens[1])
	require.Equal(t, earmark.Released{Released: 2}, f.Force("h1"))

	f.Secure("job", "", tokens[0])
	f.Secure("job", "h2", tokens[1])
	f.refusesReplacement("h2", tokens[0])
	require.NoError(t, f.Replace("job", "h2", "h3", tokens[1]))
	f.Secure("job", "", tokens[2])
	f.Force("h2")
	f.refusesReplacement("h3", tokens[0], tokens[2])
	require.Equal(t, earmark.Released{Released: 3}, f.Force("h3"))
}

func releasedInputIsNoVersions(t *testing.T, db Database) {
	f := start(t, db)
	tokens := bumped(f)
	require.Equal(t, earmark.Released{Pinned: 1}, f.Force("h1", tokens[0]), "the others need it")
	require.Equal(t, earmark.Released{Released: 1}, f.Force("job", tokens[0]))
	f.refusesReplacement("h3", tokens[0])

	f.Settle("h1", tokens[1:2])
	f.Revert("h1")
	f.Holds("job", tokens[1:4]...)
}
