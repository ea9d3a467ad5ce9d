package model

import (
	"cmp"
	"slices"

	"github.com/earmark-go/earmark"
)

// refusals says which errors a call has earned. If it has earned several, any of them will do.
type refusals map[outcome]bool

// step reports whether got is a right answer to c, and returns the world after it.
func (w world) step(c call, got reply) (bool, world) {
	before := w
	if c.verb == doSelect || c.verb == doMany || c.verb == doSweep {
		right := w.claims(c, got)
		return right, w
	}
	want, earned := w.apply(c)
	for _, refused := range earned {
		if refused {
			return earned[got.outcome], before
		}
	}
	want.outcome = ok
	return got == want, w
}

// apply does c as if nothing refused it.
func (w *world) apply(c call) (r reply, earned refusals) {
	t, own := &w.txs[c.tx], w.heldBy(c.tx)
	switch c.verb {
	case doLock:
		earned = refusals{
			conflict: t.closed() || c.inputs&(w.spent()|w.frozen()) != 0,
			invalid:  c.inputs&^w.deposited() != 0,
			locked:   c.inputs&^w.heldBy(0)&^own != 0,
		}
		w.setLease(c.inputs&^own, lease{holder: c.tx})
		w.renew(c.inputs, c.life)
		r.coins = c.inputs
	case doExtend:
		earned = refusals{conflict: t.closed(), leaseLost: !t.closed() && own == 0}
		w.renew(own, c.life)
		r.coins = own
	case doPin, doReplace:
		return w.pin(c)
	case doRelease:
		r = w.release(c)
	case doDeposit:
		r.counts[0] = w.deposit(c.outputs)
		r.counts[1] = c.outputs.len() - r.counts[0]
	case doSettle:
		return w.settle(c)
	case doRevert:
		return w.revert(c)
	case doFreeze, doUnfreeze:
		changed := c.inputs & w.frozen()
		if c.verb == doFreeze {
			changed = c.inputs &^ changed
		}
		unknown := w.where(func(k coin) bool { return !k.deposited && !k.frozen && k.holder == 0 && k.spender == 0 })
		earned = refusals{invalid: c.inputs&unknown != 0, conflict: c.verb == doFreeze && changed&w.spent() != 0}
		for i := range changed.all() {
			w.coins[i].frozen = c.verb == doFreeze
		}
		r.counts[0] = changed.len()
	case doBalance:
		all := w.unspent(c.wallet())
		frozen, free := all&w.frozen(), all&^w.frozen()&w.heldBy(0)
		r.counts = [4]int{most(all, coins), most(free, coins), most(all&^frozen&^free, coins), most(frozen, coins)}
	case doTx:
		r = w.standing(w.named(c.tx))
	case doTick:
		w.tick()
	case doPrune:
		r = w.prune()
	case doTokens:
		r.text = w.list()
	}
	return r, earned
}

func (w *world) pin(c call) (r reply, earned refusals) {
	latest := w.latest(c.tx)
	disjoint := slices.ContainsFunc(w.spends(c.tx), func(inputs set) bool { return inputs&c.inputs == 0 })
	t, unheld := &w.txs[c.tx], c.inputs&^(w.heldBy(c.tx)&w.deposited()) != 0
	earned = refusals{
		conflict:  t.closed() || c.inputs&w.frozen() != 0 || c.ref != 0 && (c.replaces != latest || disjoint),
		leaseLost: unheld,
	}
	for i := range c.inputs.all() {
		w.coins[i].pinned = true
	}
	if c.ref != 0 {
		w.refs[c.ref] = version{job: c.tx, inputs: c.inputs, rank: w.refs[latest].rank + 1}
	}
	return reply{coins: c.inputs}, earned
}

func (w *world) release(c call) (r reply) {
	job, asked := w.named(c.tx), cmp.Or(c.inputs, every)
	t, pins := &w.txs[job], w.heldBy(job)&w.pinned()&asked
	switch {
	case t.settled:
		return r
	case !c.force:
		asked &^= pins | t.lost
	case job != c.tx && len(w.spends(job)) > 1:
		asked &= w.refs[c.tx].inputs &^ w.needed(job, 2)
		if c.inputs == 0 {
			w.refs[c.tx].rank = 0
		}
	}
	if asked&(pins|t.lost) != 0 {
		w.disown(job, asked)
	}
	freed := w.heldBy(job) & asked
	t.lost &^= asked
	w.free(freed)
	if c.force && !t.closed() && w.heldBy(job)&w.pinned() == 0 {
		for ref := range w.versions(job).all() {
			w.refs[ref].rank = 0
		}
		t.unnamed = ""
	}
	r.counts[0], r.counts[1] = freed.len(), (pins &^ freed).len()
	return r
}

func (w *world) deposit(s set) (added int) {
	added = (s &^ w.deposited() &^ w.spent()).len()
	for i := range s.all() {
		w.coins[i].deposited = true
	}
	return added
}

