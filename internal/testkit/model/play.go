package model

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/anishathalye/porcupine"
)

const (
	clients = 5
	rounds  = 5
	// turns is how many calls each client makes in a round.
	turns = 10

	// Operations is the number of concurrent calls in one history.
	Operations = clients * rounds * turns
)

// game is one history in the making.
type game struct {
	System
	clock atomic.Int64

	mu      sync.Mutex // guards the rest
	history History
	// unused are the refs that no pin has taken or is trying to, and refs those of each transaction.
	unused []int
	refs   [txs + 1][]int
}

// Play runs rounds of concurrent calls. After each it lists all tokens, and may move the clock or prune.
func Play(ctx context.Context, s System, seed uint64) History {
	g := &game{System: s}
	for ref := txs + 1; ref < names-1; ref++ {
		g.unused = append(g.unused, ref)
	}
	var players []*player
	for id := range clients + 1 {
		players = append(players, &player{game: g, id: id, rng: rand.New(rand.NewPCG(seed, uint64(id)))})
	}
	host := players[clients]
	host.do(ctx, call{verb: doDeposit, outputs: every &^ host.some(2)})
	for range rounds {
		var round sync.WaitGroup
		for _, p := range players[:clients] {
			round.Go(func() {
				for range turns {
					p.do(ctx, p.choose())
				}
			})
		}
		round.Wait()
		host.do(ctx, call{verb: doTokens})
		if host.oneIn(2) {
			host.do(ctx, call{verb: doTick})
		}
		if host.oneIn(2) {
			host.do(ctx, call{verb: doPrune})
			host.do(ctx, call{verb: doDeposit, outputs: every})
		}
	}
	return g.history
}

type player struct {
	*game
	id  int
	rng *rand.Rand
	// last is the player's last claim that succeeded, with what it got as inputs.
	last call
	// pinned is its last pin with a ref that succeeded.
	pinned call
	// settled is its last settle that succeeded.
	settled call
	// previous is its latest call, and answer the reply to that.
	previous call
	answer   reply
}

func (p *player) do(ctx context.Context, c call) {
	replica := p.Replicas[p.rng.IntN(len(p.Replicas))]
	began := p.clock.Add(1)
	r := p.System.do(ctx, replica, c)
	op := porcupine.Operation{ClientId: p.id, Input: c, Call: began, Output: r, Return: p.clock.Add(1)}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.history, p.previous, p.answer = append(p.history, op), c, r
	switch {
	case r.outcome != ok && c.ref != 0:
		p.unused = append(p.unused, c.ref)
	case r.outcome != ok:
	case c.verb == doSelect, c.verb == doMany, c.verb == doSweep, c.verb == doLock:
		p.last, p.last.inputs = c, r.coins
	case c.verb == doSettle:
		p.settled = c
	case c.ref != 0:
		p.refs[c.tx], p.pinned = append(p.refs[c.tx], c.ref), c
	}
}

func (p *player) oneIn(n int) bool { return p.rng.IntN(n) == 0 }

// some returns from one to n coins.
func (p *player) some(n int) (s set) {
	for range 1 + p.rng.IntN(n) {
		s |= setOf(p.rng.IntN(coins))
	}
	return s
}

// recentRef returns a transaction's latest ref, now and then an older one, or zero if it has had none.
func (p *player) recentRef(tx int) int {
	refs := p.refs[tx]
	switch {
	case len(refs) == 0:
		return 0
	case p.oneIn(3):
		return refs[p.rng.IntN(len(refs))]
	}
	return refs[len(refs)-1]
}

