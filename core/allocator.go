package core

import (
	"sync"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/value"
)

// allocator hands out numbers outside any transaction, so that those a transaction gets are final.
type allocator struct {
	mu        sync.Mutex
	lastType  catalog.TypeID
	lastIndex index.ID
	positions map[int32]int64 // the first that is free, by bucket
	// typeIDs makes transactions that create a type of one name give it one ID, so that they can both commit.
	typeIDs map[string]catalog.TypeID
}

// lease is the positions that a transaction has taken and not yet used.
type lease struct {
	bucket    int32
	next, end int64
	size      int64
}

// take returns the first of n consecutive positions. Leases double, so that a busy writer's rows lie together.
func (a *allocator) take(l *lease, n int64) int64 {
	const largestLease = 4096
	if l.end-l.next < n {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.positions[l.bucket] != l.end { // else the lease is the last, and can grow in place
			l.next = a.positions[l.bucket]
		}
		l.size = min(2*l.size+1, largestLease)
		l.end = l.next + max(n, l.size)
		if l.end > value.MaxPosition {
			fault.Raise(fault.Storage, "bucket %d has used up its positions", l.bucket)
		}
		a.positions[l.bucket] = l.end
	}
	l.next += n
	return l.next - n
}

// giveBack frees what is left of a lease if no other follows it, so that a lone writer leaves no holes.
func (a *allocator) giveBack(l *lease) {
	if l.next == l.end {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.positions[l.bucket] == l.end {
		a.positions[l.bucket] = l.next
	}
}

// typeID returns the ID for a new type. It is above its parents', so that their records come first.
func (a *allocator) typeID(name string, lastParent catalog.TypeID) catalog.TypeID {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.typeIDs[name] <= lastParent {
		a.typeIDs[name] = a.nextType()
	}
	return a.typeIDs[name]
}

func (a *allocator) nextType() catalog.TypeID {
	if a.lastType == value.MaxBucket {
		fault.Raise(fault.Schema, "the database has used up its %d type numbers", value.MaxBucket)
	}
	a.lastType++
	return a.lastType
}

// bucketID returns a number that no type has.
func (a *allocator) bucketID() int32 {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.nextType()
}

// retire makes sure that a later type of the same name gets another ID, and so other RIDs.
func (a *allocator) retire(name string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.typeIDs, name)
}

func (a *allocator) indexID() index.ID {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lastIndex++
	return a.lastIndex
}

// cover makes sure that no number in a recovered catalog is handed out again.
func (a *allocator) cover(c *catalog.Catalog) {
	for _, bucket := range c.NamedBuckets() {
		a.lastType = max(a.lastType, bucket.ID)
	}
	for t := range c.Types() {
		for _, ix := range t.Indexes {
			a.lastIndex = max(a.lastIndex, ix.ID)
		}
	}
}
