// Package pgmigrate brings a PostgreSQL schema up to date, safely when processes start together and
// through a pooler in transaction mode.
package pgmigrate

import (
	"context"
	"database/sql"
	"io/fs"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/earmark-go/earmark/internal/migrate"
)

const lockPoll = 20 * time.Millisecond

// Up is migrate.Up under a lock. It needs two connections at once.
func Up(ctx context.Context, cfg *pgx.ConnConfig, files fs.FS, dir, versionTable string) error {
	cfg = cfg.Copy()
	cfg.DefaultQueryExecMode = pgx.QueryExecModeExec // no named statements
	db := stdlib.OpenDB(*cfg)
	defer db.Close()
	held, err := lock(ctx, db, versionTable)
	if err != nil {
		return err
	}
	defer func() { _ = held.Rollback() }()
	return migrate.Up(ctx, db, goose.DialectPostgres, files, dir, versionTable)
}

// lock returns the transaction that holds the lock, since a session's lock would stay behind on a
// pooler's connection. It polls, since waiters that blocked could take every one of those.
func lock(ctx context.Context, db *sql.DB, name string) (*sql.Tx, error) {
	for {
		tx, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
		if err != nil {
			return nil, err
		}
		var won bool
		err = tx.QueryRowContext(ctx, "SELECT pg_try_advisory_xact_lock(hashtextextended($1, 0))", name).Scan(&won)
		if won {
			return tx, nil
		}
		_ = tx.Rollback()
		if err != nil {
			return nil, err
		}
		time.Sleep(lockPoll) // BeginTx notices a context that has ended
	}
}
