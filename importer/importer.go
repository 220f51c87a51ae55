// Package importer loads files into a database.
package importer

import (
	"context"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// Options are the settings of an import. The zero Options are the defaults.
type Options struct{}

// ParseOptions reads settings by ArcadeDB's names.
func ParseOptions(settings []value.Entry) Options { return Options{} }

// End says how one end of an edge is found. Property defaults to Column.
type End struct{ Type, Column, Property string }

// Report counts what an import did.
type Report struct{}

// Entries returns the counters by name.
func (r *Report) Entries() []value.Entry { return nil }

func unbuilt() *Report { panic(fault.New(fault.Unsupported, "importing is not built yet")) }

// Documents loads a file's rows as documents.
func Documents(ctx context.Context, tx *core.Tx, path, typeName string, o Options) *Report {
	return unbuilt()
}

// Vertices loads a file's rows as vertices.
func Vertices(ctx context.Context, tx *core.Tx, path, typeName, key string, o Options) *Report {
	return unbuilt()
}

// Edges loads a file's rows as edges.
func Edges(ctx context.Context, tx *core.Tx, path, typeName string, from, to End, onMissing string, o Options) *Report {
	return unbuilt()
}

// Database runs IMPORT DATABASE.
func Database(ctx context.Context, tx *core.Tx, url string, settings []value.Entry) *Report {
	return unbuilt()
}
