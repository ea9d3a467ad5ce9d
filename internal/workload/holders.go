package workload

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/earmark-go/earmark/token"
)

// ErrBroken is the error of a run that saw a promise broken. It has no figures.
var ErrBroken = errors.New("a promise was broken")

const pageBits = 1 << 20

type page [pageBits / 64]atomic.Uint64

// holders has a bit for each token, which is set while it is held and once it is spent. Every token of
// a run has a serial number as its index, so the check needs no map and no lock.
type holders struct {
	made  atomic.Uint64
	pages [1 << 16]atomic.Pointer[page]
}

// mint returns the id of a new token.
func (h *holders) mint(tx string) token.ID {
	serial := h.made.Add(1) - 1
	if p := &h.pages[serial/pageBits]; p.Load() == nil {
		p.CompareAndSwap(nil, new(page))
	}
	return token.ID{TxId: tx, Index: serial}
}

func (h *holders) bit(id token.ID) (word *atomic.Uint64, mask uint64) {
	return &h.pages[id.Index/pageBits].Load()[id.Index%pageBits/64], 1 << (id.Index % 64)
}

// take is called after a select has returned.
func (h *holders) take(tokens []token.Token) error {
	for i := range tokens {
		id := tokens[i].ID
		if id.Index >= h.made.Load() {
			return fmt.Errorf("%w: token %q was selected but never deposited", ErrBroken, id)
		}
		if word, mask := h.bit(id); word.Or(mask)&mask != 0 {
			return fmt.Errorf("%w: token %q was selected while it was held or spent", ErrBroken, id)
		}
	}
	return nil
}

// give is called before a release begins, since the next holder may hear of it first.
func (h *holders) give(tokens []token.Token) {
	for i := range tokens {
		word, mask := h.bit(tokens[i].ID)
		word.And(^mask)
	}
}
