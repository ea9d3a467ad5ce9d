package pick

import (
	"slices"
	"sort"
)

// The bounds on a block's entries. A set's only block may have fewer.
const (
	minBlock = 16
	maxBlock = 64
)

// stride is the step of the first pass of a search.
const stride = 8

type entry[T any] struct {
	rank rank
	item *Item[T]
}

// block is a sorted run of a set's items. Most wallets fit in one. It is searched without calls or
// branches, and walked without allocating.
type block[T any] struct {
	entries    []entry[T]
	prev, next *block[T]
	low        *key // no entry is below it, and all of prev's are; nil in the first block
}

// search returns where k, whose rank is r, is or belongs.
func (b *block[T]) search(r rank, k *key) (i int, found bool) {
	entries := b.entries
	// Counting, by strides and then singly, beats bisection: no load waits for another, and no branch
	// depends on one.
	for j := stride - 1; j < len(entries); j += stride {
		i += stride * entries[j].rank.below(r)
	}
	for _, e := range entries[i:min(i+stride-1, len(entries))] {
		i += e.rank.below(r)
	}
	reached := func(i int) bool {
		return i >= len(entries) || entries[i].rank != r || !k.after(entries[i].item.Amount, entries[i].item.Tie)
	}
	if !reached(i) {
		i += sort.Search(len(entries)-i, func(j int) bool { return reached(i + j) })
	}
	return i, i < len(entries) && entries[i].rank == r && entries[i].item.Tie == k.tie && entries[i].item.Amount == k.amount
}

func (b *block[T]) insert(i int, e entry[T]) {
	n := len(b.entries)
	if n == cap(b.entries) {
		// append would double it, and leave up to half of a big wallet's index empty.
		b.entries = append(make([]entry[T], 0, n+n/4+2), b.entries...)
	}
	b.entries = b.entries[:n+1]
	copy(b.entries[i+1:], b.entries[i:])
	b.entries[i] = e
}

// split moves the upper half to a new next block.
func (b *block[T]) split() {
	half := len(b.entries) / 2
	low := b.entries[half].item
	upper := &block[T]{entries: slices.Clone(b.entries[half:]), low: &key{low.Amount, low.Tie}}
	b.entries = slices.Clone(b.entries[:half])
	upper.link(b.next)
	b.link(upper)
}

func (b *block[T]) absorbNext() {
	b.entries = slices.Concat(b.entries, b.next.entries)
	b.link(b.next.next)
}

func (b *block[T]) link(next *block[T]) {
	if b.next = next; next != nil {
		next.prev = b
	}
}
