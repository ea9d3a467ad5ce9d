package sqlite

import (
	"hash/crc32"

	"github.com/earmark-go/earmark/internal/sqlstore"
	"github.com/earmark-go/earmark/store"
)

// slot is the key of a token's row in earmark_lease. It is never given to another token, so one that is
// remembered for too long finds no row.
type slot int64

// slotsAtOnce is how many slots a transaction takes from the file's count at a time.
const slotsAtOnce = 64

// newSlot begins with a hash of the wallet, which puts the leases of one payment on one page.
func (t *tx) newSlot(wallet string) (slot, error) {
	if t.lastSlot%slotsAtOnce == 0 {
		err := t.query("SELECT taken FROM earmark_slots", func(row sqlstore.Scanner) error { return row.Scan(&t.lastSlot) })
		if err == nil {
			_, err = t.exec("UPDATE earmark_slots SET taken = ?", t.lastSlot+slotsAtOnce)
		}
		if err != nil {
			return 0, err
		}
	}
	t.lastSlot++
	return slot(crc32.ChecksumIEEE([]byte(wallet))>>17)<<48 | slot(t.lastSlot), nil
}

// writeToken reports whether the token had the version that w expects. If not, it writes nothing.
func (t *tx) writeToken(w *sqlstore.TokenWrite) (bool, error) {
	leased, r := *w.Old, w.New
	leased.Version, leased.Holder, leased.Expires, leased.Pinned = r.Version, r.Holder, r.Expires, r.Pinned
	switch key := (sqlstore.TokenKey{TMS: w.TMS, ID: r.ID}); {
	case w.Old.Version == 0:
		return t.insertToken(w.TMS, r)
	case leased == *r && !r.Void():
		return t.writeLease(key, w.Old.Version, r)
	default:
		return t.rewriteToken(key, w.Old.Version, r)
	}
}

func (t *tx) writeLease(key sqlstore.TokenKey, was int64, r *store.Row) (bool, error) {
	if at := t.slots.Get(key); at != 0 {
		done, err := t.hit("UPDATE earmark_lease SET version = ?, holder = ?, expires = ?, pinned = ? WHERE slot = ? AND version = ?",
			r.Version, r.Holder, int64(r.Expires), r.Pinned, int64(at), was)
		if done || err != nil {
			return done, err
		}
	}
	at, found, err := t.find(key, was)
	switch {
	case !found:
		return false, err
	case at == 0:
		return t.rewriteToken(key, was, r)
	}
	t.slots.Set(key, &at, !t.continued)
	return t.hit("REPLACE INTO earmark_lease (slot, version, holder, expires, pinned) VALUES (?, ?, ?, ?, ?)",
		int64(at), r.Version, r.Holder, int64(r.Expires), r.Pinned)
}

func (t *tx) rewriteToken(key sqlstore.TokenKey, was int64, r *store.Row) (bool, error) {
	if found, err := t.dropLease(key, was); !found || err != nil {
		return false, err
	}
	if r.Void() {
		return t.deleteToken(key.TMS, r)
	}
	return t.putToken(`UPDATE earmark_token_base SET slot = ?, wallet = ?, type = ?, amount = ?, version = ?, origin = ?, holder = ?,
		expires = ?, pinned = ?, frozen = ?, reason = ?, spender = ?, spent_at = ? WHERE tms = ? AND id = ?`, key.TMS, r)
}

// dropLease reports whether a token has this version, and if so deletes any row that it has in earmark_lease.
func (t *tx) dropLease(key sqlstore.TokenKey, version int64) (bool, error) {
	const drop = "DELETE FROM earmark_lease WHERE slot = ? AND version = ?"
	if at := t.slots.Get(key); at != 0 {
		t.slots.Set(key, nil, false)
		if done, err := t.hit(drop, int64(at), version); done || err != nil {
			return done, err
		}
	}
	at, found, err := t.find(key, version)
	if found {
		_, err = t.exec(drop, int64(at), version)
	}
	return found, err
}

// find returns the slot of a token, if it has this version.
func (t *tx) find(key sqlstore.TokenKey, version int64) (at slot, found bool, err error) {
	err = t.query("SELECT slot FROM earmark_token WHERE tms = ? AND id = ? AND version = ?", func(row sqlstore.Scanner) error {
		found = true
		return row.Scan((*int64)(&at))
	}, key.TMS, key.ID.String(), version)
	return at, found && err == nil, err
}

// insertTokens inserts all or none. A savepoint would copy every page that an import touches.
func (t *tx) insertTokens(writes []sqlstore.TokenWrite) (bool, error) {
	for i, w := range writes {
		if done, err := t.insertToken(w.TMS, w.New); !done {
			for ; i > 0 && err == nil; i-- {
				_, err = t.deleteToken(writes[i-1].TMS, writes[i-1].New)
			}
			return false, err
		}
	}
	return true, nil
}

func (t *tx) insertToken(tms string, r *store.Row) (bool, error) {
	return t.putToken(`INSERT INTO earmark_token_base (slot, wallet, type, amount, version, origin, holder, expires, pinned,
		frozen, reason, spender, spent_at, tms, id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`, tms, r)
}

func (t *tx) deleteToken(tms string, r *store.Row) (bool, error) {
	return t.hit("DELETE FROM earmark_token_base WHERE tms = ? AND id = ?", tms, r.ID.String())
}

func (t *tx) putToken(query, tms string, r *store.Row) (bool, error) {
	at, err := t.newSlot(r.Wallet)
	if err != nil {
		return false, err
	}
	return t.hit(query, int64(at), r.Wallet, string(r.Type), t.Amount(r.Amount), r.Version, int64(r.Origin), r.Holder,
		int64(r.Expires), r.Pinned, r.Frozen, r.Reason, r.Spender, int64(r.SpentAt), tms, r.ID.String())
}
