package vector

import (
	"cmp"
	"slices"
	"sync"
	"unsafe"
)

type candidate struct {
	distance float32
	id       int32 // complemented in a beam, once its links have been followed
}

func nearer(a, b candidate) int { return cmp.Compare(a.distance, b.distance) }

// walker finds the nodes nearest to a target. It is for one goroutine.
type walker struct {
	*nodes
	locks   []sync.Mutex // of each node's links, while the graph is built
	target  unsafe.Pointer
	beam    []candidate // nearest first
	visited []uint64
	fresh   []int32
}

func (w *walker) start() {
	w.beam = append(w.beam[:0], candidate{w.distance(w.target, w.at(w.entry)), w.entry})
}

// keep puts a candidate in the beam, of which it must be nearer than the last if that is full. It returns its place.
func (w *walker) keep(c candidate, width int) int {
	if len(w.beam) < width {
		w.beam = append(w.beam, c)
	}
	beam := w.beam
	at := 0
	for n := len(beam); n > 1; n -= n / 2 { // a binary search that compiles to no branch
		step := 0
		if beam[at+n/2-1].distance <= c.distance {
			step = 1
		}
		at += n / 2 & -step
	}
	copy(beam[at+1:], beam[at:])
	beam[at] = c
	return at
}

func (w *walker) admits(distance float32, width int) bool {
	return len(w.beam) < width || distance < w.beam[len(w.beam)-1].distance
}

// explore follows links in one layer, from the beam's nodes, until the nearest few have all been followed.
func (w *walker) explore(level, width int) {
	const prefetchBytes = 8 * cacheLine // after which the processor sees the pattern
	ahead := min(w.vectorBytes+headerBytes, prefetchBytes)
	w.visited = append(w.visited[:0], make([]uint64, w.count/64+1)...)
	for _, c := range w.beam {
		w.visited[c.id>>6] |= 1 << (c.id & 63)
	}
	for next := 0; next < len(w.beam); {
		id := w.beam[next].id
		if id < 0 {
			next++
			continue
		}
		w.beam[next].id = ^id
		fresh := w.unvisited(id, level)
		for _, neighbour := range fresh {
			prefetch((*byte)(w.at(neighbour)), ahead)
		}
		for _, neighbour := range fresh {
			if distance := w.distance(w.target, w.at(neighbour)); w.admits(distance, width) {
				next = min(next, w.keep(candidate{distance, neighbour}, width))
			}
		}
	}
	for i := range w.beam {
		w.beam[i].id = ^w.beam[i].id
	}
}

// unvisited returns the neighbours that are new to this walk, and marks them.
func (w *walker) unvisited(id int32, level int) []int32 {
	if w.locks != nil {
		w.locks[id].Lock()
		defer w.locks[id].Unlock()
	}
	ids := w.links(id, level).ids()
	w.fresh = slices.Grow(w.fresh[:0], len(ids))
	fresh, visited, n := w.fresh[:len(ids)], w.visited, 0
	for _, neighbour := range ids { // without a branch, which would be mispredicted half of the time
		word, bit := &visited[neighbour>>6], uint(neighbour&63)
		fresh[n] = neighbour
		n += int(^*word >> bit & 1)
		*word |= 1 << bit
	}
	return fresh[:n]
}

// descend walks down to a layer. Its beam is wider than the paper's one node, which strands walks in the wrong cluster.
func (w *walker) descend(to int) {
	const width = 4
	w.start()
	for level := levelOf(w.entry); level > to; level-- {
		w.explore(level, width)
	}
}
