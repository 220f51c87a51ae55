package importer

import (
	"cmp"
	"context"
	"slices"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/importer/format"
	"arcadedb/importer/format/csv"
	"arcadedb/importer/format/dump/folder"
	"arcadedb/importer/load"
	"arcadedb/importer/source"
)

// job is one import, of any number of files.
type job struct {
	Options
	ctx    context.Context
	tx     *core.Tx
	scope  *source.Scope
	ledger load.Ledger
	report Report
	// commitEvery is 0 in a transaction that is the user's to commit.
	commitEvery int64
}

// run calls fn as one import, and returns its report.
func run(ctx context.Context, tx *core.Tx, o Options, fn func(j *job)) *Report {
	j := &job{Options: o, ctx: ctx, tx: tx, scope: source.NewScope(ctx, tx.DB().ScratchDir())}
	defer j.scope.Close()
	err := fault.Try(func() {
		j.begin()
		fn(j)
	})
	if err = cmp.Or(err, j.ledger.Close()); err != nil && j.commitEvery > 0 {
		cause := fault.From(err)
		fault.Raise(cause.Kind, "%s; %d records were committed before that, and stay", cause.Message, j.ledger.Committed)
	}
	fault.Check(err)
	return &j.report
}

func (j *job) begin() {
	if j.flag("probeOnly") {
		return
	}
	if j.has("rejectsFile") {
		j.ledger.ListRejectsIn(source.Path(j.text("rejectsFile")))
	}
	if every := j.number("commitEvery"); every > 0 && j.tx.CommitBatch() {
		j.commitEvery = every
	}
	j.report.Warnings = j.commandLineWarnings(j.tx)
}

// file is one file of an import, and its format: nil for delimited text.
type file struct {
	input
	format *fileFormat
	whole  bool // it names the types of its records
}

// find returns the files at some locations, which may be patterns. With probeOnly it opens them, and returns none.
func (j *job) find(r role, locations ...string) (files []file) {
	if j.frame != nil {
		return j.frameAsFile(r)
	}
	for _, given := range locations {
		for _, location := range source.Expand(given) {
			in := input{File: j.scope.Locate(location), options: j.Options, role: r}
			if in.Encoding, in.Limit = j.text("encoding"), j.number("parsingLimitBytes"); !j.flag("probeOnly") {
				f := formatOf(in)
				files = append(files, file{in, f, f.isWhole(j.Options)})
			} else if !folder.Recognize(in.Path) {
				in.Stream().Close()
			}
		}
	}
	return files
}

// parquetFolder is the one format that is not a file.
var parquetFolder = &fileFormat{name: "Parquet folder", whole: func(in input, l *load.Loader) {
	if in.Limit > 0 {
		fault.Raise(fault.Unsupported, "parsingLimitBytes is not supported for a folder; parsingLimitEntries is")
	}
	folder.Restore(l, in.Path)
}}

func formatOf(in input) *fileFormat {
	if folder.Recognize(in.Path) {
		return parquetFolder
	}
	text := in.Open()
	defer text.Close()
	extension := text.Extension()
	delimited := in.options.csvSettings(in.role).Delimiter != "" || extension == "csv" || extension == "tsv"
	return recognize(text.Head(), in.options.fileType(in.role), extension, delimited)
}

// isTable reports whether the file can be read as rows. RDF can, though it also names its types.
func (f file) isTable() bool { return !f.whole || f.format.table != nil && !f.options.has("mapping") }

// loadWholes loads the files that name their own types, and returns the others.
func (j *job) loadWholes(files []file) []file {
	return slices.DeleteFunc(files, func(f file) bool {
		if at := slices.IndexFunc(tableSettings, j.has); at >= 0 && !f.isTable() {
			fault.Raise(fault.Argument, "the setting %s is for tables, and %s (%s) names its own types", tableSettings[at], f.Path, f.format.name)
		}
		if f.whole {
			j.report.Add(load.Run(j.ctx, j.tx, j.loadSettings(f), func(l *load.Loader) bool {
				f.format.loadWhole(f.input, l)
				l.Report.ImpliedVertices = 0 // in RDF a term is the vertex's own record, so the counters add up as they stand
				return true
			}))
		}
		return f.whole
	})
}

// loadTable loads files as one table. It keeps that from one attempt to the next, for what it has learnt of its columns.
func (j *job) loadTable(files []file, attempt func(*load.Loader, format.Table) bool) {
	if len(files) == 0 {
		return
	}
	var table format.Table
	j.report.Add(load.Run(j.ctx, j.tx, j.loadSettings(files[0]), func(l *load.Loader) bool {
		if table == nil {
			table = openParts(files, &l.Job)
		}
		return attempt(l, table)
	}))
}

func openParts(files []file, job *format.Job) format.Table {
	if len(files) == 1 {
		return files[0].openTable(job, nil)
	}
	var parts load.Parts
	shared := &csv.Kinds{}
	for _, f := range files {
		parts = append(parts, load.Part{Path: f.Path, Table: f.openTable(job, shared)})
	}
	return parts
}

func (f file) openTable(job *format.Job, shared *csv.Kinds) format.Table {
	if f.format != nil {
		return f.format.openTable(f.input, job)
	}
	text, settings := f.Open(), f.options.csvSettings(f.role)
	defer text.Close()
	settings.Shared = shared
	return csv.Open(f.File, text, settings, job)
}

func (j *job) loadSettings(f file) load.Settings {
	s := j.Options.loadSettings(f.role)
	s.Path, s.CommitEvery, s.Ledger = f.Path, j.commitEvery, &j.ledger
	return s
}
