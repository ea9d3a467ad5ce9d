package pick

import (
	"slices"
	"sort"
)

// fence is a block with the rank of its lower bound. The first block's is 0, which no item has.
type fence[T any] struct {
	rank  rank
	block *block[T]
}

// directory lists a set's blocks in order. Blocks are searched for far more often than they are split
// or merged, so it is a plain list.
type directory[T any] []fence[T]

// find returns the place of the block that k, whose rank is r, belongs in.
func (d directory[T]) find(r rank, k *key) int {
	// The last fence below r, by a bisection without branches to mispredict.
	at := 0
	for n := len(d); n > 1; n -= n / 2 {
		at += n / 2 & -d[at+n/2].rank.below(r)
	}
	if at+1 < len(d) && d[at+1].rank == r {
		at += sort.Search(len(d)-at-1, func(i int) bool {
			f := d[at+1+i]
			return f.rank != r || f.block.low.after(k.amount, k.tie)
		})
	}
	return at
}

// repack rebuilds the block at a place, which is full or has too few live entries, without its dead ones.
func (d directory[T]) repack(at int) directory[T] {
	var room [minBlock + maxBlock]entry[T]
	merge := d[at].block.len() < minBlock && len(d) > 1
	if merge {
		at = min(at, len(d)-2)
	}
	b := d[at].block
	live := b.appendLive(room[:0])
	if next := b.next; merge {
		live = next.appendLive(live)
		b.link(next.next)
		*next, d = block[T]{}, slices.Delete(d, at+1, at+2)
	}
	if len(live) > maxBlock-stride {
		half := len(live) / 2
		low := live[half]
		upper := &block[T]{first: b.first, low: &key{low.item.Amount, low.item.Tie}}
		upper.fill(live[half:])
		upper.link(b.next)
		b.link(upper)
		live, d = live[:half], slices.Insert(d, at+1, fence[T]{low.rank, upper})
	}
	b.fill(live)
	return d
}
