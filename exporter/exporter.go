// Package exporter writes a database out, from one view of it. Errors are raised (see package fault).
package exporter

import (
	"cmp"
	"context"
	"slices"
	"time"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/importer/format/dump"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/source"
)

// Options are the settings of an export.
type Options struct {
	// Name is the database's, for the file's header.
	Name      string
	Overwrite bool
	// Include, unless it is empty, names the types whose records are written; Exclude names those whose are not.
	// Both cover subtypes. The whole schema is written in any case.
	Include, Exclude []string
}

// Stats counts what an export wrote.
type Stats struct {
	Documents, Vertices, Edges int64
	// SkippedEdges were left out because one of their vertices was.
	SkippedEdges int64
	Elapsed      time.Duration
}

// Entries returns the counters by ArcadeDB's names, and "skippedEdges" if there are any.
func (s Stats) Entries() []value.Entry {
	entries := []value.Entry{
		{Key: "totalRecords", Value: value.OfInt(s.Documents + s.Vertices + s.Edges)},
		{Key: "documents", Value: value.OfInt(s.Documents)},
		{Key: "vertices", Value: value.OfInt(s.Vertices)},
		{Key: "edges", Value: value.OfInt(s.Edges)},
		{Key: "elapsedInSecs", Value: value.OfFloat(s.Elapsed.Seconds())},
	}
	if s.SkippedEdges > 0 {
		entries = append(entries, value.Entry{Key: "skippedEdges", Value: value.OfInt(s.SkippedEdges)})
	}
	return entries
}

// JSONL writes a view in ArcadeDB's JSONL format: in gzip, unless the path ends in ".jsonl". The records are in the
// same order at any number of threads, and the file appears whole or not at all.
func JSONL(ctx context.Context, view *core.View, threads int, path string, o Options) Stats {
	start := time.Now()
	e := &export{scan: newScan(view, chooseTypes(view.Catalog(), o))}
	writeFile(source.Path(path), o.Overwrite, func(out *output) {
		e.out = out
		header := piece{text: dump.AppendHeader(nil, cmp.Or(o.Name, "database"), view.Catalog(), start)}
		out.pack(&header)
		out.write(&header)
		pipeline.Run(ctx, threads, func() pipeline.Worker { return &worker{export: e} })
	})
	e.stats.Elapsed = time.Since(start)
	return e.stats
}

func chooseTypes(schema *catalog.Catalog, o Options) map[catalog.TypeID]bool {
	families := func(names []string) (ids []catalog.TypeID) {
		for _, name := range names {
			ids = append(ids, schema.Named(name).Family...)
		}
		return ids
	}
	included, excluded, chosen := families(o.Include), families(o.Exclude), map[catalog.TypeID]bool{}
	for t := range schema.Types() {
		chosen[t.ID] = (len(included) == 0 || slices.Contains(included, t.ID)) && !slices.Contains(excluded, t.ID)
	}
	return chosen
}

type export struct {
	*scan
	out   *output
	stats Stats
}

// worker writes the records of one window of positions.
type worker struct {
	*export
	window
	piece piece
	row   int // the next to encode
}

func (w *worker) Take() bool { return w.next(&w.window) }

func (w *worker) Work() {
	w.gather(&w.window)
	w.row = 0
	w.encode()
}

// encode stops at a size, so that very wide records need little memory. Deliver then does the rest.
func (w *worker) encode() {
	const enough = 4 << 20
	layouts, text := map[int64]*dump.Layout{}, w.piece.text[:0]
	var layout *dump.Layout
	for types, last := w.types.Words, int64(0); w.row < len(w.rids) && len(text) < enough; w.row++ {
		if id := types[w.row]; id != last {
			if layouts[id] == nil {
				layouts[id] = dump.NewLayout(w.view.Catalog().Type(catalog.TypeID(id)), &w.batch)
			}
			layout, last = layouts[id], id
		}
		text = layout.AppendRecord(text, value.RID(w.rids[w.row]), w.row)
	}
	w.piece.text = text
	w.out.pack(&w.piece)
}

func (w *worker) Deliver() {
	for w.out.write(&w.piece); w.row < len(w.rids); w.out.write(&w.piece) {
		w.encode()
	}
	w.stats.SkippedEdges += int64(w.skipped)
	switch rows := int64(len(w.rids)); w.kind {
	case catalog.Document:
		w.stats.Documents += rows
	case catalog.Vertex:
		w.stats.Vertices += rows
	case catalog.Edge:
		w.stats.Edges += rows
	}
}
