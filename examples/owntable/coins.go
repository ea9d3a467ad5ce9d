package owntable

import (
	"context"
	_ "embed"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/earmark-go/earmark/token"
)

// Schema creates the application's table.
//
//go:embed schema.sql
var Schema string

var errDoubleSpend = errors.New("an input was already spent")

// coins is the table as a token.Fetcher.
type coins struct{ db *pgxpool.Pool }

func (c coins) List(ctx context.Context, wallet string, typ token.Type) ([]token.Token, error) {
	rows, _ := c.db.Query(ctx, `SELECT tx_id, idx, amount FROM coins WHERE owner = $1 AND kind = $2`, wallet, typ)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (t token.Token, err error) {
		var amount uint64
		err = row.Scan(&t.ID.TxId, &t.ID.Index, &amount)
		t.Amount = token.NewQuantity(amount)
		return t, err
	})
}

func (c coins) Unspent(ctx context.Context, ids []token.ID) ([]token.ID, error) {
	var (
		txs     []string
		indexes []uint64
	)
	for _, id := range ids {
		txs, indexes = append(txs, id.TxId), append(indexes, id.Index)
	}
	rows, _ := c.db.Query(ctx, `SELECT tx_id, idx FROM coins
		JOIN unnest($1::text[], $2::bigint[]) AS asked (tx_id, idx) USING (tx_id, idx)`, txs, indexes)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[token.ID])
}

// transfer stands for the ledger. The inputs go and the outputs come in one step, so no listing misses both.
func (c coins) transfer(ctx context.Context, inputs []*token.ID, outputs []token.Token) error {
	return pgx.BeginFunc(ctx, c.db, func(tx pgx.Tx) error {
		for _, id := range inputs {
			deleted, err := tx.Exec(ctx, `DELETE FROM coins WHERE (tx_id, idx) = ($1, $2)`, id.TxId, id.Index)
			if err != nil {
				return err
			}
			if deleted.RowsAffected() == 0 {
				return errDoubleSpend
			}
		}
		for _, t := range outputs {
			_, err := tx.Exec(ctx, `INSERT INTO coins VALUES ($1, $2, $3, $4, $5)`, t.ID.TxId, t.ID.Index, t.Wallet, t.Type, t.Amount.String())
			if err != nil {
				return err
			}
		}
		return nil
	})
}
