package engine

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/pick"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/store/memory"
	"github.com/earmark-go/earmark/token"
)

var key = Key{TMS: "tms", Wallet: "w", Type: "EUR"}

func tokenOf(n int) token.Token {
	return token.Token{ID: token.ID{TxId: "mint" + strconv.Itoa(n)}, Wallet: key.Wallet, Type: key.Type, Amount: token.NewQuantity(uint64(n))}
}

// gated counts the rows read, and reads none until open is closed.
type gated struct {
	store.Store
	open chan struct{}
	rows atomic.Int64
}

func (g *gated) Tokens(ctx context.Context, q store.TokenQuery, yield func(*store.Row, store.Time) bool) error {
	<-g.open
	return g.Store.Tokens(ctx, q, func(row *store.Row, now store.Time) bool {
		g.rows.Add(1)
		return yield(row, now)
	})
}

// warm returns a way to pay from a wallet worth 1, 2, … n, which a burst of payers has met cold.
func warm(t *testing.T, n int) (pay func(amount uint64) Result, source *gated) {
	source = &gated{Store: memory.New(), open: make(chan struct{})}
	deposit := &rules.Deposit{}
	for i := range n {
		deposit.Tokens = append(deposit.Tokens, tokenOf(i+1))
	}
	require.NoError(t, source.Do(t.Context(), key.TMS, deposit))
	e, err := New(Config{Settings: config.Selector{}.WithDefaults(), Store: source})
	require.NoError(t, err)
	t.Cleanup(e.Close)
	var txs atomic.Int64
	pay = func(amount uint64) Result {
		tx := strconv.FormatInt(txs.Add(1), 10)
		got, err := e.Select(t.Context(), &Request{Key: key, Tx: tx, Amount: token.NewQuantity(amount), Precision: 64, Strategy: "fewest"})
		require.NoError(t, err)
		require.NoError(t, source.Do(t.Context(), key.TMS, &rules.Release{Tx: tx}))
		return got
	}
	var burst sync.WaitGroup
	for range 2 * lastFill {
		burst.Go(func() { pay(1) })
	}
	synctest.Wait()
	close(source.open)
	burst.Wait()
	pay(1)
	synctest.Wait()
	return pay, source
}

func TestAWalletOfOrdinarySizeIsReadWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pay, _ := warm(t, 5000)
		for _, amount := range []uint64{700, 1900, 3333} {
			require.Equal(t, []token.Token{tokenOf(int(amount))}, pay(amount).Tokens)
		}
	})
}

func TestAVeryLargeWalletIsReadOnlyNearWhatIsAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size = 3 * lastFill * firstPage
		pay, source := warm(t, size)
		require.NotEmpty(t, pay(20_000).Change)
		synctest.Wait()
		require.Equal(t, []token.Token{tokenOf(20_000)}, pay(20_000).Tokens)
		require.Less(t, source.rows.Load(), int64(size/2))
	})
}

// There are more wallets than shortcuts, so some share one.
func TestAWalletIsFoundByItsOwnKeyUntilItIsDropped(t *testing.T) {
	e, err := New(Config{Settings: config.Selector{}.WithDefaults(), Store: memory.New()})
	require.NoError(t, err)
	keyAt := func(i int) Key { return Key{TMS: key.TMS, Wallet: strconv.Itoa(i), Type: key.Type} }
	var (
		users sync.WaitGroup
		wrong atomic.Int64
	)
	for range 4 {
		users.Go(func() {
			for i := range shortcuts + 1 {
				w := e.lock(keyAt(i))
				if w.key != keyAt(i) || w.dropped {
					wrong.Add(1)
				}
				w.mu.Unlock()
			}
		})
		users.Go(e.Reset)
	}
	users.Wait()
	require.Zero(t, wrong.Load())

	e.Reset()
	for i := range shortcuts + 1 {
		require.Nil(t, e.find(keyAt(i)))
	}
}

func TestReplicasThatKeepLosingDealTheWalletOutForAWhile(t *testing.T) {
	const tokens, start = 300, store.Time(time.Hour)
	ids := []int64{5, 17, 40}
	want := pick.Request{Amount: token.NewQuantity(1), MaxInputs: 10, Precision: 64}
	owners := map[token.ID]int{}
	for _, self := range ids {
		e, err := New(Config{Settings: config.Selector{}.WithDefaults(), Store: memory.New()})
		require.NoError(t, err)
		x := &e.add(key).index
		for i := range tokens {
			x.set(nil, &store.Change{Token: tokenOf(i + 1)})
		}
		for _, other := range ids {
			if other != self {
				x.share.meet(other - self)
			}
		}
		x.choose(want, nil, start)
		require.Zero(t, x.share.tokens.Len(), "no claim was lost")

		for range maxStrain / lossWeight {
			x.share.count(true)
		}
		x.choose(want, nil, start)
		require.Greater(t, x.share.tokens.Len(), tokens/5)
		for item := range x.share.tokens.All() {
			owners[item.Value.id]++
		}
		all := want
		all.Amount, all.MaxInputs = x.free.Sum(), tokens
		require.Len(t, x.choose(all, nil, start), tokens, "a share does not bound what can be paid")

		x.choose(want, nil, start.Add(2*firstTenure))
		require.Zero(t, x.share.tokens.Len())
	}
	require.Len(t, owners, tokens)
	for id, n := range owners {
		require.Equal(t, 1, n, id)
	}
}
