// Package cli is the earmark command: it parses, calls and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"github.com/earmark-go/earmark/internal/api"
	"github.com/earmark-go/earmark/internal/duration"
	"github.com/earmark-go/earmark/internal/workload"
	"github.com/earmark-go/earmark/token"
)

const description = `Earmark picks unspent tokens that cover a payment, and leases them to one transaction.

Exit status: 0 done, 1 fault, 2 bad input, 3 insufficient funds, 4 locked, 5 rate limited, 6 too many inputs, 7 lease lost, conflict or difference, 8 fee too high, 9 no exact match.`

type grammar struct {
	globals

	Select  selectCmd  `cmd:"" group:"Paying" help:"Lease tokens that cover an amount, or several."`
	Sweep   sweepCmd   `cmd:"" group:"Paying" help:"Lease a wallet's free tokens, smallest first."`
	Lock    lockCmd    `cmd:"" group:"Paying" help:"Lease the named tokens, all or none."`
	Extend  extendCmd  `cmd:"" group:"Paying" help:"Renew a transaction's leases."`
	Pin     pinCmd     `cmd:"" group:"Paying" help:"Keep tokens from expiring, before submitting to the ledger."`
	Release releaseCmd `cmd:"" group:"Paying" help:"Give a transaction's tokens back."`

	Follow   followCmd   `cmd:"" group:"Following the ledger" help:"Keep a wallet in step with a Bitcoin-family node."`
	Deposit  depositCmd  `cmd:"" group:"Following the ledger" help:"Add the tokens in a file, all or none."`
	Settle   settleCmd   `cmd:"" group:"Following the ledger" help:"Record that the ledger accepted a transaction."`
	Revert   revertCmd   `cmd:"" group:"Following the ledger" help:"Undo a settle or deposits after a reorganisation."`
	Block    blockCmd    `cmd:"" group:"Following the ledger" help:"Apply a block's facts and move a follower, in one commit."`
	Position positionCmd `cmd:"" group:"Following the ledger" help:"Print where a follower resumes."`
	Freeze   freezeCmd   `cmd:"" group:"Following the ledger" help:"Keep tokens from being used."`
	Unfreeze unfreezeCmd `cmd:"" group:"Following the ledger" help:"Lift a freeze."`
	Prune    pruneCmd    `cmd:"" group:"Following the ledger" help:"Forget old spent tokens, settled transactions and events."`

	Balance balanceCmd `cmd:"" group:"Looking up" help:"Add up the unspent tokens."`
	Leases  leasesCmd  `cmd:"" group:"Looking up" help:"List the transactions that hold tokens."`
	Tokens  tokensCmd  `cmd:"" group:"Looking up" help:"List tokens and their states."`
	Tx      txCmd      `cmd:"" group:"Looking up" help:"Show where a transaction stands."`
	Explain explainCmd `cmd:"" group:"Looking up" help:"Say whether a wallet can pay, and how to clear what is in the way."`
	Events  eventsCmd  `cmd:"" group:"Looking up" help:"List who overrode a promise, and when."`
	TMSs    tmssCmd    `cmd:"" name:"tmss" group:"Looking up" help:"List the TMSs that have tokens."`
	Diff    diffCmd    `cmd:"" group:"Looking up" help:"Compare the unspent tokens with a ledger's export."`

	Serve serveCmd `cmd:"" group:"Serving" help:"Run the HTTP service."`
	Key   keyCmd   `cmd:"" group:"Serving" help:"Make an API key for the service."`

	Replay     replayCmd     `cmd:"" group:"Tools" help:"Play a wallet's history through a strategy."`
	Bench      benchCmd      `cmd:"" group:"Tools" help:"Time a workload in a scratch TMS."`
	Completion completionCmd `cmd:"" group:"Tools" help:"Print a script that has a shell complete commands and flags."`
	Version    versionCmd    `cmd:"" group:"Tools" help:"Print the version."`
}

