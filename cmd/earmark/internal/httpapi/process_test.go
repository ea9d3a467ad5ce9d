package httpapi_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/client"
	"github.com/earmark-go/earmark/cmd/earmark/internal/cli"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/cases"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/token"
)

// TestMain lets this binary stand in for the command, so that -race covers the servers too.
func TestMain(m *testing.M) {
	if os.Args[0] == "earmark" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// startService runs `earmark serve` in a process of its own. stop sends SIGTERM, and expects status 0.
func startService(t *testing.T, store, configuration string) (url string, stop func()) {
	self, err := os.Executable()
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "earmark.yaml")
	require.NoError(t, os.WriteFile(file, []byte(configuration), 0o600))
	cmd := exec.Command(self, "serve", "--json", "--listen", "127.0.0.1:0", "--store", store, "--config", file)
	cmd.Args[0], cmd.Env = "earmark", []string{"GORACE=atexit_sleep_ms=0"}
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())

	log := bufio.NewReader(stderr)
	first, _ := log.ReadBytes('\n')
	rest := make(chan []byte)
	go func() {
		lines, _ := io.ReadAll(log)
		rest <- lines
	}()
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		lines := <-rest
		require.NoError(t, cmd.Wait(), "%s%s", first, lines)
	})
	t.Cleanup(stop)
	var listening struct{ URL string }
	require.NoError(t, json.Unmarshal(first, &listening), "%s", first)
	return listening.URL, stop
}

func TestFieldCasesOnTwoProcesses(t *testing.T) {
	cases.Run(t, cases.Harness{Start: func(t *testing.T, s config.Selector, _ int) cases.Cluster {
		database := testenv.Postgres(t)
		configuration := fmt.Sprintf("token: {selector: {leaseCleanupTickPeriod: %v, maxLocksPerWallet: %d, rateLimit: %f, rateLimitBurst: %d, maxInputs: %d}}",
			s.LeaseCleanupTickPeriod, s.MaxLocksPerWallet, s.RateLimit, s.RateLimitBurst, s.MaxInputs)
		var ahead time.Duration
		cluster := cases.Cluster{Advance: func(d time.Duration) {
			ahead += d
			testenv.Exec(t, database, fmt.Sprintf(`CREATE OR REPLACE FUNCTION earmark_now() RETURNS bigint LANGUAGE sql
				AS 'SELECT (extract(epoch FROM clock_timestamp()) * 1e9)::bigint + %d'`, ahead))
		}}
		for range 2 {
			url, _ := startService(t, database, configuration)
			cluster.Replicas = append(cluster.Replicas, dial(t, url, client.Options{}))
		}
		return cluster
	}})
}

func TestSIGTERMEndsWaitsAndKeepsLeases(t *testing.T) {
	store := "sqlite:" + filepath.Join(t.TempDir(), "earmark.db")
	url, stop := startService(t, store, "")
	c := dial(t, url, client.Options{})
	_, err := c.Deposit(t.Context(), earmark.DepositRequest{Tokens: []token.Token{
		{ID: token.ID{TxId: "m"}, Wallet: "alice", Type: "USD", Amount: token.NewQuantity(10)},
	}})
	require.NoError(t, err)
	require.NoError(t, <-startSelect(t.Context(), c, "holder", "alice"))
	waiter := startSelect(t.Context(), c, "waiter", "alice")
	awaitWaiters(t, c, "alice", 1)

	stop()
	err = <-waiter
	require.ErrorIs(t, err, token.ErrUnavailable)
	require.ErrorContains(t, err, "shutting down")

	url, _ = startService(t, store, "")
	page, err := dial(t, url, client.Options{}).Leases(t.Context(), earmark.LeasesRequest{})
	require.NoError(t, err)
	require.Len(t, page.Leases, 1)
	require.Equal(t, "holder", page.Leases[0].Tx)
}
