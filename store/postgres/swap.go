package postgres

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
)

const swapSQL = `SELECT * FROM earmark_swap($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16,
	$17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27, $28, $29, $30, $31, $32, $33, $34, $35, $36, $37)`

var inBinary = []int16{pgx.BinaryFormatCode}

// cursor is the snapshot and the time at which the change log was last read.
type cursor struct {
	snapshot []byte
	at       store.Time
}

// swapped is what earmark_swap returns.
type swapped struct {
	sqlstore.Reply
	seen            cursor
	records, tokens []pgtype.TID
}

// swap calls earmark_swap, and then commits an open transaction if it should, in one round trip. It reads
// the change log from seen, unless that is zero.
func (b *backend) swap(ctx context.Context, conn *pgx.Conn, batch *sqlstore.Batch, at hints, seen cursor, commit bool) (out swapped, err error) {
	p := b.swapParams(batch, at, seen)
	defer p.free()
	var statement *pgconn.StatementDescription
	if !b.pooled {
		if statement, err = conn.Prepare(ctx, "earmark_swap", swapSQL); err != nil {
			return out, err
		}
	}
	pipeline := conn.PgConn().StartPipeline(ctx)
	if b.pooled {
		pipeline.SendQueryParams(swapSQL, p.values, nil, inBinary, inBinary)
	} else {
		pipeline.SendQueryStatement(statement, p.values, inBinary, slices.Repeat(inBinary, len(statement.Fields)))
	}
	if commit {
		pipeline.SendQueryParams("COMMIT", nil, nil, nil, nil)
	}
	if err = pipeline.Sync(); err == nil {
		err = b.read(conn, pipeline, &out)
	}
	return out, errors.Join(pipeline.Close(), err)
}

func (b *backend) read(conn *pgx.Conn, pipeline *pgconn.Pipeline, out *swapped) error {
	result, err := pipeline.GetResults()
	reader, ok := result.(*pgconn.ResultReader)
	if !ok {
		return cmp.Or(err, errors.New("earmark_swap gave no result"))
	}
	rows := pgx.RowsFromResultReader(conn.TypeMap(), reader)
	if rows.Next() {
		err = rows.Scan((*int64)(&out.Now), &out.Failed, &out.Missed, nil, &out.News, &out.Gap, nil, nil, nil)
		raw := rows.RawValues()
		out.seen, out.records, out.tokens = cursor{slices.Clone(raw[3]), out.Now}, tids(raw[7]), tids(raw[8])
		if raw[6] != nil {
			b.trimmedTo.Store(binary.BigEndian.Uint64(raw[6]))
		}
	}
	rows.Close()
	for i := range out.Missed {
		out.Missed[i]-- // SQL counts from one
	}
	return cmp.Or(rows.Err(), err)
}

// swapParams lays a batch out in columns, so that it takes the same number of parameters whatever its size.
func (b *backend) swapParams(batch *sqlstore.Batch, at hints, seen cursor) *params {
	type (
		r = *sqlstore.RecordWrite
		t = *sqlstore.TokenWrite
	)
	records, tokens := batch.Records, batch.Tokens
	p := newParams()
	end := 0
	scalar(p, bigint, b.self.Load())
	p.bytes(seen.snapshot)
	scalar(p, bigint, int64(seen.at))
	scalar(p, bigint, int64(batch.GuessedAt))
	p.bytes(b.trimFrom(batch))
	p.joined(batch.News)
	array(p, integer, batch.News, func(part *[]byte) int { end += len(*part); return end })

	scalar(p, integer, batch.NewRecords)
	array(p, integer, records, func(w r) int { return w.Op })
	array(p, text, records[:len(records)-len(at.records)], func(w r) string { return w.TMS })
	sparse(p, smallint, records, 0, func(w r) int16 { return int16(w.New.Kind) })
	array(p, text, records, func(w r) string { return w.New.Name })
	sparse(p, bigint, records, 0, func(w r) int64 { return w.Was })
	array(p, bigint, records, func(w r) int64 { return versionOf(w.New.Version, w.New.Void()) })
	sparse(p, bigint, records, unset, func(w r) int64 { return timeOf(w.New.Created, w.New.Void()) })
	sparse(p, bigint, records, unset, func(w r) int64 { return timeOf(w.New.Due, w.New.Void()) })
	sparse(p, boolean, records, false, func(w r) bool { return w.New.Closed })
	sparse(p, text, records, "", func(w r) string { return w.Body })
	array(p, tid, at.records, itself)

	scalar(p, integer, batch.NewTokens)
	array(p, integer, tokens, func(w t) int { return w.Op })
	array(p, text, tokens, func(w t) string { return w.TMS })
	array(p, text, tokens, func(w t) string { return w.New.ID.String() })
	sparse(p, bigint, tokens, 0, func(w t) int64 { return w.Old.Version })
	array(p, bigint, tokens, func(w t) int64 { return versionOf(w.New.Version, w.New.Void()) })
	sparse(p, text, tokens, "", func(w t) string { return w.New.Holder })
	sparse(p, bigint, tokens, 0, func(w t) int64 { return int64(w.New.Expires) })
	sparse(p, boolean, tokens, false, func(w t) bool { return w.New.Pinned })
	sparse(p, smallint, tokens, int16(store.Deposited), func(w t) int16 { return int16(w.New.Origin) })
	sparse(p, boolean, tokens, false, func(w t) bool { return w.New.Frozen })
	sparse(p, text, tokens, "", func(w t) string { return w.New.Reason })
	sparse(p, text, tokens, "", func(w t) string { return w.New.Spender })
	sparse(p, bigint, tokens, 0, func(w t) int64 { return int64(w.New.SpentAt) })
	// Inserts come first, and the arrays may end after them unless another row changes these too.
	if !slices.ContainsFunc(tokens[batch.NewTokens:], func(w sqlstore.TokenWrite) bool { return w.Old.Token != w.New.Token }) {
		tokens = tokens[:batch.NewTokens]
	}
	array(p, text, tokens, func(w t) string { return w.New.Wallet })
	array(p, text, tokens, func(w t) string { return string(w.New.Type) })
	array(p, text, tokens, func(w t) string { return b.Amount(w.New.Amount) })
	array(p, tid, at.tokens, itself)
	return p
}

// trimFrom returns where to trim the change log from, once a second, and else nil. Now and then it starts
// over, for the rows of transactions that committed after the trimming had passed them.
func (b *backend) trimFrom(batch *sqlstore.Batch) []byte {
	const startOverSeconds = 600
	if batch.Empty() {
		return nil
	}
	second := time.Now().Unix()
	last := b.trimmed.Swap(second)
	if last == second {
		return nil
	}
	if last/startOverSeconds != second/startOverSeconds {
		b.trimmedTo.Store(0)
	}
	return binary.BigEndian.AppendUint64(nil, b.trimmedTo.Load())
}

func itself(at *pgtype.TID) pgtype.TID { return *at }

// unset is no time that a record can have.
const unset = -1

func timeOf(t store.Time, void bool) int64 {
	if void {
		return unset
	}
	return int64(t)
}

func versionOf(version int64, void bool) int64 {
	if void {
		return 0
	}
	return version
}
