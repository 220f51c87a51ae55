package library

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func pathFunctions() []*functions.Function {
	return []*functions.Function{
		function("path.elements(path PATH) LIST", "Lists a path's nodes and relationships in turn.", func(_ *env, a []val) val { return list(a[0].Elements()...) }),
		function("path.create(start NODE, steps LIST=[]) PATH", "Makes the path that follows some relationships from a node.", createPath),
		function("path.combine(first PATH?, second PATH?) PATH", "Joins two paths, where one ends and the other starts.", combinePaths),
		function("path.slice(path PATH, from INTEGER=0, to INTEGER=-1) PATH", "Gives the part of a path from one of its nodes to another.",
			func(_ *env, a []val) val { return slicePath(a[0], a[1].Word(), a[2].Word()) }),
		function("apoc.path.slice(path PATH, from INTEGER=0, length INTEGER=-1) PATH", "Gives a number of a path's steps, from one of its nodes.",
			func(_ *env, a []val) val {
				if a[2].Word() < 0 {
					return slicePath(a[0], a[1].Word(), -1)
				}
				return slicePath(a[0], a[1].Word(), functions.CountOf(a[1])+functions.CountOf(a[2]))
			}),
	}
}

// createPath takes relationships, and lets the nodes that they lead to stand between them.
func createPath(e *env, a []val) val {
	path := []val{value.OfRecord(a[0].RID())}
	for _, step := range present(a[1].List()) {
		at := path[len(path)-1].RID()
		if functions.RIDOf(step) == at {
			continue
		}
		edge := records(e.View, step, catalog.Edge)[0]
		from, to := endsOf(e.View, edge.RID())
		if at != from && at != to {
			invalid("the relationship %s does not touch %s, where the path is by then", edge.RID(), at)
		} else if at == to {
			to = from
		}
		path = append(path, edge, value.OfRecord(to))
	}
	return value.OfPath(path)
}

func combinePaths(e *env, a []val) val {
	first, second := a[0].Elements(), a[1].Elements()
	if len(first) == 0 || len(second) == 0 {
		return functions.Coalesce.Call(e, a)
	} else if end, start := first[len(first)-1].RID(), second[0].RID(); end != start {
		invalid("the first path ends at %s, but the second starts at %s", end, start)
	}
	checkItems(e, len(first)+len(second))
	return value.OfPath(slices.Concat(first, second[1:]))
}

func slicePath(path val, from, to int64) val {
	steps := int64(len(path.Elements()) / 2)
	if from = min(max(from, 0), steps); to < 0 || to > steps {
		to = steps
	}
	return value.OfPath(path.Elements()[2*from : 2*max(from, to)+1])
}
