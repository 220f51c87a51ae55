package load

import (
	"fmt"

	"arcadedb/core/value"
)

// listedRejects is how many rejected rows a report describes.
const listedRejects = 10

// Report counts what an import did. Every row read is in exactly one counter.
type Report struct {
	CreatedDocuments, CreatedVertices, CreatedEdges int64
	// SkippedRecords were left out on purpose, as a header is; SkippedEdges lacked an end; Errors had a fault.
	SkippedRecords, SkippedEdges, Errors int64
	// ImpliedVertices are those among CreatedVertices that had no row: an edge named them.
	ImpliedVertices int64
	Warnings        []string

	firstSkipped string
}

func (r *Report) conclude() {
	if r.Errors > listedRejects {
		r.Warnings = append(r.Warnings, fmt.Sprintf("skipped %d more rows with faults", r.Errors-listedRejects))
	}
	if r.SkippedEdges > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("edges skipped for a missing end: %d; the first is at %s", r.SkippedEdges, r.firstSkipped))
	}
}

// Add counts another file's report in.
func (r *Report) Add(other *Report) {
	r.CreatedDocuments += other.CreatedDocuments
	r.CreatedVertices += other.CreatedVertices
	r.CreatedEdges += other.CreatedEdges
	r.SkippedRecords += other.SkippedRecords
	r.SkippedEdges += other.SkippedEdges
	r.Errors += other.Errors
	r.ImpliedVertices += other.ImpliedVertices
	r.Warnings = append(r.Warnings, other.Warnings...)
}

// ParsedRecords returns the number of rows read, headers included.
func (r *Report) ParsedRecords() int64 {
	return r.CreatedDocuments + r.CreatedVertices - r.ImpliedVertices + r.CreatedEdges + r.SkippedRecords + r.SkippedEdges + r.Errors
}

// Entries returns the counters by ArcadeDB's names, and "warnings" if there are any.
func (r *Report) Entries() []value.Entry {
	entries := []value.Entry{
		{Key: "parsedRecords", Value: value.OfInt(r.ParsedRecords())},
		{Key: "createdDocuments", Value: value.OfInt(r.CreatedDocuments)},
		{Key: "createdVertices", Value: value.OfInt(r.CreatedVertices)},
		{Key: "createdEdges", Value: value.OfInt(r.CreatedEdges)},
		{Key: "skippedRecords", Value: value.OfInt(r.SkippedRecords)},
		{Key: "skippedEdges", Value: value.OfInt(r.SkippedEdges)},
		{Key: "errors", Value: value.OfInt(r.Errors)},
	}
	if len(r.Warnings) > 0 {
		entries = append(entries, value.Entry{Key: "warnings", Value: value.OfStrings(r.Warnings)})
	}
	return entries
}
