// Package upkeep walks a store in small steps, beside payments: it tidies, prunes and measures.
package upkeep

import (
	"context"
	"slices"

	"github.com/earmark-go/earmark/internal/commit"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// pageSize and stepTokens keep one step small enough to share a batch with payments.
const pageSize, stepTokens = 128, 512

// group is whose share of a batch the steps take.
const group = "\x00upkeep"

// Tidy clears expired leases out of the rows of one TMS, or of all if tms is empty.
func Tidy(ctx context.Context, s *commit.Store, tms string) error {
	now, err := commit.Do(ctx, s, commit.Op{TMS: tms, Group: group}, rules.Clock)
	if err != nil {
		return err
	}
	for page, err := range s.Pages(ctx, store.Query{Kind: rules.KindTx, TMS: tms, UntilBy: now, Limit: pageSize}) {
		if err != nil {
			return err
		}
		for _, step := range steps(page) {
			if _, err := commit.Do(ctx, s, commit.Op{TMS: step[0].TMS, Group: group}, rules.Tidy(namesOf(step)).Apply); err != nil {
				return err
			}
		}
	}
	return nil
}

// EndDated ends the leases that dated claims made at or before the given time, unless they are pinned.
func EndDated(ctx context.Context, s *commit.Store, tms string, by store.Time) error {
	for page, err := range s.Pages(ctx, store.Query{Kind: rules.KindTx, TMS: tms, AtBy: by, Limit: pageSize}) {
		if err != nil {
			return err
		}
		page = slices.DeleteFunc(page, func(row *store.Row) bool {
			summary, err := rules.Summarize(row)
			return err == nil && !summary.Dated
		})
		for _, step := range steps(page) {
			if _, err := commit.Do(ctx, s, commit.Op{TMS: tms, Group: group}, rules.EndDated{Txs: namesOf(step), By: by}.Apply); err != nil {
				return err
			}
		}
	}
	return nil
}

// Prune forgets the transactions, then the spent tokens and then the events whose history began at or before
// all.By. The first step that forgets anything writes the event.
func Prune(ctx context.Context, s *commit.Store, op commit.Op, all rules.Prune) (total rules.Pruned, _ error) {
	op.Group = group
	take := func(step rules.Prune) (rules.Pruned, error) {
		step.By, step.Reason, step.Record = all.By, all.Reason, total == rules.Pruned{}
		got, err := commit.Do(ctx, s, op, step.Apply)
		if err == nil {
			total = rules.Pruned{Tokens: total.Tokens + got.Tokens, Transactions: total.Transactions + got.Transactions, Events: total.Events + got.Events}
		}
		return got, err
	}
	for _, kind := range []store.Kind{rules.KindTx, store.Token} {
		for page, err := range s.Pages(ctx, store.Query{Kind: kind, Archived: true, TMS: op.TMS, AtBy: all.By, Limit: pageSize}) {
			if err != nil {
				return total, err
			}
			step := rules.Prune{Txs: namesOf(page)}
			if kind == store.Token {
				step = rules.Prune{IDs: idsOf(page)}
			}
			if _, err := take(step); err != nil {
				return total, err
			}
		}
	}
	for {
		got, err := take(rules.Prune{Events: pageSize})
		if err != nil || got.Events < pageSize {
			return total, err
		}
	}
}

// steps splits transactions' records into runs of one TMS that list at most stepTokens. A larger one goes alone.
func steps(records []*store.Row) (all [][]*store.Row) {
	tokens := 0
	for i, row := range records {
		summary, _ := rules.Summarize(row) // The step reports a record that is malformed.
		if i == 0 || row.TMS != records[i-1].TMS || tokens+summary.Listed > stepTokens {
			all, tokens = append(all, nil), 0
		}
		all[len(all)-1], tokens = append(all[len(all)-1], row), tokens+summary.Listed
	}
	return all
}

func namesOf(rows []*store.Row) []string {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row.Name
	}
	return names
}

func idsOf(rows []*store.Row) []token.ID {
	ids := make([]token.ID, len(rows))
	for i, row := range rows {
		ids[i] = row.ID()
	}
	return ids
}
