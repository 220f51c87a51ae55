// Package bulk loads a graph from CSV files whose headers say what each column is: Neo4j's bulk format, and PGX's.
//
// Vertices come first, and their ids go into a map for each id space. An edge's end is looked up there and then, if
// the space has the name of a vertex type with a unique key, among the vertices that were stored before.
package bulk

import (
	"bufio"
	"context"
	"io"
	"os"
	"slices"

	"arcadedb/core"
	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/importer/format"
	"arcadedb/importer/format/csv"
	"arcadedb/importer/load"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/source"
)

// Graph is some files and the way to read their headers: a *Neo4j or a *PGX.
type Graph interface {
	load(j *job, files *source.Scope)
}

// Load runs inside the caller's Tx.Run.
func Load(ctx context.Context, tx *core.Tx, graph Graph) *load.Report {
	files := source.NewScope(ctx, tx.DB().ScratchDir())
	defer files.Close()
	j := &job{ctx: ctx, tx: tx, spaces: map[string]*space{}}
	j.memory.Budget = tx.DB().Budget()
	defer j.memory.Release()
	graph.load(j, files)
	return &j.report
}

// group is files with one header, which is the first line of the first.
type group struct {
	files   []source.File
	first   csv.FirstLine
	columns []column
	csv     csv.Settings
	// labels are given to every vertex. An edge that names no type has the first.
	labels []string
	// table is the type of the records that have no label, or "".
	table string
}

// job is one load of a graph.
type job struct {
	ctx            context.Context
	tx             *core.Tx
	arrayDelimiter string
	skipDuplicates bool
	onMissing      string
	remedy         string // for an end that is missing
	// indexed gives ids a unique index, and lets an end without a space be in any.
	indexed bool

	memory  pipeline.Memory
	spaces  map[string]*space
	skipped io.Writer
	report  load.Report
}

// The things that can be done about an end that no vertex has.
const (
	failOnMissing = "error"
	skipMissing   = "skip"
	createMissing = "create"
)

// run loads the files. reportFile, if not "", gets a line for each row that is skipped.
func (j *job) run(vertices, edges []*group, reportFile string) {
	for _, g := range slices.Concat(vertices, edges) {
		for _, file := range g.files {
			if sameFile(file.Path, reportFile) {
				fault.Raise(fault.Argument, "the report would be written over %s, which is being loaded", file.Path)
			}
		}
	}
	work := func(skipped io.Writer) {
		buffered := bufio.NewWriter(skipped)
		j.skipped = buffered
		for _, g := range vertices {
			j.loadGroup(g, j.newVertexSink)
		}
		for _, g := range edges {
			j.loadGroup(g, j.newEdgeSink)
		}
		fault.Check(buffered.Flush())
	}
	if reportFile == "" {
		work(io.Discard)
	} else {
		fault.Check(disk.Publish(reportFile, true, work))
	}
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a) // what is missing is the same as nothing
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// loadGroup reads each file with the sinks that begin's result makes, one for each thread.
func (j *job) loadGroup(g *group, begin func(*records) func() format.Sink) {
	if g.empty() {
		return
	}
	for i, file := range g.files {
		settings := g.csv
		if settings.Header = g.header(); i == 0 {
			settings.Skip = g.first.Skip
		}
		j.report.Add(load.Run(j.ctx, j.tx, load.Settings{Path: file.Path}, func(l *load.Loader) bool {
			r := newRecords(j, g, l)
			l.NewSink = begin(r)
			text := file.Open()
			defer text.Close()
			whole := csv.Open(file, text, settings, &l.Job).Read(&l.Job, g.wanted())
			l.FinishWriters()
			return whole // which it always is: every column has a type, and none is inferred
		}))
	}
}

func (j *job) noteSkipped(cause *fault.Error) {
	_, err := io.WriteString(j.skipped, cause.Message+"\n")
	fault.Check(err)
}
