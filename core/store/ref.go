package store

import (
	"sync"
	"sync/atomic"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/wire"
)

// Ref refers to a chunk. With no ID it holds the chunk itself, as constants and sequences do in the manifest.
type Ref struct {
	chunk atomic.Pointer[column.Chunk] // nil while the chunk is only on disk
	used  atomic.Bool                  // since the cache's hand last passed
	store *Store
	id    int64
	size  int
	sum   uint32
	data  []byte // of a chunk that is inline, or not yet written
}

// Inline returns a reference that holds its chunk in memory.
func Inline(data []byte) *Ref {
	ref := &Ref{size: len(data), data: data}
	ref.chunk.Store(column.ParseChunk(data))
	return ref
}

// Size returns the chunk's encoded bytes.
func (r *Ref) Size() int { return r.size }

// Chunk returns the chunk, reading it if it is not cached. It stays valid for as long as the caller holds it.
func (r *Ref) Chunk() *column.Chunk {
	if chunk := r.chunk.Load(); chunk != nil && r.used.Load() {
		return chunk
	}
	return r.load()
}

func (r *Ref) load() *column.Chunk {
	r.used.Store(true)
	if chunk := r.chunk.Load(); chunk != nil {
		return chunk
	}
	chunk := column.ParseChunk(r.store.read(r))
	if r.chunk.CompareAndSwap(nil, chunk) {
		r.store.cache.admit(r)
	}
	return chunk
}

// Append appends the reference: 0 and the data, or the ID, size and checksum.
func (r *Ref) Append(dst []byte) []byte {
	dst = wire.AppendInt(dst, r.id)
	if r.id == 0 {
		return wire.AppendText(dst, r.data)
	}
	return wire.AppendInt(wire.AppendInt(dst, r.size), int64(r.sum))
}

// ReadRef decodes what Ref.Append wrote.
func (s *Store) ReadRef(r *wire.Reader) *Ref {
	id := r.Int()
	if id == 0 {
		return Inline(r.Bytes())
	}
	return &Ref{store: s, id: id, size: int(r.Int()), sum: uint32(r.Int())}
}

// cache holds chunks in whatever part of the budget is spare, and evicts by the clock algorithm.
type cache struct {
	budget *memory.Budget
	bytes  atomic.Int64

	mu   sync.Mutex
	refs []*Ref
	hand int
}

func cachedBytes(r *Ref) int64 { return int64(r.size + r.chunk.Load().Overhead()) }

func (c *cache) admit(r *Ref) {
	c.mu.Lock()
	c.refs = append(c.refs, r)
	c.bytes.Add(cachedBytes(r))
	c.mu.Unlock()
	c.shrink()
}

func (c *cache) shrink() {
	// Some cache always stays, or an operator that had taken the whole budget would read a chunk for every row.
	room := max(c.budget.Spare(), c.budget.Limit()/16)
	if c.bytes.Load() <= room {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.bytes.Load() > room && len(c.refs) > 0 {
		c.hand = (c.hand + 1) % len(c.refs)
		if !c.refs[c.hand].used.Swap(false) {
			c.evict(c.hand)
		}
	}
}

func (c *cache) evict(i int) {
	r, last := c.refs[i], len(c.refs)-1
	c.bytes.Add(-cachedBytes(r))
	r.chunk.Store(nil)
	c.refs[i], c.refs[last] = c.refs[last], nil
	c.refs = c.refs[:last]
}

func (c *cache) evictIf(unwanted func(*Ref) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := len(c.refs) - 1; i >= 0; i-- {
		if unwanted(c.refs[i]) {
			c.evict(i)
		}
	}
}

func (c *cache) clear() { c.evictIf(func(*Ref) bool { return true }) }
