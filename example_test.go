package earmark_test

import (
	"context"
	"fmt"
	"log"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/store/memory"
	"github.com/earmark-go/earmark/token"
)

// A payment from start to finish.
func Example() {
	ctx := context.Background()
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	store := memory.New()
	defer store.Close()
	em, err := earmark.New(store, earmark.Config{})
	check(err)
	defer em.Close()

	_, err = em.Deposit(ctx, earmark.DepositRequest{Tokens: []token.Token{
		{ID: token.ID{TxId: "mint", Index: 0}, Wallet: "alice", Type: "EUR", Amount: token.NewQuantity(50)},
		{ID: token.ID{TxId: "mint", Index: 1}, Wallet: "alice", Type: "EUR", Amount: token.NewQuantity(200)},
	}})
	check(err)

	picked, err := em.Select(ctx, earmark.SelectRequest{Tx: "order-7", Wallet: "alice", Type: "EUR", Amount: token.NewQuantity(120)})
	check(err)
	fmt.Println("inputs", picked.IDs(), "change", picked.Change)

	// Build and sign the transaction, pin its inputs, and only then submit it.
	_, err = em.Pin(ctx, earmark.PinRequest{Tx: "order-7", Inputs: picked.IDs(), Ref: "ab12"})
	check(err)

	// The ledger has accepted it.
	change := token.Token{ID: token.ID{TxId: "ab12", Index: 1}, Wallet: "alice", Type: "EUR", Amount: picked.Change[0]}
	_, err = em.Settle(ctx, earmark.SettleRequest{Tx: "ab12", Inputs: picked.IDs(), Outputs: []token.Token{change}})
	check(err)

	left, err := em.Balance(ctx, earmark.BalanceRequest{Wallet: "alice"})
	check(err)
	fmt.Println("available", left.Balances[0].Available)
	// Output:
	// inputs [mint:1] change [80]
	// available 130
}
