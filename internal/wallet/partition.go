package wallet

import (
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/store"
)

const (
	// All replicas deal the tokens out anew in each period. Otherwise the one that pays most would drain its part.
	// A wallet of over smallWallet tokens takes longer both to drain and to deal, so it has the long period.
	shortPeriod = 400 * time.Millisecond
	longPeriod  = 8 * shortPeriod
	smallWallet = 3000
	// A partition makes picks a little worse. So it begins only after a lost claim, and lasts only while other
	// replicas lease or pin at least busyLeases tokens in a period.
	busyLeases = 16
	// peerTime is how long a replica counts as paying from a wallet after its last claim.
	peerTime = 2 * time.Second
	maxPeers = 63
	// oddMixer is 2^64 over the golden ratio, which spreads consecutive numbers.
	oddMixer = 0x9e3779b97f4a7c15
	// extraInputs is how many more inputs a pick from the partition may take than one from the whole wallet.
	extraInputs = 4
)

// partition is the part of a wallet's free tokens that this replica prefers. Replicas that see the same wallet
// want the same best tokens. So those that keep losing claims to each other divide the tokens by a hash of
// their ids. That takes no agreement, since each knows the others from the changes that they make.
type partition struct {
	tokens pick.Set[indexed]
	// This replica is number rank of parts. With no parts, there is no partition.
	rank, parts uint32
	peers       []peer
	// The current period has this seed, and this end. In it, other replicas have leased so many tokens, and this
	// one may have lost a claim.
	seed   uint64
	ends   store.Time
	leases int
	lost   bool
}

type peer struct {
	// id is negative if the peer ranks below this replica.
	id   int64
	seen bool
	// until is when it is forgotten, unless it has been seen again.
	until store.Time
}

// sharedHash is the same on every replica, so it has no seed.
func sharedHash(row *store.Row) uint32 { return uint32(xxhash.Sum64String(row.Name) + row.Index) }

func (p *partition) has(e *entry) bool {
	return p.parts > 0 && uint32(uint64(e.Value.hash)*p.seed>>32)%p.parts == p.rank
}

func (p *partition) meet(id int64) {
	p.leases++
	if i := slices.IndexFunc(p.peers, func(p peer) bool { return p.id == id }); i >= 0 {
		p.peers[i].seen = true
	} else if len(p.peers) < maxPeers {
		p.peers = append(p.peers, peer{id: id, seen: true})
	}
}

// position forgets the peers that have gone quiet, and returns this replica's place among the others.
func (p *partition) position(now store.Time) (rank, parts uint32) {
	for i := range p.peers {
		if peer := &p.peers[i]; peer.seen {
			peer.seen, peer.until = false, now.Add(peerTime)
		}
	}
	p.peers = slices.DeleteFunc(p.peers, func(p peer) bool { return p.until <= now })
	if len(p.peers) == 0 {
		return 0, 0
	}
	for _, peer := range p.peers {
		if peer.id < 0 {
			rank++
		}
	}
	return rank, uint32(len(p.peers)) + 1
}

// repartition brings the partition in line with the replicas that pay from the wallet now.
func (x *index) repartition(now store.Time) {
	p := &x.partition
	busy := p.leases >= busyLeases
	// It begins when there is none yet, or when it has too few parts.
	begins := p.lost && busy && int(p.parts) <= len(p.peers)
	if now < p.ends && !begins {
		return
	}
	wanted := begins || p.parts > 0 && busy
	period := shortPeriod
	if len(x.entries) > smallWallet {
		period = longPeriod
	}
	began := now - now%store.Time(period)
	p.tokens.Clear()
	p.rank, p.parts, p.lost = 0, 0, false
	p.seed, p.ends = uint64(began)*oddMixer|1, began.Add(period)
	if !begins {
		p.leases = 0
	}
	if !wanted {
		return
	}
	p.rank, p.parts = p.position(now)
	for e := range x.free.All() {
		if p.has(e) {
			p.tokens.Add(e)
		}
	}
}

// choose picks from the partition if there is one and that pays about as well.
func (x *index) choose(want pick.Request, now store.Time) ([]*entry, pick.Refusal) {
	x.repartition(now)
	p := &x.partition
	if p.parts == 0 || want.Strategy != pick.Balanced {
		return pick.Choose(&x.free, want, nil)
	}
	part := want
	part.Reserve /= int(p.parts)
	own, refusal := pick.Choose(&p.tokens, part, nil)
	// Inputs that are merged by choice are no sign of a poor part.
	part.MaxInputs = extraInputs
	if refusal.Verdict == nil && want.Fee == nil && (len(own) <= extraInputs || pick.Most(&p.tokens, part).Cmp(want.Amount) >= 0) {
		return own, refusal
	}
	all, refusal := pick.Choose(&x.free, want, nil)
	extra := extraInputs
	if want.Fee != nil {
		extra = 0 // An input costs money, and a lost claim only time.
	}
	if len(own) == 0 || len(own) > len(all)+extra {
		return all, refusal
	}
	return own, pick.Refusal{}
}

func (x *index) addFree(e *entry) {
	x.free.Add(e)
	if x.partition.has(e) {
		x.partition.tokens.Add(e)
	}
}

func (x *index) removeFree(e *entry) {
	x.free.Remove(e)
	if x.partition.has(e) {
		x.partition.tokens.Remove(e)
	}
}
