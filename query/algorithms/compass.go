package algorithms

import (
	"math"
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// place is a point on the unit sphere, or its centre for a vertex without coordinates.
type place [3]float64

func placeOf(latitude, longitude value.Value) place {
	if !latitude.IsFinite() || !longitude.IsFinite() {
		return place{}
	}
	z, radius := math.Sincos(latitude.Float() / 180 * math.Pi)
	y, x := math.Sincos(longitude.Float() / 180 * math.Pi)
	return place{radius * x, radius * y, z}
}

func (p place) distance(q place) float64 {
	x, y, z := p[0]-q[0], p[1]-q[1], p[2]-q[2]
	return math.Sqrt(x*x + y*y + z*z)
}

// patience is how many vertices and edges can be surveyed in about the time that a search follows one edge.
const patience = 4

// Compass guides A* by the straight line to the target. Weights have no known unit, so only a survey of all edges can
// tell what a distance costs at least. It is put off until the search has taken about as long as the survey will.
func (g *Graph) Compass(target value.RID, weight, latitude, longitude string) functions.Guide {
	_, vertices := g.vertexBuckets()
	return func(followed int64) func(int64) float64 {
		if followed*patience < vertices+g.size {
			return nil
		}
		places, north, east := perVertex(g, place{}), value.NameOf(latitude), value.NameOf(longitude)
		for v, rid := range g.rids {
			if v%stretch == 0 {
				g.heed()
			}
			places[v] = placeOf(g.view.Get(value.RID(rid), north), g.view.Get(value.RID(rid), east))
		}
		rate, goal := g.leastRate(places, value.NameOf(weight)), places[g.number(int64(target))]
		return func(vertex int64) float64 {
			if v := g.number(vertex); v != none {
				return rate * places[v].distance(goal)
			}
			return 0
		}
	}
}

// leastRate returns the least weight per distance of any edge. It is 0 if a weight is bad, which the search reports
// only if it comes to that edge.
func (g *Graph) leastRate(places []place, weight value.Name) float64 {
	rates, readers := slices.Repeat([]float64{math.Inf(1)}, g.threads), perWorker(g, newReader)
	g.eachVertex(func(worker int, v int32) {
		r := readers(worker)
		r.read(g, g.rids[v], functions.Out, true, func() {
			r.weigh(weight)
			for i, rid := range r.others {
				if w, u := r.weights.At(i), g.number(rid); u == none || !w.IsNull() && (!w.IsFinite() || w.Float() < 0) {
					rates[worker] = 0
				} else if rate := functions.Weight(w, 1) / places[v].distance(places[u]); rate < rates[worker] {
					rates[worker] = rate
				}
			}
		})
	})
	if least := slices.Min(rates); !math.IsInf(least, 0) {
		return least
	}
	return 0
}
