package exporter

import (
	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/importer/format/dump"
	"arcadedb/importer/pipeline"
)

// appendRecord appends the text of one row of a window's part.
type appendRecord func(dst []byte, rid value.RID, row int) []byte

// layOut returns how to write the records of one type in the worker's current part.
type layOut func(w *worker, t *catalog.Type) appendRecord

// writeRecords encodes and compresses windows in parallel, and writes them in order.
func (e *export) writeRecords(out *output, types []*catalog.Type, layout layOut) {
	s := e.newScan("exporting", types...)
	pipeline.Run(e.ctx, e.threads, func() pipeline.Worker {
		return &worker{scan: s, out: out, layOut: layout, share: share{memory: e.memory}, layouts: map[int64]appendRecord{}}
	})
}

// worker writes the records of one window.
type worker struct {
	scan    *scan
	out     *output
	layOut  layOut
	layouts map[int64]appendRecord // by type, for the part
	piece   piece
	row     int // of the part, the next to encode
	window
	share
}

func (w *worker) Take() bool { return w.scan.next(&w.window) }

func (w *worker) Work() {
	w.scan.list(&w.window)
	w.row = 0
	w.encode()
}

// account reserves the part, some text and its compressed form.
func (w *worker) account(text []byte) { w.cover(w.bytes + 2*len(text)) }

// encode stops at a size, so that very wide records need little memory. Deliver then does the rest.
func (w *worker) encode() {
	text := w.piece.text[:0]
	for len(text) < pieceBytes && !w.finished() {
		if w.row == len(w.rids) {
			w.scan.gather(&w.window)
			w.row = 0
			clear(w.layouts)
		}
		var write appendRecord
		for types, last := w.types.Words, int64(0); w.row < len(w.rids) && len(text) < pieceBytes; w.row++ {
			if id := types[w.row]; id != last {
				if w.layouts[id] == nil {
					w.layouts[id] = w.layOut(w, w.scan.view.Catalog().Type(catalog.TypeID(id)))
				}
				write, last = w.layouts[id], id
			}
			text = write(text, value.RID(w.rids[w.row]), w.row)
		}
		w.account(text)
	}
	w.piece.text = text
	w.out.pack(&w.piece)
}

func (w *worker) finished() bool { return w.row == len(w.rids) && len(w.left) == 0 }

func (w *worker) Deliver() {
	for w.out.write(&w.piece); !w.finished(); w.out.write(&w.piece) {
		w.encode()
	}
	w.scan.written[w.kind].Add(int64(len(w.all)))
}

// everyKind has edges after their vertices.
var everyKind = []catalog.Kind{catalog.Vertex, catalog.Document, catalog.Edge}

func (e *export) header() []byte { return dump.AppendHeader(nil, e.name, e.view.Catalog(), e.start) }

// jsonl writes ArcadeDB's own format, which it always has in gzip. Only a name that says otherwise gets plain text.
func (e *export) jsonl() {
	writeFile(e.path, e.Overwrite, !hasExtension(e.path, ".jsonl"), func(out *output) {
		out.add(e.header())
		e.writeRecords(out, e.types(everyKind...), func(w *worker, t *catalog.Type) appendRecord {
			return dump.NewLayout(t, &w.batch).AppendRecord
		})
	})
}

// plainText spells a value for a format that has only text: lists and maps as JSON, times as in ISO 8601.
func plainText(v value.Value) string {
	if kind := v.Kind(); kind != value.List && kind != value.Map && kind != value.Path {
		return v.String()
	}
	text, _ := dump.AppendValue(nil, readable(v), dump.Shape{})
	return string(text)
}

// readable replaces the values that JSON has no type for by their text.
func readable(v value.Value) value.Value {
	switch kind := v.Kind(); {
	case kind == value.List || kind == value.Path:
		items := make([]value.Value, len(v.Elements()))
		for i, item := range v.Elements() {
			items[i] = readable(item)
		}
		return value.OfList(items)
	case kind == value.Map:
		entries := make([]value.Entry, len(v.Map()))
		for i, entry := range v.Map() {
			entries[i] = value.Entry{Key: entry.Key, Value: readable(entry.Value)}
		}
		return value.OfMap(entries)
	case kind.IsTemporal(), kind == value.Bytes, kind.IsFloat() && !v.IsFinite():
		return value.OfString(v.String())
	}
	return v
}
