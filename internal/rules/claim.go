package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Claim leases picked tokens to a transaction, all or none. Without parts it only asks how the transaction
// stands: it fails if that is settled, repeats a request with the same key, or says what it holds.
type Claim struct {
	Tx string
	// ID is a random number, not zero, by which Undo knows this claim.
	ID    uint64
	Parts []Part
	TTL   time.Duration
	// Key, if set, makes the claim repeatable for the same Params.
	Key, Params string
	// MaxInputs, if set, is the most tokens that the transaction may hold, and Quota the most that a wallet
	// may have held. Recounted says that the wallet's expired leases have just been taken off its count.
	MaxInputs, Quota int
	Recounted        bool

	// Borrow says that the tokens are in the application's table, so need not be deposited.
	Borrow bool
	// SpareExpired leaves a token whose lease has expired with its holder.
	SpareExpired bool
	// Dated notes the time of the claim, for EndDated.
	Dated bool
}

// Part is the pick from one wallet, and the advice that goes with it.
type Part struct {
	// Picks are the tokens as their source last described them. One without a Type matches whatever is stored.
	Picks  []*store.Row
	Fee    token.Quantity
	Change []token.Quantity
}

// Granted is a Part that a transaction holds.
type Granted struct {
	Tokens []token.Token
	Fee    token.Quantity
	Change []token.Quantity
}

// Claimed is the outcome of a Claim.
type Claimed struct {
	// Parts is nil unless the transaction has its tokens. With Repeat they are those of an earlier claim with
	// the same key, and the picks were not taken.
	Parts   []Granted
	Repeat  bool
	Expires store.Time

	// Lost are the picks that could not be had, as they are now.
	Lost []*store.Row
	// Holds is how many tokens the transaction has. It is set by a claim without parts, and by one that took
	// nothing because of MaxInputs.
	Holds int
	// Undoable are the IDs of the transaction's claims whose undo would free a token, and ClaimedAt is the time of
	// its latest claim. Both are set by a claim without parts.
	Undoable  []uint64
	ClaimedAt store.Time
	// Undoing says that this process is taking one of Undoable back. The rule leaves that to whoever commits it.
	Undoing bool
}

// Apply is the rule.
func (c *Claim) Apply(v *View) (Claimed, error) {
	v.expectNew(v.txKey(c.Tx))
	t, err := v.openTx(c.Tx)
	if err != nil {
		return Claimed{}, err
	}
	if c.Key != "" {
		earlier, err := c.repeat(v, t)
		if err != nil || earlier.Repeat {
			return earlier, err
		}
	}
	if len(c.Parts) == 0 {
		return Claimed{Holds: len(v.holding(t)), Undoable: v.undoable(t), ClaimedAt: t.ClaimedAt}, nil
	}
	rows, lost := c.read(v)
	if lost != nil {
		return Claimed{Lost: lost}, nil
	}
	if v.room(t, c.MaxInputs, len(rows)) < len(rows) {
		return Claimed{Holds: len(v.holding(t))}, nil
	}

	claimed, all := Claimed{Expires: v.now.Add(c.TTL), Parts: make([]Granted, len(c.Parts))}, rows
	if c.Key != "" {
		v.editKeyed(t, c.Key, func(r *request) { r.Key = "" })
	}
	countLeases(rows, c.Quota)
	for i, part := range c.Parts {
		r := request{Claim: c.ID}
		if c.Key != "" {
			r.Key, r.Params, r.Fee, r.Change = c.Key, c.Params, part.Fee, slices.Clone(part.Change)
		}
		if c.Dated {
			r.At = v.now
		}
		v.give(t, rows[:len(part.Picks)], claimed.Expires, r)
		claimed.Parts[i] = Granted{v.describeAll(rows[:len(part.Picks)]), part.Fee, part.Change}
		rows = rows[len(part.Picks):]
	}
	t.ClaimedAt = v.now
	v.putTx(t)
	return claimed, v.checkQuotas(all, c.Quota, c.Recounted)
}

