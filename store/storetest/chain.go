package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/earmark-go/earmark/token"
)

// maxReorg is the most blocks that a reorganisation takes back. What lies deeper is final.
const maxReorg = 3

// chainTx is a transaction as the chain knows it. It has only the outputs that the exchange owns.
type chainTx struct {
	hash    string
	job     string // empty unless it is a withdrawal
	inputs  []token.ID
	outputs []token.Token

	mined, final, rejected bool
}

// chain is a ledger that reorganises, and that notes what would have cost the exchange money.
type chain struct {
	rng *rand.Rand
	// txs has all that were broadcast, in order. Those that are neither mined nor rejected wait to be.
	txs    []*chainTx
	recent [][]*chainTx // the blocks that are not final
	faults []string
}

func (c *chain) find(hash string) *chainTx {
	return c.txs[slices.IndexFunc(c.txs, func(tx *chainTx) bool { return tx.hash == hash })]
}

// broadcast judges a transaction at once: whether a rival would be mined first is luck.
func (c *chain) broadcast(tx *chainTx) {
	if slices.Contains(c.txs, tx) {
		return
	}
	for _, other := range c.txs {
		switch {
		case other.rejected:
		case slices.ContainsFunc(tx.inputs, func(id token.ID) bool { return slices.Contains(other.inputs, id) }):
			c.faults = append(c.faults, fmt.Sprintf("double spend: %s and %s", other.hash, tx.hash))
		case tx.job != "" && tx.job == other.job:
			c.faults = append(c.faults, fmt.Sprintf("paid twice: %s and %s", other.hash, tx.hash))
		}
	}
	c.txs = append(c.txs, tx)
}

// mine adds a block with some of the waiting transactions, and rejects those that can never be valid.
func (c *chain) mine() {
	var block []*chainTx
	for _, tx := range c.txs {
		if tx.mined || tx.rejected {
			continue
		}
		valid := true
		for _, id := range tx.inputs {
			parent := c.find(id.TxId)
			valid, tx.rejected = valid && parent.mined, tx.rejected || parent.rejected
		}
		if valid && c.rng.IntN(3) > 0 {
			tx.mined, block = true, append(block, tx)
		}
	}
	if c.recent = append(c.recent, block); len(c.recent) > maxReorg {
		for _, tx := range c.recent[0] {
			tx.final = true
		}
		c.recent = c.recent[1:]
	}
}

// reorganise sends the transactions of the last few blocks back to wait.
func (c *chain) reorganise() {
	keep := c.rng.IntN(len(c.recent) + 1)
	for _, tx := range slices.Concat(c.recent[keep:]...) {
		tx.mined = false
	}
	c.recent = c.recent[:keep]
}

// reject drops a waiting transaction for good.
func (c *chain) reject() {
	if waiting := c.where(func(tx *chainTx) bool { return !tx.mined && !tx.rejected }); len(waiting) > 0 {
		waiting[0].rejected = true
	}
}

// where returns the transactions that match, in no order.
func (c *chain) where(match func(*chainTx) bool) []*chainTx {
	txs := slices.DeleteFunc(slices.Clone(c.txs), func(tx *chainTx) bool { return !match(tx) })
	c.rng.Shuffle(len(txs), func(i, j int) { txs[i], txs[j] = txs[j], txs[i] })
	return txs
}

func (c *chain) unspent() (tokens []token.Token) {
	for _, tx := range c.txs {
		if tx.mined {
			tokens = slices.DeleteFunc(append(tokens, tx.outputs...), func(t token.Token) bool { return slices.Contains(tx.inputs, t.ID) })
		}
	}
	return tokens
}
