package sqlite

import (
	"database/sql/driver"
	"errors"
	"strconv"

	"modernc.org/sqlite"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// SQLite has neither SHA-256 nor numbers of more than 63 bits. The schema does not name these functions, so
// any program can still read, check and copy the file.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("earmark_digest", 4, digest)
	sqlite.MustRegisterDeterministicScalarFunction("earmark_owner", 4, owner)
	sqlite.MustRegisterDeterministicScalarFunction("earmark_rank", 2, rank)
	sqlite.MustRegisterDeterministicScalarFunction("earmark_index", 1, index)
	sqlite.MustRegisterFunction("earmark_sum", &sqlite.FunctionImpl{
		NArgs: 1, Deterministic: true,
		MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return &sum{}, nil },
	})
}

// digest returns the key of a kind, TMS, name and index.
func digest(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	kind, _ := args[0].(int64)
	tms, _ := args[1].(string)
	name, _ := args[2].(string)
	idx, _ := args[3].(int64)
	key := sqlrow.DigestOf(&store.Key{Kind: store.Kind(kind), TMS: tms, Name: name, Index: uint64(idx)})
	return key[:], nil
}

// owner returns the owner of a kind, TMS, wallet and type.
func owner(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	kind, _ := args[0].(int64)
	tms, _ := args[1].(string)
	wallet, _ := args[2].(string)
	typ, _ := args[3].(string)
	return sqlrow.AppendOwner(nil, &store.Row{Key: store.Key{Kind: store.Kind(kind), TMS: tms}, Wallet: wallet, Type: token.Type(typ)}), nil
}

// rank returns the rank of an amount and a time. An archived row has null for the amount.
func rank(_ *sqlite.FunctionContext, args []driver.Value) (_ driver.Value, err error) {
	at, _ := args[1].(int64)
	row := store.Row{Archived: args[0] == nil, At: store.Time(at)}
	if !row.Archived {
		err = (*amount)(&row.Amount).Scan(args[0])
	}
	return sqlrow.AppendRank(nil, &row), err
}

// index returns the idx that stands for some decimal digits.
func index(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	digits, _ := args[0].(string)
	n, err := strconv.ParseUint(digits, 10, 64)
	return int64(n), err
}

// sum adds up amounts exactly.
type sum struct{ total token.Quantity }

func (s *sum) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	var next amount
	err := next.Scan(args[0])
	s.total.Increase(token.Quantity(next))
	return err
}

func (s *sum) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	return s.total.AppendBytes([]byte{}), nil
}

func (*sum) WindowInverse(*sqlite.FunctionContext, []driver.Value) error {
	return errors.ErrUnsupported
}

func (*sum) Final(*sqlite.FunctionContext) {}
