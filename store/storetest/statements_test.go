//go:build soak

package storetest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/cases"
	"github.com/earmark-go/earmark/store/memory"
)

// scenarioVariable has a copy of this test play one scenario: its name, its size, and whether to do its work.
const scenarioVariable = "EARMARK_SCENARIO"

// scenarios set a store up and return some work. At ten times the size, that may cost less than most times as much.
var scenarios = map[string]struct {
	setUp func(t *testing.T, f *cases.Fixture, size int) (work func())
	most  float64
}{
	"hopelessWaiters":  {hopelessWaiters, 2},
	"displacingSettle": {displacingSettle, 14},
}

// hopelessWaiters makes small payments beside waiters whom no small token can help. The wallet has the size.
func hopelessWaiters(t *testing.T, f *cases.Fixture, size int) func() {
	f.Fund(cases.Times(size, 1)...)
	f.Hold("holder", time.Hour, f.Fund(1e9)...)
	for i := range 50 {
		r := cases.Capped(size/2, cases.Pay(fmt.Sprint("tx", i), uint64(size*3/4)))
		go func() { _, _ = f.On(0).Select(t.Context(), r) }()
		synctest.Wait()
	}
	require.Equal(t, 50, f.Explain(0, 1).Waiters)
	pay := func() {
		for range 200 {
			f.Select(0, cases.PayNow("small", 1))
			f.Release("small")
			synctest.Wait()
		}
	}
	pay() // The first payments have the rest of the wallet read.
	return pay
}

func displacingSettle(t *testing.T, f *cases.Fixture, size int) func() {
	tokens := f.Fund(cases.Times(size, 1)...)
	for _, one := range tokens {
		f.Secure(one.ID.String(), "", one)
	}
	return func() { require.Len(t, f.Settle("rival", tokens).Displaced, size) }
}

// TestConformanceOfWork counts the statements that run, for work that can grow without reading a row or allocating:
// a walk of a wallet, or a search of a list. It builds itself with coverage counters, which takes too long outside a soak.
func TestConformanceOfWork(t *testing.T) {
	if scenario := os.Getenv(scenarioVariable); scenario != "" {
		synctest.Test(t, func(t *testing.T) { play(t, scenario) })
		return
	}
	program := filepath.Join(t.TempDir(), "counted")
	run(t, exec.CommandContext(t.Context(), "go", "test", "-c", "-tags=soak", "-o", program, "-covermode=count", "-coverpkg=../../...,slices"))
	for name, scenario := range scenarios {
		cost := func(size int) float64 {
			return statements(t, program, fmt.Sprintln(name, size, true)) - statements(t, program, fmt.Sprintln(name, size, false))
		}
		small, large := cost(500), cost(5000)
		t.Logf("%s: %.0f statements, and %.1f times as many at ten times the size", name, small, large/small)
		require.Positive(t, small, name)
		assert.Less(t, large/small, scenario.most, name)
	}
}

func play(t *testing.T, scenario string) {
	var (
		name  string
		size  int
		works bool
	)
	require.NoError(t, cases.ErrorOf(fmt.Sscan(scenario, &name, &size, &works)))
	e, err := earmark.New(memory.New(), earmark.Config{Selector: config.Selector{LeaseCleanupTickPeriod: cases.Never}})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, e.Close()) })
	work := scenarios[name].setUp(t, cases.Unchecked(t, cases.Cluster{Replicas: []earmark.Operations{e}}), size)
	if works {
		work()
	}
}

// statements returns how many a scenario runs.
func statements(t *testing.T, program, scenario string) (total float64) {
	profile := program + ".cover"
	child := exec.CommandContext(t.Context(), program, "-test.run=^"+t.Name()+"$", "-test.cpu=1", "-test.coverprofile="+profile)
	child.Env = append(os.Environ(), scenarioVariable+"="+scenario)
	run(t, child)
	text, err := os.ReadFile(profile)
	require.NoError(t, err)
	_, blocks, _ := strings.Cut(string(text), "\n") // The first line names the mode.
	for line := range strings.Lines(blocks) {
		var (
			place      string
			size, runs float64
		)
		require.NoError(t, cases.ErrorOf(fmt.Sscan(line, &place, &size, &runs)))
		total += size * runs
	}
	return total
}

func run(t *testing.T, command *exec.Cmd) {
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
}
