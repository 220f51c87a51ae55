package exec

import (
	"arcadedb/core/table"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// reach is a breadth-first search for the ends of paths whose least length is 0 or 1. A shortest way to a vertex repeats
// nothing, so only the way back to the start needs care.
type reach struct {
	seen     wordTable // of each vertex, its place in vertices
	vertices []int64   // the start, and then the rest by depth
	marks    []reachMark
	// frontier is the first vertex whose edges have not been followed, and given the first that has had no row.
	frontier, given int
	// returns says that a path leads back to the start, and returned that this has had its row.
	returns, returned bool
	memory            reservation
}

// reachMark has a vertex's depth, and the place of the second vertex on the way to it.
type reachMark struct{ depth, branch int32 }

func (o *expand) stepReach(start int64, room int) (added int, more bool) {
	r, hops := &o.reach, o.node.Hops
	if !o.begun {
		r.seen.reset()
		r.seen.add(start, 0)
		r.vertices, r.marks = append(r.vertices[:0], start), append(r.marks[:0], reachMark{})
		r.frontier, r.given, r.returns, r.returned = 0, 1, hops.Least == 0, false
	}
	if r.returns && !r.returned {
		o.others, r.returned = append(o.others, start), true
		return 1, true
	} else if added = min(len(r.vertices)-r.given, room); added > 0 {
		o.others, r.given = append(o.others, r.vertices[r.given:r.given+added]...), r.given+added
		return added, true
	} else if r.frontier == len(r.vertices) || int(r.marks[r.frontier].depth) == hops.Most {
		return 0, false
	}
	from, level := r.frontier, r.vertices[r.frontier:]
	r.frontier = len(r.vertices)
	o.neighbours.eachPassing(o.f, level, o.paths.test, o.row, false, func(first int, lists *table.Lists) {
		for i, other := range lists.Others {
			if at := r.seen.find(other); at < 0 || !r.returns {
				o.visit(from+first+int(lists.Owners[i]), other, at)
			}
		}
		o.f.cover(&r.memory, 64*len(r.vertices), "following paths")
	})
	return 0, true
}

// visit follows an edge from one place to a vertex, whose own place is -1 if it is new.
func (o *expand) visit(from int, vertex int64, at int32) {
	r, hops := &o.reach, o.node.Hops
	switch mark := r.marks[from]; {
	case at < 0:
		if at = int32(len(r.vertices)); from == 0 {
			mark.branch = at
		}
		r.seen.add(vertex, at)
		r.vertices, r.marks = append(r.vertices, vertex), append(r.marks, reachMark{mark.depth + 1, mark.branch})
	case r.returns:
	case at == 0: // which without a direction may be the edge that it came by
		r.returns = from == 0 || o.node.Direction != functions.Both || hops.Mode == plan.Walk
	case o.node.Direction == functions.Both: // an edge between two branches closes a cycle through the start
		r.returns = mark.branch != r.marks[at].branch && (hops.Most < 0 || int(mark.depth+r.marks[at].depth) < hops.Most)
	}
}
