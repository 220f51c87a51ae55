package exporter

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/progress"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// scan deals out the records of some types in windows, bucket by bucket. An edge is left out if one of its ends is.
type scan struct {
	*export
	wanted   map[catalog.TypeID]bool
	partial  bool    // whether any vertex type is left out of the export
	buckets  []int32 // still to begin
	from, to int64   // what is left of the current one
	stage    *progress.Stage
}

// window is the records at some consecutive positions. It reads them a part at a time, since they may be very wide.
type window struct {
	from int64
	kind catalog.Kind
	all  []int64
	left []int64 // of all, those after the part
	step int     // the length of the next part
	rows table.Rows

	// These describe the part.
	rids  []int64
	types column.Vector
	batch column.Batch
	bytes int
}

const (
	windowRows = 2 * sizes.Batch
	// pieceBytes is about how much a thread reads or writes at a time.
	pieceBytes = 2 << 20
)

func (e *export) newScan(purpose string, types ...*catalog.Type) *scan {
	s := &scan{export: e, wanted: map[catalog.TypeID]bool{}, stage: progress.Begin(e.ctx, purpose, "records", 0)}
	listed := map[int32]bool{}
	for _, t := range types {
		s.wanted[t.ID] = true
		for _, bucket := range append([]int32{t.ID}, t.Guests...) {
			if !listed[bucket] {
				listed[bucket], s.buckets = true, append(s.buckets, bucket)
				_, records := e.view.CountIn(bucket, nil)
				s.stage.Extend(records)
			}
		}
	}
	for id, chosen := range e.chosen {
		s.partial = s.partial || !chosen && e.view.Catalog().Type(id).Kind == catalog.Vertex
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

// list finds a window's records.
func (s *scan) list(w *window) {
	const firstPart = 4
	bucket := value.RID(w.from).Bucket()
	w.kind, w.all = s.view.Catalog().KindOf(bucket), w.all[:0]
	s.view.Rows(&w.rows, bucket).Each(w.from, w.from+windowRows, func(rids []int64) { w.all = append(w.all, rids...) })
	s.stage.Advance(int64(len(w.all)))
	if w.kind == catalog.Vertex { // only vertices share buckets
		w.types.Clear()
		s.view.Gather(&w.types, w.all, table.Consecutive(w.all), value.TypeColumn)
		kept, last, wanted := w.all[:0], int64(0), false
		for i, id := range w.types.Words {
			if id != last {
				last, wanted = id, s.wanted[catalog.TypeID(id)]
			}
			if wanted {
				kept = append(kept, w.all[i])
			}
		}
		w.all = kept
	} else if s.partial && w.kind == catalog.Edge {
		w.all = slices.DeleteFunc(w.all, func(rid int64) bool {
			return s.leftOut(w.rows.Get(rid, value.OutColumn).RID()) || s.leftOut(w.rows.Get(rid, value.InColumn).RID())
		})
	}
	w.left, w.rids, w.step = w.all, nil, firstPart
}

// gather reads the next part of a window, and reports false if there is none.
func (s *scan) gather(w *window) bool {
	const growth = 16
	if len(w.left) == 0 {
		return false
	}
	b := &w.batch
	b.Rows = min(w.step, len(w.left))
	w.rids, w.left, w.bytes = w.left[:b.Rows], w.left[b.Rows:], 1
	b.Names = s.view.Names(b.Names[:0], w.rids)
	for i, name := range b.Names {
		if i == len(b.Columns) {
			b.Columns = append(b.Columns, &column.Vector{})
		}
		cells := b.Columns[i]
		cells.Clear()
		if s.view.Gather(cells, w.rids, table.Consecutive(w.rids), name); name == value.TypeColumn {
			w.types.Clear()
			w.types.AppendRange(cells, 0, b.Rows)
		}
		w.bytes += cells.Size(0, b.Rows)
	}
	w.step = max(min(growth*b.Rows, pieceBytes*b.Rows/w.bytes), 1)
	return true
}

// each reads all the records on the calling goroutine, and visits the window at each part.
func (s *scan) each(w *window, visit func()) {
	for s.next(w) {
		fault.Check(s.ctx.Err())
		for s.list(w); s.gather(w); {
			visit()
		}
	}
}

// cells returns a column of the part, or nil.
func (w *window) cells(name value.Name) *column.Vector {
	if at := slices.Index(w.batch.Names, name); at >= 0 {
		return w.batch.Columns[at]
	}
	return nil
}

func (e *export) leftOut(vertex value.RID) bool { return !e.chosen[e.view.TypeOf(vertex).ID] }
