package rules

import (
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Look reads transactions and tokens. It is for Store.Read.
type Look struct {
	// Txs are transaction ids or refs.
	Txs []string
	IDs []token.ID

	Now store.Time
	// Found answers Txs, and Rows answers IDs, one for one.
	Found []Tx
	Rows  []store.Row
}

// Tx is a transaction's record, with the rows of the tokens that it holds or has spent.
type Tx struct {
	store.Record
	Rows []store.Row
}

// Plan implements store.Op.
func (l *Look) Plan() store.Plan { return store.Plan{Rows: len(l.IDs) + 4*len(l.Txs)} }

// Apply implements store.Op.
func (l *Look) Apply(v store.View) error {
	l.Now, l.Found, l.Rows = v.Now(), make([]Tx, len(l.Txs)), load(v, nil, l.IDs)
	for i, name := range l.Txs {
		var rec store.Record
		findTx(v, name, &rec)
		held := slices.DeleteFunc(leased(v, nil, &rec), func(row store.Row) bool { return !row.Held(l.Now) })
		l.Found[i] = Tx{rec, load(v, held, rec.Inputs)}
	}
	return nil
}
