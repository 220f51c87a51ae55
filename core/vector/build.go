package vector

import (
	"context"
	"unsafe"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
	"arcadedb/core/store"
	"arcadedb/core/value"
)

// Builder makes the graphs of one index. A graph is built in memory, so none is larger than a share of the budget.
type Builder struct {
	Context  context.Context
	Writer   *store.Writer
	Budget   *memory.Budget
	Threads  int
	Settings *Settings
}

func (b *Builder) mostNodes() int {
	const share, ceiling = 6, 1 << 26
	return int(min(max(b.Budget.Limit()/share/int64(layoutOf(b.Settings).stride), 1), ceiling))
}

// draft is a graph that can still change.
type draft struct {
	nodes
	builder *Builder
	chunks  [][]byte // that the pages lie in
	linked  int      // the nodes that have their links
	charged int64
}

func (b *Builder) newDraft() *draft {
	return &draft{nodes: nodes{layout: layoutOf(b.Settings), entry: unlinked}, builder: b}
}

func (d *draft) release() { d.builder.Budget.Release(d.charged) }

// add returns a blank node.
func (d *draft) add() unsafe.Pointer {
	if d.count>>d.pageShift == len(d.pages) {
		fault.Check(d.builder.Context.Err())
		chunk, block := column.NewBlock(d.stride << d.pageShift)
		d.builder.Budget.Charge(int64(len(chunk)))
		d.chunks, d.pages, d.charged = append(d.chunks, chunk), append(d.pages, unsafe.Pointer(&block[0])), d.charged+int64(len(chunk))
	}
	d.count++
	return d.at(int32(d.count - 1))
}

func (d *draft) finish(link bool) *Graph {
	b := d.builder
	if link && d.count >= sizes.LinkedNodes && d.linked < d.count {
		d.link(b.Context, d.linked, b.Threads)
	}
	g := &Graph{Len: d.count, entry: d.entry}
	for number, chunk := range d.chunks {
		if size := d.pageBytes(number); size < d.stride<<d.pageShift {
			var block []byte
			chunk, block = column.NewBlock(size)
			copy(block, unsafe.Slice((*byte)(d.pages[number]), size))
		}
		g.pages = append(g.pages, b.Writer.Put(chunk))
	}
	chunk, block := column.NewBlock(4 * len(d.upper))
	copy(asInts(block), d.upper)
	g.upper = b.Writer.Put(chunk)
	return g
}

// Build returns graphs of the values that each gives, but for those that are no vectors of the index. Without link it
// leaves the links to Compact, which may put the nodes in an older graph instead.
func (b *Builder) Build(link bool, each func(add func(position int64, v value.Value))) (graphs []*Graph) {
	d, most := b.newDraft(), b.mostNodes()
	defer func() { d.release() }()
	each(func(position int64, v value.Value) {
		if floats := b.Settings.Ranked(v); floats != nil {
			if d.encode(d.add(), position, floats); d.count == most {
				graphs = append(graphs, d.finish(link))
				d.release()
				d = b.newDraft()
			}
		}
	})
	if d.count > 0 {
		graphs = append(graphs, d.finish(link))
	}
	return graphs
}

// Compact links the graphs, and merges the newest until each is many times as large as all that follow it. The ratio is
// high because a merge only copies the largest graph, while each graph that stays apart costs every search a walk.
func (b *Builder) Compact(graphs []*Graph) []*Graph {
	const ratio = 16
	if len(graphs) == 0 {
		return nil
	}
	from, newer := len(graphs)-1, graphs[len(graphs)-1].Len
	for ; from > 0 && graphs[from-1].Len+newer <= b.mostNodes() && (graphs[from-1].Len <= ratio*newer || graphs[from-1].entry == unlinked); from-- {
		newer += graphs[from-1].Len
	}
	merged := graphs[from]
	if from < len(graphs)-1 || merged.entry == unlinked && merged.Len >= sizes.LinkedNodes {
		merged = b.merge(graphs[from:])
	}
	return append(b.Compact(graphs[:from]), merged)
}

// merge inserts the nodes of the others into a copy of the largest linked graph. An update that left a row's vector as
// it was adds no node.
func (b *Builder) merge(graphs []*Graph) *Graph {
	type identity struct {
		position int64
		hash     uint32
	}
	var base *Graph
	total := 0
	for _, g := range graphs {
		if total += g.Len; g.entry != unlinked && (base == nil || g.Len > base.Len) {
			base = g
		}
	}
	d, known := b.newDraft(), make(map[identity]struct{}, total)
	defer d.release()
	var source nodes
	take := func(g *Graph, bytes int) {
		source.open(d.layout, g)
		for id := range int32(g.Len) {
			node, before := source.at(id), len(known)
			if known[identity{d.header(node).position, d.header(node).hash}] = struct{}{}; len(known) > before || g == base {
				copy(unsafe.Slice((*byte)(d.add()), bytes), unsafe.Slice((*byte)(node), bytes))
			}
		}
	}
	if base != nil {
		take(base, d.stride)
		d.entry, d.linked, d.upper = base.entry, base.Len, append(d.upper, source.upper...)
	}
	for _, g := range graphs {
		if g != base {
			take(g, d.vectorBytes+headerBytes)
		}
	}
	if base != nil && d.count == base.Len {
		return base
	}
	return d.finish(true)
}
