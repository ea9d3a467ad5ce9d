package storetest

import (
	"cmp"
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/earmark-go/earmark"
	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/rules"
	"github.com/earmark-go/earmark/internal/testkit/cases"
	"github.com/earmark-go/earmark/store"
	"github.com/earmark-go/earmark/token"
)

const (
	usualConns = 4
	usualTMS   = "default"
)

// cluster is replicas of the library, each on a store of its own.
type cluster struct {
	cases.Cluster
	t        *testing.T
	settings config.Selector
	stores   []*spy
	nodes    []*earmark.Earmark
}

func open(t *testing.T, db Database, conns int) store.Store {
	t.Helper()
	s, err := db.Open(conns)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return s
}

// newCluster does not tidy unless the settings say how often. When the test ends, it checks what is stored.
func newCluster(t *testing.T, db Database, settings config.Selector, replicas, conns int) *cluster {
	settings.LeaseCleanupTickPeriod = cmp.Or(settings.LeaseCleanupTickPeriod, cases.Never)
	c := &cluster{t: t, settings: settings}
	c.Advance = db.Advance
	if c.Advance == nil {
		c.Advance = time.Sleep
	}
	for range replicas {
		c.stores = append(c.stores, &spy{Store: open(t, db, conns)})
	}
	for i := range replicas {
		c.nodes = append(c.nodes, c.newNode(i))
		c.Replicas = append(c.Replicas, c.nodes[i])
	}
	t.Cleanup(func() {
		for _, node := range c.nodes {
			require.NoError(t, node.Close())
		}
		if !t.Failed() {
			checkRows(t, c.stores[0].Store)
		}
	})
	return c
}

func (c *cluster) newNode(replica int) *earmark.Earmark {
	node, err := earmark.New(c.stores[replica], earmark.Config{Selector: c.settings})
	require.NoError(c.t, err)
	return node
}

// restart makes a replica forget all that it has in memory.
func (c *cluster) restart(replica int) {
	require.NoError(c.t, c.nodes[replica].Close())
	c.nodes[replica] = c.newNode(replica)
	c.Replicas[replica] = c.nodes[replica]
}

// checkRows asserts that every held token can be found from its holder, or nothing could free it.
func checkRows(t *testing.T, s store.Store) {
	type hold struct {
		tms, tx string
		id      token.ID
	}
	listed := map[hold]bool{}
	each := func(kind store.Kind, visit func(*store.Row)) {
		_, err := s.Scan(context.Background(), store.Query{Kind: kind}, func(row *store.Row) bool {
			visit(row)
			return true
		})
		require.NoError(t, err)
	}
	for _, kind := range []store.Kind{rules.KindTx, rules.KindRequests} {
		each(kind, func(row *store.Row) {
			var body struct{ Requests []struct{ Tokens []token.ID } }
			if kind == rules.KindTx {
				require.NoError(t, json.Unmarshal(row.Body.JSON(), &body))
			} else {
				require.NoError(t, json.Unmarshal(row.Body.JSON(), &body.Requests))
			}
			for _, request := range body.Requests {
				for _, id := range request.Tokens {
					listed[hold{row.TMS, row.Name, id}] = true
				}
			}
		})
	}
	var stray []store.Row
	each(store.Token, func(row *store.Row) {
		if (row.Until != 0 || row.Holder != "") && !listed[hold{row.TMS, row.Holder, row.ID()}] {
			stray = append(stray, *row)
		}
	})
	require.Empty(t, stray)
}
