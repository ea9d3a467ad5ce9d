package postgres

import (
	"context"
	"slices"

	"github.com/earmark-go/earmark/internal/sqlstore"
)

// check says which of a batch's rows are looked at before it is written. Any other row that is not as
// guessed costs the whole batch a second try, but looking costs a third as much as writing.
type check uint8

const (
	checkNothing check = iota
	checkClaims
	checkAll
)

// wariness is for how many more batches each check is made. A wrong guess seldom comes alone.
type wariness struct{ claims, all int }

func (w *wariness) next() check {
	w.claims, w.all = max(w.claims-1, 0), max(w.all-1, 0)
	switch {
	case w.all > 0:
		return checkAll
	case w.claims > 0:
		return checkClaims
	}
	return checkNothing
}

func (w *wariness) learn(b *sqlstore.Batch, reply *sqlstore.Reply) {
	// After so many batches, the checks have cost about as much as a second try.
	const claimBatches, allBatches = 16, 4
	for _, op := range reply.Failed {
		if slices.ContainsFunc(reply.Missed, func(i int) bool { return b.Tokens[i].Op == op && claims(&b.Tokens[i]) }) {
			w.claims = claimBatches
		} else {
			w.all = allBatches
		}
	}
}

func (b *backend) Swap(ctx context.Context, batch *sqlstore.Batch) (sqlstore.Reply, error) {
	conn, err := b.pool.Acquire(ctx)
	if err != nil {
		return sqlstore.Reply{}, err
	}
	defer conn.Release()
	// A row that is busy has probably changed, and two batches may each wait for the other's.
	r := request{layout: layOut(batch, &b.places), idle: batch.Empty(), seen: b.seen, check: b.wariness.next(), patience: "10ms"}
	out, err := b.write(ctx, conn.Conn(), &r)
	if err == nil && !out.written && !r.idle {
		// Now only inserts wait, and one that meets a long import must not hold up the rest for long.
		r.layout, r.check, r.patience = layOut(batch, &b.places), checkAll, "250ms"
		out, err = b.write(ctx, conn.Conn(), &r)
	}
	if err != nil {
		return sqlstore.Reply{}, b.classify(err, true)
	}
	if b.seen = out.seen; !out.written {
		out.Failed, out.Missed = batch.Ops(), nil
		return out.Reply, nil
	}
	b.wariness.learn(batch, &out.Reply)
	b.places.remember(batch, &out)
	return out.Reply, nil
}
