package vector

import (
	"unsafe"

	"arcadedb/core/store"
	"arcadedb/core/value"
	"arcadedb/core/wire"
)

// Graph is an immutable set of nodes, in pages. One that is small, or has not been compacted yet, has no links.
type Graph struct {
	Len   int
	entry int32 // the node that walks start from, or unlinked
	pages []*store.Ref
	upper *store.Ref // for each node and each of its higher layers: the number of links, and room for them
}

const unlinked = -1

// Mark calls mark with each chunk of the graph.
func (g *Graph) Mark(mark func(*store.Ref)) {
	for _, page := range g.pages {
		mark(page)
	}
	mark(g.upper)
}

// Append appends the graph's form in the manifest.
func (g *Graph) Append(dst []byte) []byte {
	dst = wire.AppendInt(wire.AppendInt(wire.AppendInt(dst, g.Len), g.entry), len(g.pages))
	g.Mark(func(ref *store.Ref) { dst = ref.Append(dst) })
	return dst
}

// ReadGraph decodes what Graph.Append wrote.
func ReadGraph(r *wire.Reader, chunks *store.Store) *Graph {
	g := &Graph{Len: int(r.Int()), entry: int32(r.Int())}
	for range r.Count() {
		g.pages = append(g.pages, chunks.ReadRef(r))
	}
	g.upper = chunks.ReadRef(r)
	return g
}

// EachCurrent calls fn with the position of each node that is not stale.
func (g *Graph) EachCurrent(s *Settings, current func(position int64) value.Value, fn func(position int64)) {
	var n nodes
	n.open(layoutOf(s), g)
	for id := range int32(g.Len) {
		h := n.header(n.at(id))
		if floats, _ := current(h.position).Floats(); n.stands(h, floats) {
			fn(h.position)
		}
	}
}

// nodes is a graph being read or built. It holds the pages that it has touched, so that the cache cannot drop one that
// a search will come back to.
type nodes struct {
	layout
	stored     *Graph
	count      int
	entry      int32
	pages      []unsafe.Pointer
	upper      []int32
	held, room int // in pages
}

func asInts(data []byte) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/4)
}

func (n *nodes) open(l layout, g *Graph) {
	clear(n.pages)
	*n = nodes{
		layout: l, stored: g, count: g.Len, entry: g.entry, room: 1,
		pages: append(n.pages[:0], make([]unsafe.Pointer, len(g.pages))...), upper: asInts(g.upper.Chunk().Block()),
	}
}

func (n *nodes) at(id int32) unsafe.Pointer {
	page := n.pages[id>>n.pageShift]
	if page == nil {
		page = n.load(int(id >> n.pageShift))
	}
	return unsafe.Add(page, int(id)&(1<<n.pageShift-1)*n.stride)
}

func (n *nodes) load(number int) unsafe.Pointer {
	block := n.stored.pages[number].Chunk().Block()
	if len(block) != n.pageBytes(number) {
		wire.Malformed()
	}
	if n.held++; n.held > n.room {
		clear(n.pages)
		n.held = 1
	}
	n.pages[number] = unsafe.Pointer(&block[0])
	return n.pages[number]
}

func (n *nodes) pageBytes(number int) int {
	return min(n.count-number<<n.pageShift, 1<<n.pageShift) * n.stride
}

// links is a node's neighbours in one layer: their number, and then room for the most that it may have.
type links []int32

func (l links) ids() []int32 { return l[1 : 1+l[0]] }

func (n *nodes) links(id int32, level int) links {
	node := n.at(id)
	if level == 0 {
		return unsafe.Slice((*int32)(unsafe.Add(node, n.vectorBytes+headerBytes)), 1+n.degree)
	}
	return n.upper[int(n.header(node).upper)+(level-1)*n.upperInts():][:n.upperInts()]
}

func (l *layout) upperInts() int { return 1 + l.degree/2 }
