package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
)

// readers keeps the connections that read beside the writer. The store bounds how many are in use.
type readers struct {
	file driver.Connector
	idle chan *conn
}

func (r readers) get(ctx context.Context) (*conn, error) {
	select {
	case c := <-r.idle:
		return c, nil
	default:
		return connect(ctx, r.file)
	}
}

// put takes c back, unless a context has interrupted it.
func (r readers) put(c *conn) {
	if c.raw.(driver.Validator).IsValid() {
		select {
		case r.idle <- c:
			return
		default:
		}
	}
	_ = c.close()
}

// close must not be called while one is in use.
func (r readers) close() (err error) {
	for len(r.idle) > 0 {
		err = errors.Join(err, (<-r.idle).close())
	}
	return err
}
