package table

import (
	"cmp"
	"slices"
	"sync"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/core/value"
)

// Loader turns batches of new rows straight into a Frozen. Full segments are encoded on other goroutines.
type Loader struct {
	freezer  *Freezer
	encoding *task.Group
	current  *segmentBuilder
	reserved int64

	mu     sync.Mutex
	idle   []*segmentBuilder
	frozen *Frozen
}

// NewLoader returns a loader, which the caller must close.
func (z *Freezer) NewLoader() *Loader {
	l := &Loader{freezer: z, encoding: task.NewGroup(z.Threads), frozen: (*Frozen)(nil).clone()}
	l.current = &segmentBuilder{}
	return l
}

// Add copies a batch, whose rows take the positions from first on. Positions must rise from call to call.
func (l *Loader) Add(first int64, batch *column.Batch) { l.add(first, batch, 0, batch.Rows) }

// Replace is Add for rows that take the place of those with some RIDs.
func (l *Loader) Replace(rids []int64, batch *column.Batch) {
	l.mu.Lock()
	l.frozen.shadow(rids)
	l.mu.Unlock()
	for lo, hi := 0, 1; hi <= len(rids); hi++ {
		if hi == len(rids) || rids[hi] != rids[hi-1]+1 {
			l.add(value.RID(rids[lo]).Position()-int64(lo), batch, lo, hi)
			lo = hi
		}
	}
}

// add copies the rows from lo up to end. The batch's first would be at the position first.
func (l *Loader) add(first int64, batch *column.Batch, lo, end int) {
	for lo < end {
		position := first + int64(lo)
		// Each thread holds a segment, and a small budget must have room for the reader too.
		if !l.current.accepts(position) || int64(l.current.size()) > l.freezer.Budget.Limit()/16/int64(l.freezer.Threads) {
			l.flush()
		}
		hi := min(end, lo+sizes.GroupRows-offsetOf(position), lo+sizes.Batch)
		l.current.addBatch(position, batch, lo, hi)
		lo = hi
	}
}

func (l *Loader) flush() {
	full := l.current
	if need := int64(full.size()) * int64(l.freezer.Threads+1); need > l.reserved {
		l.freezer.Budget.Charge(need - l.reserved)
		l.reserved = need
	}
	l.encoding.Go(func() {
		s := full.finish(l.freezer.Writer)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.frozen.addSegment(full.group, s)
		l.idle = append(l.idle, full)
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := len(l.idle) - 1; last >= 0 {
		l.current, l.idle = l.idle[last], l.idle[:last]
	} else {
		l.current = &segmentBuilder{}
	}
}

// Finish returns the rows as a layer, with their index runs.
func (l *Loader) Finish() *Frozen {
	if l.current.segment.rows > 0 {
		l.flush()
	}
	fault.Check(l.encoding.Wait())
	l.Close()
	for _, g := range l.frozen.groups {
		slices.SortFunc(g.segments, func(a, b *segment) int { return cmp.Compare(a.lo, b.lo) })
	}
	l.freezer.addRuns(l.frozen)
	return l.frozen
}

// Close stops the loader and gives its memory back.
func (l *Loader) Close() {
	_ = l.encoding.Wait() // a failure matters only to Finish
	l.freezer.Budget.Release(l.reserved)
	l.reserved, l.idle, l.current = 0, nil, nil
}
