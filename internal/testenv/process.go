package testenv

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	startTimeout = 30 * time.Second
	startPoll    = 5 * time.Millisecond
)

// Server is a process that belongs to one test, and ends with it.
type Server struct {
	// Addr is the loopback host and port on which it listens.
	Addr string

	t       testing.TB
	program string
	args    []string
	dir     string
	cmd     *exec.Cmd
}

func startServer(t testing.TB, program, port string, args ...string) *Server {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		skip(t, program+" is not on the PATH")
	}
	s := &Server{Addr: "127.0.0.1:" + port, t: t, program: program, args: args, dir: t.TempDir()}
	t.Cleanup(s.Kill)
	s.Restart()
	return s
}

// Kill ends the server without warning.
func (s *Server) Kill() {
	if s.cmd != nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
		s.cmd = nil
	}
}

// Restart kills the server if it runs, and returns once a new one listens at the same address.
func (s *Server) Restart() {
	s.t.Helper()
	s.Kill()
	log, err := os.Create(filepath.Join(s.dir, "log"))
	require.NoError(s.t, err)
	defer log.Close()
	cmd := exec.Command(s.program, s.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	require.NoError(s.t, cmd.Start())
	s.cmd = cmd

	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(startPoll) {
		if conn, err := net.Dial("tcp", s.Addr); err == nil {
			conn.Close()
			return
		}
	}
	output, _ := os.ReadFile(log.Name())
	s.t.Fatalf("%s did not start:\n%s", s.program, output)
}

func freePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	require.NoError(t, err)
	return port
}