// choose mostly carries on with what the player last got, as calls that are all random would mostly fail.
func (p *player) choose() call {
	p.mu.Lock()
	defer p.mu.Unlock()
	if next := p.followUp(); next.verb != "" {
		return next
	}
	c := call{tx: 1 + p.rng.IntN(txs), inputs: p.some(2), ask: ask{life: 1 + p.rng.IntN(2)}}
	n := p.rng.IntN(100)
	switch {
	case n < 27:
	case p.pinned.tx != 0 && p.oneIn(4):
		c.tx, c.inputs = p.pinned.tx, p.pinned.inputs
	case p.last.tx != 0 && !p.oneIn(4):
		c.tx, c.inputs = p.last.tx, p.last.inputs
	}
	// Only odd transactions pin with a ref.
	hasRefs, ref := c.tx%2 == 1, p.recentRef(c.tx)
	if n >= 55 && ref != 0 && p.oneIn(2) {
		c.tx = ref
	}
	switch {
	case n < 3 && p.last.keyed:
		return p.last
	case n < 30:
		return p.claim(c)
	case n < 35:
		c.verb = doLock
	case n < 37:
		c.verb = doExtend
	case n < 45:
		return p.pin(c)
	case n < 50 && p.pinned.tx != 0:
		return p.bump()
	case n < 52 && p.settled.tx != 0:
		return p.settled
	case n < 55: // a rival
		c.verb, c.tx = doSettle, 2+2*p.rng.IntN(txs/2)
	case n < 60 && hasRefs && ref == 0:
		return p.pin(c)
	case n < 60:
		c.verb, c.outputs, c.allowUnknown = doSettle, p.some(2)&^c.inputs, p.oneIn(3)
	case n < 74:
		c.verb, c.force = doRelease, !p.oneIn(3)
		c.inputs = []set{0, 0, 0, c.inputs, c.inputs & p.some(6)}[p.rng.IntN(5)]
	case n < 77 && p.settled.tx != 0:
		return call{verb: doRevert, tx: p.settled.tx}
	case n < 81:
		c.verb, c.inputs = doRevert, 0
	case n < 83:
		return call{verb: doRevert, inputs: c.inputs}
	case n < 87:
		return call{verb: doDeposit, outputs: p.some(6)}
	case n < 88:
		c.verb = doFreeze
	case n < 91:
		return call{verb: doUnfreeze, inputs: p.some(5)}
	case n < 93:
		c.verb, c.amounts[p.rng.IntN(wallets)] = doBalance, 1
	case n < 99:
		c.verb = doTx
	default:
		return call{verb: doTidy}
	}
	return c
}

// followUp now and then takes the previous call further, or the rarer states would never come up.
func (p *player) followUp() (none call) {
	c, r := p.previous, p.answer
	switch {
	case r.outcome != ok || p.oneIn(2):
	case c.ref != 0 && p.oneIn(2):
		return p.bump()
	case c.verb == doPin || c.verb == doReplace:
		spender := []int{2 + 2*p.rng.IntN(txs/2), cmp.Or(p.recentRef(c.tx), c.tx), c.tx}[p.rng.IntN(3)]
		inputs := cmp.Or(c.inputs&p.some(6), c.inputs)
		if p.oneIn(3) {
			inputs |= p.some(1)
		}
		return call{verb: doSettle, tx: spender, inputs: inputs}
	case c.verb == doRevert && r.counts[1] > 0 && p.pinned.tx != 0:
		return p.bump()
	case c.verb == doSettle && r.displaced != 0:
		return call{verb: doTx, tx: slices.Collect(r.displaced.all())[0]}
	case c.verb == doSettle && p.oneIn(2):
		return call{verb: doRevert, tx: c.tx}
	case c.maxInputs != 0 && c.tx == p.pinned.tx:
		return p.bump()
	case c.maxInputs != 0:
		return p.pin(call{tx: c.tx, inputs: r.coins})
	}
	return none
}

func (p *player) claim(c call) call {
	amount := func(most int) int { return 1 + p.rng.IntN(1+p.rng.IntN(most)) }
	c.keyed, c.wait, c.maxInputs = p.oneIn(3), p.oneIn(4), []int{1, 3, coins, coins}[p.rng.IntN(4)]
	c.strategy = []string{"balanced", "fewest", "smallest"}[p.rng.IntN(3)]
	wallet := walletOf(p.rng.IntN(coins))
	switch p.rng.IntN(5) {
	case 0:
		c.verb, c.amounts = doMany, [wallets]int{amount(16), amount(8)}
	case 1:
		c.verb, c.strategy, c.amounts[wallet] = doSweep, "", 1+amount(14)
	default:
		c.verb, c.amounts[wallet] = doSelect, amount(24)
	}
	return c
}

// pin takes a ref that has never been pinned, so that a name is never two things at once.
func (p *player) pin(c call) call {
	switch {
	case c.tx%2 == 0, p.oneIn(8):
		c.verb = doPin
	case len(p.unused) == 0:
		c.verb = doTx
	default:
		c.verb, c.ref, p.unused = doPin, p.unused[0], p.unused[1:]
	}
	return c
}

// bump replaces the player's last pin, with some of its inputs and those that its transaction has claimed since.
func (p *player) bump() call {
	c := p.pin(call{tx: p.pinned.tx, inputs: p.pinned.inputs})
	if fewer := c.inputs &^ p.some(4); fewer != 0 {
		c.inputs = fewer
	}
	if p.last.tx == c.tx {
		c.inputs |= p.last.inputs
	}
	if others := p.settled.inputs &^ p.pinned.inputs; others != 0 && p.previous.verb == doRevert {
		c.inputs = others
	}
	if c.ref != 0 {
		c.verb, c.replaces = doReplace, p.recentRef(c.tx)
	}
	return c
}
