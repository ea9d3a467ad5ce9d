package pick

import "github.com/tidwall/btree"

// directory finds the block that a key belongs in.
type directory[T any] struct {
	tree   *btree.BTreeG[fence[T]]
	recent *block[T] // the last one found: what was just chosen is about to be removed
	probe  key       // the key being sought; on the stack it would escape through the tree's comparison
}

// fence is a block's lower bound. The first block's has rank 0, which no item has.
type fence[T any] struct {
	rank  rank
	low   *key
	block *block[T]
}

func fenceOf[T any](b *block[T]) fence[T] {
	return fence[T]{rankOf(b.low.amount, b.low.tie), b.low, b}
}

func newDirectory[T any](first *block[T]) *directory[T] {
	less := func(a, b fence[T]) bool {
		if a.rank != b.rank {
			return a.rank < b.rank
		}
		return b.low.after(a.low.amount, a.low.tie)
	}
	d := &directory[T]{recent: first, tree: btree.NewBTreeGOptions(less, btree.Options{NoLocks: true, Degree: 128})}
	d.tree.Set(fence[T]{low: new(key), block: first})
	return d
}

func (d *directory[T]) add(b *block[T]) { d.tree.Set(fenceOf(b)) }

func (d *directory[T]) remove(b *block[T]) {
	d.tree.Delete(fenceOf(b))
	d.recent = b.prev
}

func (d *directory[T]) find(r rank, k *key) *block[T] {
	if e := d.recent.entries; e[0].rank < r && r < e[len(e)-1].rank {
		return d.recent
	}
	d.probe = *k
	d.tree.Descend(fence[T]{rank: r, low: &d.probe}, func(f fence[T]) bool {
		d.recent = f.block
		return false
	})
	return d.recent
}
