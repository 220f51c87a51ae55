package exporter

import (
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/core/value"
	"arcadedb/importer/format/dump"
	"arcadedb/importer/format/dump/folder"
	"arcadedb/importer/pipeline"
)

// parquet writes the folder that package folder describes, several types at a time.
func (e *export) parquet() {
	writeFolder(e.path, e.Overwrite, func(draft string) {
		types := e.types(everyKind...)
		groups, tables, taken := make([][]*catalog.Type, len(types)), make([]folder.Table, len(types)), map[string]bool{}
		for i, t := range types {
			groups[i], tables[i] = types[i:i+1], folder.Table{Type: t.Name, Kind: t.Kind, File: fileName(t.Name, taken)}
		}
		surveys := e.surveyEach(groups...)
		groupBytes := int(min(16*pieceBytes, e.memory.Budget.Spare()/int64(8*e.threads)))
		task.Each(e.threads, len(types), func(_, i int) {
			w := newTableWriter(types[i], surveys[i], &tables[i])
			fault.Check(disk.Publish(filepath.Join(draft, tables[i].File), false, func(out io.Writer) {
				w.write(e.newScan("exporting", types[i]), out, groupBytes)
			}))
			e.written[types[i].Kind].Add(tables[i].Rows)
		})
		folder.Describe(draft, e.header(), tables)
	})
}

var unsafeInName = regexp.MustCompile(`[^\w-]+`)

// fileName returns a name that is new on a file system that ignores case too.
func fileName(typeName string, taken map[string]bool) string {
	const longest = 100
	name := unsafeInName.ReplaceAllString(typeName, "_")
	name = name[:min(len(name), longest)]
	for n, stem := 2, name; taken[strings.ToLower(name)]; n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	taken[strings.ToLower(name)] = true
	return name + ".parquet"
}

// tableWriter writes the file of one type.
type tableWriter struct {
	columns []*parquetColumn
	hinted  bool
	window  window
	hints   [][]value.Entry // by row of the part
	made    column.Vector
	cells   parquetCells
}

func newTableWriter(t *catalog.Type, s *survey, described *folder.Table) *tableWriter {
	w := &tableWriter{columns: []*parquetColumn{{heading: folder.RID, name: dump.RIDColumn, kind: value.Link}}}
	if t.Kind == catalog.Edge {
		w.columns = append(w.columns, &parquetColumn{heading: folder.Out, name: value.OutColumn, kind: value.Link},
			&parquetColumn{heading: folder.In, name: value.InColumn, kind: value.Link})
	}
	for _, p := range s.properties {
		c := planColumn(p, t.Rule(p.name), s.rows)
		c.heading = s.heading(p, folder.RID, folder.Out, folder.In, folder.Kinds)
		w.columns, w.hinted = append(w.columns, c), w.hinted || c.mayHint()
		described.Properties = append(described.Properties,
			folder.Property{Name: p.name.String(), JSON: c.kind == column.Mixed, Link: c.kind == value.Link, Nulls: c.nulls})
	}
	if w.hinted {
		w.columns = append(w.columns, &parquetColumn{heading: folder.Kinds, name: hintsColumn, kind: column.Mixed, nulls: true})
	}
	described.Rows = s.rows
	return w
}

var hintsColumn = value.NameOf("\x00hints")

func checked[T any](result T, err error) T {
	fault.Check(err)
	return result
}

func (w *tableWriter) open(out io.Writer) *file.Writer {
	var fields schema.FieldList
	for _, c := range w.columns {
		fields = append(fields, c.node())
	}
	settings := pq.NewWriterProperties(pq.WithCompression(compress.Codecs.Snappy), pq.WithDictionaryFor(folder.RID, false),
		pq.WithDictionaryPageSizeLimit(pieceBytes/8))
	root := checked(schema.NewGroupNode("schema", pq.Repetitions.Required, fields, -1))
	// The library closes what it can, and the file is not ours to close.
	return checked(file.NewParquetWriterWithError(struct{ io.Writer }{out}, root, file.WithWriterProps(settings)))
}

// write ends a row group, which is held in memory, at about groupBytes.
func (w *tableWriter) write(s *scan, out io.Writer, groupBytes int) {
	const groupRows, columnBytes = 2 * sizes.GroupRows, 16 << 10
	held := share{memory: &pipeline.Memory{Budget: s.memory.Budget}}
	defer held.memory.Release()
	held.cover(columnBytes * len(w.columns))
	writer := w.open(out)
	var group file.BufferedRowGroupWriter
	rows, bytes := 0, 0
	s.each(&w.window, func() {
		if group == nil || rows >= groupRows || bytes >= groupBytes {
			group, rows, bytes = checked(writer.AppendBufferedRowGroupChecked()), 0, 0
		}
		rows, bytes = rows+len(w.window.rids), bytes+w.window.bytes
		held.cover(columnBytes*len(w.columns) + 2*bytes + w.window.bytes)
		w.hints = append(w.hints[:0], make([][]value.Entry, len(w.window.rids))...)
		for i, c := range w.columns {
			w.cells.write(checked(group.Column(i)), c, w.source(c.name), w.hints)
		}
	})
	fault.Check(writer.Close())
}

// source returns the part's cells of a column.
func (w *tableWriter) source(name value.Name) *column.Vector {
	if cells := w.window.cells(name); cells != nil {
		return cells
	}
	switch w.made.Clear(); name {
	case dump.RIDColumn:
		copy(w.made.Reset(value.Link, len(w.window.rids)), w.window.rids)
	case hintsColumn:
		for _, hints := range w.hints {
			if hints == nil {
				w.made.Append(value.Nil)
			} else {
				w.made.Append(value.OfMap(hints))
			}
		}
	default:
		w.made.AppendMissing(column.IsAbsent, len(w.window.rids))
	}
	return &w.made
}
