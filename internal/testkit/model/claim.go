package model

// claims judges a select, a select of several parts or a sweep, and leaves the choice of tokens open.
// "Locked" need only be true of the funds: a request may also get it because another in its replica was
// about to claim them, or because its transaction's own might have been about to be free.
func (w *world) claims(c call, got reply) bool {
	t, asked := &w.txs[c.tx], request{c.verb, c.ask}
	room := c.maxInputs - w.heldBy(c.tx).len()
	usable := w.usable(c)
	switch fewest, enough := c.fewest(usable); got.outcome {
	case insufficient:
		return !enough
	case tooMany:
		// The parts' wallets are read one after another, so several parts are judged by the free coins alone.
		if c.verb == doMany {
			fewest, enough = c.fewest(usable & w.heldBy(0))
			return fewest > room || !enough
		}
		return fewest > room
	case locked:
		own := w.heldBy(c.tx) &^ w.frozen()
		return c.anyPartFits(usable, room) || own != 0 && c.anyPartFits(usable|own, coins)
	}

	earlier := w.where(func(k coin) bool { return k.holder == c.tx && k.keyed })
	switch {
	case t.closed():
		return got.outcome == conflict
	case !c.keyed || earlier == 0:
	case asked != t.request:
		return got.outcome == conflict
	case earlier != t.keyed || earlier&^w.deposited() != 0 || earlier&w.frozen() != 0:
		return refusals{leaseLost: earlier&w.deposited() != t.keyed, conflict: earlier&w.frozen() != 0}[got.outcome]
	default:
		return got == reply{outcome: ok, coins: earlier}
	}
	_, enough := c.fewest(got.coins)
	if got.outcome != ok || !enough || got.coins&^(usable&w.heldBy(0)) != 0 || got.coins.len() > room {
		return false
	}
	w.setLease(got.coins, lease{holder: c.tx, life: c.life, keyed: c.keyed})
	if c.keyed {
		t.keyed, t.request = got.coins, asked
	}
	return true
}

// usable returns the coins that c could have once others let go of them.
func (w *world) usable(c call) (s set) {
	for wallet, amount := range c.amounts {
		for i := range (w.unspent(wallet) &^ w.frozen() &^ w.heldBy(c.tx)).all() {
			if amount > 0 && (c.verb != doSweep || worth[i] < amount) {
				s |= setOf(i)
			}
		}
	}
	return s
}

// fewest returns how many coins of s the parts need, and whether s can pay them all. A part that it cannot
// pay counts as one.
func (c call) fewest(s set) (inputs int, enough bool) {
	enough = true
	for wallet, amount := range c.amounts {
		n := c.fewestFor(wallet, s)
		if amount > 0 {
			inputs, enough = inputs+max(1, n), enough && n > 0
		}
	}
	return inputs, enough
}

func (c call) anyPartFits(s set, room int) bool {
	for wallet := range c.amounts {
		if n := c.fewestFor(wallet, s); 0 < n && n <= room {
			return true
		}
	}
	return false
}

// fewestFor returns zero if the wallet is not asked, or if s cannot pay its part.
func (c call) fewestFor(wallet int, s set) int {
	amount := c.amounts[wallet]
	if c.verb == doSweep {
		amount = min(amount, 1)
	}
	for i := range s.all() {
		if walletOf(i) != wallet {
			s &^= setOf(i)
		}
	}
	for n := 1; amount > 0 && n <= s.len(); n++ {
		if most(s, n) >= amount {
			return n
		}
	}
	return 0
}
