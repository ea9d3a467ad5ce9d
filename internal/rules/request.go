package rules

import (
	"hash/crc32"
	"slices"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// ownRequests is how many requests a transaction's own record keeps. Further ones are spread over 256 pages, so
// that a transaction of thousands does not rewrite them all with each.
const ownRequests = 8

// request is what one select or lock took from one wallet.
type request struct {
	// Serial is in the rows of the tokens that are still held under this request.
	Serial uint32     `json:"serial,omitempty"`
	Wallet string     `json:"wallet,omitempty"`
	Tokens []token.ID `json:"tokens"`
	// Claim lets the request be undone. It is zero once someone is known to rely on the tokens.
	Claim uint64 `json:"id,omitempty"`
	// At is when a Locker's Lock made the request, unless it has been extended since.
	At store.Time `json:"at,omitempty"`

	// The rest let a select be repeated. Partial says that some of its tokens have left.
	Key     string           `json:"key,omitempty"`
	Params  string           `json:"params,omitempty"`
	Fee     token.Quantity   `json:"fee,omitzero"`
	Change  []token.Quantity `json:"change,omitempty"`
	Partial bool             `json:"partial,omitempty"`
}

// pageOf returns the page for a request, by its key if it has one.
func pageOf(key string, serial uint32) uint8 {
	if key == "" {
		return uint8(serial / (ownRequests + 1))
	}
	return uint8(crc32.ChecksumIEEE([]byte(key)))
}

func (v *View) pageKey(t *tx, page uint8) store.Key { return v.key(KindRequests, t.name, uint64(page)) }

// page reads one of t's pages. It changes only together with t's record.
func (v *View) page(t *tx, page uint8) []request {
	if !slices.Contains(t.Pages, page) {
		v.expectNew(v.pageKey(t, page))
		return nil
	}
	return bodyOf[[]request](v, v.glance(v.pageKey(t, page)))
}

func (v *View) putPage(t *tx, page uint8, requests []request) {
	if len(requests) == 0 {
		v.put(v.pageKey(t, page), nil)
		t.Pages = slices.DeleteFunc(slices.Clone(t.Pages), func(p uint8) bool { return p == page })
		return
	}
	v.put(v.pageKey(t, page), &store.Row{Body: &body[[]request]{requests}})
	if !slices.Contains(t.Pages, page) {
		t.Pages = append(slices.Clip(t.Pages), page)
	}
}

// requests returns all of t's requests.
func (v *View) requests(t *tx) []request {
	all := slices.Clip(t.Requests)
	for _, page := range t.Pages {
		all = append(all, v.page(t, page)...)
	}
	return all
}

// editRequests lets edit change each request in t's record and in the given pages. It reports whether it
// did, and drops a request by emptying its Tokens. The caller writes t.
func (v *View) editRequests(t *tx, pages []uint8, edit func(*request) bool) (changed bool) {
	editList := func(list []request) (kept []request, edited bool) {
		for _, r := range list {
			listed := len(r.Tokens)
			edited = edit(&r) || edited
			t.Listed += len(r.Tokens) - listed
			if len(r.Tokens) > 0 {
				kept = append(kept, r)
			}
		}
		return kept, edited
	}
	t.Requests, changed = editList(t.Requests)
	for _, page := range pages {
		kept, edited := editList(v.page(t, page))
		if edited {
			v.putPage(t, page, kept)
			changed = true
		}
	}
	return changed
}

// leased appends the rows of the tokens that are under r, also those whose lease has expired.
func (v *View) leased(rows []store.Row, t *tx, r *request) []store.Row {
	for _, id := range r.Tokens {
		if row := v.token(id); row.Holder == t.name && row.Serial == r.Serial && !row.Archived {
			rows = append(rows, row)
		}
	}
	return rows
}

// holding returns the rows of all that t holds now.
func (v *View) holding(t *tx) (rows []store.Row) {
	for _, r := range v.requests(t) {
		rows = v.leased(rows, t, &r)
	}
	return slices.DeleteFunc(rows, func(row store.Row) bool { return !v.held(&row) })
}

// give leases rows to t until the given time, under one request like r for each run of one wallet's tokens.
// The caller writes t.
func (v *View) give(t *tx, rows []store.Row, until store.Time, r request) {
	for len(rows) > 0 {
		run := 1
		for run < len(rows) && rows[run].Wallet == rows[0].Wallet {
			run++
		}
		t.Serial++
		r.Serial, r.Wallet, r.Tokens = t.Serial, rows[0].Wallet, idsOf(rows[:run])
		for i := range run {
			row := &rows[i]
			row.Holder, row.Until, row.Serial = t.name, until, r.Serial
			v.putToken(*row)
		}
		v.addRequest(t, r)
		rows = rows[run:]
	}
	if until != store.Forever {
		t.due, v.until = max(t.due, until), min(v.until, until)
	}
}

func (v *View) addRequest(t *tx, r request) {
	t.Listed += len(r.Tokens)
	t.addWallet(r.Wallet)
	if len(t.Requests) < ownRequests {
		t.Requests = append(slices.Clip(t.Requests), r)
		return
	}
	var moved []request
	if r.Key == "" {
		// Those without a key may be on any page, so they leave together and the next few write none.
		moved = slices.DeleteFunc(slices.Clone(t.Requests), func(r request) bool { return r.Key != "" })
		t.Requests = slices.DeleteFunc(slices.Clone(t.Requests), func(r request) bool { return r.Key == "" })
	}
	page := pageOf(r.Key, r.Serial)
	v.putPage(t, page, slices.Concat(v.page(t, page), moved, []request{r}))
}

// room returns how many more tokens t may hold under a cap, or at least want of them. Zero is no cap. The
// tokens are read only when the count of those listed is not enough to tell.
func (v *View) room(t *tx, maxInputs, want int) int {
	if maxInputs == 0 || t.Listed+want <= maxInputs {
		return want
	}
	return max(0, maxInputs-len(v.holding(t)))
}
