package testenv

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	startTimeout = 30 * time.Second
	startPoll    = 5 * time.Millisecond
	shownBytes   = 2000
)

// Server is a process that belongs to one test, and ends with it.
type Server struct {
	// Addr is the loopback host and port on which it listens.
	Addr string

	t         testing.TB
	program   string
	args      []string
	dir       string
	user      *syscall.Credential // nil for the test's own
	fatal     os.Signal
	ready     func() bool
	afterKill func() // may be nil
	cmd       *exec.Cmd
}

// StartServer runs a program that args tell to listen on a loopback port.
func StartServer(t testing.TB, program, port string, args ...string) *Server {
	t.Helper()
	s := &Server{Addr: "127.0.0.1:" + port, t: t, program: Program(t, program), args: args, dir: t.TempDir(), fatal: os.Kill}
	s.ready = s.listens
	s.start()
	return s
}

// start runs the server until the test ends, and shows its last words if the test failed.
func (s *Server) start() {
	s.t.Helper()
	s.t.Cleanup(func() {
		s.Kill()
		if s.t.Failed() {
			output := s.Output()
			s.t.Logf("%s at %s:\n%s", filepath.Base(s.program), s.Addr, output[max(0, len(output)-shownBytes):])
		}
	})
	s.Restart()
}

func (s *Server) listens() bool {
	conn, err := net.Dial("tcp", s.Addr)
	return err == nil && conn.Close() == nil
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: s.user}
	// Debian's litecoind makes a folder in its home, and fails if another is making it too.
	cmd.Env = append(os.Environ(), "HOME="+s.dir)
	return cmd
}

// PID returns the id of the running server's process.
func (s *Server) PID() int { return s.cmd.Process.Pid }

// Signal sends a signal to the running server.
func (s *Server) Signal(signal os.Signal) {
	s.t.Helper()
	require.NoError(s.t, s.cmd.Process.Signal(signal))
}

// Kill ends the server without warning.
func (s *Server) Kill() {
	if s.cmd == nil {
		return
	}
	_ = s.cmd.Process.Signal(s.fatal)
	_ = s.cmd.Wait()
	s.cmd = nil
	if s.afterKill != nil {
		s.afterKill()
	}
}

// Restart kills the server if it runs, and returns once a new one listens at the same address.
func (s *Server) Restart() {
	s.t.Helper()
	s.Kill()
	log, err := os.OpenFile(s.log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(s.t, err)
	defer log.Close()
	cmd := s.command(s.program, s.args...)
	cmd.Stdout, cmd.Stderr = log, log
	require.NoError(s.t, cmd.Start())
	s.cmd = cmd

	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(startPoll) {
		if s.ready() {
			return
		}
	}
	s.t.Fatalf("%s did not start", s.program)
}

// Output returns all that the server has printed, over all its restarts.
func (s *Server) Output() string {
	s.t.Helper()
	output, err := os.ReadFile(s.log())
	require.NoError(s.t, err)
	return string(output)
}

func (s *Server) log() string { return filepath.Join(s.dir, "log") }

// FreePort returns a loopback port on which nothing listens.
func FreePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	require.NoError(t, err)
	return port
}
