package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/earmark-go/earmark/internal/sqlstore"
)

// conn is one connection and the statements that it has prepared. It calls the driver itself, since
// database/sql's locks and copies weigh on statements this short. Arguments must be driver.Values.
type conn struct {
	raw      driver.Conn
	prepared map[string]statement
	args     []driver.NamedValue
}

type statement interface {
	driver.StmtExecContext
	driver.StmtQueryContext
	io.Closer
}

func connect(ctx context.Context, file driver.Connector) (*conn, error) {
	raw, err := file.Connect(ctx)
	if err != nil {
		return nil, classify(err)
	}
	return &conn{raw: raw, prepared: map[string]statement{}}, nil
}

// bind returns query's statement, and leaves its arguments in c.args.
func (c *conn) bind(query string, args []any) (statement, error) {
	c.args = c.args[:0]
	for i, arg := range args {
		c.args = append(c.args, driver.NamedValue{Ordinal: i + 1, Value: arg})
	}
	if stmt, ok := c.prepared[query]; ok {
		return stmt, nil
	}
	stmt, err := c.raw.Prepare(query)
	if err != nil {
		return nil, classify(err)
	}
	c.prepared[query] = stmt.(statement)
	return c.prepared[query], nil
}

// exec takes no context, which would cost the driver a goroutine.
func (c *conn) exec(query string, args ...any) (driver.Result, error) {
	stmt, err := c.bind(query, args)
	if err != nil {
		return nil, err
	}
	result, err := stmt.ExecContext(context.Background(), c.args)
	return result, classify(err)
}

// hit runs a statement, and reports whether it changed a row.
func (c *conn) hit(query string, args ...any) (bool, error) {
	result, err := c.exec(query, args...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

// query calls each for every row of a short result.
func (c *conn) query(query string, each func(sqlstore.Scanner) error, args ...any) error {
	return c.stream(context.Background(), query, args, func(from sqlstore.Scanner) (bool, error) { return true, each(from) })
}

// stream calls each for the rows of a result, until that returns false.
func (c *conn) stream(ctx context.Context, query string, args []any, each func(sqlstore.Scanner) (bool, error)) error {
	stmt, err := c.bind(query, args)
	if err != nil {
		return err
	}
	rows, err := stmt.QueryContext(ctx, c.args)
	if err != nil {
		return classify(err)
	}
	defer rows.Close()
	current := make(row, len(rows.Columns()))
	for ctx.Err() == nil {
		if err := rows.Next(current); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return classify(err)
		}
		if more, err := each(&current); !more || err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (c *conn) close() error {
	for _, stmt := range c.prepared {
		_ = stmt.Close()
	}
	return c.raw.Close()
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
