package exec

import (
	"arcadedb/core/catalog"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// deletion gathers records to delete many at once. The vertices that must have no edges wait until the edges that the
// same clause deletes are gone.
type deletion struct {
	f                 *frame
	detach            bool
	records           []*expr
	pending, vertices []int64
	edges             []int64
	cursor            table.Cursor
	memory            reservation
}

func (f *frame) newDelete(n *plan.Delete) writer {
	d := &deletion{f: f, detach: n.Detach, records: f.compileAll(n.Records)}
	return writer{begin: func() { d.pending, d.vertices = d.pending[:0], nil }, write: d.write, finish: d.finish}
}

func (d *deletion) write(rows int) {
	for _, e := range d.records {
		e.load(rows)
		for row := range rows {
			vetoes := d.f.Tx.Vetoes()
			d.add(e.at(row))
			d.f.noteVeto(row, vetoes)
		}
	}
	if len(d.pending) >= sizes.SortEntries {
		d.flush()
	}
	d.f.cover(&d.memory, 16*(len(d.pending)+len(d.vertices)), "deleting")
}

func (d *deletion) add(v value.Value) {
	switch {
	case v.Kind() == value.List || v.Kind() == value.Path:
		for _, item := range v.Elements() {
			d.add(item)
		}
	case v.IsNull():
	case !d.detach && d.f.view.Catalog().KindOf(functions.RIDOf(v).Bucket()) == catalog.Vertex:
		d.vertices = append(d.vertices, int64(functions.RIDOf(v)))
	case d.f.Tx.HasTriggers(): // which may veto this row
		d.f.Tx.Delete(functions.RIDOf(v))
	default:
		d.pending = append(d.pending, int64(functions.RIDOf(v)))
	}
}

func (d *deletion) flush() {
	d.f.Tx.DeleteMany(d.pending)
	d.pending = d.pending[:0]
}

func (d *deletion) finish() {
	d.flush()
	tx := d.f.Tx
	oneByOne := tx.HasTriggers() // which may attach an edge to the next
	for i, attachable := 0, len(d.vertices) > 0 && tx.Live().HasEdges(); (oneByOne || attachable) && i < len(d.vertices); i++ {
		d.f.checkInterrupt()
		rid := value.RID(d.vertices[i])
		if d.edges = tx.Live().Edges(d.edges[:0], &d.cursor, rid); len(d.edges) > 0 {
			code.DeleteConnectedNode.Raise("node %s still has relationships; delete them too, or use DETACH DELETE", rid)
		}
		if oneByOne {
			tx.Delete(rid)
		}
	}
	if !oneByOne {
		tx.DeleteMany(d.vertices)
	}
}
