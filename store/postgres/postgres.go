// Package postgres is the store that many machines can share. It needs PostgreSQL 13 or later, and works
// through a pooler in transaction mode.
package postgres

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/earmark-go/earmark/internal/migrate"
	"github.com/earmark-go/earmark/internal/pgmigrate"
	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/internal/storeurl"
	"github.com/earmark-go/earmark/metrics"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const (
	defaultConns = 10
	versionTable = "earmark_schema_version"
)

//go:embed migrations
var migrations embed.FS

// Options may be left zero.
type Options struct {
	// MaxConns bounds the connections. Zero means the URL's pool_max_conns, or else 10.
	MaxConns int
	// MustExist fails with store.ErrNoDatabase rather than create Earmark's tables.
	MustExist bool
	Metrics   metrics.Provider
}

// Open connects to a database, and creates or upgrades Earmark's tables in the first schema of its search
// path. No error repeats the URL's password.
func Open(ctx context.Context, url string, opts Options) (store.Store, error) {
	cfg, err := storeurl.Parse("the store", url, pgxpool.ParseConfig)
	if err != nil {
		return nil, err
	}
	if opts.MaxConns > 0 || !strings.Contains(url, "pool_max_conns") {
		cfg.MaxConns = int32(min(cmp.Or(max(opts.MaxConns, 0), defaultConns), 1<<16)) //nolint:gosec // It is bounded.
	}
	cfg.ConnConfig.ConnectTimeout = cmp.Or(cfg.ConnConfig.ConnectTimeout, connectTimeout)
	cfg.PingTimeout = cmp.Or(cfg.PingTimeout, pingTimeout)
	b := &backend{}
	if b.pooled, err = prepare(ctx, cfg.ConnConfig, opts.MustExist); errors.Is(err, store.ErrNoDatabase) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", token.ErrUnavailable, err)
	}
	if b.pooled {
		cfg.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if b.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), cfg); err != nil {
		return nil, fmt.Errorf("%w: %w", token.ErrInvalid, err)
	}
	b.rename()
	return sqlstore.New(ctx, b, int(cfg.MaxConns), opts.Metrics)
}

// prepare needs no right to create anything if the schema is current.
func prepare(ctx context.Context, cfg *pgx.ConnConfig, mustExist bool) (pooled bool, err error) {
	conn, err := pgx.ConnectConfig(ctx, cfg)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	var (
		pid     uint32
		exists  bool
		version int
	)
	err = conn.QueryRow(ctx, "SELECT pg_backend_pid(), to_regclass($1) IS NOT NULL", pgx.QueryExecModeExec, versionTable).Scan(&pid, &exists)
	if err == nil && exists {
		err = conn.QueryRow(ctx, "SELECT coalesce(max(version_id), 0) FROM "+versionTable, pgx.QueryExecModeExec).Scan(&version)
	}
	// A pooler greets its clients with a process id of its own making.
	pooled = pid != conn.PgConn().PID() || cfg.DefaultQueryExecMode != pgx.QueryExecModeCacheStatement
	switch {
	case err != nil, version == migrate.Latest(migrations, "migrations"):
		return pooled, err
	case version == 0 && mustExist:
		return pooled, fmt.Errorf("%w in PostgreSQL database %q", store.ErrNoDatabase, cfg.Database)
	}
	return pooled, pgmigrate.Up(ctx, cfg, migrations, "migrations", versionTable)
}
