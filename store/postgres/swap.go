package postgres

import (
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
)

const swapSQL = `SELECT * FROM earmark_swap($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16,
	$17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27, $28, $29, $30, $31, $32, $33, $34)`

// swapArgs lays a batch out in columns, so that it takes the same number of parameters whatever its
// size. The change log is read from seen, unless that is nil.
func (b *backend) swapArgs(batch *sqlstore.Batch, seen *cursor) []any {
	type (
		r = *sqlstore.RecordWrite
		t = *sqlstore.TokenWrite
	)
	records, tokens := batch.Records, batch.Tokens
	// Wallet, type and amount are only sent if some row is new or changes them.
	var described []sqlstore.TokenWrite
	if slices.ContainsFunc(tokens, func(w sqlstore.TokenWrite) bool { return w.Old.Version == 0 || w.Old.Token != w.New.Token }) {
		described = tokens
	}
	var (
		snapshot *string
		seenAt   store.Time
	)
	if seen != nil {
		snapshot, seenAt = &seen.snapshot, seen.at
	}
	second := time.Now().Unix()
	return []any{
		b.self.Load(), snapshot, int64(seenAt), int64(batch.GuessedAt), !batch.Empty() && b.trimmed.Swap(second) != second, batch.News,

		batch.NewRecords,
		column(records, func(w r) int32 { return int32(w.Op) }), //nolint:gosec // A batch is small.
		column(records, func(w r) string { return w.TMS }),
		sparse(records, 0, func(w r) int16 { return int16(w.New.Kind) }),
		column(records, func(w r) string { return w.New.Name }),
		column(records, func(w r) int64 { return w.Was }),
		column(records, func(w r) int64 { return versionOf(w.New.Version, w.New.Void()) }),
		column(records, func(w r) int64 { return int64(w.New.Created) }),
		column(records, func(w r) int64 { return int64(w.New.Due) }),
		sparse(records, false, func(w r) bool { return w.New.Closed }),
		column(records, func(w r) string { return w.Body }),

		batch.NewTokens,
		column(tokens, func(w t) int32 { return int32(w.Op) }), //nolint:gosec // A batch is small.
		column(tokens, func(w t) string { return w.TMS }),
		column(tokens, func(w t) string { return w.New.ID.String() }),
		sparse(tokens, 0, func(w t) int64 { return w.Old.Version }),
		column(tokens, func(w t) int64 { return versionOf(w.New.Version, w.New.Void()) }),
		sparse(tokens, "", func(w t) string { return w.New.Holder }),
		sparse(tokens, 0, func(w t) int64 { return int64(w.New.Expires) }),
		sparse(tokens, false, func(w t) bool { return w.New.Pinned }),
		sparse(tokens, int16(store.Deposited), func(w t) int16 { return int16(w.New.Origin) }),
		sparse(tokens, false, func(w t) bool { return w.New.Frozen }),
		sparse(tokens, "", func(w t) string { return w.New.Reason }),
		sparse(tokens, "", func(w t) string { return w.New.Spender }),
		sparse(tokens, 0, func(w t) int64 { return int64(w.New.SpentAt) }),
		column(described, func(w t) string { return w.New.Wallet }),
		column(described, func(w t) string { return string(w.New.Type) }),
		column(described, func(w t) string { return b.Amount(w.New.Amount) }),
	}
}

func versionOf(version int64, void bool) int64 {
	if void {
		return 0
	}
	return version
}

func column[W, V any](writes []W, value func(*W) V) []V {
	if len(writes) == 0 {
		return nil
	}
	values := make([]V, len(writes))
	for i := range writes {
		values[i] = value(&writes[i])
	}
	return values
}

// sparse is column, but nil if every value is the usual one.
func sparse[W any, V comparable](writes []W, usual V, value func(*W) V) []V {
	for i := range writes {
		if value(&writes[i]) != usual {
			return column(writes, value)
		}
	}
	return nil
}

type swapReply struct {
	sqlstore.Reply
	snapshot *string
}

func (r *swapReply) scan(row pgx.Row) error {
	err := row.Scan((*int64)(&r.Now), &r.Failed, &r.Missed, &r.snapshot, &r.News, &r.Gap)
	for i := range r.Missed {
		r.Missed[i]-- // SQL counts from one
	}
	return err
}
