package postgres_test

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/store/postgres"
	"github.com/earmark-go/earmark/token"
)

// useEveryStatement takes a TMS from its first token to its end, by each of the store's methods.
func (p *replica) useEveryStatement() {
	t, ctx, tms := p.t, p.t.Context(), token.TMSID{Network: `it's "ours" \`}
	coin, output := coins(1)[0], coins(2)[0]
	coin.Data = `{"a\b": 'é'}`
	require.NoError(t, errorOf(p.Import(ctx, tms, func(yield func(token.Token, error) bool) { yield(coin, nil) })))
	got, err := p.Select(ctx, earmark.SelectRequest{TMS: tms, Tx: "tx", Wallet: coin.Wallet, Type: coin.Type, Amount: coin.Amount})
	require.NoError(t, err)
	require.Equal(t, []token.Token{coin}, got.Tokens)
	require.NoError(t, errorOf(p.Pin(ctx, earmark.PinRequest{TMS: tms, Tx: "tx", Inputs: got.IDs(), Ref: "ref"})))
	require.NoError(t, errorOf(p.Settle(ctx, earmark.SettleRequest{TMS: tms, Tx: "ref", Inputs: got.IDs(), Outputs: []token.Token{output}})))

	totals, err := p.store.Totals(ctx, store.TotalsQuery{TMS: tms.String(), Wallet: &coin.Wallet, Type: coin.Type, BySize: true, Holders: []string{"tx"}})
	require.NoError(t, err)
	require.Equal(t, []store.Total{{Wallet: coin.Wallet, Type: coin.Type, Digits: 2, Free: store.Sum{Amount: output.Amount, Tokens: 1}}}, totals)
	require.NoError(t, errorOf(p.Sweep(ctx, earmark.SweepRequest{TMS: tms, Tx: "sweep", Wallet: coin.Wallet, Type: coin.Type})))
	leases, err := p.Leases(ctx, earmark.LeasesRequest{TMS: tms})
	require.NoError(t, err)
	require.Len(t, leases.Leases, 1)
	require.NoError(t, p.store.Transact(ctx, func(txn store.Txn) error {
		rows, _, err := txn.Load(ctx, []store.Key{store.TokenKey(tms.String(), coin.ID)}, true)
		require.NoError(t, err)
		require.Equal(t, "tx", rows[0].Holder)
		return nil
	}))
	require.NoError(t, p.store.Drop(ctx, tms.String()))
	page, err := p.Tokens(ctx, earmark.TokensRequest{TMS: tms})
	require.NoError(t, err)
	require.Empty(t, page.Tokens)
}

func TestTheApplicationsPoolWorksInEveryModeAndIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	database := testenv.Postgres(t)
	for _, mode := range []string{"cache_statement", "cache_describe", "describe_exec", "exec", "simple_protocol"} {
		t.Run(mode, func(t *testing.T) {
			pool, err := pgxpool.New(t.Context(), database+"&pool_max_conns=1&default_query_exec_mode="+mode)
			require.NoError(t, err)
			t.Cleanup(pool.Close)
			settings := func() (all string) {
				require.NoError(t, pool.QueryRow(t.Context(), "SELECT string_agg(name || '=' || setting, ' ') FROM pg_settings WHERE name NOT LIKE 'plpgsql.%'").Scan(&all))
				return all
			}
			before := settings()
			_, err = postgres.Open(t.Context(), database, postgres.Options{Pool: pool})
			require.ErrorIs(t, err, token.ErrInvalid)

			s, err := postgres.Open(t.Context(), "", postgres.Options{Pool: pool})
			require.NoError(t, err)
			newReplica(t, s, config.Selector{}).useEveryStatement()
			require.NoError(t, s.Close())
			require.Equal(t, before, settings())
		})
	}
}
