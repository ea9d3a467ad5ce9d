// Package migrate brings a schema up to date.
package migrate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// ErrNewer is a schema that a later version of Earmark wrote.
var ErrNewer = errors.New("upgrade Earmark")

// Up applies those goose migrations in dir that versionTable does not list, and refuses a schema that is
// newer than them.
func Up(ctx context.Context, db *sql.DB, dialect goose.Dialect, files fs.FS, dir, versionTable string) error {
	migrations, err := fs.Sub(files, dir)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, migrations, goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case current > known:
		return fmt.Errorf("%s is at version %d, newer than the %d that this program knows: %w", versionTable, current, known, ErrNewer)
	case current < known:
		_, err = provider.Up(ctx)
	}
	return err
}

// Latest returns the version that the migrations in dir lead to. They are numbered from one.
func Latest(files fs.FS, dir string) int {
	names, _ := fs.Glob(files, dir+"/*.sql") // the pattern is well formed
	return len(names)
}
