package earmark

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/earmark-go/earmark/internal/access"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
)

const (
	// recordStep is how many rows are read at once in search of leases.
	recordStep = 1000
	// fewRecords is how many open transactions of a TMS are read in preference to a wallet's tokens, which may be
	// far more.
	fewRecords = 256
)

// leaseCursor is a transaction's place in a list of leases.
type leaseCursor struct {
	Created store.Time `json:"created"`
	Tx      string     `json:"tx"`
}

func (c leaseCursor) compare(other leaseCursor) int {
	return cmp.Or(cmp.Compare(c.Created, other.Created), cmp.Compare(c.Tx, other.Tx))
}

// leaseSearch finds the transactions that may be on a page of leases, without looking each one up.
type leaseSearch struct {
	*Earmark
	request *LeasesRequest
	tms     string
	// wallets are those that are asked for, or nil for all.
	wallets access.Scope
	after   leaseCursor
	now     store.Time
}

// candidates yields their names, oldest first.
func (s *leaseSearch) candidates(ctx context.Context) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		if s.wallets != nil {
			yield(s.ofWallets(ctx))
			return
		}
		for records, err := range s.store.Pages(ctx, s.records(s.after, recordStep)) {
			more := yield(namesOf(s.matching(records)), err)
			if !more {
				return
			}
		}
	}
}

func (s *leaseSearch) records(after leaseCursor, limit int) store.Query {
	return store.Query{Kind: rules.KindTx, TMS: s.tms, Limit: limit, After: &store.Row{Key: store.Key{TMS: s.tms, Name: after.Tx}, At: after.Created}}
}

// ofWallets returns all the candidates of some wallets. Those of the same age come by name, so that the order
// does not depend on how they were found.
func (s *leaseSearch) ofWallets(ctx context.Context) ([]string, error) {
	var records []*store.Row
	_, err := s.store.List(ctx, s.records(leaseCursor{Created: s.after.Created}, fewRecords), func(row *store.Row) bool {
		records = append(records, row)
		return true
	})
	found := s.matching(records)
	if len(records) == fewRecords {
		found, err = s.holders(ctx)
	}
	found = slices.DeleteFunc(found, func(c leaseCursor) bool { return c.compare(s.after) <= 0 })
	slices.SortFunc(found, leaseCursor.compare)
	return namesOf(found), err
}

// matching leaves out the records that rule their transactions out. A pin that came ahead of the deposit names no wallet.
func (s *leaseSearch) matching(records []*store.Row) (found []leaseCursor) {
	r := s.request
	wanted := func(wallet string) bool { return wallet == "" || s.wallets.Has(wallet) }
	for _, row := range records {
		tx, err := rules.Summarize(row) // The look-up reports a record that is malformed.
		needsPin := row.Until <= s.now || r.Displaced || r.Pinned != nil && *r.Pinned
		if err != nil || (!needsPin || tx.PinnedAt != 0) && (len(tx.Wallets) == 0 || slices.ContainsFunc(tx.Wallets, wanted)) {
			found = append(found, leaseCursor{row.At, row.Name})
		}
	}
	return found
}

// holders returns the transactions that hold the wallets' tokens or are displaced, and reads nothing of other wallets.
func (s *leaseSearch) holders(ctx context.Context) (found []leaseCursor, _ error) {
	names := map[string]bool{}
	for _, wallet := range s.wallets {
		for _, q := range []store.Query{{Kind: store.Token, UntilAfter: s.now}, {Kind: rules.KindDisplaced}} {
			q.TMS, q.Wallet = s.tms, &wallet
			_, err := s.store.List(ctx, q, func(row *store.Row) bool {
				names[cmp.Or(row.Holder, row.Name)] = true
				return true
			})
			if err != nil {
				return nil, err
			}
		}
	}
	for some := range slices.Chunk(slices.Collect(maps.Keys(names)), recordStep) {
		holders, err := do(ctx, s.Earmark, s.request.TMS, lookUps, rules.LookUpHolders(some).Apply)
		if err != nil {
			return nil, err
		}
		for name, holder := range holders {
			found = append(found, leaseCursor{holder.Created, name})
		}
	}
	return found, nil
}

func namesOf(txs []leaseCursor) []string {
	names := make([]string, len(txs))
	for i := range txs {
		names[i] = txs[i].Tx
	}
	return names
}
