package functions

import (
	"container/heap"
	"math"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// route is the search for a way from one vertex to another.
type route struct {
	env            *Env
	source, target int64
	direction      Direction
	types          value.Value
	most           int64 // of its vertices
	withEdges      bool
	unweighted     float64 // the cost of an edge that has no weight
	guide          Guide   // may be nil
	edges, others  []int64
}

// arrival is how a search came to a vertex. Only its root has a depth of 0.
type arrival struct {
	from, edge int64
	depth      int64
	cost       float64
}

var directions = map[string]Direction{"OUT": Out, "IN": In, "BOTH": Both}

// newRoute reads the ends, and options that are either a map or, in turn, the direction and the edge types.
func newRoute(env *Env, ends, options []value.Value, direction Direction) *route {
	r := &route{env: env, source: routeEnd(env, ends[0]), target: routeEnd(env, ends[1]), direction: direction, most: math.MaxInt64}
	for i, option := range options {
		entries := option.Map()
		if option.Kind() != value.Map && !option.IsNull() {
			entries = []value.Entry{{Key: [...]string{"direction", "edgeTypeNames", "options"}[i], Value: option}}
		}
		for _, entry := range entries {
			if !entry.Value.IsNull() {
				r.set(entry.Key, entry.Value)
			}
		}
	}
	return r
}

func (r *route) set(option string, v value.Value) {
	switch option {
	case "direction":
		r.direction = chosen(directions, strings.ToUpper(TextOf(v)), "direction")
	case "edgeTypeNames":
		r.types = v
	case "maxDepth":
		r.most = position(v)
	case "edge":
		r.withEdges = Truth(v).IsTrue()
	case "vertexAxisNames", "parallel", "tieBreaker", "dFactor", "heuristicFormula", "customHeuristicFormula", "emptyIfMaxDepth":
		// These guide A* to the path that is found here without them.
	default:
		fault.Raise(fault.Query, "a path has no option %q, only direction, edgeTypeNames, maxDepth and edge, in a map", option)
	}
}

func routeEnd(env *Env, v value.Value) int64 {
	if len(v.List()) == 1 { // as a subquery gives it
		v = v.List()[0]
	}
	rid := RIDOf(v)
	if !env.View.Exists(rid) || TypeOf(env, value.OfRecord(rid)) != Node {
		Mismatch("a vertex at each end of the path", v)
	}
	return int64(rid)
}

// follow fills edges and others from a vertex. reached is the number of vertices that the search holds.
func (r *route) follow(vertex int64, d Direction, reached int) {
	r.edges, r.others = r.edges[:0], r.others[:0]
	seekEach(r.env, []value.Value{value.OfRecord(value.RID(vertex)), r.types}, d, func(entries int) {
		r.env.CheckItems(3*reached + len(r.edges) + entries)
		r.env.cursor.Next(entries, &r.edges, &r.others)
	})
}

// back lists the way from a vertex, which it leaves out, to the root of a search.
func (r *route) back(arrivals map[int64]arrival, vertex int64) (way []value.Value) {
	for at := arrivals[vertex]; at.depth > 0; at = arrivals[at.from] {
		r.env.CheckItems(len(way))
		if r.withEdges {
			way = append(way, value.OfLink(value.RID(at.edge)))
		}
		way = append(way, value.OfLink(value.RID(at.from)))
	}
	return way
}

func (r *route) to(arrivals map[int64]arrival, vertex int64) []value.Value {
	way := r.back(arrivals, vertex)
	slices.Reverse(way)
	return append(way, value.OfLink(value.RID(vertex)))
}

// shortest searches breadth first from both ends, a level at a time from the side with the smaller one.
func (r *route) shortest() []value.Value {
	reached := [2]map[int64]arrival{{r.source: {}}, {r.target: {}}}
	if r.source == r.target {
		return r.to(reached[0], r.source)
	}
	levels := [2][]int64{{r.source}, {r.target}}
	for vertices := int64(2); vertices <= r.most && len(levels[0]) > 0 && len(levels[1]) > 0; vertices++ {
		side, d := 0, r.direction
		if len(levels[1]) < len(levels[0]) {
			side, d = 1, d.Reversed()
		}
		var next []int64
		for _, vertex := range levels[side] {
			r.follow(vertex, d, len(reached[0])+len(reached[1]))
			for i, other := range r.others {
				if _, seen := reached[side][other]; seen {
					continue
				}
				reached[side][other], next = arrival{from: vertex, edge: r.edges[i], depth: vertices}, append(next, other)
				if _, met := reached[1-side][other]; met {
					return append(r.to(reached[0], other), r.back(reached[1], other)...)
				}
			}
		}
		levels[side] = next
	}
	return nil
}

type candidate struct {
	vertex int64
	cost   float64
	ahead  float64 // no more than the rest of the way costs
}

// candidates is a heap with the cheapest on top.
type candidates []candidate

func (c *candidates) Len() int { return len(*c) }
func (c *candidates) Less(i, j int) bool {
	return (*c)[i].cost+(*c)[i].ahead < (*c)[j].cost+(*c)[j].ahead
}
func (c *candidates) Swap(i, j int) { (*c)[i], (*c)[j] = (*c)[j], (*c)[i] }
func (c *candidates) Push(x any)    { *c = append(*c, x.(candidate)) }
func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

// weight returns that of one of the edges just followed.
func (r *route) weight(i int, name value.Name) float64 {
	return Weight(r.env.View.Get(value.RID(r.edges[i]), name), r.unweighted)
}

// Weight returns an edge's property as its weight.
func Weight(v value.Value, ifNull float64) float64 {
	if v.IsNull() {
		return ifNull
	} else if !v.IsFinite() {
		Mismatch("a finite number as the weight of an edge", v)
	}
	return v.Float()
}

// relaxed is Bellman and Ford's search, in which weights may be negative. A cycle that gains leaves no cheapest path,
// and then it returns nil.
func (r *route) relaxed(weight value.Name) map[int64]arrival {
	reached := map[int64]arrival{r.source: {}}
	for level, round := []int64{r.source}, 0; len(level) > 0; round++ {
		if round > len(reached) {
			return nil
		}
		var next []int64
		for _, vertex := range level {
			r.follow(vertex, r.direction, len(reached)+len(next))
			for i, other := range r.others {
				cost := reached[vertex].cost + r.weight(i, weight)
				if known, seen := reached[other]; !seen || cost < known.cost {
					reached[other], next = arrival{vertex, r.edges[i], 1, cost}, append(next, other)
				}
			}
		}
		slices.Sort(next)
		level = slices.Compact(next)
	}
	return reached
}

// way returns the path to the target, if a search came to it.
func (r *route) way(reached map[int64]arrival) []value.Value {
	if _, found := reached[r.target]; !found {
		return nil
	}
	return r.to(reached, r.target)
}

// cheapest is Dijkstra's search, and A* once its guide gives an estimate. It ends at the target.
func (r *route) cheapest(weight value.Name) map[int64]arrival {
	reached, open := map[int64]arrival{r.source: {}}, &candidates{{vertex: r.source}}
	ahead, guide, followed := func(int64) float64 { return 0 }, r.guide, int64(0)
	for open.Len() > 0 {
		if guide != nil {
			if estimate := guide(followed); estimate != nil {
				ahead, guide = estimate, nil
				for i, c := range *open {
					(*open)[i].ahead = ahead(c.vertex)
				}
				heap.Init(open)
			}
		}
		at := heap.Pop(open).(candidate)
		here := reached[at.vertex]
		if at.vertex == r.target {
			break
		} else if at.cost > here.cost || here.depth >= r.most {
			continue
		}
		r.follow(at.vertex, r.direction, len(reached)+open.Len())
		followed += int64(len(r.others))
		for i, other := range r.others {
			cost := here.cost + r.weight(i, weight)
			if cost < here.cost {
				fault.Raise(fault.Query, "edge %s has a negative weight, which only bellmanFord() takes", value.RID(r.edges[i]))
			}
			if known, seen := reached[other]; !seen || cost < known.cost {
				reached[other] = arrival{at.vertex, r.edges[i], here.depth + 1, cost}
				heap.Push(open, candidate{other, cost, ahead(other)})
			}
		}
	}
	return reached
}

func routeFunctions() []*Function {
	weighted := func(name string, d Direction, search func(*route, value.Name) map[int64]arrival) *Function {
		return &Function{Name: name, Least: 3, Most: 4, Grows: true, Call: func(env *Env, args []value.Value) value.Value {
			r := newRoute(env, args, args[3:], d)
			return value.OfList(r.way(search(r, value.NameOf(TextOf(args[2])))))
		}}
	}
	return []*Function{
		weighted("dijkstra", Out, (*route).cheapest), weighted("astar", Out, (*route).cheapest),
		weighted("duanSSSP", Out, (*route).cheapest), weighted("bellmanFord", Both, (*route).relaxed),
		(&Function{Name: "shortestPath", Least: 2, Most: 5, Call: func(env *Env, args []value.Value) value.Value {
			return value.OfList(newRoute(env, args, args[2:], Both).shortest())
		}}).growing(),
	}
}
