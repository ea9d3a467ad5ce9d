package rules

import (
	"context"
	"iter"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// upkeepPage keeps one step of upkeep small enough to share a batch with payments.
const upkeepPage = 128

// Pages yields the records that q selects, a page at a time.
func Pages(ctx context.Context, s store.Store, q store.RecordQuery) iter.Seq2[[]store.Record, error] {
	return func(yield func([]store.Record, error) bool) {
		for {
			page, err := s.Records(ctx, q)
			if err == nil && len(page) == 0 || !yield(page, err) || err != nil || len(page) < q.Limit {
				return
			}
			q.After = &page[len(page)-1]
		}
	}
}

// Tidy clears expired leases out of the rows and records of one TMS, or of all if tms is empty.
// Nothing waits for it: an expired lease is free before it is tidied.
func Tidy(ctx context.Context, s store.Store, tms string) error {
	for page, err := range Pages(ctx, s, store.RecordQuery{TMS: tms, DueBy: s.Now(), Limit: upkeepPage}) {
		if err != nil {
			return err
		}
		ops := map[string]tidy{}
		for i := range page {
			ops[page[i].TMS] = append(ops[page[i].TMS], page[i].Key)
		}
		for tms, op := range ops {
			if err := s.Do(ctx, tms, op); err != nil {
				return err
			}
		}
	}
	return nil
}

type tidy []store.Key

func (t tidy) Plan() store.Plan { return store.Plan{Rows: 3 * len(t)} }

func (t tidy) Apply(v store.View) error {
	for _, key := range t {
		rec := v.Record(key)
		if key.Kind == store.Quota {
			recount(v, &rec)
			v.PutRecord(rec)
		} else {
			free(v, &rec, func(l lease) bool { return !l.held })
		}
	}
	return nil
}

// EndDated ends the leases that dated claims made at or before the given time, unless they are pinned.
func EndDated(ctx context.Context, s store.Store, tms string, by store.Time) error {
	for page, err := range Pages(ctx, s, store.RecordQuery{TMS: tms, Limit: upkeepPage}) {
		op := endDated{by: by}
		for i := range page {
			if len(op.old(&page[i])) > 0 {
				op.keys = append(op.keys, page[i].Key)
			}
		}
		if err == nil && op.keys != nil {
			err = s.Do(ctx, tms, op)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type endDated struct {
	keys []store.Key
	by   store.Time
}

func (e endDated) old(rec *store.Record) map[token.ID]bool {
	return takenBy(rec, func(r *store.Request) bool { return r.At != 0 && r.At <= e.by })
}

func (e endDated) Plan() store.Plan { return tidy(e.keys).Plan() }

func (e endDated) Apply(v store.View) error {
	for _, key := range e.keys {
		rec := v.Record(key)
		old := e.old(&rec)
		free(v, &rec, func(l lease) bool { return old[l.id] && !l.pinned })
	}
	return nil
}

// Pruned counts what Prune removed.
type Pruned struct{ Tokens, Transactions int }

// Prune forgets the transactions settled, and then the tokens spent, at or before the given time.
func Prune(ctx context.Context, s store.Store, tms string, by store.Time) (total Pruned, err error) {
	do := func(op *forget) error {
		op.by = by
		err := s.Do(ctx, tms, op)
		if err == nil {
			total.Tokens += op.Tokens
			total.Transactions += op.Transactions
		}
		return err
	}
	for page, err := range Pages(ctx, s, store.RecordQuery{TMS: tms, Closed: true, DueBy: by, Limit: upkeepPage}) {
		if err == nil {
			err = do(&forget{records: page})
		}
		if err != nil {
			return total, err
		}
	}
	q := store.TokenQuery{TMS: tms, Order: store.Spent, Limit: 16 * upkeepPage}
	for read := q.Limit; read == q.Limit && err == nil; {
		var op forget
		var last token.Token
		read = 0
		err = s.Tokens(ctx, q, func(row *store.Row, _ store.Time) bool {
			if read, last = read+1, row.Token; row.SpentAt <= by {
				op.ids = append(op.ids, row.ID)
			}
			return true
		})
		if q.After = &last; err == nil && len(op.ids) > 0 {
			err = do(&op)
		}
	}
	return total, err
}

type forget struct {
	records []store.Record
	ids     []token.ID
	by      store.Time
	Pruned
}

func (f *forget) Plan() store.Plan { return store.Plan{Rows: len(f.records) + len(f.ids)} }

func (f *forget) Apply(v store.View) error {
	f.Pruned = Pruned{}
	for i := range f.records {
		switch rec := v.Record(f.records[i].Key); {
		case !rec.Closed || rec.Due > f.by:
		case rec.RefOf == "":
			v.PutRecord(store.Record{Key: rec.Key})
			f.Transactions++
			if rec.Ref != "" && v.Record(txKey(rec.Ref)).RefOf == rec.Name {
				v.PutRecord(store.Record{Key: txKey(rec.Ref)})
			}
		case v.Record(txKey(rec.RefOf)).Ref != rec.Name:
			v.PutRecord(store.Record{Key: rec.Key})
		}
	}
	for _, row := range load(v, nil, f.ids) {
		if row.Spender != "" && row.SpentAt <= f.by {
			v.PutToken(store.Row{Token: row.Token})
			f.Tokens++
		}
	}
	return nil
}
