package postgres

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// A wallet of over largeWallet tokens is added up in the order of the table, which is four times as fast. Others
// are added up by a walk of the index, which also lets later walks skip the tokens that a busy wallet has spent.
const largeWallet = "20000"

func (b *backend) isLarge(ctx context.Context, q *store.TotalsQuery) (large bool, _ error) {
	if q.Wallet == nil {
		return false, nil
	}
	var clauses sqlrow.Clauses
	tokens := "SELECT FROM " + b.schema + ".earmark_live" + clauses.Scan(&store.Query{TMS: q.TMS, Wallet: q.Wallet, Type: q.Type})
	err := b.read(ctx, func(s *session) {
		s.queued.Queue(noSort)
		s.queued.Queue("SELECT EXISTS ("+tokens+" OFFSET "+largeWallet+")", clauses.Args...).QueryRow(func(row pgx.Row) error { return row.Scan(&large) })
	})
	return large, err
}

func (b *backend) Totals(ctx context.Context, q store.TotalsQuery) (totals []store.Total, _ error) {
	large, err := b.isLarge(ctx, &q)
	if err != nil {
		return nil, err
	}
	var (
		clauses sqlrow.Clauses
		split   []string
	)
	digits, holder := "0", "''"
	if q.BySize {
		digits, split = "get_byte(rank, 0)", append(split, "digits")
	}
	if len(q.Holders) > 0 {
		holder, split = "CASE WHEN holder <> '' AND holder = ANY ("+clauses.Arg(q.Holders)+"::text[]) THEN holder ELSE '' END", append(split, "whose")
	}
	sql := strings.NewReplacer("{schema}", b.schema, "{digits}", digits, "{holder}", holder).Replace(totalsSQL)
	group, order := clauses.Totals(&q, split...)
	sql += group
	err = b.read(ctx, func(s *session) {
		if large {
			sql = "WITH totals AS MATERIALIZED (" + sql + ") SELECT * FROM totals"
			s.queued.Queue("SELECT set_config('enable_bitmapscan', 'on', true), set_config('enable_indexscan', 'off', true)")
		}
		if large || len(split) == 0 {
			s.queued.Queue(noSort)
		}
		s.queued.Queue(sql+order, clauses.Args...).Query(func(rows pgx.Rows) (err error) {
			totals, err = pgx.CollectRows(rows, scanTotal)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return totals, nil
}

func scanTotal(row pgx.CollectableRow) (t store.Total, err error) {
	sums := [...]*store.Sum{&t.Free, &t.Leased, &t.Pinned, &t.Frozen}
	var (
		owner   []byte
		amounts [len(sums)]*string
	)
	into := []any{&owner, &t.Digits, &t.Holder}
	for i, sum := range sums {
		into = append(into, &sum.Tokens, &amounts[i])
	}
	if err := row.Scan(into...); err != nil {
		return t, err
	}
	t.Wallet, t.Type = sqlrow.WalletOf(owner)
	for i := 0; i < len(sums) && err == nil; i++ {
		if amounts[i] != nil {
			sums[i].Amount, err = token.ParseQuantity(*amounts[i])
		}
	}
	return t, err
}
