package gcra

// lru is a hash table whose entries are also linked in order of use. A built-in map beside a list
// would hash each key a second time, and makes replacing an entry several times dearer.
//
// Links are indexes into nodes. Node 0 is no entry: it ends each chain and closes the ring of use.
type lru struct {
	nodes  []node
	chains []int32 // the first node for each value of a key's low bits
	free   int32   // the first of the chain of unused nodes
	len    int
}

type node struct {
	level
	next         int32 // in its chain
	older, newer int32
}

// touch returns the entry for key, now the newest, or nil.
func (c *lru) touch(key uint64) *level {
	if c.len == 0 {
		return nil
	}
	for i := *c.chain(key); i != 0; i = c.nodes[i].next {
		if c.nodes[i].key == key {
			c.unlink(i)
			c.linkNewest(i)
			return &c.nodes[i].level
		}
	}
	return nil
}

func (c *lru) add(l level) *level {
	if c.free == 0 {
		c.grow()
	}
	i := c.free
	c.free = c.nodes[i].next
	c.nodes[i].level = l
	c.push(c.chain(l.key), i)
	c.linkNewest(i)
	c.len++
	return &c.nodes[i].level
}

func (c *lru) oldest() *level { return &c.nodes[c.nodes[0].newer].level }

func (c *lru) dropOldest() level {
	i := c.nodes[0].newer
	link := c.chain(c.nodes[i].key)
	for *link != i {
		link = &c.nodes[*link].next
	}
	*link = c.nodes[i].next
	c.unlink(i)
	c.push(&c.free, i)
	c.len--
	return c.nodes[i].level
}

// grow doubles the room for entries. Every node must be in use.
func (c *lru) grow() {
	room := max(2*c.len, 16)
	c.nodes = append(make([]node, 0, room+1), c.nodes...)[:room+1]
	c.chains = make([]int32, 4*room) // sparse, as a longer chain costs a mispredicted branch
	for i := 1; i <= room; i++ {
		if i <= c.len {
			c.push(c.chain(c.nodes[i].key), int32(i))
		} else {
			c.push(&c.free, int32(i))
		}
	}
}

func (c *lru) chain(key uint64) *int32 { return &c.chains[key&uint64(len(c.chains)-1)] }

func (c *lru) push(chain *int32, i int32) { c.nodes[i].next, *chain = *chain, i }

func (c *lru) unlink(i int32) {
	older, newer := c.nodes[i].older, c.nodes[i].newer
	c.nodes[older].newer, c.nodes[newer].older = newer, older
}

func (c *lru) linkNewest(i int32) {
	newest := c.nodes[0].older
	c.nodes[i].older, c.nodes[i].newer = newest, 0
	c.nodes[newest].newer, c.nodes[0].older = i, i
}
