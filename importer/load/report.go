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
	// UpdatedRecords counts the rows that were written over the record with their key.
	UpdatedRecords int64
	// SkippedRecords were left out on purpose, as a header is; SkippedEdges lacked an end; Errors had a fault.
	SkippedRecords, SkippedEdges, Errors int64
	// ImpliedVertices are those among CreatedVertices that had no row: an edge named them.
	ImpliedVertices int64
	Warnings        []string
	// Rejects are the first of the rows in Errors and SkippedEdges.
	Rejects []Reject

	firstSkipped string
}

// Reject is a row that was left out, and why.
type Reject struct {
	File           string
	Line           int64
	Column, Reason string
}

// written returns the number of records that were created or updated.
func (r *Report) written() int64 {
	return r.CreatedDocuments + r.CreatedVertices + r.CreatedEdges + r.UpdatedRecords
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
	r.UpdatedRecords += other.UpdatedRecords
	r.SkippedRecords += other.SkippedRecords
	r.SkippedEdges += other.SkippedEdges
	r.Errors += other.Errors
	r.ImpliedVertices += other.ImpliedVertices
	r.Warnings = append(r.Warnings, other.Warnings...)
	r.Rejects = append(r.Rejects, other.Rejects[:min(len(other.Rejects), listedRejects-len(r.Rejects))]...)
}

// ParsedRecords returns the number of rows read, headers included.
func (r *Report) ParsedRecords() int64 {
	return r.written() - r.ImpliedVertices + r.SkippedRecords + r.SkippedEdges + r.Errors
}

// Entries returns the counters by ArcadeDB's names, and the Remarks.
func (r *Report) Entries() []value.Entry {
	return append([]value.Entry{
		{Key: "parsedRecords", Value: value.OfInt(r.ParsedRecords())},
		{Key: "createdDocuments", Value: value.OfInt(r.CreatedDocuments)},
		{Key: "createdVertices", Value: value.OfInt(r.CreatedVertices)},
		{Key: "createdEdges", Value: value.OfInt(r.CreatedEdges)},
		{Key: "skippedRecords", Value: value.OfInt(r.SkippedRecords)},
		{Key: "skippedEdges", Value: value.OfInt(r.SkippedEdges)},
		{Key: "errors", Value: value.OfInt(r.Errors)},
		{Key: "updatedRecords", Value: value.OfInt(r.UpdatedRecords)},
	}, r.Remarks()...)
}

// Remarks returns "warnings" and "rejects", each if there are any.
func (r *Report) Remarks() (entries []value.Entry) {
	if len(r.Warnings) > 0 {
		entries = append(entries, value.Entry{Key: "warnings", Value: value.OfStrings(r.Warnings)})
	}
	var rejects []value.Value
	for _, reject := range r.Rejects {
		column := value.Nil
		if reject.Column != "" {
			column = value.OfString(reject.Column)
		}
		rejects = append(rejects, value.OfMap([]value.Entry{{Key: "file", Value: value.OfString(reject.File)},
			{Key: "line", Value: value.OfInt(reject.Line)}, {Key: "column", Value: column}, {Key: "reason", Value: value.OfString(reject.Reason)}}))
	}
	if rejects != nil {
		entries = append(entries, value.Entry{Key: "rejects", Value: value.OfList(rejects)})
	}
	return entries
}
