package earmark

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/earmark-go/earmark/internal/access"
	"github.com/earmark-go/earmark/internal/commit"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/upkeep"
	"github.com/earmark-go/earmark/token"
)

// importChunk is how many tokens of a stream go to the store at once.
const importChunk = 8192

// DepositRequest lists tokens that the ledger has created.
type DepositRequest struct {
	TMS    token.TMSID
	Tokens []token.Token
}

// Deposited counts the tokens that were new, and those that were already deposited or spent.
type Deposited struct {
	Added int `json:"added"`
	Known int `json:"known"`
}

// DepositError is the token.ErrConflict of an id that is known with another wallet, type or amount.
type DepositError = token.DepositError

// Deposit adds tokens, all or none. It is safe to repeat, and never revives a spent token.
func (e *Earmark) Deposit(ctx context.Context, r DepositRequest) (Deposited, error) {
	added, err := do(ctx, e, r.TMS, groupOf(ctx), rules.Deposit(slices.Clone(r.Tokens)).Apply, e.checkTokens(r.TMS, r.Tokens...))
	if err != nil {
		return Deposited{}, err
	}
	return Deposited{added, len(r.Tokens) - added}, nil
}

// Import is Deposit for a stream of any length, which it reads once. If the stream fails, nothing is
// added. On SQLite, other writers wait until it is done.
func (e *Earmark) Import(ctx context.Context, tms token.TMSID, tokens iter.Seq2[token.Token, error]) (Deposited, error) {
	name, err := nameOf(tms)
	if err != nil {
		return Deposited{}, err
	}
	read := 0
	added, err := e.store.Import(ctx, name, func(yield func(rules.Deposit, error) bool) {
		var chunk rules.Deposit
		for t, err := range tokens {
			err = cmp.Or(err, e.checkTokens(tms, t))
			if err != nil {
				yield(nil, err)
				return
			}
			read, chunk = read+1, append(chunk, t)
			if len(chunk) < importChunk {
				continue
			}
			if !yield(chunk, nil) {
				return
			}
			chunk = nil
		}
		yield(chunk, nil)
	})
	if err != nil {
		return Deposited{}, err
	}
	return Deposited{added, read - added}, nil
}

// SettleRequest is a transaction that the ledger has accepted.
type SettleRequest struct {
	TMS token.TMSID
	// Tx is the transaction's id, or the ref that it was pinned with.
	Tx     string
	Inputs []token.ID
	// Outputs are those of its outputs that belong in this store.
	Outputs []token.Token
	// AllowUnknown records an input that was never deposited as spent, so that a late deposit is too.
	AllowUnknown bool
}

// Settled counts the tokens that a settle spent and added. Both are zero if it was a repeat.
type Settled struct {
	Spent int `json:"spent"`
	Added int `json:"added"`
	// Displaced are other transactions that held one of the inputs.
	Displaced []string `json:"displaced"`
}

// Settle spends the inputs, whoever holds them, adds the outputs and frees the transaction's other
// tokens, in one step. It is safe to repeat. The transaction can select no more.
func (e *Earmark) Settle(ctx context.Context, r SettleRequest) (Settled, error) {
	settle, err := e.settle(r.TMS, Settlement{Tx: r.Tx, Inputs: r.Inputs, Outputs: r.Outputs, AllowUnknown: r.AllowUnknown})
	got, err := do(ctx, e, r.TMS, groupOf(ctx), settle.Apply, err)
	if err != nil {
		return Settled{}, err
	}
	return Settled{got.Spent, got.Added, listed(got.Displaced)}, nil
}

// settle checks a settlement, and returns its rule.
func (e *Earmark) settle(tms token.TMSID, s Settlement) (rules.Settle, error) {
	named := append(make([]token.ID, 0, len(s.Inputs)+len(s.Outputs)), s.Inputs...)
	for i := range s.Outputs {
		named = append(named, s.Outputs[i].ID)
	}
	rule := rules.Settle{Tx: s.Tx, Inputs: slices.Clip(named[:len(s.Inputs)]), Outputs: slices.Clone(s.Outputs), AllowUnknown: s.AllowUnknown}
	return rule, cmp.Or(rules.CheckTx(s.Tx), checkIDs(named, len(s.Outputs)+1), e.checkTokens(tms, s.Outputs...))
}

// RevertRequest names either a settled transaction, by id or ref, or deposited tokens.
type RevertRequest struct {
	TMS token.TMSID
	Tx  string
	IDs []token.ID
	// Reason is for the event.
	Reason string
}

