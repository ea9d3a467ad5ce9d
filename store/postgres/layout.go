package postgres

import (
	"slices"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
)

type (
	recordWrite = sqlstore.RecordWrite
	tokenWrite  = sqlstore.TokenWrite
)

// layout is a batch in the order that earmark_write takes, with the end of each run.
type layout struct {
	*sqlstore.Batch
	recordsUpdated, recordsDeleted int
	// at has the places of the records after recordsDeleted.
	at []place
	// Claims are the first of the leases.
	tokensClaimed, tokensLeased, tokensUpdated int
}

func layOut(b *sqlstore.Batch, known *places) layout {
	l := layout{Batch: b}
	l.recordsUpdated = partition(b.Records, b.NewRecords, func(w *recordWrite) bool { return !w.New.Void() })
	l.recordsDeleted = partition(b.Records, l.recordsUpdated, func(w *recordWrite) bool {
		at := known.Get(w.Was)
		if at != (place{}) {
			l.at = append(l.at, at)
		}
		return at == place{}
	})
	for i := b.NewRecords; i < len(b.Records); i++ {
		known.Set(b.Records[i].Was, nil, false)
	}
	l.tokensUpdated = partition(b.Tokens, b.NewTokens, func(w *tokenWrite) bool { return !w.New.Void() })
	l.tokensLeased = partition(b.Tokens[:l.tokensUpdated], b.NewTokens, func(w *tokenWrite) bool { return sameButForLease(w.Old, w.New) })
	l.tokensClaimed = partition(b.Tokens[:l.tokensLeased], b.NewTokens, claims)
	return l
}

// partition moves the writes from first on that match before those that do not, and returns where they end.
func partition[W any](writes []W, first int, match func(*W) bool) (end int) {
	end = first
	for i := first; i < len(writes); i++ {
		if match(&writes[i]) {
			writes[i], writes[end] = writes[end], writes[i]
			end++
		}
	}
	return end
}

// sameButForLease counts a spend as the end of a lease.
func sameButForLease(a, b *store.Row) bool {
	return a.Token == b.Token && a.Origin == b.Origin && a.Frozen == b.Frozen && a.Reason == b.Reason
}

func claims(w *tokenWrite) bool { return w.New.Holder != "" && w.New.Holder != w.Old.Holder }

// place is a row's ctid. The zero value is none.
type place [6]byte

// places remembers by version where this replica has inserted open records, so that deleting one needs no
// index. A place that is wrong only makes a write fail like any wrong guess.
type places struct{ sqlstore.Memo[int64, place] }

func (p *places) remember(b *sqlstore.Batch, out *outcome) {
	put := out.put
	for i := 0; i < b.NewRecords && len(put) > 0; i++ {
		if w := &b.Records[i]; !slices.Contains(out.Failed, w.Op) {
			p.Set(w.New.Version, &put[0], !w.New.Closed)
			put = put[1:]
		}
	}
}
