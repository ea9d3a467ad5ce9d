package sqlite

import (
	"database/sql/driver"
	"errors"

	"modernc.org/sqlite"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// SQLite has neither SHA-256 nor numbers of more than 63 bits. The schema does not name these functions, so
// any program can still read, check and copy the file.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("earmark_digest", 3, digest)
	sqlite.MustRegisterDeterministicScalarFunction("earmark_owner", 4, owner)
	sqlite.MustRegisterDeterministicScalarFunction("earmark_rank", 2, rank)
	sqlite.MustRegisterFunction("earmark_sum", &sqlite.FunctionImpl{
		NArgs: 1, Deterministic: true,
		MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return &sum{}, nil },
	})
}

// digest returns the key of a kind, TMS and id.
func digest(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	kind, _ := args[0].(int64)
	tms, _ := args[1].(string)
	id, _ := args[2].(string)
	key := sqlrow.DigestOfID(store.Kind(kind), tms, []byte(id))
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
		row.Amount, err = amountOf(args[0])
	}
	return sqlrow.AppendRank(nil, &row), err
}

// amountOf reads what storedAmount returns.
func amountOf(value driver.Value) (token.Quantity, error) {
	if n, small := value.(int64); small {
		return token.NewQuantity(uint64(n)), nil
	}
	digits, _ := value.(string)
	return token.ParseQuantity(digits)
}

// sum adds up amounts exactly.
type sum struct{ total token.Quantity }

func (s *sum) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	next, err := amountOf(args[0])
	s.total.Increase(next)
	return err
}

func (s *sum) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	return s.total.AppendBytes([]byte{}), nil
}

func (*sum) WindowInverse(*sqlite.FunctionContext, []driver.Value) error {
	return errors.ErrUnsupported
}

func (*sum) Final(*sqlite.FunctionContext) {}
