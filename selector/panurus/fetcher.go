package panurus

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/earmark-go/earmark/token"
)

const spendable = "owner = true AND spendable = true AND is_deleted = false"

// Panurus creates its tables without quotes, so their names are plain identifiers.
var tableName = regexp.MustCompile(`^([A-Za-z_]\w*\.)?[A-Za-z_]\w*$`)

// Fetcher reads one TMS's token table, in PostgreSQL or SQLite. It never writes. It is a token.Reporter:
// when it finds a token spent, it reports the outputs of the transaction that spent it.
type Fetcher struct {
	db      *sql.DB
	table   string
	formats atomic.Pointer[[]string]
	// watchers has the functions that were passed to Watch.
	watchers sync.Map
}

// NewFetcher returns the fetcher of a table. It hands out only tokens whose ledger_type is one of formats or,
// if there are none, any. db must not lead to a replica that lags.
func NewFetcher(db *sql.DB, table string, formats ...string) (*Fetcher, error) {
	if db == nil {
		return nil, fmt.Errorf("%w: the database is nil", token.ErrInvalid)
	}
	if !tableName.MatchString(table) {
		return nil, fmt.Errorf("%w: the table's name %.80q is not a plain identifier", token.ErrInvalid, table)
	}
	f := &Fetcher{db: db, table: table}
	f.setFormats(formats)
	return f, nil
}

func (f *Fetcher) setFormats(formats []string) { f.formats.Store(new(slices.Clone(formats))) }

func (f *Fetcher) supports(format string) bool {
	formats := *f.formats.Load()
	return len(formats) == 0 || slices.Contains(formats, format)
}

// List implements token.Fetcher. The wallet "" has the tokens without an owner_wallet_id.
func (f *Fetcher) List(ctx context.Context, wallet string, typ token.Type) ([]token.Token, error) {
	owned := "owner_wallet_id = $1"
	if wallet == "" {
		owned = "(owner_wallet_id = $1 OR owner_wallet_id IS NULL)"
	}
	return f.tokens(ctx, owned+" AND token_type = $2 AND "+spendable, wallet, string(typ))
}

// Unspent implements token.Fetcher.
func (f *Fetcher) Unspent(ctx context.Context, ids []token.ID) ([]token.ID, error) {
	unspent, spenders, err := f.check(ctx, ids)
	if err == nil && len(spenders) > 0 {
		err = f.reportOutputs(ctx, spenders)
	}
	if err != nil {
		return nil, err
	}
	return unspent, nil
}

// check returns the ids that are unspent, and the transactions that spent the others.
//
// Both databases can take a JSON object apart, so one prepared statement serves any number of ids. Each id has a
// subquery of its own, since a join could be planned as a scan of the whole table. That gives one value: "+" and the
// format of a spendable token, or else "-" and its spender.
func (f *Fetcher) check(ctx context.Context, ids []token.ID) (unspent []token.ID, spenders map[string]bool, _ error) {
	asked := make(map[int][2]string, len(ids))
	for i, id := range ids {
		asked[i] = [2]string{id.TxId, strconv.FormatInt(int64(id.Index), 10)}
	}
	list, err := json.Marshal(asked)
	if err != nil {
		return nil, nil, err
	}
	rows, err := f.db.QueryContext(ctx, "SELECT asked.key, (SELECT CASE WHEN "+spendable+" THEN '+' || coalesce(ledger_type, '') ELSE '-' || spent_by END FROM "+
		f.table+" WHERE tx_id = asked.value ->> 0 AND idx = CAST(asked.value ->> 1 AS BIGINT)) FROM json_each($1) asked", string(list))
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	var (
		place int
		state sql.NullString
	)
	spenders = map[string]bool{}
	for rows.Next() {
		if err := rows.Scan(&place, &state); err != nil {
			return nil, nil, err
		}
		if format, live := strings.CutPrefix(state.String, "+"); live && f.supports(format) {
			unspent = append(unspent, ids[place])
		}
		if spender, spent := strings.CutPrefix(state.String, "-"); spent && spender != "" {
			spenders[spender] = true
		}
	}
	return unspent, spenders, rows.Err()
}

// Watch implements token.Reporter.
func (f *Fetcher) Watch(report func(added, spent []token.Token)) (stop func()) {
	f.watchers.Store(&report, report)
	return func() { f.watchers.Delete(&report) }
}

// reportOutputs needs only the table's key, whereas finding a wallet's newest tokens would read them all.
func (f *Fetcher) reportOutputs(ctx context.Context, spenders map[string]bool) error {
	list, err := json.Marshal(spenders)
	if err != nil {
		return err
	}
	// Every key passes the inner test, but PostgreSQL expects that only one will, and so does not scan the table.
	// IS TRUE keeps it from the index of all unspent tokens.
	outputs, err := f.tokens(ctx, "tx_id IN (SELECT key FROM json_each($1) WHERE key = key || '') AND ("+spendable+") IS TRUE", string(list))
	if err != nil || len(outputs) == 0 {
		return err
	}
	for _, report := range f.watchers.Range {
		report.(func(added, spent []token.Token))(outputs, nil)
	}
	return nil
}

func (f *Fetcher) tokens(ctx context.Context, where string, args ...any) (tokens []token.Token, _ error) {
	rows, err := f.db.QueryContext(ctx, "SELECT tx_id, idx, coalesce(owner_wallet_id, ''), token_type, quantity, coalesce(ledger_type, '') FROM "+
		f.table+" WHERE "+where, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var (
		id                            token.ID
		index                         int64
		wallet, typ, quantity, format string
	)
	for rows.Next() {
		if err := rows.Scan(&id.TxId, &index, &wallet, &typ, &quantity, &format); err != nil {
			return nil, err
		}
		if !f.supports(format) {
			continue
		}
		id.Index = uint64(index)
		amount, err := token.ParseQuantity(quantity)
		if err != nil {
			return nil, fmt.Errorf("token %q in %s has the quantity %.80q, which is not a number", id, f.table, quantity)
		}
		tokens = append(tokens, token.Token{ID: id, Wallet: wallet, Type: token.Type(typ), Amount: amount})
	}
	return tokens, rows.Err()
}
