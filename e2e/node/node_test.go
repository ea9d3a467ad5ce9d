package node

import (
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark/bitcoin"
	"github.com/earmark-go/earmark/internal/testkit/testenv"
	"github.com/earmark-go/earmark/token"
)

const coin bitcoin.Amount = 100_000_000

// chain is a node with no peers, whose wallet "world" mines and is everyone else.
type chain struct {
	server      *testenv.Server
	url, cookie string
	world       wallet
	miner       string
}

func newChain(t *testing.T) *chain {
	dir, port := t.TempDir(), testenv.FreePort(t)
	c := &chain{url: "http://127.0.0.1:" + port, cookie: filepath.Join(dir, "regtest", ".cookie")}
	c.server = testenv.StartServer(t, "litecoind", port, "-regtest", "-datadir="+dir,
		"-rpcbind=127.0.0.1", "-rpcallowip=127.0.0.1", "-rpcport="+port, "-rpcworkqueue=64",
		"-listen=0", "-connect=0", "-dnsseed=0", "-dns=0", "-listenonion=0", "-networkactive=0",
		"-vbparams=mweb:-2:0", "-mempoolreplacement=1", "-fallbackfee=0.0002", "-addresstype=bech32", "-keypool=5", "-printtoconsole=0")
	c.await(t)
	c.world = c.newWallet(t, "world", false)
	c.miner = c.world.address()
	c.mine(140)
	return c
}

func (c *chain) await(t *testing.T) {
	node, err := bitcoin.NewNode(c.url, c.cookie)
	require.NoError(t, err)
	testenv.Await(t, "the node has started", func() bool {
		_, err := bitcoin.Call[int](t.Context(), node, "getblockcount")
		return err == nil
	})
}

// stop waits until the node has saved its blocks, which it does after it has closed its port.
func (c *chain) stop(t *testing.T) {
	c.server.Signal(syscall.SIGTERM)
	testenv.Await(t, "the node has stopped", func() bool {
		http.DefaultClient.CloseIdleConnections() // It would wait half a minute for them.
		pids, _ := filepath.Glob(filepath.Join(filepath.Dir(c.cookie), "*.pid"))
		return len(pids) == 0
	})
}

// in returns the chain for use in a subtest.
func (c chain) in(t *testing.T) *chain {
	c.world.t = t
	return &c
}

func (c *chain) newWallet(t *testing.T, name string, watchOnly bool) wallet {
	w := wallet{t: t, url: c.url + "/wallet/" + name}
	var err error
	w.Node, err = bitcoin.NewNode(w.url, c.cookie)
	require.NoError(t, err)
	const loadOnStartup = true
	w.do("createwallet", name, watchOnly, false, "", false, false, loadOnStartup)
	return w
}

// mine adds blocks with what the mempool holds, and returns the first one's hash. A new address keeps it from
// being the same as a block that was orphaned.
func (c *chain) mine(blocks int) string {
	return call[[]string](c.world, "generatetoaddress", blocks, c.world.address())[0]
}

// mineOnly adds blocks, the first of which has just these transactions.
func (c *chain) mineOnly(blocks int, txs ...signed) (first string) {
	address, raw := c.world.address(), []string{}
	for _, tx := range txs {
		raw = append(raw, tx.Hex)
	}
	first = call[struct{ Hash string }](c.world, "generateblock", address, raw).Hash
	for range blocks - 1 {
		c.world.do("generateblock", address, []string{})
	}
	return first
}

func (c *chain) orphan(hash string) { c.world.do("invalidateblock", hash) }

func (c *chain) height() int { return call[int](c.world, "getblockcount") }

// pay sends each amount to a new address of the wallet, in one transaction, and returns those outputs.
func (c *chain) pay(to wallet, amounts ...bitcoin.Amount) (ids []token.ID) {
	outputs, addresses := map[string]bitcoin.Amount{}, make([]string, len(amounts))
	for i, amount := range amounts {
		addresses[i] = to.address()
		outputs[addresses[i]] = amount
	}
	tx := c.world.tx(call[string](c.world, "sendmany", "", outputs))
	for _, address := range addresses {
		for _, o := range tx.Decoded.Vout {
			if o.ScriptPubKey.Addresses[0] == address {
				ids = append(ids, token.ID{TxId: tx.TxID, Index: o.N})
			}
		}
	}
	return ids
}

// doubleSpend returns a transaction by which the world takes back a payment. Its fee is all but 0.001.
func (c *chain) doubleSpend(txid string) signed {
	input := c.world.tx(txid).Decoded.Vin[0]
	return c.world.sign([]token.ID{{TxId: input.TxID, Index: input.Vout}}, to(c.miner, coin/1000))
}

type wallet struct {
	*bitcoin.Node
	t   *testing.T
	url string
}

func call[T any](w wallet, method string, params ...any) T {
	w.t.Helper()
	result, err := bitcoin.Call[T](context.Background(), w.Node, method, params...)
	require.NoError(w.t, err)
	return result
}

func (w wallet) do(method string, params ...any) {
	w.t.Helper()
	call[json.RawMessage](w, method, params...)
}

func (w wallet) address() string { return call[string](w, "getnewaddress") }
func (w wallet) change() string  { return call[string](w, "getrawchangeaddress") }

type outpoint struct {
	TxID string `json:"txid"`
	Vout uint64 `json:"vout"`
}

type decoded struct {
	TxID  string
	VSize uint64
	Vin   []outpoint
	Vout  []struct {
		N            uint64
		Value        bitcoin.Amount
		ScriptPubKey struct{ Addresses []string }
	}
}

type signed struct {
	TxID, Hex string
	Decoded   decoded
}

func (s signed) output(index uint64) token.ID { return token.ID{TxId: s.TxID, Index: index} }

func (w wallet) tx(txid string) signed { return call[signed](w, "gettransaction", txid, true, true) }

type payment map[string]bitcoin.Amount

func to(address string, amount bitcoin.Amount) payment { return payment{address: amount} }

func (w wallet) sign(inputs []token.ID, outputs ...payment) signed {
	var points []outpoint
	for _, id := range inputs {
		points = append(points, outpoint{id.TxId, id.Index})
	}
	tx := call[signed](w, "signrawtransactionwithwallet", call[string](w, "createrawtransaction", points, outputs, 0, true))
	tx.Decoded = call[decoded](w, "decoderawtransaction", tx.Hex)
	tx.TxID = tx.Decoded.TxID
	return tx
}

func (w wallet) send(tx signed) signed {
	const anyFeeRate = 0
	w.do("sendrawtransaction", tx.Hex, anyFeeRate)
	return tx
}
