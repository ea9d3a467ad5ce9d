package token_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/token"
)

var (
	longestName = strings.Repeat("x", token.MaxNameBytes)

	goodIDs = map[string]token.ID{
		"tx:0":                    {TxId: "tx"},
		"tx:010":                  {TxId: "tx", Index: 10},
		"a:1:2":                   {TxId: "a:1", Index: 2},
		"::3":                     {TxId: ":", Index: 3},
		"tx:18446744073709551615": {TxId: "tx", Index: math.MaxUint64},
		longestName + ":1":        {TxId: longestName, Index: 1},
	}
	badIDs = []string{
		"", "7", "tx", "tx:", ":1", "tx:-1", "tx:+1", "tx:0x1", "tx: 1", "tx:18446744073709551616",
		"t\x00x:1", "\xff:1", longestName + "x:1",
	}
)

func TestParseID(t *testing.T) {
	for text, want := range goodIDs {
		id, err := token.ParseID(text)
		require.NoError(t, err)
		require.Equal(t, want, id)
	}
	for _, text := range badIDs {
		_, err := token.ParseID(text)
		require.ErrorIs(t, err, token.ErrInvalid, "%q", text)
	}
}

func FuzzParseID(f *testing.F) {
	for text := range goodIDs {
		f.Add(text)
	}
	for _, text := range badIDs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		id, err := token.ParseID(text)
		if err != nil {
			require.ErrorIs(t, err, token.ErrInvalid)
			return
		}
		require.NoError(t, id.Check())
		require.True(t, strings.HasPrefix(text, id.TxId+":"))
		again, err := token.ParseID(id.String())
		require.NoError(t, err)
		require.Equal(t, id, again)
	})
}

func sample() token.Token {
	return token.Token{ID: token.ID{TxId: "tx", Index: 1}, Wallet: "alice", Type: "USD", Amount: token.NewQuantity(255)}
}

func TestTokenJSON(t *testing.T) {
	const text = `{"id":"tx:1","wallet":"alice","type":"USD","amount":"255"}`
	out, err := json.Marshal(sample())
	require.NoError(t, err)
	require.JSONEq(t, text, string(out))

	var parsed token.Token
	require.NoError(t, json.Unmarshal([]byte(text), &parsed))
	require.Equal(t, sample(), parsed)
	require.ErrorIs(t, json.Unmarshal([]byte(`{"id":"tx"}`), &parsed), token.ErrInvalid)
}

func TestTokenCheck(t *testing.T) {
	const precision = 8
	unowned := sample()
	unowned.Wallet = ""
	require.NoError(t, unowned.Check(precision))

	for message, spoil := range map[string]func(*token.Token){
		"transaction id is empty":  func(t *token.Token) { t.ID.TxId = "" },
		"the wallet has 513 bytes": func(t *token.Token) { t.Wallet = longestName + "x" },
		"is not UTF-8":             func(t *token.Token) { t.Wallet = "\xc3" },
		"the type is empty":        func(t *token.Token) { t.Type = "" },
		"holds a NUL":              func(t *token.Token) { t.Type = "a\x00" },
		"the amount is zero":       func(t *token.Token) { t.Amount = token.Quantity{} },
		"precision of 8 bits":      func(t *token.Token) { t.Amount = token.NewQuantity(256) },
	} {
		spoilt := sample()
		spoil(&spoilt)
		err := spoilt.Check(precision)
		require.ErrorIs(t, err, token.ErrInvalid)
		require.ErrorContains(t, err, message)
	}
}

func TestWalletIsAnOwnerFilter(t *testing.T) {
	var owner token.OwnerFilter = token.Wallet("alice")
	require.Equal(t, "alice", owner.ID())
}
