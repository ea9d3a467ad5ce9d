package rules

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// ErrLost is the error of a Claim that could not have all its picks.
var ErrLost = errors.New("a picked token was taken")

// Pick is a token that the picker believes to be free.
type Pick struct {
	token.Token
	// Version is that of the row, if the picker is sure of it.
	Version int64
}

// Claim leases picked tokens to a transaction, all or none. Without picks it only asks how the
// transaction stands: it fails if that is settled, repeats a request with the same key, or sets Holds.
type Claim struct {
	Tx string
	// ID is a random number, not zero, by which Undo knows this claim.
	ID     uint64
	Wallet string
	Type   token.Type
	Picks  []Pick
	TTL    time.Duration
	// Key, if set, makes the claim repeatable for the same Params.
	Key, Params string
	// Quota, if set, is the most tokens that the wallet may have held.
	Quota int
	// Borrow says that the tokens are in the application's table, so need not be deposited.
	Borrow bool
	// SpareExpired leaves a token whose lease has expired with its holder.
	SpareExpired bool
	// Dated notes the time of the claim, for EndDated.
	Dated bool
	// Quick accepts the loss of a token that may only have changed: the caller has others to pick.
	Quick bool
	// Queued, on a claim without picks, is how long the request is going to wait.
	Queued time.Duration
	// Change is the advice to keep with Key.
	Change []token.Quantity

	Claimed
	guesses map[token.ID]int
}

// Claimed is the outcome of a Claim.
type Claimed struct {
	Expires store.Time
	// Repeated holds the tokens of an earlier claim with the same key, and RepeatedChange its advice.
	// The picks were then not taken.
	Repeated       []token.Token
	RepeatedChange []token.Quantity
	// Holds is set by a claim without picks if the transaction holds tokens.
	Holds bool
	// Lost are the picks that could not be had, as they are now. Doubted are those that nobody looked at.
	Lost    []store.Change
	Doubted []token.ID
}

// Plan implements store.Op.
func (c *Claim) Plan() store.Plan {
	if len(c.Picks) == 0 {
		return store.Plan{Group: c.Wallet, Rows: 1}
	}
	return store.Plan{Group: c.Wallet, Rows: len(c.Picks) + 1, Claim: c}
}

// Apply implements store.Op.
func (c *Claim) Apply(v store.View) error {
	c.Claimed = Claimed{}
	now := v.Now()
	var rec store.Record
	if err := openTx(v, c.Tx, &rec); err != nil {
		return err
	}
	if c.Key != "" {
		if err := c.repeat(v, &rec); err != nil || c.Repeated != nil {
			return err
		}
	}
	if len(c.Picks) == 0 {
		c.Holds = slices.ContainsFunc(leased(v, nil, &rec), func(row store.Row) bool { return row.Held(now) })
		if c.Queued > 0 {
			v.Want(c.Wallet, c.Type, now.Add(c.Queued))
		}
		return nil
	}

	request := store.Request{ID: c.ID}
	if c.Key != "" {
		request.Key, request.Params, request.Change = c.Key, c.Params, slices.Clone(c.Change)
	}
	if c.Dated {
		request.At = now
	}
	g, expires := newGrant(len(c.Picks)), now.Add(c.TTL)
	for i := range c.Picks {
		pick := &c.Picks[i]
		row := v.Token(pick.ID)
		if c.Borrow && row.Origin != store.Deposited {
			row.Token, row.Origin = pick.Token, store.Borrowed
		}
		// A Locker may be asked for a bare id, which matches whatever the row says.
		switch differs := pick.Type != "" && row.Token != pick.Token; {
		case differs || row.State() == store.Gone || row.Held(now) || c.SpareExpired && row.Holder != "":
			is := row.Change("")
			if differs {
				is.Token, is.State = pick.Token, store.Gone
			}
			c.Lost = append(c.Lost, is)
		case c.Lost == nil:
			g.give(v, &row, c.Tx, expires, &request)
		}
	}
	if c.Lost != nil {
		return ErrLost
	}
	c.Expires = expires
	return g.record(v, &rec, expires, c.Quota)
}

// repeat sets Repeated if an earlier claim with the same key still holds its tokens. If it holds none,
// it is taken off rec.
func (c *Claim) repeat(v store.View, rec *store.Record) error {
	i := slices.IndexFunc(rec.Requests, func(r store.Request) bool { return r.Key == c.Key })
	if i < 0 {
		return nil
	}
	rec.Requests = slices.Clone(rec.Requests)
	earlier := &rec.Requests[i]
	rows := slices.DeleteFunc(load(v, nil, earlier.Tokens), func(row store.Row) bool { return !holds(c.Tx, &row, v.Now()) })
	switch {
	case len(rows) == 0:
		earlier.Key = ""
		return nil
	case earlier.Params != c.Params:
		return fmt.Errorf("%w: key %q was used in transaction %q with other parameters", token.ErrConflict, c.Key, c.Tx)
	case earlier.Partial || len(rows) < len(earlier.Tokens):
		return fmt.Errorf("%w: transaction %q no longer holds all that key %q selected", token.ErrLeaseLost, c.Tx, c.Key)
	}
	for i := range rows {
		if err := usable(&rows[i]); err != nil {
			return err
		}
	}
	// The first caller may have given up. Its undo must not take the tokens from this one.
	earlier.ID = 0
	v.PutRecord(*rec)
	c.Repeated, c.RepeatedChange, c.Expires = tokensOf(rows), earlier.Change, earliest(rows)
	return nil
}

// Guess implements store.Claim.
func (c *Claim) Guess(id token.ID) (store.Row, bool) {
	i := c.find(id)
	switch {
	case i < 0:
		return store.Row{}, false
	case c.Borrow || c.Picks[i].Version == 0:
		return store.Row{Token: token.Token{ID: id}}, true
	}
	return store.Row{Token: c.Picks[i].Token, Version: c.Picks[i].Version, Origin: store.Deposited}, true
}

func (c *Claim) find(id token.ID) int {
	if len(c.Picks) <= 16 {
		return slices.IndexFunc(c.Picks, func(p Pick) bool { return p.ID == id })
	}
	if c.guesses == nil {
		c.guesses = make(map[token.ID]int, len(c.Picks))
		for i := range c.Picks {
			c.guesses[c.Picks[i].ID] = i + 1
		}
	}
	return c.guesses[id] - 1
}

// Missed implements store.Claim.
func (c *Claim) Missed(ids []token.ID) error {
	if !c.Quick {
		return nil
	}
	c.Claimed = Claimed{Doubted: ids}
	return ErrLost
}

// Undo implements store.Claim.
func (c *Claim) Undo() store.Op { return &Undo{Tx: c.Tx, ID: c.ID, Rows: len(c.Picks)} }
