package exec

import (
	"math/bits"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
)

// pairs finds the edges between two vertices, for a batch of rows. Rows come in runs that have the same vertex at one
// end, whose list is then read once, and hashed if the run is long.
type pairs struct {
	ends [2]pairEnd
	near *pairEnd
	rids []int64
	// The runs from run up to read are in the lists. The current one's edges there are those from lo up to hi.
	run, read, lo, hi int
	match             int // the next edge of the current row, from 1, or 0 if it has not been looked for

	hashed bool
	heads  []int32 // for each hash, an edge of the current run, from 1
	chain  []int32 // for each edge, the next with its hash
	shift  uint
	memory reservation
}

// pairEnd is a batch as one end sees it.
type pairEnd struct {
	lists    *table.Lists
	vertices []int64 // of each run
	stops    []int32 // the row after each run
	far      []int64 // of each row
}

func (e *pairEnd) divide(near, far []int64) {
	vertices, stops, n := resize(e.vertices, len(near)), resize(e.stops, len(near)), 0
	for row := 1; row < len(near); row++ {
		if near[row] != near[row-1] {
			vertices[n], stops[n] = near[row-1], int32(row)
			n++
		}
	}
	vertices[n], stops[n] = near[len(near)-1], int32(len(near))
	e.vertices, e.stops, e.far = vertices[:n+1], stops[:n+1], far
}

// cost returns the entries that reading from this end takes, or more than most.
func (e *pairEnd) cost(f *frame, from *neighbours, most int) int {
	from.use(f.view)
	if e.lists = from.inBulk(); e.lists.Locate(e.vertices, most/len(e.vertices)) < len(e.vertices) {
		return most + 1
	}
	return e.lists.Entries()
}

// begin picks the end to read from. It reports false if both have so many edges that each row had better pick its own.
func (p *pairs) begin(o *expand) bool {
	const fewPerRow, mostPerRow = 4, 128
	into, sides, most := ridsOf(o.into, o.rows, &p.rids, false), [...]*neighbours{&o.neighbours, &o.backwards}, mostPerRow*o.rows
	p.ends[0].divide(o.vertices, into)
	p.ends[1].divide(into, o.vertices)
	first := bit(len(p.ends[1].vertices) < len(p.ends[0].vertices))
	p.near = &p.ends[first]
	cost := p.near.cost(o.f, sides[first], most)
	if other := &p.ends[1-first]; cost > fewPerRow*o.rows {
		if otherCost := other.cost(o.f, sides[1-first], most); otherCost < cost {
			p.near, cost = other, otherCost
		}
	}
	p.run, p.read, p.match = -1, 0, 0
	return cost <= most
}

func (p *pairs) hash(vertex int64) uint64 { return uint64(vertex) * column.Fibonacci >> (p.shift & 63) }

func (p *pairs) nextRun(o *expand) {
	lists := p.near.lists
	if p.run++; p.run == p.read {
		from := lists.Starts[p.run]
		for p.read++; p.read < len(p.near.vertices) && lists.Starts[p.read+1]-from <= sizes.Batch; {
			p.read++
		}
		o.f.cover(&p.memory, 16*(lists.Starts[p.read]-from), "joining on edges")
		lists.Read(from, lists.Starts[p.read], table.Wanted{Owners: !lists.IsExact(), Edges: o.want.Edges, Others: true})
		p.hi = 0
	}
	p.lo, p.hi = p.hi, lists.EndOf(p.run, p.hi)
	const fewRows, fewEdges = 4, 4
	if p.hashed = int(p.near.stops[p.run])-o.row > fewRows && p.hi-p.lo > fewEdges; p.hashed {
		// The table is kept nearly empty, so that a miss rarely takes a wrong guess of a branch.
		size := bits.Len(uint(min(16*(p.hi-p.lo), p.hi-p.lo+sizes.Batch*8)))
		p.heads, p.chain, p.shift = resize(p.heads, 1<<size), resize(p.chain, p.hi), uint(64-size)
		clear(p.heads)
		for at := p.hi - 1; at >= p.lo; at-- {
			head := &p.heads[p.hash(lists.Others[at])]
			p.chain[at], *head = *head, int32(at+1)
		}
	}
}

// find returns the current run's first edge to a vertex after another, both from 1, or 0.
func (p *pairs) find(vertex int64, after int) int {
	others := p.near.lists.Others
	if !p.hashed {
		from := max(after, p.lo)
		if at := slices.Index(others[from:p.hi], vertex); at >= 0 {
			return from + at + 1
		}
		return 0
	}
	at := p.heads[p.hash(vertex)]
	if after > 0 {
		at = p.chain[after-1]
	}
	for at != 0 && others[at-1] != vertex {
		at = p.chain[at-1]
	}
	return int(at)
}

func (o *expand) nextPairs() int {
	p := &o.pairs
	for far := p.near.far; o.row < o.rows; o.row++ {
		if p.run < 0 || o.row == int(p.near.stops[p.run]) {
			p.nextRun(o)
		}
		if p.match == 0 && p.hashed {
			row, last := o.row, int(p.near.stops[p.run])-1
			for row < last && p.heads[p.hash(far[row])] == 0 {
				row++
			}
			o.row = row
		}
		if p.match == 0 {
			p.match = p.find(far[o.row], 0)
		}
		for ; p.match != 0; p.match = p.find(far[o.row], p.match) {
			if len(o.parents) == sizes.Batch {
				return len(o.parents)
			}
			if o.parents, o.others = append(o.parents, int32(o.row)), append(o.others, p.ends[0].far[o.row]); o.want.Edges {
				o.edges = append(o.edges, p.near.lists.Edges[p.match-1])
			}
		}
	}
	return len(o.parents)
}
