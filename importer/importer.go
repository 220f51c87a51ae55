// Package importer loads files into a database.
//
//	source   a location becomes blocks of text
//	format   a reader turns each block into a batch, on any thread
//	load     the batches are stored in the file's order
//
// The functions here raise their errors (see package fault), so call them inside Tx.Run. Each stores all or nothing,
// and gives the same records, with the same RIDs, at any number of threads.
package importer

import (
	"cmp"
	"context"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/importer/format"
	"arcadedb/importer/load"
)

// Report counts what an import did.
type Report = load.Report

// End says how one end of each edge is found.
type End = load.End

// Documents loads the rows of a file, given by its path or file:// URL, as documents.
func Documents(ctx context.Context, tx *core.Tx, path, typeName string, o Options) *Report {
	o.requireOneFile()
	return o.file(documents, path).records(ctx, tx, typeName, catalog.Document, load.Key{})
}

// Vertices loads the rows of a file as vertices. The key, unless it is "", is declared and gets a unique index.
func Vertices(ctx context.Context, tx *core.Tx, path, typeName, key string, o Options) *Report {
	o.requireOneFile()
	return o.file(vertices, path).records(ctx, tx, typeName, catalog.Vertex, load.Key{Property: key, Type: o.keyType()})
}

// Edges loads the rows of a file as edges. onMissing is "error" (or ""), "skip" or "create".
func Edges(ctx context.Context, tx *core.Tx, path, typeName string, from, to End, onMissing string, o Options) *Report {
	o.requireOneFile()
	missing := load.Missing(cmp.Or(onMissing, string(load.Fail)))
	if missing != load.Fail && missing != load.Skip && missing != load.Create {
		fault.Raise(fault.Argument, `on_missing must be "error", "skip" or "create", not %q`, onMissing)
	}
	return o.file(edges, path).edges(ctx, tx, typeName, [2]End{from, to}, missing)
}

func (f *file) records(ctx context.Context, tx *core.Tx, typeName string, kind catalog.Kind, key load.Key) *Report {
	return f.loadTable(ctx, tx, func(l *load.Loader, table format.Table) bool { return l.Records(table, typeName, kind, key) })
}

func (f *file) edges(ctx context.Context, tx *core.Tx, typeName string, ends [2]End, missing load.Missing) *Report {
	return f.loadTable(ctx, tx, func(l *load.Loader, table format.Table) bool { return l.Edges(table, typeName, ends, missing) })
}
