// Package api is what the HTTP service, its client and the command have in common: the operations,
// their form on the wire, and their errors.
package api

import (
	"context"
	"iter"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/token"
)

// Operations is an *earmark.Earmark, or a client of one in another process.
type Operations interface {
	Select(context.Context, earmark.SelectRequest) (earmark.Selection, error)
	Lock(context.Context, earmark.LockRequest) (earmark.Locked, error)
	Extend(context.Context, earmark.ExtendRequest) (earmark.Locked, error)
	Pin(context.Context, earmark.PinRequest) (earmark.Pinned, error)
	Release(context.Context, earmark.ReleaseRequest) (earmark.Released, error)
	Allow(context.Context, earmark.AllowRequest) error

	Deposit(context.Context, earmark.DepositRequest) (earmark.Deposited, error)
	Import(context.Context, token.TMSID, iter.Seq2[token.Token, error]) (earmark.Deposited, error)
	Settle(context.Context, earmark.SettleRequest) (earmark.Settled, error)
	Revert(context.Context, earmark.RevertRequest) (earmark.Reverted, error)
	Freeze(context.Context, earmark.FreezeRequest) (earmark.Changed, error)
	Unfreeze(context.Context, earmark.FreezeRequest) (earmark.Changed, error)
	Prune(context.Context, earmark.PruneRequest) (earmark.Pruned, error)

	Balance(context.Context, earmark.BalanceRequest) (earmark.Balances, error)
	Leases(context.Context, earmark.LeasesRequest) (earmark.LeasePage, error)
	Tokens(context.Context, earmark.TokensRequest) (earmark.TokenPage, error)
	Tx(context.Context, earmark.TxRequest) (earmark.TxStatus, error)
	Explain(context.Context, earmark.ExplainRequest) (earmark.Explanation, error)
	Diff(context.Context, token.TMSID, iter.Seq2[token.Token, error]) (earmark.Differences, error)
}

var _ Operations = (*earmark.Earmark)(nil)
