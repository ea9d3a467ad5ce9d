package sqlstore

import (
	"context"
	"iter"
	"time"

	"github.com/earmark-go/earmark/store"
)

// Import implements store.Store. Each op is written before the next is asked for.
func (s *Store) Import(ctx context.Context, tms string, ops iter.Seq2[store.Op, error]) error {
	return s.imports.hold(ctx, func() error {
		return s.inTx(ctx, Importing, func(tx Tx) error {
			im := importer{Store: s, tx: tx, tms: tms, fresh: true}
			for op, err := range ops {
				if err == nil {
					err = im.write(ctx, op)
				}
				if err != nil {
					return err
				}
			}
			return im.commit(ctx)
		})
	})
}

type importer struct {
	*Store
	tx    Tx
	tms   string
	sheet sheet
	// fresh says that the last op found none of its rows, so the next is not worth reading first.
	fresh bool
	// changes stops growing once it is too long to be logged.
	changes []store.Change
}

func (im *importer) write(ctx context.Context, op store.Op) error {
	for guess := im.fresh; ; guess = false {
		if guess {
			im.sheet.reset(&guesser{}, im.Now())
			if kept, _ := im.sheet.apply(im.tms, op, im.sheet.checkable); !kept {
				continue
			}
		} else if err := im.resolveOne(ctx, im.tx, &im.sheet, im.tms, op); err != nil {
			return err
		}
		batch := im.sheet.batch(0, im.id)
		written, err := im.tx.Write(ctx, batch, false)
		if err != nil {
			return failure(ctx, err)
		}
		if written {
			im.fresh = batch.NewTokens+batch.NewRecords == im.sheet.rows()
			if len(im.changes) <= maxRows {
				im.changes = im.sheet.changes(im.changes, nil)
			}
			return nil
		}
		// A row that was read and still missed may be locked for a while.
		if !guess && !im.pause(ctx, 5*time.Millisecond) {
			return failure(ctx, ErrContended)
		}
	}
}

func (im *importer) commit(ctx context.Context) error {
	news, tell := [][]byte{resetNews}, im.watchers.Reset
	if len(im.changes) <= maxRows {
		tell = func() { im.watchers.Changed(im.changes) }
		news = encodeNews(1, func(visit func(int, store.Change)) {
			for _, c := range im.changes {
				visit(0, c)
			}
		})
	}
	if _, err := im.writeLast(ctx, im.tx, &Batch{News: news}); err != nil {
		return failure(ctx, err)
	}
	tell()
	return nil
}
