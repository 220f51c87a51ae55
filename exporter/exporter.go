// Package exporter writes a database out.
package exporter

import (
	"context"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// Options are the settings of an export.
type Options struct {
	Name             string
	Overwrite        bool
	Include, Exclude []string
}

// Stats counts what an export wrote.
type Stats struct{}

// Entries returns the counters by name.
func (s Stats) Entries() []value.Entry { return nil }

// JSONL writes a view in ArcadeDB's JSONL format.
func JSONL(ctx context.Context, view *core.View, threads int, path string, o Options) Stats {
	panic(fault.New(fault.Unsupported, "exporting is not built yet"))
}
