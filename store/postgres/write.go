package postgres

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const writeSQL = `SELECT earmark_write($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22,
	$23, $24, $25, $26, $27, $28, $29, $30, $31, $32, $33, $34, $35, $36, $37, $38, $39, $40, $41, $42, $43, $44, $45, $46)`

var inBinary = []int16{pgx.BinaryFormatCode}

// request is one call of earmark_write.
type request struct {
	layout
	// idle only reads the change log.
	idle  bool
	seen  cursor
	check check
	// patience, if set, is the longest wait for a lock.
	patience string
	// commit ends an open transaction in the same round trip.
	commit bool
}

// outcome is what earmark_write returns.
type outcome struct {
	sqlstore.Reply
	// written says that all ops but the failed ones were written, and put has the places of their new records.
	written bool
	put     []place
	seen    cursor
}

func (b *backend) write(ctx context.Context, conn *pgx.Conn, r *request) (out outcome, err error) {
	p := newParams()
	defer p.free()
	b.addHeader(p, r)
	addChecks(p, r)
	addRecords(p, r)
	b.addTokens(p, &r.layout)
	var statement *pgconn.StatementDescription
	if !b.pooled {
		if statement, err = conn.Prepare(ctx, "earmark_write", writeSQL); err != nil {
			return out, err
		}
	}
	pipeline := conn.PgConn().StartPipeline(ctx)
	if b.pooled {
		pipeline.SendQueryParams(writeSQL, p.values, nil, inBinary, inBinary)
	} else {
		pipeline.SendQueryStatement(statement, p.values, inBinary, inBinary)
	}
	if r.commit {
		pipeline.SendQueryParams("COMMIT", nil, nil, nil, nil)
	}
	if err = pipeline.Sync(); err == nil {
		err = b.read(pipeline, &out)
	}
	return out, errors.Join(pipeline.Close(), err)
}

func (b *backend) read(pipeline *pgconn.Pipeline, out *outcome) error {
	result, err := pipeline.GetResults()
	reader, ok := result.(*pgconn.ResultReader)
	if !ok {
		return cmp.Or(err, errors.New("earmark_write gave no result"))
	}
	if reader.NextRow() {
		b.decode(reader.Values()[0], out)
	}
	_, err = reader.Close()
	return err
}

func (b *backend) decode(result []byte, out *outcome) {
	v := slices.AppendSeq(make([][]byte, 0, 16), elements(result))
	clock, written, failed, missed, put, trimmedTo, snapshot, news := v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7:]
	out.Now, out.written = store.Time(binary.BigEndian.Uint64(clock)), written != nil && written[0] != 0 //nolint:gosec // It is a bigint.
	out.seen = slices.Clone(snapshot)
	for op := range elements(failed) {
		out.Failed = append(out.Failed, int(binary.BigEndian.Uint32(op)))
	}
	for i := range elements(missed) {
		out.Missed = append(out.Missed, int(binary.BigEndian.Uint32(i))-1) // SQL counts from one
	}
	out.put = make([]place, 0, len(put)/len(place{}))
	for at := range elements(put) {
		out.put = append(out.put, place(at))
	}
	out.News, out.Gap = slices.Concat(news...), len(news) >= logPage
	if trimmedTo != nil {
		b.log.trimmedTo.Store(binary.BigEndian.Uint64(trimmedTo))
	}
}

func (b *backend) addHeader(p *params, r *request) {
	if r.idle {
		p.bytes(nil)
	} else {
		scalar(p, bigint, int64(r.GuessedAt))
	}
	optional(p, text, r.patience)
	scalar(p, integer, len(r.Records)-r.NewRecords+len(r.Tokens)-r.NewTokens)
	scalar(p, bigint, b.self.Load())
	p.joined(r.News)
	var trimFrom uint64
	if !r.Empty() {
		trimFrom = b.log.trimFrom()
	}
	optional(p, xid, trimFrom)
	p.bytes(r.seen)
	from, lingering := r.seen.unread()
	optional(p, xid, from)
	array(p, xid, lingering, itself)
}

