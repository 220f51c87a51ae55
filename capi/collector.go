package main

import (
	"math"
	"runtime/debug"
	"sync"

	"arcadedb/core/memory"
)

// collector tunes Go's garbage collector. The runtime in this library is ours alone, so its settings are too.
var collector struct {
	mu      sync.Mutex
	handles map[*memory.Budget]int
	ballast []byte
}

// account tells the collector that a handle was opened or closed. It aims to stay under the sum of the budgets.
func account(budget *memory.Budget, change int) {
	collector.mu.Lock()
	defer collector.mu.Unlock()
	if collector.handles == nil {
		// A large heap is mostly chunks, which cost nothing to mark, so it is collected early. The ballast is never
		// touched and takes no memory; it keeps a small heap from being collected all the time.
		debug.SetGCPercent(50)
		collector.handles, collector.ballast = map[*memory.Budget]int{}, make([]byte, 64<<20)
	}
	if collector.handles[budget] += change; collector.handles[budget] == 0 {
		delete(collector.handles, budget)
	}
	limit := int64(len(collector.ballast))
	for open := range collector.handles {
		limit += min(open.Limit(), math.MaxInt64>>16)
	}
	if len(collector.handles) == 0 {
		limit = math.MaxInt64
	}
	debug.SetMemoryLimit(limit)
}
