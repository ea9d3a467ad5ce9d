package engine

import (
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// tally turns one read of a wallet, largest token first, into verdicts.
type tally struct {
	// rows has at least keep tokens, and enough free ones for the highest cap. Smaller tokens could only
	// matter to the total, so they are added to rest.
	rows           []store.Change
	keep, freeLeft int
	rest           token.Quantity
	// restOf is the part of rest that each asking transaction holds.
	restOf map[string]token.Quantity

	holders map[string]bool
	figures map[view]figures
}

// view is what a verdict depends on besides the amount.
type view struct {
	tx        string
	maxInputs int
}

type figures struct {
	// free and best are the most that maxInputs tokens pay: free ones, and any but the transaction's own.
	free, best token.Quantity
	total, own token.Quantity
	// capped says that maxInputs free tokens were read, so that no smaller one can add to free.
	capped bool
}

func newTally(questions []question, keep int) *tally {
	t := &tally{keep: keep, restOf: map[string]token.Quantity{}, figures: map[view]figures{}}
	for _, q := range questions {
		t.freeLeft = max(t.freeLeft, q.maxInputs)
		t.restOf[q.tx] = token.Quantity{}
	}
	return t
}

func (t *tally) add(c store.Change) {
	switch {
	case c.State == store.Gone:
	case t.freeLeft > 0 || len(t.rows) < t.keep:
		t.rows = append(t.rows, c)
		if c.Until == 0 {
			t.freeLeft--
		}
	default:
		t.rest = t.rest.Add(c.Amount)
		if own, asks := t.restOf[c.Holder]; asks {
			t.restOf[c.Holder] = own.Add(c.Amount)
		}
	}
}

// judge returns nil if the verdict depends on tokens that were not read. It says "locked" also if the
// free tokens would do: a request that was not served has lost them to another since.
func (t *tally) judge(q question, complete bool) (verdict *token.FundsError, own token.Quantity) {
	f := t.figuresFor(view{q.tx, q.maxInputs})
	covers := func(sum token.Quantity) bool { return sum.Cmp(q.amount) >= 0 }
	verdict = &token.FundsError{Requested: q.amount}
	switch {
	case !covers(f.free) && !complete && !f.capped:
		return nil, f.own
	case covers(f.best):
		verdict.Verdict = token.SelectorSufficientButLockedFunds
		if !covers(f.free) {
			verdict.Most = f.free
		}
	case covers(f.total):
		verdict.Verdict, verdict.Most = token.ErrTooManyInputs, f.best
	case complete:
		verdict.Verdict, verdict.Most = token.SelectorInsufficientFunds, f.total
	default:
		return nil, f.own
	}
	return verdict, f.own
}

// figuresFor walks the rows once for all the transactions that hold none of them.
func (t *tally) figuresFor(v view) figures {
	if t.holders == nil {
		t.holders = map[string]bool{}
		for i := range t.rows {
			t.holders[t.rows[i].Holder] = true
		}
	}
	ownRest := t.restOf[v.tx]
	if !t.holders[v.tx] {
		v.tx = ""
	}
	f, known := t.figures[v]
	if !known {
		f = walk(t.rows, v)
		t.figures[v] = f
	}
	f.total = f.total.Add(t.rest).Sub(ownRest)
	return f
}

func walk(rows []store.Change, v view) (f figures) {
	free, others := 0, 0
	for i := range rows {
		c := &rows[i]
		if v.tx != "" && c.Holder == v.tx {
			f.own = f.own.Add(c.Amount)
			continue
		}
		f.total = f.total.Add(c.Amount)
		if others++; others <= v.maxInputs {
			f.best = f.total
		}
		if c.Until == 0 && free < v.maxInputs {
			f.free, free = f.free.Add(c.Amount), free+1
		}
	}
	f.capped = free == v.maxInputs
	return f
}

// Judge is a verdict in the making, for a request that is not made.
type Judge struct {
	q question
	t *tally
}

// NewJudge returns a Judge of a request by a transaction that holds nothing.
func NewJudge(amount token.Quantity, maxInputs int) Judge {
	q := question{&waiter{tx: "\x00"}, amount, maxInputs}
	return Judge{q, newTally([]question{q}, 0)}
}

// Add takes the wallet's next token. They must come largest first, and all of them.
func (j Judge) Add(row *store.Row, now store.Time) { j.t.add(live(row, "", now)) }

// Verdict returns the sentinel that the request would get without waiting, or nil if it would be
// served, and the most that could be paid at once.
func (j Judge) Verdict() (most token.Quantity, verdict error) {
	most = j.t.figuresFor(view{j.q.tx, j.q.maxInputs}).free
	if most.Cmp(j.q.amount) >= 0 {
		return most, nil
	}
	funds, _ := j.t.judge(j.q, true)
	return most, funds.Verdict
}
