package main

import (
	"math"
	"runtime"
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

// tuneCollector must come before the first database is opened. A large heap is mostly chunks, which cost nothing to mark, so
// it is collected early. The ballast is never touched and takes no memory; it keeps a small heap from being collected all the time.
var tuneCollector = sync.OnceFunc(func() {
	const ballast, percent, goMinimum = 64 << 20, 50, 4 << 20
	// The ballast counts only once a collection has seen it, and one now would fall in the first statement. Until the first, the
	// percentage scales Go's least heap, so it is set to give the same goal.
	debug.SetGCPercent(ballast / goMinimum * (100 + percent))
	collector.handles, collector.ballast = map[*memory.Budget]int{}, make([]byte, ballast)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, percent)
})

// account tells the collector that a handle was opened or closed. It aims to stay under the sum of the budgets.
func account(budget *memory.Budget, change int) {
	collector.mu.Lock()
	defer collector.mu.Unlock()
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
