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

// directory lists a set's blocks in order. A block is split or merged so seldom that a plain list beats
// a tree even for millions of items.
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

// balance brings the block at a place back within its bounds after it gained or lost an entry.
func (d directory[T]) balance(at int) directory[T] {
	if len(d[at].block.entries) < minBlock && len(d) > 1 {
		at = min(at, len(d)-2)
		d[at].block.absorbNext()
		d = slices.Delete(d, at+1, at+2)
	}
	if b := d[at].block; len(b.entries) > maxBlock {
		b.split()
		d = slices.Insert(d, at+1, fence[T]{b.next.entries[0].rank, b.next})
	}
	return d
}
