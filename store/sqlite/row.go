package sqlite

import (
	"database/sql/driver"
	"fmt"
)

// row is one row of a result.
type row []driver.Value

// Scan implements sqlstore.Scanner, for the types that the tables have.
func (r *row) Scan(into ...any) error {
	for i, value := range *r {
		if !assign(into[i], value) {
			return fmt.Errorf("column %d is of type %T", i+1, value)
		}
	}
	return nil
}

func assign(into any, value driver.Value) (ok bool) {
	switch into := into.(type) {
	case *string:
		*into, ok = value.(string)
	case *int64:
		*into, ok = value.(int64)
	case *bool:
		n, ok := value.(int64)
		*into = n != 0
		return ok
	case *[]byte:
		if text, ok := value.(string); ok {
			*into = []byte(text)
			return true
		}
		*into, ok = value.([]byte)
	}
	return ok
}
