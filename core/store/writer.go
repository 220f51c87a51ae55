package store

import (
	"sync"
	"sync/atomic"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/core/wire"
)

// inlineBytes is the size up to which a chunk costs less inside the manifest than under a key.
const inlineBytes = 96

// Writer adds chunks, writing them in the background. Until it is closed, Sweep leaves them alone.
// Put and Keep may be called from several goroutines.
type Writer struct {
	store   *Store
	margin  int
	ids     []int64 // guarded by store.mu
	writes  *task.Group
	written atomic.Int64

	mu           sync.Mutex
	pending      []*Ref
	pendingBytes int
	failure      error // of a write whose chunks are pending again; it is raised once
}

// NewWriter returns a writer, which the caller must close.
func (s *Store) NewWriter() *Writer { return s.newWriter(dataMargin) }

// NewCheckpointWriter is NewWriter for a checkpoint, which may use more of a disk that is nearly full.
func (s *Store) NewCheckpointWriter() *Writer { return s.newWriter(checkpointMargin) }

func (s *Store) newWriter(margin int) *Writer {
	w := &Writer{store: s, margin: margin, writes: task.NewGroup(2)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writers[w] = struct{}{}
	return w
}

func (w *Writer) newRef(data []byte) *Ref {
	s := w.store
	ref := &Ref{store: s, size: len(data), sum: wire.Checksum(data), data: data}
	s.mu.Lock()
	defer s.mu.Unlock()
	ref.id = s.nextID
	s.nextID++
	s.stored[ref.id], w.ids = ref.size, append(w.ids, ref.id)
	return ref
}

// Put takes over an encoded chunk. It can be read at once, and is durable after Sync.
func (w *Writer) Put(data []byte) *Ref { return w.Keep(Inline(data)) }

// Keep returns a stored chunk for one that Inline holds in memory. Any other is returned as it is.
func (w *Writer) Keep(held *Ref) *Ref {
	if held == nil || held.id != 0 || held.size <= inlineBytes {
		return held
	}
	ref := w.newRef(held.data)
	ref.chunk.Store(held.Chunk())
	w.flush(ref, partBytes)
	return ref
}

// flush adds ref, if any, to the pending chunks, and starts writing them if they reach size.
func (w *Writer) flush(ref *Ref, size int) {
	var batch []*Ref
	defer w.raiseFailure()
	w.mu.Lock()
	if ref != nil {
		w.pending, w.pendingBytes = append(w.pending, ref), w.pendingBytes+ref.size
	}
	if w.pendingBytes >= size && w.failure == nil {
		batch, w.pending, w.pendingBytes = w.pending, nil, 0
	}
	w.mu.Unlock()
	if batch == nil {
		return
	}
	w.writes.Go(func() {
		if err := fault.Try(func() { w.store.write(batch, w.margin, nil) }); err != nil {
			w.retryLater(batch, err)
			return
		}
		for _, ref := range batch {
			// Only now may it leave memory.
			if ref.data = nil; w.written.Add(int64(ref.size)) <= sizes.CachedWriteBytes {
				w.store.cache.admit(ref)
			} else {
				ref.chunk.Store(nil)
			}
		}
	})
}

// retryLater keeps chunks that could not be written, since an earlier statement of the transaction may need them.
func (w *Writer) retryLater(batch []*Ref, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, ref := range batch {
		w.pending, w.pendingBytes = append(w.pending, ref), w.pendingBytes+ref.size
	}
	w.failure = err
}

func (w *Writer) raiseFailure() {
	w.mu.Lock()
	defer w.mu.Unlock()
	failure := w.failure
	w.failure = nil
	fault.Check(failure)
}

// Sync returns once every chunk is on disk.
func (w *Writer) Sync() {
	fault.Check(w.writes.Wait())
	w.failure = nil // whatever failed is tried once more now
	w.flush(nil, 1)
	fault.Check(w.writes.Wait())
	w.raiseFailure()
}

// Close gives up the writer's hold on its chunks.
func (w *Writer) Close() {
	_ = w.writes.Wait() // a failure matters only to Sync
	w.store.mu.Lock()
	defer w.store.mu.Unlock()
	delete(w.store.writers, w)
}
