package exporter

import (
	"slices"
	"sync"
	"time"

	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"
)

// Recycler is an allocator that keeps some large blocks for a moment after they are freed, since the system takes
// longer to provide fresh memory than a result takes to fill it. A block that is used again is not cleared.
type Recycler struct {
	arrowmemory.Allocator

	mu    sync.Mutex
	kept  [][]byte
	bytes int
	timer *time.Timer
}

const (
	leastRecycled, mostRecycled = 1 << 20, 128 << 20
	recyclingTime               = 2 * time.Second
)

// Allocate returns at least size bytes.
func (r *Recycler) Allocate(size int) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	at := slices.IndexFunc(r.kept, func(block []byte) bool { return size <= len(block) && len(block) <= size+size/2 })
	if at < 0 {
		return r.Allocator.Allocate(size)
	}
	block := r.kept[at]
	r.kept, r.bytes = slices.Delete(r.kept, at, at+1), r.bytes-len(block)
	return block
}

// Free takes a block back.
func (r *Recycler) Free(block []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(block) < leastRecycled || r.bytes+len(block) > mostRecycled {
		r.Allocator.Free(block)
		return
	}
	if r.kept, r.bytes = append(r.kept, block), r.bytes+len(block); r.timer == nil {
		r.timer = time.AfterFunc(recyclingTime, r.empty)
	} else {
		r.timer.Reset(recyclingTime)
	}
}

func (r *Recycler) empty() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, block := range r.kept {
		r.Allocator.Free(block)
	}
	r.kept, r.bytes = nil, 0
}
