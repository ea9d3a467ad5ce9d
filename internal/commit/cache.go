package commit

import (
	"hash/maphash"
	"sync"

	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
)

// cacheRows is how many rows one generation of the cache keeps.
const cacheRows = 16 << 10

// cache has the leases and records that this process has written, since a payment's next step will probably
// come through it too. A row that is out of date only costs a conflict. When it is full, it forgets its older half.
type cache struct {
	mu         sync.Mutex            // guards the rest
	young, old map[uint64]*store.Row // by hash
}

var seed = maphash.MakeSeed()

// hash stands for a key where a collision only costs time. It is far cheaper than a map's own hash of all the fields.
func hash(key *store.Key) uint64 {
	return maphash.String(seed, key.Name) + key.Index<<8 + uint64(key.Kind)
}

func (c *cache) get(key store.Key) *store.Row {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := hash(&key)
	row := c.young[h]
	if row == nil {
		row = c.old[h]
	}
	if row == nil || row.Key != key {
		return nil
	}
	return row
}

func (c *cache) update(writes []store.Write) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := range writes {
		w := &writes[i]
		switch {
		case w.Old == w.New:
		case len(writes) > maxRows || !rules.WorthCaching(w.New):
			c.forget(w.Key)
			if ref, settled := rules.SettledRef(w.New); settled {
				c.forget(ref)
			}
		case c.young == nil || len(c.young) == cacheRows:
			c.young, c.old = map[uint64]*store.Row{hash(&w.Key): w.New}, c.young
		default:
			c.young[hash(&w.Key)] = w.New
		}
	}
}

func (c *cache) forget(key store.Key) {
	h := hash(&key)
	delete(c.young, h)
	delete(c.old, h)
}

// cachedRows is what an operation is first decided on. Every row in it came from the store.
type cachedRows struct {
	store *Store
	known []*store.Row
	// next is where in known to look first, since a rule reads them in order.
	next int
}

// Row implements rules.Rows.
func (c *cachedRows) Row(key store.Key) (*store.Row, bool) {
	if local := c.store.local; local != nil {
		return local.Get(key), true
	}
	if c.next < len(c.known) && c.known[c.next].Key == key {
		c.next++
		return c.known[c.next-1], true
	}
	row := c.store.cache.get(key)
	return row, row != nil
}