func (w *world) settle(c call) (r reply, earned refusals) {
	job := w.named(c.tx)
	if v := &w.refs[c.tx]; v.job != 0 && v.rank == 0 {
		// The ledger has accepted a version that was given up. It is the job's unless that was sent anew.
		if t := &w.txs[v.job]; w.versions(v.job) == 0 && (!t.settled || t.inputs == c.inputs) {
			job, v.rank, v.inputs, t.accepted = v.job, 1, c.inputs, c.tx
		} else {
			*v = version{}
		}
	}
	t, own := &w.txs[job], w.heldBy(job)
	if t.settled {
		return r, refusals{conflict: c.tx != job && c.tx != cmp.Or(t.accepted, c.tx) || t.inputs != c.inputs || t.outputs != c.outputs}
	}
	earned = refusals{conflict: c.inputs&w.spent() != 0, invalid: !c.allowUnknown && c.inputs&^w.deposited()&^own != 0}
	r.counts[0], r.counts[1], r.displaced = c.inputs.len(), w.deposit(c.outputs), w.holdersOf(c.inputs&^own)
	for i := range c.inputs.all() {
		if k := w.coins[i]; k.pinned && k.holder != job {
			w.txs[k.holder].lost |= setOf(i)
			w.coins[i].displaced = k.holder
		}
		w.coins[i].spender = job
	}
	w.setLease(c.inputs, lease{})
	*t = tx{settled: true, accepted: w.accepted(job, c), unnamed: t.unnamed, inputs: c.inputs, outputs: c.outputs}
	if t.accepted != 0 {
		w.refs[t.accepted].inputs = c.inputs
	}
	w.free(own &^ c.inputs)
	return r, earned
}

// accepted returns the ref that a settle names or, by its inputs, points to. It is zero if there is none.
func (w *world) accepted(job int, c call) int {
	if c.tx != job {
		return c.tx
	}
	all := w.spends(job)
	fits := func(inputs set) bool { return inputs == c.inputs || len(all) == 1 && c.inputs&^inputs == 0 }
	for ref := range w.versions(job).all() {
		if fits(w.refs[ref].inputs) && len(slices.DeleteFunc(w.spends(job), func(inputs set) bool { return !fits(inputs) })) == 1 {
			return ref
		}
	}
	return 0
}

func (w *world) revert(c call) (r reply, earned refusals) {
	gone := c.inputs
	if job := w.named(c.tx); w.txs[job].settled {
		gone, r.counts[1] = w.txs[job].outputs, w.txs[job].inputs.len()
		w.unsettle(job)
	}
	gone &= w.deposited()
	earned = refusals{conflict: gone&w.spent() != 0}
	r.counts[0], r.displaced = gone.len(), w.holdersOf(gone)
	w.setLease(gone&^w.pinned(), lease{})
	for i := range gone.all() {
		w.coins[i].deposited = false
	}
	return r, earned
}

// unsettle pins what any of a job's versions needs, except that earlier pins and others' spends come first.
func (w *world) unsettle(job int) {
	t := &w.txs[job]
	if !slices.Contains(w.spends(job), t.inputs) {
		t.unnamed += string(rune(t.inputs))
	}
	*t = tx{unnamed: t.unnamed}
	for i := range w.needed(job, 1).all() {
		k := &w.coins[i]
		switch {
		case k.spender == job && w.txs[k.displaced].lost.has(i):
			w.repin(k.displaced, i)
			w.queue(job, i)
			k.spender, k.displaced = 0, 0
		case k.spender == job:
			w.repin(job, i)
			k.spender, k.displaced = 0, 0
		case k.spender != 0 || k.pinned:
			w.queue(job, i)
		case k.deposited || k.frozen:
			w.repin(job, i)
		}
	}
}

func (w *world) standing(job int) reply {
	t, own := &w.txs[job], w.heldBy(job)
	r := reply{text: string(earmark.StateLeased), coins: own, refs: w.versions(job)}
	switch {
	case t.settled:
		r.text, r.coins = string(earmark.StateSettled), t.inputs
	case t.lost != 0:
		r.text, r.coins = string(earmark.StateDisplaced), own&w.pinned()
	case own&w.pinned() != 0:
		r.text, r.coins = string(earmark.StatePinned), own&w.pinned()
	case own == 0:
		r.text = string(earmark.StateNone)
	}
	return r
}

func (w *world) tick() {
	for i := range (every &^ w.heldBy(0) &^ w.pinned()).all() {
		w.coins[i].life--
		if w.coins[i].life == 0 {
			w.coins[i].lease = lease{}
		}
	}
}

func (w *world) prune() (r reply) {
	for i := range w.spent().all() {
		w.coins[i] = coin{}
		r.counts[0]++
	}
	for ref, v := range w.refs {
		if v.rank == 0 || w.txs[v.job].settled {
			w.refs[ref] = version{}
		}
	}
	for i := range w.txs {
		if w.txs[i].settled {
			w.txs[i] = tx{}
			r.counts[1]++
		}
	}
	return r
}