// Main runs the process's command line, and returns its exit status.
func Main() int {
	// With a small heap and many goroutines, the collector would run all the time. This is never touched,
	// so it takes no memory, but it counts towards the heap at which a collection starts. That is worth over
	// 15% on PostgreSQL's payments. So is a higher GC percentage, but that multiplies a large heap too.
	ballast := make([]byte, 32<<20)
	defer runtime.KeepAlive(ballast)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run runs one command, and returns its exit status once all that it opened is closed.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{ctx: ctx, stdin: stdin, printer: newPrinter(stdout, stderr)}
	a.json = wantsJSON(args)
	err := a.run(args)
	if err == nil || errors.Is(err, errDiffer) {
		if writeErr := a.flush(); writeErr != nil {
			err = writeErr
		}
	}
	status := a.report(errors.Join(err, a.close()))
	_ = a.flush() // There is nowhere left to report it.
	return status
}

func (a *app) run(args []string) error {
	// The parser would quietly replace such bytes, and so name another wallet.
	if i := slices.IndexFunc(args, func(arg string) bool { return !utf8.ValidString(arg) }); i >= 0 {
		return invalid("argument %d is not UTF-8", i+1)
	}
	if len(args) == 0 || args[0] == "help" {
		args = append(slices.Clone(args[min(1, len(args)):]), "--help")
	}
	var (
		g      grammar
		helped bool
	)
	parser, err := kong.New(&g, kong.Name("earmark"), kong.Description(description),
		kong.Writers(a.out, a.stderr), kong.Exit(func(int) { helped = true }), kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(readDuration)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.Vars{"workloads": strings.Join(workload.Names(), ", ")})
	if err != nil {
		return err
	}
	offerCompletions(parser)
	if helped {
		return nil
	}
	command, err := parser.Parse(args)
	switch {
	case helped:
		return nil
	case err != nil:
		return usageError(err)
	}
	a.json = g.JSON
	if err := a.configure(g.globals); err != nil {
		return err
	}
	return command.Run(a)
}

func readDuration(ctx *kong.DecodeContext, into reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("duration", &text); err != nil {
		return err
	}
	d, err := duration.Parse(text)
	into.SetInt(int64(d))
	return err
}

// wantsJSON finds --json in a command line that may not parse.
func wantsJSON(args []string) bool {
	fromEnv, _ := strconv.ParseBool(os.Getenv("EARMARK_JSON"))
	return fromEnv || slices.Contains(args, "--json")
}

func usageError(err error) error {
	help := "earmark --help"
	if e, ok := errors.AsType[*kong.ParseError](err); ok && e.Context != nil && e.Context.Selected() != nil {
		help = "earmark " + e.Context.Selected().Name + " --help"
	}
	return invalid("%s (see %s)", strings.ReplaceAll(err.Error(), token.ErrInvalid.Error()+": ", ""), help)
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", token.ErrInvalid, fmt.Sprintf(format, args...))
}

// statuses has the exit status of each error that is not a fault.
var statuses = map[api.Code]int{
	api.CodeInvalid:           2,
	api.CodeTooLarge:          2,
	api.CodeInsufficientFunds: 3,
	api.CodeLocked:            4,
	api.CodeRateLimited:       5,
	api.CodeTooManyInputs:     6,
	api.CodeLeaseLost:         7,
	api.CodeConflict:          7,
	api.CodeFeeTooHigh:        8,
	api.CodeNoExactMatch:      9,
}

// report prints err, if any, and returns the exit status.
func (a *app) report(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errDiffer): // The differences are the report.
		return statuses[api.CodeConflict]
	case a.ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = fmt.Errorf("interrupted: %w", err)
	}
	problem := api.ProblemOf(err)
	problem.Detail = hidePasswords(problem.Detail)
	if a.json {
		printJSON(a.printer, problem)
	} else {
		a.note("%s", problem.Detail)
	}
	return max(1, statuses[problem.Code])
}
