package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/earmark-go/earmark"
)

// world is all that the model knows. It is a value: a step changes a copy.
type world struct {
	coins [coins]coin
	txs   [names]tx
	refs  [names]version
}

type coin struct {
	deposited, frozen bool
	// displaced is the transaction whose pin the spender took.
	spender, displaced int
	// rivals has a byte for each transaction that has submitted the coin but lacks it, in the order of their turns.
	rivals string
	lease
}

type lease struct {
	holder, life int
	// keyed says that the holder's keyed claim made this lease.
	pinned, keyed bool
}

type tx struct {
	settled         bool
	inputs, outputs set
	// accepted is the ref that it was settled as, or zero if that is not known.
	accepted int
	// unnamed has a rune for each version that is known only from a reverted settle: the set of its inputs.
	unnamed string
	// lost are the coins that it has submitted and others have.
	lost set
	// keyed is what the last keyed claim took, and request what it asked.
	keyed   set
	request request
}

type request struct {
	verb verb
	ask
}

// version is what a ref is known to spend. Its job is zero if the name is not a ref.
type version struct {
	job    int
	inputs set
	// rank orders the live versions of a job, from one. It is zero once the version is given up.
	rank int
}

func (w *world) where(match func(coin) bool) (s set) {
	for i, c := range w.coins {
		if match(c) {
			s |= setOf(i)
		}
	}
	return s
}

func (w *world) heldBy(tx int) set { return w.where(func(c coin) bool { return c.holder == tx }) }
func (w *world) pinned() set       { return w.where(func(c coin) bool { return c.pinned }) }
func (w *world) frozen() set       { return w.where(func(c coin) bool { return c.frozen }) }
func (w *world) spent() set        { return w.where(func(c coin) bool { return c.spender != 0 }) }
func (w *world) deposited() set    { return w.where(func(c coin) bool { return c.deposited }) }

// unspent returns a wallet's tokens.
func (w *world) unspent(wallet int) (s set) {
	for i := range (w.deposited() &^ w.spent()).all() {
		if walletOf(i) == wallet {
			s |= setOf(i)
		}
	}
	return s
}

// most returns what the n largest coins of s are worth.
func most(s set, n int) (sum int) {
	var amounts []int
	for i := range s.all() {
		amounts = append(amounts, worth[i])
	}
	slices.Sort(amounts)
	for _, amount := range amounts[max(0, len(amounts)-n):] {
		sum += amount
	}
	return sum
}

func (w *world) setLease(s set, l lease) {
	for i := range s.all() {
		w.coins[i].lease = l
	}
}

// free ends leases. A coin goes to a rival before it goes to anyone else.
func (w *world) free(s set) {
	for i := range s.all() {
		k := &w.coins[i]
		k.lease = lease{}
		for k.rivals != "" && k.holder == 0 {
			rival := int(k.rivals[0])
			k.rivals = k.rivals[1:]
			if w.txs[rival].lost.has(i) {
				w.repin(rival, i)
			}
		}
	}
}

func (w *world) repin(job, coin int) {
	w.coins[coin].lease = lease{holder: job, pinned: true}
	w.txs[job].lost &^= setOf(coin)
}

func (w *world) queue(job, coin int) {
	w.txs[job].lost |= setOf(coin)
	if k := &w.coins[coin]; !strings.ContainsRune(k.rivals, rune(job)) {
		k.rivals += string(rune(job))
	}
}

func (w *world) renew(s set, life int) {
	for i := range s.all() {
		w.coins[i].life = max(w.coins[i].life, life)
	}
}

func (w *world) holdersOf(s set) (holders set) {
	for i := range s.all() {
		holders |= setOf(w.coins[i].holder)
	}
	return holders &^ setOf(0)
}

// versions returns a job's live refs.
func (w *world) versions(job int) (refs set) {
	for ref, v := range w.refs {
		if v.job == job && v.rank > 0 {
			refs |= setOf(ref)
		}
	}
	return refs
}

// latest returns a job's latest live ref, or zero.
func (w *world) latest(job int) (latest int) {
	for ref := range w.versions(job).all() {
		if w.refs[ref].rank > w.refs[latest].rank {
			latest = ref
		}
	}
	return latest
}

// spends returns the inputs of each of a job's live versions, with a ref or without.
func (w *world) spends(job int) (all []set) {
	for ref := range w.versions(job).all() {
		all = append(all, w.refs[ref].inputs)
	}
	for _, inputs := range w.txs[job].unnamed {
		all = append(all, set(inputs))
	}
	return all
}

// needed returns the coins that at least so many of a job's live versions spend.
func (w *world) needed(job, least int) (s set) {
	for i := range every.all() {
		if len(slices.DeleteFunc(w.spends(job), func(inputs set) bool { return !inputs.has(i) })) >= least {
			s |= setOf(i)
		}
	}
	return s
}

// disown has none of a job's versions spend some coins.
func (w *world) disown(job int, s set) {
	for ref := range w.versions(job).all() {
		w.refs[ref].inputs &^= s
	}
	w.txs[job].unnamed = strings.Map(func(inputs rune) rune { return inputs &^ rune(s) }, w.txs[job].unnamed)
}

// named returns the transaction that a name stands for. A ref that was given up stands for none.
func (w *world) named(name int) int {
	if v := w.refs[name]; v.rank > 0 {
		return v.job
	}
	return name
}

// closed reports whether a transaction may claim and pin no more.
func (t *tx) closed() bool { return t.settled || t.lost != 0 }

func (w *world) list() string {
	var lines [coins]string
	for i, c := range w.coins {
		state := earmark.StateFree
		switch {
		case c.spender != 0:
			state = earmark.StateSpent
		case !c.deposited:
			continue
		case c.frozen:
			state = earmark.StateFrozen
		case c.pinned:
			state = earmark.StatePinned
		case c.holder != 0:
			state = earmark.StateLeased
		}
		lines[i] = line(state, c.holder, c.spender)
	}
	return fmt.Sprintf("%q", lines)
}

func line(state earmark.State, holder, spender int) string {
	return fmt.Sprint(state, " ", holder, " ", spender)
}
