package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/earmark-go/earmark/internal/sqlstore"
)

// conn is one connection and the statements that it has prepared. Its statements are short, so they take
// no context, which would cost the driver a goroutine each.
type conn struct {
	*sql.Conn
	prepared map[string]*sql.Stmt
}

func newConn(ctx context.Context, db *sql.DB) (*conn, error) {
	c, err := db.Conn(ctx)
	return &conn{c, map[string]*sql.Stmt{}}, err
}

func (c *conn) statement(query string) (stmt *sql.Stmt, err error) {
	if stmt = c.prepared[query]; stmt == nil {
		if stmt, err = c.PrepareContext(context.Background(), query); err == nil {
			c.prepared[query] = stmt
		}
	}
	return stmt, err
}

func (c *conn) exec(query string, args ...any) (sql.Result, error) {
	stmt, err := c.statement(query)
	if err != nil {
		return nil, classify(err)
	}
	result, err := stmt.Exec(args...)
	return result, classify(err)
}

func (c *conn) query(query string, each func(sqlstore.Scanner) error, args ...any) error {
	stmt, err := c.statement(query)
	if err != nil {
		return classify(err)
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return classify(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return classify(rows.Err())
}

func (c *conn) close() error {
	for _, stmt := range c.prepared {
		_ = stmt.Close()
	}
	return c.Close()
}

func codeOf(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return codes.SQLITE_OK
}

func classify(err error) error {
	if codeOf(err) == codes.SQLITE_BUSY {
		return fmt.Errorf("%w: %w", sqlstore.ErrContended, err)
	}
	return err
}

// raced reports an error that another process's setting up of the same file can cause: the file is busy,
// or a table or version is already there.
func raced(err error) bool {
	code := codeOf(err)
	return code == codes.SQLITE_BUSY || code == codes.SQLITE_ERROR || code == codes.SQLITE_CONSTRAINT
}
