package sqlite

import (
	"database/sql"
	"fmt"
	"math"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// storedAmount returns an integer if the amount fits one, and otherwise its digits.
func storedAmount(q token.Quantity) any {
	if n, fits := q.Uint64(); fits && n <= math.MaxInt64 {
		return int64(n)
	}
	return q.Decimal()
}

// amount reads what storedAmount returns.
type amount token.Quantity

// Scan implements sql.Scanner.
func (a *amount) Scan(value any) error {
	switch value := value.(type) {
	case int64:
		*a = amount(token.NewQuantity(uint64(value)))
		return nil
	case string:
		q, err := token.ParseQuantity(value)
		*a = amount(q)
		return err
	}
	return fmt.Errorf("an amount is of type %T", value)
}

func storedBody(body store.Body) any {
	if body == nil {
		return nil
	}
	return string(body.JSON())
}

// rowReader reads results that have sqlrow.Columns, and then any extra ones.
type rowReader struct {
	into                        []any
	row                         store.Row
	owner, rank                 sql.RawBytes
	index, flags, serial, until int64
	body                        []byte
}

func newRowReader(extra ...any) *rowReader {
	r := &rowReader{}
	r.into = append([]any{
		&r.owner, &r.rank, &r.row.Name, &r.index, (*amount)(&r.row.Amount), &r.row.Version, &r.flags, &r.serial, &r.row.Holder, &r.until, &r.body,
	}, extra...)
	return r
}

func (r *rowReader) read(from *sql.Rows) (*store.Row, error) {
	if err := from.Scan(r.into...); err != nil {
		return nil, err
	}
	sqlrow.ReadOwner(&r.row, r.owner)
	row := r.row
	row.Index, row.Flags, row.Serial = uint64(r.index), store.Flags(r.flags), uint32(r.serial)
	row.Until, row.At = store.Time(r.until), sqlrow.ReadAt(r.rank)
	if r.body != nil {
		row.Body = store.Raw(r.body)
	}
	return &row, nil
}
