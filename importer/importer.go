// Package importer loads files into a database.
//
//	source   a location becomes blocks of text
//	format   a reader turns each block into a batch, on any thread
//	load     the batches are stored in the file's order
//
// The functions here raise their errors (see package fault), so call them inside Tx.Run. Each stores all or nothing
// unless commitEvery is set, and gives the same records, with the same RIDs, at any number of threads.
package importer

import (
	"cmp"
	"context"
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/load"
)

// Report counts what an import did.
type Report = load.Report

// End says how one end of each edge is found.
type End = load.End

// Documents loads the rows of a table as documents. It is at a path or URL, or in the files that a pattern matches,
// and goes on in those of more.
func Documents(ctx context.Context, tx *core.Tx, location, typeName string, o Options, more ...string) *Report {
	return runTable(ctx, tx, o, documents, append([]string{location}, more...), func(j *job, files []file) {
		j.records(files, typeName, catalog.Document, j.key())
	})
}

// Vertices loads a table as vertices. key, unless it is "", is that setting: it is declared and gets a unique index.
func Vertices(ctx context.Context, tx *core.Tx, location, typeName, key string, o Options, more ...string) *Report {
	if key != "" {
		o = o.with("key", value.OfString(key))
	}
	return runTable(ctx, tx, o, vertices, append([]string{location}, more...), func(j *job, files []file) {
		j.records(files, typeName, catalog.Vertex, j.key())
	})
}

// Edges loads a table as edges. onMissing is "error" (or ""), "skip" or "create".
func Edges(ctx context.Context, tx *core.Tx, location, typeName string, from, to End, onMissing string, o Options, more ...string) *Report {
	missing := load.Missing(cmp.Or(onMissing, string(load.Fail)))
	if missing != load.Fail && missing != load.Skip && missing != load.Create {
		fault.Raise(fault.Argument, `on_missing must be "error", "skip" or "create", not %q`, onMissing)
	}
	return runTable(ctx, tx, o, edges, append([]string{location}, more...), func(j *job, files []file) {
		j.edges(files, typeName, [2]End{from, to}, missing)
	})
}

func runTable(ctx context.Context, tx *core.Tx, o Options, r role, locations []string, fn func(*job, []file)) *Report {
	if at := slices.IndexFunc(databaseSettings, o.has); at >= 0 {
		fault.Raise(fault.Argument, "the setting %s belongs to IMPORT DATABASE; this call has its own argument for that", databaseSettings[at])
	}
	return run(ctx, tx, o, func(j *job) { fn(j, j.find(r, locations...)) })
}

func (j *job) records(files []file, typeName string, kind catalog.Kind, key load.Key) {
	if existing := j.existing(); existing != "" && existing != load.Refuse && key.Property == "" {
		fault.Raise(fault.Argument, "on_existing=%q needs a key, the column that tells which record a row is about", existing)
	}
	j.loadTable(files, func(l *load.Loader, table format.Table) bool { return l.Records(table, typeName, kind, key) })
}

func (j *job) edges(files []file, typeName string, ends [2]End, missing load.Missing) {
	j.loadTable(files, func(l *load.Loader, table format.Table) bool { return l.Edges(table, typeName, ends, missing) })
}
