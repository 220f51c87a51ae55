package exporter

import (
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// scan deals out the records of the chosen types in windows: vertices, documents and then edges, each in RID order.
type scan struct {
	view     *core.View
	chosen   map[catalog.TypeID]bool
	partial  bool    // whether any vertex type is left out
	buckets  []int32 // still to begin
	from, to int64   // what is left of the current one
}

// window is the records at some consecutive positions.
type window struct {
	from    int64
	kind    catalog.Kind
	rids    []int64
	skipped int // edges that lack an end
	types   column.Vector
	batch   column.Batch
	rows    table.Rows
}

const windowRows = 2 * sizes.Batch

func newScan(view *core.View, chosen map[catalog.TypeID]bool) *scan {
	s := &scan{view: view, chosen: chosen}
	for _, kind := range []catalog.Kind{catalog.Vertex, catalog.Document, catalog.Edge} {
		var buckets []int32
		for t := range view.Catalog().Types() {
			if t.Kind == kind && chosen[t.ID] {
				buckets = append(append(buckets, t.ID), t.Guests...)
			}
			s.partial = s.partial || t.Kind == catalog.Vertex && !chosen[t.ID]
		}
		slices.Sort(buckets)
		s.buckets = append(s.buckets, slices.Compact(buckets)...)
	}
	return s
}

// next moves a window on, and reports false at the end. Calls may not overlap.
func (s *scan) next(w *window) bool {
	for s.from >= s.to {
		if len(s.buckets) == 0 {
			return false
		}
		s.from, s.to = s.view.Rows(&w.rows, s.buckets[0]).Span()
		s.buckets = s.buckets[1:]
	}
	w.from, s.from = s.from, s.from+windowRows
	return true
}

// gather reads a window's records.
func (s *scan) gather(w *window) {
	bucket := value.RID(w.from).Bucket()
	w.kind, w.rids, w.skipped = s.view.Catalog().KindOf(bucket), w.rids[:0], 0
	s.view.Rows(&w.rows, bucket).Each(w.from, w.from+windowRows, func(rids []int64) { w.rids = append(w.rids, rids...) })
	if s.partial && w.kind == catalog.Vertex { // only vertices share buckets
		w.rids = slices.DeleteFunc(w.rids, func(rid int64) bool { return s.leftOut(value.RID(rid)) })
	} else if s.partial && w.kind == catalog.Edge {
		all := len(w.rids)
		w.rids = slices.DeleteFunc(w.rids, func(rid int64) bool {
			return s.leftOut(w.rows.Get(rid, value.OutColumn).RID()) || s.leftOut(w.rows.Get(rid, value.InColumn).RID())
		})
		w.skipped = all - len(w.rids)
	}
	b := &w.batch
	b.Rows, b.Names = len(w.rids), s.view.Names(b.Names[:0], w.rids)
	for i, name := range b.Names {
		if i == len(b.Columns) {
			b.Columns = append(b.Columns, &column.Vector{})
		}
		b.Columns[i].Clear()
		if s.view.Gather(b.Columns[i], w.rids, table.Consecutive(w.rids), name); name == value.TypeColumn {
			w.types = *b.Columns[i]
		}
	}
}

func (s *scan) leftOut(vertex value.RID) bool { return !s.chosen[s.view.TypeOf(vertex).ID] }
