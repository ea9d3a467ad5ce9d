package earmark

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/access"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// LeasesRequest lists live leases. A filter that is left zero matches all.
type LeasesRequest struct {
	TMS    token.TMSID
	Wallet string
	Tx     string
	Pinned *bool
	// Displaced lists only the transactions in that state.
	Displaced bool
	OlderThan time.Duration
	// Limit is the page's size, and Next is from the page before.
	Limit int
	Next  string
}

// Lease is all that one transaction holds.
type Lease struct {
	Tx     string        `json:"tx"`
	Tokens []token.Token `json:"tokens"`
	// Pinned says that some of the tokens are, or that it is Displaced, in which case it may hold none.
	Pinned    bool      `json:"pinned"`
	Displaced bool      `json:"displaced,omitempty"`
	By        string    `json:"by,omitempty"`
	Ref       string    `json:"ref,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	// ExpiresAt is when the first token comes free. It is zero if all are pinned.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

// LeasePage is one page of leases. Next is empty on the last.
type LeasePage struct {
	Leases []Lease `json:"leases"`
	Next   string  `json:"next,omitempty"`
}

// Leases lists the transactions that hold tokens, oldest first.
func (e *Earmark) Leases(ctx context.Context, r LeasesRequest) (LeasePage, error) {
	var at leaseCursor
	size, err := openPage(r.Limit, r.Next, &at)
	if err != nil {
		return LeasePage{}, err
	}
	if token.CheckText("", at.Tx) != nil {
		return LeasePage{}, errCursor
	}
	if r.OlderThan < 0 {
		return LeasePage{}, fmt.Errorf("%w: olderThan is negative", token.ErrInvalid)
	}
	filters, err := query(ctx, r.TMS, r.Wallet, "")
	if err != nil {
		return LeasePage{}, err
	}
	page := LeasePage{Leases: []Lease{}}
	if r.Tx != "" {
		err := e.addLeases(ctx, &page, &r, rules.LookUpTxs{Names: []string{r.Tx}}, rules.CheckTx(r.Tx))
		return page, err
	}

	now, err := do(ctx, e, r.TMS, lookUps, rules.Clock)
	if err != nil {
		return LeasePage{}, err
	}
	search := leaseSearch{e, &r, filters.TMS, access.Of(ctx).Scope, at, now}
	if r.Wallet != "" {
		search.wallets = access.NewScope(r.Wallet)
	}
	for names, err := range search.candidates(ctx) {
		if err != nil {
			return LeasePage{}, err
		}
		for some := range slices.Chunk(names, min(size+1, DefaultPageSize)) {
			if err := e.addLeases(ctx, &page, &r, rules.LookUpTxs{Names: some, Filter: true}); err != nil {
				return LeasePage{}, err
			}
			if len(page.Leases) > size {
				page.Leases = page.Leases[:size]
				last := page.Leases[size-1]
				page.Next, err = closePage(leaseCursor{store.Time(last.CreatedAt.UnixNano()), last.Tx})
				return page, err
			}
		}
	}
	return page, nil
}

// addLeases appends those of some transactions that r asks for.
func (e *Earmark) addLeases(ctx context.Context, page *LeasePage, r *LeasesRequest, look rules.LookUpTxs, checks ...error) error {
	found, err := do(ctx, e, r.TMS, lookUps, look.Apply, checks...)
	newest := e.store.Now().Add(-r.OlderThan)
	for i := range found {
		tx := &found[i]
		lease := leaseOf(tx)
		inWallet := r.Wallet == "" || tx.Displaced && slices.Contains(tx.Wallets, r.Wallet) ||
			slices.ContainsFunc(lease.Tokens, func(t token.Token) bool { return t.Wallet == r.Wallet })
		switch {
		case len(tx.Held) == 0 && !tx.Displaced, !inWallet, r.Displaced && !tx.Displaced:
		case r.OlderThan > 0 && tx.Created > newest, r.Pinned != nil && *r.Pinned != lease.Pinned:
		default:
			page.Leases = append(page.Leases, lease)
		}
	}
	return err
}

func leaseOf(tx *rules.TxStatus) Lease {
	lease := Lease{Tx: tx.Name, Tokens: []token.Token{}, Pinned: tx.Displaced, Displaced: tx.Displaced, By: tx.By, Ref: tx.Ref, CreatedAt: tx.Created.UTC()}
	until := store.Forever
	for i := range tx.Held {
		row := &tx.Held[i]
		lease.Tokens, lease.Pinned, until = append(lease.Tokens, row.Token()), lease.Pinned || row.Pinned(), min(until, row.Until)
	}
	lease.ExpiresAt = expiry(until)
	return lease
}

// TxRequest names a transaction by its id or its ref.
type TxRequest struct {
	TMS token.TMSID
	Tx  string
}

// TxStatus tells a worker where a transaction stands.
type TxStatus struct {
	Tx    string `json:"tx"`
	State State  `json:"state"`
	// Inputs are the tokens that it has spent, or else those that it has pinned, or else those that it holds.
	Inputs  []token.ID `json:"inputs"`
	Outputs []token.ID `json:"outputs"`
	// Refs are the versions that were submitted and not given up, oldest first. SettledRef is the one that
	// the ledger accepted. Ref is that one, or else the latest.
	Ref        string   `json:"ref,omitempty"`
	Refs       []string `json:"refs,omitempty"`
	SettledRef string   `json:"settledRef,omitempty"`
	// RefInputs has the inputs that each of Refs was pinned with, until the transaction is settled.
	RefInputs map[string][]token.ID `json:"refInputs,omitempty"`
	// By is the transaction whose settle displaced this one.
	By string `json:"by,omitempty"`
}

// Tx looks a transaction up. One that is unknown, or whose leases have all ended, is in StateNone.
func (e *Earmark) Tx(ctx context.Context, r TxRequest) (TxStatus, error) {
	found, err := do(ctx, e, r.TMS, groupOf(ctx), rules.LookUpTxs{Names: []string{r.Tx}}.Apply, rules.CheckTx(r.Tx))
	if err != nil {
		return TxStatus{}, err
	}
	tx := &found[0]
	status := TxStatus{Tx: tx.Name, Inputs: listed(tx.Inputs), Outputs: listed(tx.Outputs), Ref: tx.Ref, Refs: tx.Refs, RefInputs: tx.RefInputs, By: tx.By}
	switch {
	case tx.Settled:
		status.State, status.SettledRef = StateSettled, tx.Ref
		if tx.Ref == "" && len(tx.Refs) > 0 {
			status.Ref = tx.Refs[len(tx.Refs)-1]
		}
	case tx.Displaced:
		status.State = StateDisplaced
	case len(tx.Held) == 0:
		status.State = StateNone
	case leaseOf(tx).Pinned:
		status.State = StatePinned
	default:
		status.State = StateLeased
	}
	for i := range tx.Held {
		if tx.Held[i].Pinned() || status.State == StateLeased {
			status.Inputs = append(status.Inputs, tx.Held[i].ID())
		}
	}
	return status, nil
}
