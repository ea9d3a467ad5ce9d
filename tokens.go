package earmark

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// scanPage is the most rows that are read at once in search of a page's matches.
const scanPage = 65_536

// TokensRequest lists tokens. A filter that is left zero matches all.
type TokensRequest struct {
	TMS    token.TMSID
	Wallet string
	Type   token.Type
	State  State
	ID     token.ID
	// Limit is the page's size, and Next is from the page before.
	Limit int
	Next  string
}

// TokenStatus is a token and where it stands. One that was spent ahead of its deposit has only its id.
type TokenStatus struct {
	token.Token
	State     State     `json:"state"`
	Holder    string    `json:"holder,omitempty"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	Spender   string    `json:"spender,omitempty"`
	SpentAt   time.Time `json:"spentAt,omitzero"`
	// Reason is why the token was frozen.
	Reason string `json:"reason,omitempty"`
}

// TokenPage is one page of tokens. Next is empty on the last.
type TokenPage struct {
	Tokens []TokenStatus `json:"tokens"`
	Next   string        `json:"next,omitempty"`
}

type tokenCursor struct {
	Spent bool         `json:"spent,omitempty"`
	After *token.Token `json:"after"`
}

// Tokens lists the unspent tokens by wallet, type and amount, and then the spent ones.
// Its pages are not one snapshot.
func (e *Earmark) Tokens(ctx context.Context, r TokensRequest) (TokenPage, error) {
	if !slices.Contains([]State{"", StateFree, StateLeased, StatePinned, StateFrozen, StateSpent}, r.State) {
		return TokenPage{}, fmt.Errorf("%w: state %.40q is not free, leased, pinned, frozen or spent", token.ErrInvalid, r.State)
	}
	q, err := query(ctx, r.TMS, r.Wallet, r.Type)
	if err != nil {
		return TokenPage{}, err
	}
	page := TokenPage{Tokens: []TokenStatus{}}
	scope := rules.ScopeOf(ctx)
	add := func(row *store.Row, now store.Time) {
		if (r.State == "" || r.State == stateOf(row, now)) && scope.Has(row.Wallet) {
			page.Tokens = append(page.Tokens, statusOf(row, now))
		}
	}
	if r.ID != (token.ID{}) {
		look := rules.Look{IDs: []token.ID{r.ID}}
		if err := e.look(ctx, r.TMS, &look, r.ID.Check()); err != nil {
			return TokenPage{}, err
		}
		if row := &look.Rows[0]; !row.Void() && r.matches(&row.Token) {
			add(row, look.Now)
		}
		return page, nil
	}

	at := tokenCursor{Spent: r.State == StateSpent}
	size, err := openPage(r.Limit, r.Next, &at)
	if err != nil {
		return TokenPage{}, err
	}
	if t := at.After; t != nil && (!r.matches(t) || token.CheckText("", t.Wallet) != nil || token.CheckText("", string(t.Type)) != nil) {
		return TokenPage{}, errCursor
	}
	// One more than the page holds is looked for, to know whether there is a next.
	for q.Limit = size + 1; len(page.Tokens) <= size; q.Limit = min(4*q.Limit, scanPage) {
		if q.After = at.After; at.Spent {
			q.Order = store.Spent
		}
		read, last := 0, token.Token{}
		err := e.store.Tokens(ctx, q, func(row *store.Row, now store.Time) bool {
			add(row, now)
			read, last = read+1, row.Token
			return len(page.Tokens) <= size
		})
		switch {
		case err != nil:
			return TokenPage{}, err
		case read == q.Limit || len(page.Tokens) > size:
			at.After = &last
		case at.Spent || r.State != "":
			return page, nil
		default:
			at = tokenCursor{Spent: true}
		}
	}
	page.Tokens = page.Tokens[:size]
	last := page.Tokens[size-1]
	page.Next, err = closePage(tokenCursor{last.State == StateSpent, &last.Token})
	return page, err
}

func (r *TokensRequest) matches(t *token.Token) bool {
	return (r.Wallet == "" || t.Wallet == r.Wallet) && (r.Type == "" || t.Type == r.Type)
}

func statusOf(row *store.Row, now store.Time) TokenStatus {
	status := TokenStatus{Token: row.Token, State: stateOf(row, now), Spender: row.Spender, Reason: row.Reason}
	if row.Held(now) {
		status.Holder, status.ExpiresAt = row.Holder, expiry(row.Until())
	}
	if row.Spender != "" {
		status.SpentAt = row.SpentAt.UTC()
	}
	return status
}
