// Package inmemory is the simple driver's Locker for a wallet that only one process spends from.
package inmemory

import (
	"github.com/earmark-go/earmark/selector/simple"
	"github.com/earmark-go/earmark/store/memory"
	"github.com/earmark-go/earmark/token"
)

// NewLocker returns an empty Locker for one TMS.
func NewLocker() simple.Locker { return simple.NewLocker(memory.New(), token.TMSID{}) }

// NewLockerProvider keeps the locks of every TMS in memory.
func NewLockerProvider() simple.LockerProvider { return simple.NewLockerProvider(memory.New()) }
