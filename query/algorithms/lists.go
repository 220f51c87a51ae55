package algorithms

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// reader reads adjacency runs for one goroutine.
type reader struct {
	cursor        table.Cursor
	edges, others []int64
	weights       column.Vector
}

// seek puts the cursor on each list of a vertex in turn, and tells fn how many entries that has at most.
func (r *reader) seek(g *Graph, vertex int64, d functions.Direction, fn func(entries int)) {
	keys, sides := index.Exactly(index.Key{Word: vertex}), d.Sides()
	for side := range sides {
		for i := range g.edges {
			r.cursor.Rows = g.edges[i]
			if entries := r.cursor.Seek(&sides[side], &keys); entries > 0 {
				fn(entries)
			}
		}
	}
}

// read calls fn each time that others, and edges if they are wanted, hold a batch of a vertex's edges.
func (r *reader) read(g *Graph, vertex int64, d functions.Direction, withEdges bool, fn func()) {
	var edges *[]int64
	if withEdges {
		edges = &r.edges
	}
	r.seek(g, vertex, d, func(int) {
		for n := sizes.Batch; n == sizes.Batch; {
			r.edges, r.others = r.edges[:0], r.others[:0]
			if n = r.cursor.Next(sizes.Batch, edges, &r.others); n > 0 {
				fn()
			}
		}
	})
}

// weigh fills weights for the batch that was just read.
func (r *reader) weigh(name value.Name) {
	r.weights.Clear()
	r.cursor.Rows.Gather(&r.weights, r.edges, false, name)
}

func newReader() *reader { return new(reader) }

// Degrees returns the number of each vertex's edges. In both directions, a loop counts twice.
func (g *Graph) Degrees(d functions.Direction) []int64 {
	degrees, readers := perVertex[int64](g, 0), perWorker(g, newReader)
	g.eachVertex(func(worker int, v int32) {
		r := readers(worker)
		r.seek(g, g.rids[v], d, func(int) { degrees[v] += int64(r.cursor.Degree()) })
	})
	return degrees
}

// lists is the adjacency runs unpacked into vertex numbers, for work that reads them many times. A list can shrink.
type lists struct {
	starts, ends []int
	others       []int32
	weights      []float64 // nil if all are 1
}

func (l *lists) of(v int32) []int32 { return l.others[l.starts[v]:l.ends[v]] }

func (l *lists) weight(at int) float64 {
	if l.weights == nil {
		return 1
	}
	return l.weights[at]
}

// keep leaves in a vertex's list the entries that pass, which are given by their place in others.
func (l *lists) keep(v int32, passes func(at int) bool) {
	end := l.starts[v]
	for at := end; at < l.ends[v]; at++ {
		if passes(at) {
			if l.others[end] = l.others[at]; l.weights != nil {
				l.weights[end] = l.weights[at]
			}
			end++
		}
	}
	l.ends[v] = end
}

// sum adds up the values at the far ends of a vertex's edges, each times its weight.
func (l *lists) sum(v int32, values []float64) float64 {
	var a, b, c, d float64 // apart, so that one addition need not wait for the last
	others := l.of(v)
	if l.weights != nil {
		for i, weight := range l.weights[l.starts[v]:l.ends[v]] {
			a += weight * values[others[i]]
		}
		return a
	}
	for ; len(others) >= 4; others = others[4:] {
		a, b, c, d = a+values[others[0]], b+values[others[1]], c+values[others[2]], d+values[others[3]]
	}
	for _, u := range others {
		a += values[u]
	}
	return a + b + c + d
}

// lists unpacks the edges in a direction, with a property as their weight unless that is "".
func (g *Graph) lists(d functions.Direction, weight string) *lists {
	l, readers := &lists{starts: perVertex(g, 0), ends: perVertex(g, 0)}, perWorker(g, newReader)
	g.eachVertex(func(worker int, v int32) {
		readers(worker).seek(g, g.rids[v], d, func(entries int) { l.ends[v] += entries })
	})
	total := 0
	for v, room := range l.ends {
		l.starts[v], total = total, total+room
	}
	var name value.Name
	if l.others = allocate[int32](g, total); weight != "" {
		l.weights, name = allocate[float64](g, total), value.NameOf(weight)
	}
	g.eachVertex(func(worker int, v int32) {
		r := readers(worker)
		l.ends[v] = l.starts[v]
		r.read(g, g.rids[v], d, weight != "", func() {
			if weight != "" {
				r.weigh(name)
			}
			l.add(g, v, r)
		})
	})
	return l
}

func (l *lists) add(g *Graph, v int32, r *reader) {
	end, others := l.ends[v], l.others
	for i, rid := range r.others {
		if u := g.number(rid); u != none {
			if others[end] = u; l.weights != nil {
				l.weights[end] = functions.Weight(r.weights.At(i), 1)
			}
			end++
		}
	}
	l.ends[v] = end
}

// strengths is lists for weights that say how strong a tie is, and so cannot be negative.
func (g *Graph) strengths(d functions.Direction, weight string) *lists {
	l := g.lists(d, weight)
	if at := slices.IndexFunc(l.weights, func(w float64) bool { return w < 0 }); at >= 0 {
		fault.Raise(fault.Query, "an edge's %s is %v, but this algorithm takes no negative weight", weight, l.weights[at])
	}
	return l
}

// sets returns each vertex's neighbours in order, and each once.
func (g *Graph) sets(d functions.Direction) *lists {
	l := g.lists(d, "")
	g.eachVertex(func(_ int, v int32) {
		slices.Sort(l.of(v))
		l.ends[v] = l.starts[v] + len(slices.Compact(l.of(v)))
	})
	return l
}

// tally adds up amounts by vertex, and is cleared in the time that it took to fill.
type tally struct {
	amounts []float64
	touched []int32
}

func (g *Graph) newTally() *tally {
	return &tally{amounts: perVertex(g, 0.0), touched: allocate[int32](g, g.Len())[:0]}
}

// add takes no negative amount.
func (t *tally) add(v int32, amount float64) {
	if t.amounts[v] == 0 && amount > 0 {
		t.touched = append(t.touched, v)
	}
	t.amounts[v] += amount
}

func (t *tally) clear() {
	for _, v := range t.touched {
		t.amounts[v] = 0
	}
	t.touched = t.touched[:0]
}
