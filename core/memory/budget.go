// Package memory keeps the one budget that caches, tails, loaders and operators share.
package memory

import (
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"arcadedb/core/fault"
)

// Budget counts reserved bytes against a limit. What is not reserved is the chunk cache's to use.
type Budget struct {
	limit    int64
	usable   int64
	reserved atomic.Int64
	shrink   func()
}

// NewBudget returns a budget of limit bytes. A third is left as headroom for Go's collector.
func NewBudget(limit int64) *Budget {
	return &Budget{limit: limit, usable: limit / 3 * 2, shrink: func() {}}
}

// OnReserve sets the function that makes the cache fit into Spare. Call it before the budget is shared.
func (b *Budget) OnReserve(shrink func()) { b.shrink = shrink }

// Limit returns the whole budget, headroom included.
func (b *Budget) Limit() int64 { return b.limit }

// Spare returns the bytes that nothing has reserved.
func (b *Budget) Spare() int64 { return b.usable - b.reserved.Load() }

// TryReserve reserves n bytes if they are spare.
func (b *Budget) TryReserve(n int64) bool {
	if b.reserved.Add(n) > b.usable {
		b.reserved.Add(-n)
		return false
	}
	b.shrink()
	return true
}

// Reserve reserves n bytes for the named work, or raises a MemoryLimit error.
func (b *Budget) Reserve(n int64, work string) {
	if !b.TryReserve(n) {
		fault.Raise(fault.MemoryLimit, "%s needs more memory than the limit of %s allows; raise memory_limit",
			work, humanize.IBytes(uint64(b.limit)))
	}
}

// Charge counts n bytes that are already in use and cannot be refused.
func (b *Budget) Charge(n int64) {
	b.reserved.Add(n)
	b.shrink()
}

// Release gives n bytes back.
func (b *Budget) Release(n int64) { b.reserved.Add(-n) }
