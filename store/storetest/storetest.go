// Package storetest is the conformance suite for a store.Store: the port, and all that Earmark promises
// on top of it.
//
// Every test runs in a synctest bubble, so its waits cost no real time, and it fails if it leaves a
// goroutine behind.
package storetest

import (
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/earmark-go/earmark/config"
	"github.com/earmark-go/earmark/internal/testkit/cases"
	"github.com/earmark-go/earmark/store"
)

// Backend makes an empty database that lasts until the test ends. It is called inside the bubble, and by
// several tests at once.
type Backend func(t *testing.T) Database

// Database is what replicas share.
type Database struct {
	// Open returns one replica's store, with at most so many connections if it has a pool.
	// The suite closes it.
	Open func(conns int) (store.Store, error)
	// Advance moves the store's time forward. It is nil if that is Go's time.
	Advance func(time.Duration)
}

// Run runs the whole suite.
func Run(t *testing.T, backend Backend) {
	t.Run("Cases", func(t *testing.T) {
		cases.Run(t, cases.Harness{Synctest: true, Parallel: true, Start: func(t *testing.T, settings config.Selector, replicas int) cases.Cluster {
			return newCluster(t, backend(t), settings, replicas, usualConns).Cluster
		}})
	})
	for _, topic := range []struct {
		name  string
		tests []test
	}{
		{"Port", portTests},
		{"Select", selectTests},
		{"Lease", leaseTests},
		{"Deposit", depositTests},
		{"Settle", settleTests},
		{"Revert", revertTests},
		{"Upkeep", upkeepTests},
		{"LookUp", lookUpTests},
		{"Explain", explainTests},
		{"Queue", queueTests},
		{"Cancel", cancelTests},
		{"Traffic", trafficTests},
		{"Values", valueTests},
		{"Large", largeTests},
		{"Limits", limitTests},
		{"Change", changeTests},
		{"Replace", replaceTests},
		{"Versions", versionTests},
		{"Displace", displaceTests},
		{"Fees", feeTests},
		{"Many", manyTests},
		{"Sweep", sweepTests},
		{"Data", dataTests},
		{"Block", blockTests},
		{"Events", eventTests},
		{"Scope", scopeTests},
		{"Bounds", boundTests},
		{"Fairness", fairnessTests},
		{"Corners", cornerTests},
		{"Allocations", allocationTests},
		{"Exchange", []test{hotWallet}},
		{"Model", []test{randomHistories}},
	} {
		t.Run(topic.name, func(t *testing.T) {
			for _, test := range topic.tests {
				t.Run(test.name(), func(t *testing.T) {
					if topic.name != "Allocations" { // They count the whole process's.
						t.Parallel()
					}
					synctest.Test(t, func(t *testing.T) { test(t, backend(t)) })
				})
			}
		})
	}
}

// test is named after its function.
type test func(*testing.T, Database)

func (test test) name() string {
	name := runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name()
	return name[strings.LastIndexByte(name, '.')+1:]
}