func addChecks(p *params, r *request) {
	from, to, records, tokens, news := 1, len(r.Tokens), r.Records, r.Tokens, r.News
	switch r.check {
	case checkNothing:
		from, to, records, tokens, news = 0, 0, nil, nil, nil
	case checkClaims:
		if to = r.tokensClaimed; !slices.ContainsFunc(r.Tokens[:r.NewTokens], func(w tokenWrite) bool { return claims(&w) }) {
			from += r.NewTokens
		}
	case checkAll:
	}
	optional(p, integer, from)
	optional(p, integer, to)
	optional(p, boolean, r.check == checkAll)
	array(p, integer, records, func(w *recordWrite) int { return w.Op })
	array(p, integer, tokens, func(w *tokenWrite) int { return w.Op })
	end := 0
	array(p, integer, news, func(part *[]byte) int { end += len(*part); return end })
}

func addRecords(p *params, r *request) {
	type w = *recordWrite
	named, kept := r.Records[:r.recordsDeleted], r.Records[:r.recordsUpdated]
	if r.check == checkAll {
		named = r.Records
	}
	scalar(p, integer, r.NewRecords)
	scalar(p, integer, r.recordsUpdated)
	scalar(p, integer, r.recordsDeleted)
	array(p, text, named, func(w w) string { return w.TMS })
	sparse(p, smallint, named, 0, func(w w) int16 { return int16(w.New.Kind) })
	array(p, text, named, func(w w) string { return w.New.Name })
	array(p, bigint, r.Records, func(w w) int64 { return w.Was })
	array(p, bigint, kept, func(w w) int64 { return w.New.Version })
	array(p, bigint, kept, func(w w) int64 { return int64(w.New.Created) })
	array(p, bigint, kept, func(w w) int64 { return int64(w.New.Due) })
	sparse(p, boolean, kept, false, func(w w) bool { return w.New.Closed })
	array(p, text, kept, func(w w) string { return w.Body })
	array(p, tid, r.at, itself)
}

func (b *backend) addTokens(p *params, l *layout) {
	type w = *tokenWrite
	// Whole rows are needed for inserts, and for updates of more than a lease.
	kept, whole := l.Tokens[:l.tokensUpdated], l.Tokens[:l.NewTokens]
	if l.tokensUpdated > l.tokensLeased {
		whole = kept
	}
	scalar(p, integer, l.NewTokens)
	scalar(p, integer, l.tokensLeased)
	scalar(p, integer, l.tokensUpdated)
	array(p, text, l.Tokens, func(w w) string { return w.TMS })
	array(p, tokenID, l.Tokens, func(w w) token.ID { return w.New.ID })
	array(p, bigint, l.Tokens, func(w w) int64 { return w.Old.Version })
	array(p, bigint, kept, func(w w) int64 { return w.New.Version })
	sparse(p, text, kept, "", func(w w) string { return w.New.Holder })
	sparse(p, bigint, kept, 0, func(w w) int64 { return int64(w.New.Expires) })
	sparse(p, boolean, kept, false, func(w w) bool { return w.New.Pinned })
	sparse(p, text, kept, "", func(w w) string { return w.New.Spender })
	sparse(p, bigint, kept, 0, func(w w) int64 { return int64(w.New.SpentAt) })
	sparse(p, smallint, whole, int16(store.Deposited), func(w w) int16 { return int16(w.New.Origin) })
	sparse(p, boolean, whole, false, func(w w) bool { return w.New.Frozen })
	sparse(p, text, whole, "", func(w w) string { return w.New.Reason })
	array(p, text, whole, func(w w) string { return w.New.Wallet })
	array(p, text, whole, func(w w) string { return string(w.New.Type) })
	array(p, text, whole, func(w w) string { return b.Amount(w.New.Amount) })
}
