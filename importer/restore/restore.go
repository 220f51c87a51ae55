// Package restore brings back a whole database from an ArcadeDB JSONL export.
//
// Records get new RIDs. An edge comes after its vertices, so its ends are translated as it is loaded; so is a link
// to an earlier record. Any other link is stored as the file has it, and set once everything is there.
package restore

import (
	"bytes"
	"fmt"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/dump"
	"arcadedb/importer/load"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/source"
)

type restorer struct {
	*load.Loader
	text   *source.Text
	header dump.Header
	line   int64
	rids   ridMap
	late   []lateCell
}

// lateCell is a property that links to a record further down the file.
type lateCell struct {
	rid  value.RID
	name value.Name
}

// Run loads an export.
func Run(l *load.Loader, text *source.Text) {
	r := &restorer{Loader: l, text: text, line: 1, rids: ridMap{memory: l.Memory, buckets: map[int32]*runs{}}}
	r.readHeader()
	s := schema{tx: l.Tx, types: r.header.Types, objects: r.header.Objects}
	r.at(r.line-1, s.begin)
	types := l.Tx.Catalog()
	pipeline.Run(l.Context, l.Threads, func() pipeline.Worker {
		return &worker{restorer: r, parser: dump.NewParser(&r.header, types)}
	})
	l.FinishWriters()
	r.setLateLinks()
	s.finish()
}

// at runs fn, and puts what it raises down to a line.
func (r *restorer) at(line int64, fn func()) {
	if err := fault.Try(fn); err != nil {
		panic(r.Locate(line, "", fault.From(err)))
	}
}

func (r *restorer) readHeader() {
	var block, rest, line []byte
	for ; !r.header.Complete; r.line++ {
		if len(rest) == 0 {
			block = r.text.Next(block, r.Memory, dump.Whole)
			if rest = block; len(rest) == 0 {
				panic(r.Locate(r.line, "", fault.New(fault.Import, "the export ends before its schema")))
			}
		}
		if line, rest, _ = bytes.Cut(rest, []byte{'\n'}); len(bytes.TrimSpace(line)) > 0 {
			r.at(r.line, func() { r.header.Read(line) })
			r.Skipped++
		}
	}
	r.text.Unread(rest)
	r.Warnings = r.header.Warnings
}

type worker struct {
	*restorer
	parser   *dump.Parser
	block    []byte
	reserved int
}

func (w *worker) Take() bool {
	w.block = w.text.Next(w.block, w.Memory, dump.Whole)
	return len(w.block) > 0 && w.Room() > 0
}

func (w *worker) Work() {
	const expansion = 12 // a list of digits takes a value for every two bytes
	if need := expansion * len(w.block); need > w.reserved {
		w.Memory.Reserve(need-w.reserved, "parsing an export")
		w.reserved = need
	}
	w.parser.Parse(w.block)
	for _, g := range w.parser.Groups {
		w.Screen(g.Type, &g.Batch)
	}
}

func (w *worker) Deliver() {
	if w.Room() == 0 {
		return
	}
	w.Settle(&format.Batch{FirstLine: w.line, Rejects: w.parser.Rejects})
	for _, edges := range []bool{false, true} {
		for _, g := range w.parser.Groups {
			if g.FirstLine = w.line; edges == (g.Type.Kind == catalog.Edge) {
				w.store(g.Type, &g.Batch)
			}
		}
	}
	w.line += int64(w.parser.Lines)
}

func (r *restorer) store(t *catalog.Type, b *format.Batch) {
	if r.Room() == 0 {
		return
	}
	writer := r.WriterOf(t)
	if t.Kind == catalog.Edge {
		r.attach(b)
	}
	writer.DropDuplicates(b)
	if room := r.Room(); int64(b.Rows) > room { // Add would end the load before the links and the schema are done
		b = b.Slice(0, int(room))
	}
	r.Settle(b)
	late := len(r.late)
	for i, name := range b.Names {
		if kind := b.Columns[i].Kind; (kind == value.Link || kind == column.Mixed) && !name.IsHidden() {
			r.relinkColumn(b.Columns[i], name)
		}
	}
	first := writer.Add(b, slices.Index(b.Names, dump.RIDColumn))
	r.rids.add(b.Columns[0].Words, first)
	for i := range r.late[late:] {
		r.late[late+i].rid += first
	}
	const cellBytes = 32 // with room for the slice's growth
	r.Memory.Reserve(cellBytes*(len(r.late)-late), "keeping track of links to later records")
}

// attach translates the ends of some edges, and skips those that lack one.
func (r *restorer) attach(b *format.Batch) {
	from, to := b.Columns[1].Words, b.Columns[2].Words
	r.rids.translate(from)
	r.rids.translate(to)
	var dropped []int
	for row := range b.Rows {
		if end := min(from[row], to[row]); end < 0 {
			dropped = append(dropped, row)
			r.SkipEdge(b.FirstLine+int64(b.Lines[row]), "", func() *fault.Error {
				return fault.New(fault.Import, "the vertex %s was not loaded before it", value.RID(^end))
			})
		}
	}
	b.Drop(dropped)
}

// relinkColumn translates what it can, and notes the other cells by their row.
func (r *restorer) relinkColumn(cells *column.Vector, name value.Name) {
	for row := range cells.Len() {
		switch v, unknown := r.rids.relink(cells.At(row)); {
		case unknown > 0:
			r.late = append(r.late, lateCell{value.RID(row), name})
		case cells.Kind == value.Link:
			cells.Words[row] = v.Word()
		default:
			cells.Values[row] = v
		}
	}
}

func (r *restorer) setLateLinks() {
	loaded, dangling := r.Tx.View(), 0
	for _, cell := range r.late {
		fault.Check(r.Context.Err())
		v, unknown := r.rids.relink(loaded.Get(cell.rid, cell.name))
		r.Tx.Update(cell.rid, value.Row{{Name: cell.name, Value: v}})
		dangling += unknown
	}
	if dangling > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("links to records that are not in the export were set to %s: %d", value.NoRID, dangling))
	}
}
