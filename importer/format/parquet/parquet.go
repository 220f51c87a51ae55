// Package parquet reads Parquet files, with the low-level column readers of arrow-go.
//
// A piece of work is some rows of one row group. Pieces of different groups are independent. Within a group each
// column is a stream, which a piece hands on to the next as soon as it has its rows. So a file of one huge group is
// read in parallel too, and in as little memory as any other.
//
// Invariants:
//  1. Pieces are cut by the file's metadata alone, so nothing depends on the number of threads.
//  2. The library is called only under Table.guard, since damage can make it panic.
package parquet

import (
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/typed"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/source"
)

// Table is a Parquet file. Its "lines" are its rows, counted from 1.
type Table struct {
	file     source.File
	metadata *metadata.FileMetaData
	names    []string
	fields   []*node
}

// Open reads a file's schema.
func Open(f source.File) *Table {
	if f.Limit > 0 {
		fault.Raise(fault.Unsupported, "parsingLimitBytes is not supported for Parquet, whose rows are not in one piece; parsingLimitEntries is")
	}
	t := &Table{file: f}
	data := f.Random()
	defer data.Close()
	t.guard(func() {
		reader := must(file.NewParquetReader(data.SectionReader))
		t.metadata = reader.MetaData()
		t.names, t.fields = readSchema(t.metadata.Schema)
		var rows int64
		for i := range t.metadata.NumRowGroups() {
			rows += max(t.metadata.RowGroup(i).NumRows(), 0)
		}
		if rows != t.metadata.NumRows {
			panic(fmt.Errorf("it claims %d rows, and its row groups have %d", t.metadata.NumRows, rows))
		}
	})
	t.names = typed.Header(f.Path, t.names)
	return t
}

// Header implements format.Table.
func (t *Table) Header() []string { return t.names }

// Rows returns the number of rows in the file.
func (t *Table) Rows() int64 { return t.metadata.NumRows }

// Read implements format.Table. The types are in the schema, so it never asks to be called again.
func (t *Table) Read(job *format.Job, columns []format.Column) bool {
	data := t.file.Random()
	defer data.Close()
	wanted := typed.Choose(t.names, columns, func(at int) bool { return t.fields[at].scalar.kind == value.Int })
	r := &reading{Table: t, job: job, data: data.SectionReader, wanted: wanted, line: 1, open: map[*group]bool{}}
	defer r.release()
	pipeline.Run(job.Context, job.Threads, func() pipeline.Worker { return r.newWorker() })
	if r.cutNanos.Load() {
		job.Warnings = append(job.Warnings, t.file.Path+": timestamps were cut from nanoseconds to microseconds")
	}
	return true
}

// guard blames the file for any failure of fn that is not the engine's own.
func (t *Table) guard(fn func()) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		var own *fault.Error
		if err, is := cause.(error); is && errors.As(err, &own) {
			panic(own)
		}
		fault.Raise(fault.Import, "%s cannot be read as Parquet; is it damaged, cut short or encrypted? (%v)", t.file.Path, cause)
	}()
	fn()
}

// must passes a failure of the library on to guard.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
