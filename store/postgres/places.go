package postgres

import (
	"hash/maphash"
	"math/rand/v2"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
)

// places remembers where in their tables this replica's swaps have put rows. Going straight
// there saves about a fifth of the database's work. A place that is wrong only makes its op fail like any
// wrong guess.
type places struct {
	known sqlstore.Memo[uint64, pgtype.TID]
}

var placeSeed = maphash.MakeSeed()

// versionKey stands for one version of one token. Tokens that came together have versions close together.
func versionKey(row *store.Row) uint64 {
	return maphash.Comparable(placeSeed, row.ID) + uint64(row.Version) //nolint:gosec // Any bits will do.
}

// hints are the places of the last of a batch's records and tokens.
type hints struct{ records, tokens []pgtype.TID }

// recall moves the writes whose places it knows to the end of their lists.
func (p *places) recall(b *sqlstore.Batch) hints {
	return hints{
		toEnd(b.Records[b.NewRecords:], func(w *sqlstore.RecordWrite) pgtype.TID { return p.take(uint64(w.Was)) }),
		toEnd(b.Tokens[b.NewTokens:], func(w *sqlstore.TokenWrite) pgtype.TID {
			// PostgreSQL clears a page of dead rows only when it comes by an index, so some claims must.
			if at := p.take(versionKey(w.Old)); w.Old.Holder != "" || rand.IntN(4) != 0 { //nolint:gosec // Not a secret.
				return at
			}
			return pgtype.TID{}
		}),
	}
}

func (p *places) take(key uint64) pgtype.TID {
	at := p.known.Get(key)
	p.known.Set(key, nil, false)
	return at
}

func toEnd[W any](writes []W, place func(*W) pgtype.TID) (found []pgtype.TID) {
	found = make([]pgtype.TID, 0, len(writes))
	for i := len(writes) - 1; i >= 0; i-- {
		if at := place(&writes[i]); at.Valid {
			found = append(found, at)
			last := len(writes) - len(found)
			writes[i], writes[last] = writes[last], writes[i]
		}
	}
	slices.Reverse(found)
	return found
}

func (p *places) remember(b *sqlstore.Batch, out *swapped) {
	if len(out.records) == b.NewRecords {
		for i, w := range b.Records[:b.NewRecords] {
			p.known.Set(uint64(w.New.Version), &out.records[i], !w.New.Closed && !slices.Contains(out.Failed, w.Op))
		}
	}
	put := out.tokens
	for _, w := range b.Tokens[b.NewTokens:] {
		if len(put) > 0 && !w.New.Void() && !slices.Contains(out.Failed, w.Op) {
			p.known.Set(versionKey(w.New), &put[0], w.New.Spender == "")
			put = put[1:]
		}
	}
}