// Reverted counts the tokens that a revert took away, and the inputs that it brought back.
type Reverted struct {
	Removed  int `json:"removed"`
	Restored int `json:"restored"`
	// Displaced are the transactions that held a removed token. A lease ends there, but a pin stays, and
	// holds the token again if it is deposited again.
	Displaced []string `json:"displaced"`
}

// Revert follows a reorganisation of the ledger. The deposits, or the transaction's outputs, are removed
// and can be deposited again. The transaction's inputs return, pinned to it. It is safe to repeat, and
// fails with token.ErrConflict while a token that it would remove is spent.
func (e *Earmark) Revert(ctx context.Context, r RevertRequest) (Reverted, error) {
	revert, err := e.revert(Reversal{Tx: r.Tx, IDs: r.IDs}, r.Reason)
	got, err := do(ctx, e, r.TMS, groupOf(ctx), revert.Apply, err)
	if err != nil {
		return Reverted{}, err
	}
	return Reverted{got.Removed, got.Restored, listed(got.Displaced)}, nil
}

// revert checks a reversal, and returns its rule.
func (e *Earmark) revert(r Reversal, reason string) (rules.Revert, error) {
	if (r.Tx == "") == (len(r.IDs) == 0) {
		return rules.Revert{}, fmt.Errorf("%w: a revert names either a transaction or tokens", token.ErrInvalid)
	}
	rule := rules.Revert{Tx: r.Tx, IDs: slices.Clone(r.IDs), Reason: reason, Quota: e.engine.Settings.MaxLocksPerWallet}
	return rule, cmp.Or(token.CheckText("the transaction id", r.Tx), checkIDs(r.IDs, 0), checkReason(reason))
}

// FreezeRequest names tokens to freeze or unfreeze.
type FreezeRequest struct {
	TMS    token.TMSID
	IDs    []token.ID
	Reason string
}

// Changed counts the tokens that were not already as asked.
type Changed struct {
	Changed int `json:"changed"`
}

// Freeze keeps tokens from being selected, locked or pinned. A pin that is already there stays.
func (e *Earmark) Freeze(ctx context.Context, r FreezeRequest) (Changed, error) {
	changed, err := do(ctx, e, r.TMS, groupOf(ctx), rules.Freeze{IDs: slices.Clone(r.IDs), Reason: r.Reason}.Apply, checkIDs(r.IDs, 1), checkReason(r.Reason))
	return Changed{changed}, err
}

// Unfreeze lifts a freeze.
func (e *Earmark) Unfreeze(ctx context.Context, r FreezeRequest) (Changed, error) {
	changed, err := do(ctx, e, r.TMS, groupOf(ctx), rules.Unfreeze{IDs: slices.Clone(r.IDs), Reason: r.Reason}.Apply, checkIDs(r.IDs, 1), checkReason(r.Reason))
	return Changed{changed}, err
}

// PruneRequest says how much history to keep.
type PruneRequest struct {
	TMS token.TMSID
	// OlderThan may not be below the setting minHistory.
	OlderThan time.Duration
	// Reason is for the event.
	Reason string
}

// Pruned counts the spent tokens and settled transactions that were forgotten.
type Pruned struct {
	Tokens       int `json:"tokens"`
	Transactions int `json:"transactions"`
}

// Prune forgets old spent tokens, settled transactions and events, in small steps. Afterwards a replayed deposit
// would revive such a token, and a redelivered job would pay again, so keep as much as can be replayed.
func (e *Earmark) Prune(ctx context.Context, r PruneRequest) (Pruned, error) {
	if least := e.engine.Settings.MinHistory; r.OlderThan < least {
		return Pruned{}, fmt.Errorf("%w: an age of %v is below minHistory, %v, so a job that is delivered again could pay again", token.ErrInvalid, r.OlderThan, least)
	}
	if access.Of(ctx).Scope != nil {
		return Pruned{}, rules.ErrForbidden
	}
	now, err := do(ctx, e, r.TMS, groupOf(ctx), rules.Clock, checkReason(r.Reason))
	if err != nil {
		return Pruned{}, err
	}
	by := max(1, now.Add(-r.OlderThan)) // In a query, zero would mean any time.
	pruned, err := upkeep.Prune(ctx, e.store, commit.Op{TMS: r.TMS.String(), OnEvents: e.report}, rules.Prune{By: by, Reason: r.Reason})
	return Pruned{pruned.Tokens, pruned.Transactions}, err
}
