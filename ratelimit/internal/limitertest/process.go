package limitertest

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/token"
)

// The limit on the wallet that a Crowd hammers.
const (
	CrowdRate  = 500
	CrowdBurst = 200
)

const hammerArg = "hammer"

// Main is the TestMain of a package that starts a Crowd.
func Main(m *testing.M, open Opener) {
	if len(os.Args) == 5 && os.Args[1] == hammerArg {
		hammer(open, os.Args[2], os.Args[3], os.Args[4] == "true")
		return
	}
	m.Run()
}

// hammer is a Crowd's process. It prints a line when it is ready, and starts at its first line of input.
// To each later line it answers with the number of requests that passed.
func hammer(open Opener, url, scope string, fallBack bool) {
	cfg := strict(ratelimit.Config{Rate: CrowdRate, Burst: CrowdBurst})
	cfg.DenyOnFailure = !fallBack
	l, err := open(context.Background(), url, cfg)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(0)
	input := bufio.NewScanner(os.Stdin)
	input.Scan()
	var passed atomic.Int64
	for range 8 {
		go func() {
			for range time.Tick(time.Millisecond) {
				if err := l.Allow(context.Background(), scope, "alice"); err == nil {
					passed.Add(1)
				} else if !errors.Is(err, token.SelectorRateLimited) || errors.Is(err, token.ErrUnavailable) {
					log.Fatal(err)
				}
			}
		}()
	}
	for input.Scan() {
		fmt.Println(passed.Load())
	}
}

// Crowd is three processes that ask for one wallet far above its limit. A process exits, and so fails
// the test, on any error but a denial.
type Crowd struct {
	t         testing.TB
	start     time.Time
	processes [3]process
}

type process struct {
	in  io.Writer
	out io.Reader
}

// StartCrowd starts a Crowd that lasts as long as the test.
func StartCrowd(t testing.TB, url string, fallBack bool) *Crowd {
	c, scope := &Crowd{t: t}, rand.Text()
	for i := range c.processes {
		cmd := exec.CommandContext(t.Context(), os.Args[0], hammerArg, url, scope, fmt.Sprint(fallBack))
		cmd.Env = append(os.Environ(), "GORACE=halt_on_error=1")
		cmd.Stderr = os.Stderr
		in, err := cmd.StdinPipe()
		require.NoError(t, err)
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() })
		c.processes[i] = process{in, out}
	}
	c.read()
	c.start = time.Now()
	c.prompt()
	return c
}

// Count returns how many requests have passed in each process, and one allowance up to now.
func (c *Crowd) Count() (passed [3]int, allowance float64) {
	c.prompt()
	passed = c.read()
	return passed, CrowdBurst + CrowdRate*time.Since(c.start).Seconds()
}

// Until calls Count until done accepts what it returns.
func (c *Crowd) Until(done func(passed [3]int, allowance float64) bool) {
	for !done(c.Count()) {
		require.Less(c.t, time.Since(c.start), time.Minute, "the processes are stuck")
		time.Sleep(10 * time.Millisecond)
	}
}

func (c *Crowd) prompt() {
	for _, p := range c.processes {
		_, err := fmt.Fprintln(p.in)
		require.NoError(c.t, err, "a process has exited")
	}
}

func (c *Crowd) read() (passed [3]int) {
	for i, p := range c.processes {
		_, err := fmt.Fscanln(p.out, &passed[i])
		require.NoError(c.t, err, "a process has exited")
	}
	return passed
}

// ThreeProcesses tests that a Crowd never gets more than one allowance.
func ThreeProcesses(t *testing.T, url string) {
	StartCrowd(t, url, false).Until(func(passed [3]int, allowance float64) bool {
		total := passed[0] + passed[1] + passed[2]
		require.LessOrEqual(t, float64(total), allowance)
		return total > 2*CrowdBurst
	})
}

// MeasureThreeProcesses reports how much of one allowance a Crowd gets.
func MeasureThreeProcesses(b *testing.B, url string) {
	crowd := StartCrowd(b, url, false)
	for b.Loop() {
		time.Sleep(100 * time.Millisecond)
	}
	passed, allowance := crowd.Count()
	share := float64(passed[0]+passed[1]+passed[2]) / allowance
	require.LessOrEqual(b, share, 1.0)
	b.ReportMetric(100*share, "%allowance")
	b.ReportMetric(0, "ns/op")
}
