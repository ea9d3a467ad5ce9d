package sqlite

import "github.com/earmark-go/earmark/internal/sqlstore"

// A key must not be in both tables. Finding it in the other makes tms null, and so the insert is ignored.
const (
	insertOpen = `INSERT OR IGNORE INTO earmark_open_record (tms, kind, name, version, created, due, body)
		VALUES (iif(EXISTS (SELECT 1 FROM earmark_closed_record WHERE tms = ?1 AND kind = ?2 AND name = ?3), NULL, ?1), ?2, ?3, ?4, ?5, ?6, ?7)`
	insertClosed = `INSERT OR IGNORE INTO earmark_closed_record (tms, kind, name, version, created, due, body, closed)
		VALUES (iif(EXISTS (SELECT 1 FROM earmark_open_record WHERE tms = ?1 AND kind = ?2 AND name = ?3), NULL, ?1), ?2, ?3, ?4, ?5, ?6, ?7, 1)`
)

// writeRecord reports whether the record had the version that w expects. If not, it writes nothing.
func (t *tx) writeRecord(w *sqlstore.RecordWrite) (bool, error) {
	r := w.New
	if w.Was != 0 {
		done, err := t.hit("DELETE FROM earmark_open_record WHERE tms = ? AND kind = ? AND name = ? AND version = ?", w.TMS, int64(r.Kind), r.Name, w.Was)
		if !done && err == nil {
			done, err = t.hit("DELETE FROM earmark_closed_record WHERE tms = ? AND kind = ? AND name = ? AND version = ?", w.TMS, int64(r.Kind), r.Name, w.Was)
		}
		if !done || r.Void() {
			return done, err
		}
	}
	insert := insertOpen
	if r.Closed {
		insert = insertClosed
	}
	return t.hit(insert, w.TMS, int64(r.Kind), r.Name, r.Version, int64(r.Created), int64(r.Due), w.Body)
}
