package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/cmd/earmark/internal/httpapi"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/token"
)

const defaultStore = "sqlite:earmark.db"

// globals are the flags of every command.
type globals struct {
	Store  *string     `env:"EARMARK_STORE" placeholder:"URL" help:"sqlite:PATH, memory:, postgres://... or a service's http(s)://... (with its key in $$EARMARK_API_KEY). The default is sqlite:earmark.db."`
	Config string      `env:"EARMARK_CONFIG" placeholder:"FILE" help:"A YAML configuration."`
	TMS    token.TMSID `env:"EARMARK_TMS" placeholder:"ID" help:"The token management service: network[,channel,namespace]. The default is \"default\"."`
	JSON   bool        `env:"EARMARK_JSON" help:"Print JSON on standard output, errors too."`
}

// section is the earmark section of the configuration.
type section struct {
	Store            string
	httpapi.Settings `mapstructure:",squash"`
}

// app is one run of the command.
type app struct {
	*printer
	ctx   context.Context
	stdin io.Reader

	given    globals
	tms      token.TMSID
	location location
	selector config.Selector
	section  section

	// ops is nil until connect. absent says that it stands in for a database that does not exist.
	ops     earmark.Operations
	absent  bool
	closers []io.Closer
}

func (a *app) configure(g globals) (err error) {
	var file *config.File
	if g.Config != "" {
		file, err = config.Load(g.Config)
		if err != nil {
			return err
		}
	}
	a.selector, err = config.Read(file)
	if err != nil {
		return err
	}
	if err := file.UnmarshalKey("earmark", &a.section); err != nil {
		return err
	}
	// Settings at the top level would be ignored, and leave the command unmetered or on another store.
	if sections := file.Sections(); len(sections) > 0 && !slices.ContainsFunc(sections, isOurs) {
		return invalid("%s has none of Earmark's settings, which belong under token.selector and earmark", g.Config)
	}
	url := cmp.Or(a.section.Store, defaultStore)
	if g.Store != nil { // Even if empty: a script's unset variable must not lead to another store.
		url = *g.Store
	}
	a.given, a.tms = g, g.TMS
	a.location, err = parseLocation(url)
	return err
}

func isOurs(section string) bool {
	return strings.EqualFold(section, "token") || strings.EqualFold(section, "earmark")
}

// own has c closed when the command ends, before whatever was opened earlier.
func (a *app) own(c io.Closer) { a.closers = append(a.closers, c) }

func (a *app) close() (err error) {
	for _, c := range slices.Backward(a.closers) {
		err = errors.Join(err, c.Close())
	}
	return err
}

// ask makes one call.
func ask[Q, R any](a *app, need needs, op func(earmark.Operations, context.Context, Q) (R, error), request Q) (reply R, err error) {
	defer a.spin("waiting for the store").stop()
	if err := a.connect(need); err != nil {
		return reply, err
	}
	return op(a.ops, a.ctx, request)
}

// call makes one call, and prints its reply.
func call[Q, R any](a *app, need needs, op func(earmark.Operations, context.Context, Q) (R, error), request Q, show func(R)) error {
	reply, err := ask(a, need, op, request)
	if err == nil {
		output(a.printer, reply, show)
	}
	if a.absent || errors.Is(err, token.SelectorInsufficientFunds) {
		a.noteIfEmpty()
	}
	return err
}

// lookUp is call for a reply that may show nothing because the TMS or the store is not the one meant.
func lookUp[Q, R any](a *app, op func(earmark.Operations, context.Context, Q) (R, error), request Q, show func(R), empty func(R) bool) error {
	reply, err := ask(a, needs{}, op, request)
	if err != nil {
		return err
	}
	output(a.printer, reply, show)
	if empty(reply) {
		a.noteIfEmpty()
	}
	return nil
}

func (a *app) noteIfEmpty() {
	if a.absent {
		a.note("there is no store at %s yet, so TMS %q is empty; earmark deposit makes one", a.location, a.tms)
	} else if page, err := a.ops.Tokens(a.ctx, earmark.TokensRequest{TMS: a.tms, Limit: 1}); err == nil && len(page.Tokens) == 0 {
		a.note("TMS %q is empty in %s", a.tms, a.location)
	}
}
