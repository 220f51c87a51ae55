package vector

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"unsafe"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// Hit is a record and its exact distance.
type Hit struct {
	RID      value.RID
	Distance float32
}

// Search gathers the records nearest to one vector, from any number of graphs and single rows.
type Search struct {
	// Allows, if not nil, says which records may be found, and Share what part of all records those are.
	Allows func(value.RID) bool
	Share  float64
	// Memory bounds the bytes of a graph that the search holds on to.
	Memory int64

	ctx      context.Context
	layout   layout
	k, width int
	measure  func([]float32) float32
	target   unsafe.Pointer
	hits     []Hit
	sorted   int     // of the hits
	bound    float32 // no record that is farther is among the k nearest
}

// NewSearch starts a search for k records, where k is positive. width is that of its beam, or 0 for the index's.
func NewSearch(ctx context.Context, settings *Settings, query []float32, k, width int) *Search {
	s := &Search{
		ctx: ctx, layout: layoutOf(settings), k: k, width: max(cmp.Or(width, settings.EfSearch), k), Share: 1,
		measure: settings.DistanceFrom(query), bound: float32(math.Inf(1)),
	}
	s.target = unsafe.Pointer(&make([]byte, s.layout.stride)[0])
	s.layout.encode(s.target, 0, query)
	return s
}

// nodesPerPlace is about how many nodes a walk measures for each place in its beam.
const nodesPerPlace = 8

// PrefersExact reports whether it is cheaper to offer each allowed record than to walk until enough of them turn up.
func (s *Search) PrefersExact(allowed int) bool {
	return float64(allowed)*s.Share <= nodesPerPlace*float64(s.width)
}

// Offer measures one record's value.
func (s *Search) Offer(rid value.RID, v value.Value) {
	if floats, _ := v.Floats(); len(floats) == s.layout.Dimensions && (s.Allows == nil || s.Allows(rid)) {
		s.add(Hit{rid, s.measure(floats)})
	}
}

// add passes over a distance that is NaN.
func (s *Search) add(hit Hit) {
	if hit.Distance <= s.bound {
		if s.hits = append(s.hits, hit); len(s.hits) >= max(s.k, 2*s.sorted) {
			s.Hits()
		}
	}
}

// Hits returns the nearest so far, in order.
func (s *Search) Hits() []Hit {
	slices.SortFunc(s.hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.RID, b.RID)) })
	if s.hits = slices.Compact(s.hits); len(s.hits) >= s.k {
		s.hits, s.bound = s.hits[:s.k], s.hits[s.k-1].Distance
	}
	s.sorted = len(s.hits)
	return s.hits
}

var walkers = sync.Pool{New: func() any { return &walker{nodes: &nodes{}} }}

// Graph searches a graph whose positions count from a RID. current returns what a record has now.
// The beam widens, at last to every node, until it holds enough that are neither stale nor filtered out.
func (s *Search) Graph(g *Graph, origin value.RID, current func(value.RID) value.Value) {
	const leastPages = 32
	const widestBeam = 4096 // past which keeping it in order costs more than a scan
	w := walkers.Get().(*walker)
	w.open(s.layout, g)
	w.target, w.room = s.target, int(max(s.Memory/sizes.GraphPageBytes, leastPages))
	for width := int(min(float64(s.width)/s.Share, float64(g.Len))); ; width *= 4 {
		fault.Check(s.ctx.Err())
		scans := g.entry == unlinked || width*nodesPerPlace >= g.Len || width > widestBeam
		if scans {
			s.scan(w, origin, width, width > widestBeam)
		} else {
			w.descend(0)
			w.beam = w.beam[:min(len(w.beam), width)]
			w.explore(0, width)
		}
		if s.rerank(w, origin, current) || scans && (len(w.beam) < width || width >= g.Len || width > widestBeam) {
			break
		}
	}
	clear(w.pages)
	w.stored, w.upper = nil, nil
	walkers.Put(w)
}

// scan fills the beam with the nearest allowed nodes, or with all of them.
func (s *Search) scan(w *walker, origin value.RID, width int, all bool) {
	w.beam = w.beam[:0]
	for id := range int32(w.count) {
		if id%sizes.Batch == 0 {
			fault.Check(s.ctx.Err())
		}
		node := w.at(id)
		if s.Allows != nil && !s.Allows(origin+value.RID(w.header(node).position)) {
			continue
		}
		if c := (candidate{w.distance(s.target, node), id}); all {
			w.beam = append(w.beam, c)
		} else if w.admits(c.distance, width) {
			w.keep(c, width)
		}
	}
	if all {
		slices.SortFunc(w.beam, nearer)
	}
}

// rerank measures the beam's records exactly, until the rest are too far for the error seen so far to matter.
// It reports whether the beam was wide enough, which it was not if rejected nodes pushed the answer into its far half.
func (s *Search) rerank(w *walker, origin value.RID, current func(value.RID) value.Value) bool {
	const errorSamples = 8
	var worstError float32
	measured, rejected, ended := 0, 0, false
	for _, c := range w.beam {
		if ended = (measured >= errorSamples || !w.quantized) && c.distance-2*worstError > s.bound; ended {
			break
		} else if (measured+rejected+1)%sizes.Batch == 0 {
			fault.Check(s.ctx.Err())
		}
		h := w.header(w.at(c.id))
		rid := origin + value.RID(h.position)
		var floats []float32
		if s.Allows == nil || s.Allows(rid) {
			floats, _ = current(rid).Floats()
		}
		if !w.stands(h, floats) {
			rejected++
			continue
		}
		distance := s.measure(floats)
		measured, worstError = measured+1, max(worstError, distance-c.distance, c.distance-distance)
		s.add(Hit{rid, distance})
	}
	return (ended || measured >= s.k) && (rejected <= measured/4 || measured+rejected <= len(w.beam)/2)
}
