package httpapi

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/internal/access"
	"github.com/earmark-go/earmark/internal/api"
	"github.com/earmark-go/earmark/token"
)

// routes is the API. The handlers and the OpenAPI document are both made from it.
func (s *service) routes(maxWait time.Duration) []route {
	b := newBounds()
	return slices.Concat(allInPlace(b.selects, s.selecting(b, maxWait)), allInPlace(b.writes, s.holding(b)), allInPlace(b.writes, s.following(b)), s.lookingUp(b))
}

func allInPlace(p *pool, routes []route) []route {
	for i := range routes {
		routes[i] = routes[i].inPlace(p)
	}
	return routes
}

func (s *service) selecting(b *bounds, maxWait time.Duration) []route {
	e := s.earmark
	unpaid := []api.Code{
		api.CodeLocked, api.CodeConflict, api.CodeInsufficientFunds, api.CodeTooManyInputs, api.CodeFeeTooHigh, api.CodeNoExactMatch, api.CodeRateLimited,
	}
	return []route{
		post(b, api.SelectCall, RolePay, "Lease tokens that cover an amount",
			func(ctx context.Context, _ *grant, r api.Select) (earmark.Selection, error) {
				selection, err := e.Select(ctx, r.Request())
				s.activity.note(r.TMS, r.Wallet, r.Type, err)
				return selection, s.throttled.note(r.TMS, r.Wallet, err)
			}).refusing(unpaid...).within(maxWait + callTimeout),
		post(b, api.SelectManyCall, RolePay, "Lease tokens for several payments, all or none",
			func(ctx context.Context, _ *grant, r api.SelectMany) (earmark.Selections, error) {
				selections, err := e.SelectMany(ctx, r.Request())
				s.activity.noteParts(r.TMS, r.Parts, err)
				return selections, s.throttled.notePart(r.TMS, r.Parts, err)
			}).refusing(unpaid...).within(maxWait + callTimeout),
		post(b, api.SweepCall, RolePay, "Lease a wallet's free tokens, smallest first",
			func(ctx context.Context, _ *grant, r api.Sweep) (earmark.Swept, error) {
				swept, err := e.Sweep(ctx, earmark.SweepRequest(r))
				return swept, s.throttled.note(r.TMS, r.Wallet, err)
			}).refusing(unpaid...),
	}
}

func (s *service) holding(b *bounds) []route {
	e := s.earmark
	return []route{
		post(b, api.LockCall, RolePay, "Lease the named tokens, all or none",
			func(ctx context.Context, _ *grant, r api.Lock) (earmark.Locked, error) {
				return e.Lock(ctx, earmark.LockRequest(r))
			}).refusing(api.CodeLocked, api.CodeConflict, api.CodeTooManyInputs, api.CodeRateLimited),
		post(b, api.ExtendCall, RolePay, "Renew a transaction's leases",
			func(ctx context.Context, _ *grant, r api.Extend) (earmark.Locked, error) {
				return e.Extend(ctx, earmark.ExtendRequest(r))
			}).refusing(api.CodeLeaseLost, api.CodeConflict),
		post(b, api.PinCall, RolePay, "Secure the inputs before submitting to the ledger",
			func(ctx context.Context, _ *grant, r api.Pin) (earmark.Pinned, error) {
				return e.Pin(ctx, earmark.PinRequest(r))
			}).refusing(api.CodeLeaseLost, api.CodeConflict),
		post(b, api.ReleaseCall, RolePay, "Give a transaction's tokens back. With force, the role is ledger and not pay",
			func(ctx context.Context, g *grant, r api.Release) (earmark.Released, error) {
				role := RolePay
				if r.Force { // Only those who follow the ledger know that it has rejected a transaction.
					role = RoleLedger
				}
				if err := g.need(role); err != nil {
					return earmark.Released{}, err
				}
				return e.Release(ctx, earmark.ReleaseRequest(r))
			}).or(RoleLedger).refusing(api.CodeConflict),
		post(b, api.AllowCall, RolePay, "Charge one request to a wallet's rate limit",
			func(ctx context.Context, _ *grant, r api.Allow) (api.Allowed, error) {
				return api.Allowed{}, s.throttled.note(r.TMS, r.Wallet, e.Allow(ctx, earmark.AllowRequest(r)))
			}).refusing(api.CodeRateLimited),
	}
}

