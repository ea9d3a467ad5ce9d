package sqlrow

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// Clauses is the end of a SELECT, from its WHERE on. Only column names reach its text; values are arguments.
type Clauses struct {
	// UUIDs says that keys are of that type, and not plain bytes.
	UUIDs      bool
	Args       []any
	conditions []string
}

// Arg adds an argument, and returns its placeholder.
func (c *Clauses) Arg(value any) string {
	c.Args = append(c.Args, value)
	return "$" + strconv.Itoa(len(c.Args))
}

func (c *Clauses) key(digest Digest) string {
	if c.UUIDs {
		return c.Arg(hex.EncodeToString(digest[:]))
	}
	return c.Arg(digest[:])
}

// where adds a condition that ends in an argument, if it applies.
func (c *Clauses) where(applies bool, condition string, value any) {
	if applies {
		c.conditions = append(c.conditions, condition+c.Arg(value))
	}
}

// owners returns the range of the owners that a query names. A type without a wallet is no range, so it
// becomes a condition.
func (c *Clauses) owners(kind store.Kind, tms string, wallet *string, typ token.Type) (from, below []byte) {
	from = []byte{byte(kind)}
	switch {
	case tms == "":
	case wallet == nil:
		from = appendNames(from, tms)
		end := appendNames(nil, "", string(typ))
		c.where(typ != "", "substr(owner, length(owner) + 1 - "+strconv.Itoa(len(end))+") = ", end)
	case typ == "":
		from = appendNames(from, tms, *wallet)
	default:
		from = appendNames(from, tms, *wallet, string(typ))
	}
	return from, append(slices.Clip(from), math.MaxUint8) // UTF-8 has no such byte.
}

func (c *Clauses) filter() string { return " WHERE " + strings.Join(c.conditions, " AND ") }

func (c *Clauses) limit(rows int) string {
	if rows <= 0 {
		return ""
	}
	return " LIMIT " + c.Arg(int64(rows))
}

// Scan returns the clauses that select q's rows from its Table.
func (c *Clauses) Scan(q *store.Query) string {
	// With two bounds on one side, a database may start its search from the wrong one.
	from, below := c.owners(q.Kind, q.TMS, q.Wallet, q.Type)
	c.where(q.After == nil || q.Descending, "owner >= ", from)
	c.where(q.After == nil || !q.Descending, "owner < ", below)
	beyond, order := " > ", " ORDER BY owner, rank, key"
	if q.Descending {
		beyond, order = " < ", " ORDER BY owner DESC, rank DESC, key DESC"
	}
	if q.After != nil {
		after, key := *q.After, Digest{}
		after.Kind, after.Archived = q.Kind, q.Archived
		if after.Name != "" {
			key = DigestOf(&after.Key)
		}
		place := []string{c.Arg(AppendOwner(nil, &after)), c.Arg(AppendRank(nil, &after)), c.key(key)}
		c.conditions = append(c.conditions, "(owner, rank, key)"+beyond+"("+strings.Join(place, ", ")+")")
	}
	if mask := q.With | q.Without; mask != 0 {
		c.where(true, "flags & "+strconv.Itoa(int(mask))+" = ", int64(q.With))
	}
	c.where(q.UntilBy != 0, "until <= ", int64(q.UntilBy))
	c.where(q.UntilAfter != 0, "until > ", int64(q.UntilAfter))
	c.where(q.AtBy != 0, "substr(rank, length(rank) - 7) <= ", binary.BigEndian.AppendUint64(nil, uint64(q.AtBy)))
	return c.filter() + order + c.limit(q.Limit)
}

// Totals returns the clauses that group q's tokens by owner and then by the columns in split, and those that
// order the groups.
func (c *Clauses) Totals(q *store.TotalsQuery, split ...string) (group, order string) {
	from, below := c.owners(store.Token, q.TMS, q.Wallet, q.Type)
	if q.After != nil {
		from = append(AppendOwner(nil, &store.Row{Key: store.Key{TMS: q.TMS}, Wallet: q.After.Wallet, Type: q.After.Type}), 0)
	}
	c.where(true, "owner >= ", from)
	c.where(true, "owner < ", below)
	c.where(true, "flags & 1 = ", int64(store.Deposited))
	c.where(!q.Above.IsZero(), "rank > ", AppendRank(nil, &store.Row{Amount: q.Above, At: store.Forever}))
	return c.filter() + " GROUP BY " + strings.Join(append([]string{"owner"}, split...), ", "), " ORDER BY owner" + c.limit(q.Limit)
}
