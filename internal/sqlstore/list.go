package sqlstore

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// What a Backend selects for Rows.AddToken and Rows.AddRecord.
const (
	TokenColumns  = "tms, id, wallet, type, CAST(amount AS text) AS digits, version, origin, holder, expires, pinned, frozen, reason, spender, spent_at"
	RecordColumns = "tms, kind, name, version, created, due, closed, body"
)

// tokenScanner has room for the columns that a row does not take as they are.
type tokenScanner struct {
	tms, id, amount string
	origin          int64
	into            []any
}

// scan must be given the same row each time.
func (t *tokenScanner) scan(from Scanner, row *store.Row) (err error) {
	if t.into == nil {
		t.into = []any{
			&t.tms, &t.id, &row.Wallet, (*string)(&row.Type), &t.amount, &row.Version, &t.origin, &row.Holder,
			(*int64)(&row.Expires), &row.Pinned, &row.Frozen, &row.Reason, &row.Spender, (*int64)(&row.SpentAt),
		}
	}
	if err = from.Scan(t.into...); err != nil {
		return err
	}
	if row.ID, err = token.ParseID(t.id); err != nil {
		return err
	}
	row.Origin = store.Origin(t.origin) //nolint:gosec // The schema checks it.
	// A backend may put something before a colon to make amounts sort.
	row.Amount, err = token.ParseQuantity(t.amount[strings.IndexByte(t.amount, ':')+1:])
	return err
}

func scanRecord(from Scanner) (rec store.Record, err error) {
	var (
		kind int64
		body []byte
	)
	err = from.Scan(&rec.TMS, &kind, &rec.Name, &rec.Version, (*int64)(&rec.Created), (*int64)(&rec.Due), &rec.Closed, &body)
	if err != nil {
		return rec, err
	}
	rec.Kind = store.Kind(kind) //nolint:gosec // It was a Kind when it was written.
	return rec, json.Unmarshal(body, &rec.Body)
}

// query builds a SELECT. Only column names reach its text; values are parameters.
type query struct {
	conditions, columns []string
	args                []any
	after               []string
}

func (q *query) param(value any) string {
	q.args = append(q.args, value)
	return "$" + strconv.Itoa(len(q.args))
}

func (q *query) where(condition string, value any) {
	q.conditions = append(q.conditions, condition+q.param(value))
}

// orderBy adds a column to sort on, with its value in the row after which the list resumes, if it does.
func (q *query) orderBy(column string, resumes bool, value any) {
	if q.columns = append(q.columns, column); resumes {
		q.after = append(q.after, q.param(value))
	}
}

func (q *query) text(columns, table string, descending bool, limit int) string {
	beyond, direction := " > ", ""
	if descending {
		beyond, direction = " < ", " DESC"
	}
	if q.after != nil {
		q.conditions = append(q.conditions, "("+strings.Join(q.columns, ", ")+")"+beyond+"("+strings.Join(q.after, ", ")+")")
	}
	sql := "SELECT " + columns + " FROM " + table + " WHERE " + strings.Join(q.conditions, " AND ") +
		" ORDER BY " + strings.Join(q.columns, direction+", ") + direction
	if limit > 0 {
		sql += " LIMIT " + q.param(int64(limit))
	}
	return sql
}

// Tokens implements store.Store.
func (s *Store) Tokens(ctx context.Context, tq store.TokenQuery, yield func(*store.Row, store.Time) bool) error {
	var (
		q     query
		after token.Token
	)
	resumes := tq.After != nil
	if resumes {
		after = *tq.After
	}
	q.where("tms = ", tq.TMS)
	if tq.Wallet != nil {
		q.where("wallet = ", *tq.Wallet)
	}
	if tq.Type != "" {
		q.where("type = ", string(tq.Type))
	}
	if tq.FreeAt != 0 {
		q.where("NOT pinned AND expires <= ", int64(tq.FreeAt))
	}
	if tq.Order == store.Spent {
		q.conditions = append(q.conditions, "spender <> ''")
	} else {
		q.conditions = append(q.conditions, "spender = '' AND origin <> 0")
		// The columns must be those that follow the equalities in the index, or it is not searched.
		if tq.Wallet == nil {
			q.orderBy("wallet", resumes, after.Wallet)
		}
		if tq.Wallet == nil || tq.Type == "" {
			q.orderBy("type", resumes, string(after.Type))
		}
		q.orderBy("amount", resumes, s.backend.Amount(after.Amount))
	}
	q.orderBy("id", resumes, after.ID.String())

	var (
		row     store.Row
		scanner tokenScanner
	)
	sql := q.text(TokenColumns, "earmark_token", tq.Order == store.Descending, tq.Limit)
	return s.query(ctx, sql, q.args, func(from Scanner, now store.Time) (bool, error) {
		err := scanner.scan(from, &row)
		return err == nil && yield(&row, now), err
	})
}

// Records implements store.Store.
func (s *Store) Records(ctx context.Context, rq store.RecordQuery) (page []store.Record, err error) {
	var after store.Record
	resumes := rq.After != nil
	if resumes {
		after = *rq.After
	}
	q := query{conditions: []string{"NOT closed"}}
	if rq.TMS == "" {
		q.orderBy("tms", resumes, after.TMS)
	} else {
		q.where("tms = ", rq.TMS)
	}
	if rq.Closed {
		q.conditions[0] = "closed"
	} else {
		q.orderBy("created", resumes, int64(after.Created))
	}
	if rq.Closed && rq.TMS != "" {
		q.conditions = append(q.conditions, "kind = 0") // only transactions close
	} else {
		q.orderBy("kind", resumes, int64(after.Kind))
	}
	q.orderBy("name", resumes, after.Name)
	if rq.DueBy != 0 {
		q.where("due <= ", int64(rq.DueBy))
	}
	sql := q.text(RecordColumns, "earmark_record", false, rq.Limit)
	err = s.query(ctx, sql, q.args, func(from Scanner, _ store.Time) (bool, error) {
		rec, err := scanRecord(from)
		page = append(page, rec)
		return true, err
	})
	return page, err
}

func (s *Store) query(ctx context.Context, sql string, args []any, each func(Scanner, store.Time) (bool, error)) error {
	first := true
	timed := func(from Scanner, now store.Time) (bool, error) {
		if first {
			s.setClock(now)
			first = false
		}
		return each(from, now)
	}
	return s.untilClosed(ctx, func(ctx context.Context) error {
		return s.aside(ctx, func() error { return failure(ctx, s.backend.Query(ctx, sql, args, timed)) })
	})
}