// read returns the rows of all the picks, and apart those that cannot be had.
func (c *Claim) read(v *View) (rows []store.Row, lost []*store.Row) {
	rows = v.scratch(len(c.Parts[0].Picks))
	for _, part := range c.Parts {
		for _, pick := range part.Picks {
			if c.Borrow {
				v.expectNew(store.TokenKey(v.tms, pick.ID()))
			}
			row := v.token(pick.ID())
			found := row
			if c.Borrow && !row.Flags.Has(store.Deposited) {
				row.Wallet, row.Type, row.Amount = pick.Wallet, pick.Type, pick.Amount
				row.Flags |= store.Borrowed
			}
			differs := pick.Type != "" && row.Token() != pick.Token()
			gone := row.Archived || row.Flags.Has(store.Frozen) || !row.Flags.Has(store.Deposited) && !c.Borrow
			if differs || gone || v.held(&row) || c.SpareExpired && row.Holder != "" {
				lost = append(lost, new(found))
			}
			row.Body = nil
			rows = append(rows, row)
		}
	}
	return rows, lost
}

// repeat returns what an earlier claim with the same key got, if it still holds any of that.
func (c *Claim) repeat(v *View, t *tx) (Claimed, error) {
	earlier := v.keyed(t, c.Key)
	claimed, whole := Claimed{Repeat: true, Expires: store.Forever}, true
	var all []store.Row
	for _, r := range earlier {
		rows := slices.DeleteFunc(v.leased(nil, t, &r), func(row store.Row) bool { return !v.held(&row) })
		claimed.Parts = append(claimed.Parts, Granted{v.describeAll(rows), r.Fee, slices.Clone(r.Change)})
		all, whole = append(all, rows...), whole && !r.Partial && len(rows) == len(r.Tokens)
	}
	switch {
	case len(all) == 0:
		return Claimed{}, nil
	case earlier[0].Params != c.Params:
		return Claimed{}, fmt.Errorf("%w: key %q was used in transaction %q with other parameters", token.ErrConflict, c.Key, c.Tx)
	case !whole:
		return Claimed{}, fmt.Errorf("%w: transaction %q no longer holds all that key %q selected", token.ErrLeaseLost, c.Tx, c.Key)
	}
	for i := range all {
		if err := usable(&all[i]); err != nil {
			return Claimed{}, err
		}
	}
	if earlier[0].Claim != 0 {
		// The first caller may have given up. Its undo must not take the tokens from this one.
		v.editKeyed(t, c.Key, func(r *request) { r.Claim = 0 })
		v.putTx(t)
	}
	claimed.Expires = firstExpiry(all)
	return claimed, nil
}

// keyed returns t's requests with a key, in the order in which they were made.
func (v *View) keyed(t *tx, key string) []request {
	var found []request
	for _, list := range [][]request{t.Requests, v.keyedPage(t, key)} {
		for _, r := range list {
			if r.Key == key {
				found = append(found, r)
			}
		}
	}
	slices.SortFunc(found, func(a, b request) int { return cmp.Compare(a.Serial, b.Serial) })
	return found
}

func (v *View) keyedPage(t *tx, key string) []request {
	if page := pageOf(key, 0); slices.Contains(t.Pages, page) {
		return v.page(t, page)
	}
	return nil
}

func (v *View) editKeyed(t *tx, key string, edit func(*request)) {
	var pages []uint8
	if v.keyedPage(t, key) != nil {
		pages = []uint8{pageOf(key, 0)}
	}
	v.editRequests(t, pages, func(r *request) bool {
		if r.Key != key {
			return false
		}
		edit(r)
		return true
	})
}

// Undo returns the rule that takes the claim back, or keeps it from landing late.
func (c *Claim) Undo() Undo { return Undo{Tx: c.Tx, ID: c.ID} }