func (s *service) following(b *bounds) []route {
	e := s.earmark
	return []route{
		post(b, api.DepositCall, RoleLedger, "Add tokens, all or none",
			func(ctx context.Context, _ *grant, r api.Deposit) (earmark.Deposited, error) {
				return e.Deposit(ctx, earmark.DepositRequest(r))
			}).refusing(api.CodeConflict),
		stream(api.ImportCall, RoleLedger, "Add a stream of tokens, all or none",
			func(ctx context.Context, r api.InTMS, tokens iter.Seq2[token.Token, error]) (earmark.Deposited, error) {
				return e.Import(ctx, r.TMS, tokens)
			}).refusing(api.CodeConflict).inTurn(b.imports),
		post(b, api.SettleCall, RoleLedger, "Record a transaction that the ledger accepted",
			func(ctx context.Context, _ *grant, r api.Settle) (earmark.Settled, error) {
				return e.Settle(ctx, earmark.SettleRequest(r))
			}).refusing(api.CodeConflict),
		post(b, api.RevertCall, RoleLedger, "Take back a settle or deposits",
			func(ctx context.Context, _ *grant, r api.Revert) (earmark.Reverted, error) {
				return e.Revert(ctx, earmark.RevertRequest(r))
			}).refusing(api.CodeConflict),
		post(b, api.BlockCall, RoleLedger, "Apply a block's facts and move a follower, in one commit",
			func(ctx context.Context, _ *grant, r api.Block) (earmark.Applied, error) {
				return e.Block(ctx, earmark.BlockRequest(r))
			}).refusing(api.CodeConflict),
		post(b, api.FreezeCall, RoleLedger, "Keep tokens from being used",
			func(ctx context.Context, _ *grant, r api.Freeze) (earmark.Changed, error) {
				return e.Freeze(ctx, earmark.FreezeRequest(r))
			}).refusing(api.CodeConflict),
		post(b, api.UnfreezeCall, RoleAdmin, "Lift a freeze",
			func(ctx context.Context, _ *grant, r api.Freeze) (earmark.Changed, error) {
				return e.Unfreeze(ctx, earmark.FreezeRequest(r))
			}).refusing(api.CodeConflict),
		post(b, api.PruneCall, RoleAdmin, "Forget old spent tokens, settled transactions and events",
			func(ctx context.Context, _ *grant, r api.Prune) (earmark.Pruned, error) {
				return e.Prune(ctx, earmark.PruneRequest{TMS: r.TMS, OlderThan: *r.OlderThan, Reason: r.Reason})
			}).within(bulkTimeout),
	}
}

func (s *service) lookingUp(b *bounds) []route {
	e := s.earmark
	scan := func(rt route) route { return rt.inTurn(b.scans).inPlace(b.reads) }
	return []route{
		scan(get(api.BalanceCall, RoleRead, "Add up the unspent tokens by wallet and type",
			func(ctx context.Context, _ *grant, r api.Balance) (earmark.Balances, error) {
				r.Limit = cmp.Or(r.Limit, earmark.MaxPageSize)
				return e.Balance(ctx, earmark.BalanceRequest(r))
			})),
		scan(get(api.LeasesCall, RoleRead, "List the transactions that hold tokens",
			func(ctx context.Context, _ *grant, r api.Leases) (earmark.LeasePage, error) {
				return e.Leases(ctx, earmark.LeasesRequest(r))
			})),
		scan(get(api.TokensCall, RoleRead, "List tokens with their states",
			func(ctx context.Context, _ *grant, r api.Tokens) (earmark.TokenPage, error) {
				return e.Tokens(ctx, earmark.TokensRequest(r))
			})),
		// A worker asks this before it pays, so it queues behind no scan.
		get(api.TxCall, RoleRead, "Tell where a transaction stands",
			func(ctx context.Context, _ *grant, r api.Tx) (earmark.TxStatus, error) {
				return e.Tx(ctx, earmark.TxRequest(r))
			}).inTurn(b.fetches).inPlace(b.checks),
		get(api.PositionCall, RoleLedger, "Tell where a follower resumes",
			func(ctx context.Context, _ *grant, r api.Position) (earmark.Position, error) {
				return e.Position(ctx, earmark.PositionRequest(r))
			}).or(RoleRead).inTurn(b.fetches).inPlace(b.checks),
		scan(get(api.ExplainCall, RoleRead, "Judge a select without making it",
			func(ctx context.Context, _ *grant, r api.Explain) (earmark.Explanation, error) {
				return e.Explain(ctx, earmark.ExplainRequest(r))
			})),
		s.afterWaiting(b.polls, scan(get(api.EventsCall, RoleRead, "List what overrode a promise, in order",
			func(ctx context.Context, _ *grant, r api.Events) (earmark.EventPage, error) {
				r.Wait = 0
				return e.Events(ctx, earmark.EventsRequest(r))
			}))),
		scan(get(api.TMSsCall, RoleRead, "List the TMSs that have tokens", s.tmss)),
		get(api.ThrottledCall, RoleRead, "List the wallets that this replica has lately throttled", s.throttled.list).inPlace(b.reads),
		stream(api.DiffCall, RoleRead, "Compare the unspent tokens with a stream of the ledger's",
			func(ctx context.Context, r api.Diff, ledger iter.Seq2[token.Token, error]) (earmark.Differences, error) {
				only := access.Diff{Wallet: r.Wallet, Type: r.Type, MaxTokens: api.MaxDiffTokens, MaxDifferences: api.MaxDifferences}
				return e.Diff(access.WithDiff(ctx, only), r.TMS, ledger)
			}).inTurn(b.diffs).inPlace(b.reads),
	}
}
