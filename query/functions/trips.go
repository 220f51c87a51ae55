package functions

import (
	"maps"
	"math"
	"slices"

	"arcadedb/core/value"
)

// Trip offers the weighted searches of routes.go to procedures, for which an edge without a weight costs 1.
type Trip struct {
	From      value.RID
	Direction Direction
	Types     []string
	Weight    string
	Guide     Guide
}

// Guide is told how many edges a search has followed, until it returns an estimate of the cost from a vertex to the
// target. That must be 0 at the target, and fall along no edge by more than its weight.
type Guide func(followed int64) (estimate func(vertex int64) float64)

const nowhere = -1

func (t Trip) route(env *Env, target int64) *route {
	return &route{
		env: env, source: int64(t.From), target: target, direction: t.Direction, types: value.OfStrings(t.Types),
		most: math.MaxInt64, withEdges: true, unweighted: 1, guide: t.Guide,
	}
}

// Cheapest returns the path to a vertex, or null if there is none, and its cost. If weights may be negative, it also
// reports whether it met a cycle that gains.
func (t Trip) Cheapest(env *Env, to value.RID, negative bool) (path value.Value, cost float64, gains bool) {
	r, search := t.route(env, int64(to)), (*route).cheapest
	if negative {
		search = (*route).relaxed
	}
	reached := search(r, value.NameOf(t.Weight))
	way := r.way(reached)
	if way == nil {
		return value.Nil, 0, reached == nil
	}
	for i, link := range way {
		way[i] = value.OfRecord(link.RID())
	}
	return value.OfPath(way), reached[r.target].cost, false
}

// Costs returns the other vertices that can be reached, in order, and a function that gives the least cost of each.
func (t Trip) Costs(env *Env) (vertices []int64, cost func(vertex int64) float64) {
	reached := t.route(env, nowhere).cheapest(value.NameOf(t.Weight))
	delete(reached, int64(t.From))
	return slices.Sorted(maps.Keys(reached)), func(vertex int64) float64 { return reached[vertex].cost }
}
