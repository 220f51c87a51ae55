// Package exporter writes a database out, from one view of it, and the rows of a query as CSV.
// Errors are raised (see package fault).
//
// Invariants:
//  1. A file or folder appears whole or not at all.
//  2. Records are in the same order at any number of threads.
package exporter

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/pipeline"
)

// Options are the settings of an export.
type Options struct {
	// Format is "jsonl", which "" stands for, "graphml", "graphson" or "parquet", in any case.
	Format    string
	Overwrite bool
	// Include, unless it is empty, names the types whose records are written; Exclude names those whose are not.
	// Both cover subtypes. A format that has a schema gets the whole of it in any case.
	Include, Exclude []string
}

// Stats counts what an export wrote.
type Stats struct {
	Documents, Vertices, Edges int64
	// SkippedEdges were left out because one of their vertices was, and SkippedDocuments because the format has none.
	SkippedEdges, SkippedDocuments int64
	// AlteredTexts had characters that the format cannot hold.
	AlteredTexts int64
	Elapsed      time.Duration
}

// Entries returns the counters by ArcadeDB's names, and our own unless they are 0.
func (s Stats) Entries() []value.Entry {
	entries := []value.Entry{
		{Key: "totalRecords", Value: value.OfInt(s.Documents + s.Vertices + s.Edges)},
		{Key: "documents", Value: value.OfInt(s.Documents)},
		{Key: "vertices", Value: value.OfInt(s.Vertices)},
		{Key: "edges", Value: value.OfInt(s.Edges)},
		{Key: "elapsedInSecs", Value: value.OfFloat(s.Elapsed.Seconds())},
	}
	losses := []value.Entry{
		{Key: "skippedEdges", Value: value.OfInt(s.SkippedEdges)},
		{Key: "skippedDocuments", Value: value.OfInt(s.SkippedDocuments)},
		{Key: "alteredTexts", Value: value.OfInt(s.AlteredTexts)},
	}
	return append(entries, slices.DeleteFunc(losses, func(loss value.Entry) bool { return loss.Value.Word() == 0 })...)
}

// export is one run of Database.
type export struct {
	Options
	ctx     context.Context
	view    *core.View
	path    string
	name    string // of the database
	start   time.Time
	threads int
	memory  *pipeline.Memory
	chosen  map[catalog.TypeID]bool
	written map[catalog.Kind]*atomic.Int64
	altered atomic.Int64
}

var formats = map[string]func(*export){
	"jsonl": (*export).jsonl, "graphml": (*export).graphML, "graphson": (*export).graphSON, "parquet": (*export).parquet,
}

// Database writes what a transaction sees to a path.
func Database(ctx context.Context, tx *core.Tx, path string, o Options) Stats {
	const threadBytes = 8 * pieceBytes // a generous share for one thread's records and text
	write := formats[strings.ToLower(cmp.Or(o.Format, "jsonl"))]
	if write == nil {
		fault.Raise(fault.Unsupported, "the export format %q is not supported; these are: jsonl, graphml, graphson, parquet", o.Format)
	}
	db, view := tx.DB(), tx.View()
	e := &export{Options: o, ctx: ctx, view: view, path: path, name: filepath.Base(db.Path()), start: time.Now(),
		threads: max(min(db.Threads(), int(db.Budget().Spare()/threadBytes)), 1), memory: &pipeline.Memory{Budget: db.Budget()},
		chosen:  chooseTypes(view.Catalog(), o),
		written: map[catalog.Kind]*atomic.Int64{catalog.Document: {}, catalog.Vertex: {}, catalog.Edge: {}}}
	defer e.memory.Release()
	write(e)
	return Stats{Documents: e.written[catalog.Document].Load(), Vertices: e.written[catalog.Vertex].Load(),
		Edges: e.written[catalog.Edge].Load(), SkippedEdges: e.unwritten(catalog.Edge), SkippedDocuments: e.unwritten(catalog.Document),
		AlteredTexts: e.altered.Load(), Elapsed: time.Since(e.start)}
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

// types returns the chosen types of some kinds, kind by kind.
func (e *export) types(kinds ...catalog.Kind) (types []*catalog.Type) {
	for _, kind := range kinds {
		for t := range e.view.Catalog().Types() {
			if t.Kind == kind && e.chosen[t.ID] {
				types = append(types, t)
			}
		}
	}
	return types
}

// unwritten counts the chosen records of a kind that is not Vertex, and so has a bucket for each type, that were left out.
func (e *export) unwritten(kind catalog.Kind) int64 {
	var total int64
	for _, t := range e.types(kind) {
		_, all := e.view.CountIn(t.ID, nil)
		total += all
	}
	return total - e.written[kind].Load()
}

// share is the memory that one thread has reserved, which only grows.
type share struct {
	memory   *pipeline.Memory
	reserved int
}

func (s *share) cover(bytes int) {
	if bytes > s.reserved {
		s.memory.Reserve(bytes-s.reserved, "exporting")
		s.reserved = bytes
	}
}
