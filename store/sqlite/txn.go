package sqlite

import (
	"context"
	"math"

	"github.com/earmark-go/earmark/internal/sqlrow"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

// OR IGNORE also spares SQLite the copy of each page that it would keep in order to undo one statement.
const (
	// A key that is in the other table makes the new row's key null, and so the insert is ignored.
	insertValues = ` (key, ` + sqlrow.Columns + `) VALUES (iif(EXISTS (SELECT 1 FROM `
	insertRest   = ` WHERE key = ?1), NULL, ?1), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)`

	insertLive     = `INSERT OR IGNORE INTO earmark_live` + insertValues + `earmark_archive` + insertRest
	insertArchived = `INSERT OR IGNORE INTO earmark_archive` + insertValues + `earmark_live` + insertRest

	deleteLive     = `DELETE FROM earmark_live WHERE key = ? AND version = ?`
	deleteArchived = `DELETE FROM earmark_archive WHERE key = ? AND version = ?`

	updateLive = `UPDATE OR IGNORE earmark_live SET version = ?, flags = ?, holder = ?, until = ?, body = ?
		WHERE owner = ? AND rank = ? AND key = ? AND version = ?`

	versionSQL = `SELECT coalesce((SELECT version FROM earmark_live WHERE key = ?1),
		(SELECT version FROM earmark_archive WHERE key = ?1), 0)`
)

// txn is a transaction of the writer.
type txn struct {
	*writer
	// written counts the statements that have changed a row.
	written int
	// changes are for the change log, and author is their Writer.
	changes []byte
	author  uint64
}

// Load needs no lock, since nobody else can write.
func (t *txn) Load(ctx context.Context, keys []store.Key, _ bool) ([]*store.Row, store.Time, error) {
	stmt, err := t.prepared(loadSQL)
	if err != nil {
		return nil, 0, err
	}
	return load(ctx, stmt, keys)
}

func (t *txn) Write(ctx context.Context, set store.WriteSet) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	if _, err := t.exec("SAVEPOINT write_set"); err != nil {
		return false, err
	}
	made, err := t.apply(&set, now())
	if !made && err == nil {
		_, err = t.exec("ROLLBACK TO write_set")
	}
	if err == nil {
		_, err = t.exec("RELEASE write_set")
	}
	return made && err == nil, err
}

// apply reports whether it made the whole set. It stops at the first row that is not as it was read.
func (t *txn) apply(set *store.WriteSet, now store.Time) (bool, error) {
	if now < set.From || now >= set.Until {
		return false, nil
	}
	for i := range set.Writes {
		made, err := t.write(&set.Writes[i])
		if !made || err != nil {
			return false, err
		}
	}
	t.addChanges(set.Changes)
	return true, nil
}

func (t *txn) write(w *store.Write) (bool, error) {
	digest := sqlrow.DigestOf(&w.Key)
	key, old, r := digest[:], w.Old, w.New
	switch {
	case old == r:
		return t.check(w, key)
	case old == nil:
		return t.insert(r, key)
	case sqlrow.InPlace(w):
		return t.change(updateLive, r.Version, sqlrow.FlagsOf(r), r.Holder, int64(r.Until), string(sqlrow.AppendBody(nil, r)),
			sqlrow.AppendOwner(nil, r), sqlrow.AppendRank(nil, r), key, old.Version)
	}
	query := deleteLive
	if old.Archived {
		query = deleteArchived
	}
	deleted, err := t.change(query, key, old.Version)
	if !deleted || r == nil {
		return deleted, err
	}
	return t.insert(r, key)
}

func (t *txn) check(w *store.Write, key []byte) (bool, error) {
	stmt, err := t.prepared(versionSQL)
	if err != nil {
		return false, err
	}
	var version int64
	err = stmt.QueryRowContext(context.Background(), key).Scan(&version)
	if w.Old == nil {
		return version == 0, err
	}
	return version == w.Old.Version, err
}

func (t *txn) insert(r *store.Row, key []byte) (bool, error) {
	query := insertLive
	if r.Archived {
		query = insertArchived
	}
	return t.change(query, key, sqlrow.AppendOwner(nil, r), sqlrow.AppendRank(nil, r), r.ID().String(), storedAmount(r.Amount),
		r.Version, sqlrow.FlagsOf(r), r.Holder, int64(r.Until), string(sqlrow.AppendBody(nil, r)))
}

// storedAmount returns an integer if the amount fits one, and otherwise its digits.
func storedAmount(q token.Quantity) any {
	if n, fits := q.Uint64(); fits && n <= math.MaxInt64 {
		return int64(n)
	}
	return q.Decimal()
}

// change runs a statement, and reports whether it changed a row.
func (t *txn) change(query string, args ...any) (bool, error) {
	result, err := t.exec(query, args...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	t.written += int(rows)
	return rows > 0, err
}
