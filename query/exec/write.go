package exec

import (
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// assignments turns a row's expressions into the cells to write.
type assignments struct {
	f           *frame
	list        []plan.Assignment
	names       []value.Name
	exprs       []*expr
	nullRemoves bool
	cells       value.Row
}

func (f *frame) newAssignments(list []plan.Assignment, nullRemoves bool) *assignments {
	a := &assignments{f: f, list: list, nullRemoves: nullRemoves}
	for _, assignment := range list {
		a.names, a.exprs = append(a.names, value.NameOf(assignment.Name)), append(a.exprs, f.compile(assignment.Value))
	}
	return a
}

func (a *assignments) load(n int) {
	for _, e := range a.exprs {
		if e != nil {
			e.load(n)
		}
	}
}

func (a *assignments) set(name value.Name, v value.Value) {
	if v = v.OrNull(); v.IsNull() && a.nullRemoves {
		v = value.Value{}
	}
	a.cells = append(a.cells, value.Field{Name: name, Value: v})
}

// at returns a row's changes to a record, which is 0 if it is new. They are valid until the next call.
func (a *assignments) at(row int, record value.RID) value.Row {
	a.cells = a.cells[:0]
	for i, e := range a.exprs {
		switch assignment := &a.list[i]; {
		case e == nil:
			a.cells = append(a.cells, value.Field{Name: a.names[i]})
		case assignment.Name != "":
			a.set(a.names[i], e.at(row))
		default:
			a.setAll(e.at(row), assignment.Replace, record)
		}
	}
	return a.cells
}

func (a *assignments) setAll(source value.Value, replace bool, record value.RID) {
	entries := functions.Entries(a.f.environment(), source)
	if replace {
		a.cells = a.cells[:0]
		for _, old := range a.f.Tx.Live().Row(record).Properties() {
			if !slices.ContainsFunc(entries, func(entry value.Entry) bool { return entry.Key == old.Key }) {
				a.cells = append(a.cells, value.Field{Name: value.NameOf(old.Key)})
			}
		}
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Key, "@") || functions.Attributes[entry.Key] == nil { // a copied row's @rid is no property
			a.set(value.NameOf(entry.Key), entry.Value)
		}
	}
}

// creation makes one record of a Create for each row.
type creation struct {
	f              *frame
	record         *plan.NewRecord
	source, target *expr
	properties     *assignments
	catalog        *catalog.Catalog
	t              *catalog.Type
	out            column.Vector
}

func (f *frame) newCreate(n *plan.Create) writer {
	creations := make([]creation, len(n.Records))
	for i := range n.Records {
		r := &n.Records[i]
		creations[i] = creation{f: f, record: r, source: f.compile(r.Source), target: f.compile(r.Target), properties: f.newAssignments(r.Properties, r.Labels)}
	}
	return writer{write: func(rows int) {
		before := f.view
		for i := range creations {
			if i > 0 && creations[i].readsProperties() { // perhaps of a record made just now
				f.view = f.Tx.View()
			}
			creations[i].create(rows)
		}
		f.view = before
	}}
}

func (c *creation) readsProperties() bool {
	return slices.ContainsFunc(c.properties.exprs, func(e *expr) bool { return e.scalar == nil })
}

func (c *creation) create(n int) {
	defer blame(c.record.At)
	tx := c.f.Tx
	if c.catalog != tx.Catalog() {
		c.t = c.resolveType()
		c.catalog = tx.Catalog()
	}
	c.properties.load(n)
	if c.source != nil {
		c.source.load(n)
		c.target.load(n)
	}
	rids := c.out.Reset(value.Record, n)
	for row := range rids {
		if cells := c.properties.at(row, 0); c.source == nil {
			rids[row] = int64(tx.Insert(c.t, cells))
		} else {
			rids[row] = int64(tx.InsertEdge(c.t, functions.RIDOf(c.source.at(row)), functions.RIDOf(c.target.at(row)), cells))
		}
	}
	c.f.vectors[c.record.Slot] = &c.out
}

func (c *creation) resolveType() *catalog.Type {
	switch r := c.record; {
	case r.Labels && r.Source != nil:
		return c.f.Tx.EnsureType(r.Types[0], catalog.Edge)
	case r.Labels:
		return c.f.Tx.TypeOfLabels(r.Types)
	}
	t := c.f.Tx.Catalog().Named(c.record.Types[0])
	if c.record.VertexOnly {
		core.RequireKind(t, catalog.Vertex)
	}
	return t
}

func (f *frame) newUpdate(n *plan.Update) writer {
	record, changes := f.compile(n.Record), f.newAssignments(n.Properties, n.NullRemoves)
	// A record that comes again is evaluated again, alone, on what has been written since.
	again, single := f.newAssignments(n.Properties, n.NullRemoves), f.carry(plan.NeedsOfInput(n, nil))
	return writer{write: func(rows int) {
		record.load(rows)
		changes.load(rows)
		for row := range rows {
			if record.at(row).IsNull() {
				continue
			}
			rid := functions.RIDOf(record.at(row))
			switch {
			case len(n.Properties) == 0:
				relabel(f.Tx, rid, n.AddLabels, n.RemoveLabels)
			case f.Tx.WrittenSince(f.view, rid):
				before := f.view
				single.save()
				single.take([]int32{int32(row)})
				f.view = f.Tx.View()
				again.load(1)
				f.Tx.Update(rid, again.at(0, rid))
				single.restore()
				f.view = before
			default:
				f.Tx.Update(rid, changes.at(row, rid))
			}
		}
	}}
}

func relabel(tx *core.Tx, rid value.RID, added, removed []string) {
	was := tx.Live().TypeOf(rid)
	if was == nil {
		panic(core.NotFound(rid))
	}
	core.RequireKind(was, catalog.Vertex)
	labels := slices.DeleteFunc(slices.Clone(was.Labels), func(label string) bool { return slices.Contains(removed, label) })
	if t := tx.TypeOfLabels(append(labels, added...)); t.ID != was.ID {
		tx.SetType(rid, t)
	}
}

func (f *frame) newDelete(n *plan.Delete) writer {
	records := f.compileAll(n.Records)
	var vertices, edges []int64 // the vertices wait until the edges that the same clause deletes are gone
	var cursor table.Cursor
	var memory reservation
	var epoch uint64
	return writer{write: func(rows int) {
		if epoch != f.epoch {
			vertices, epoch = nil, f.epoch
		}
		for _, e := range records {
			e.load(rows)
			for row := range rows {
				for _, item := range functions.Items(e.at(row)) {
					if rid := functions.RIDOf(item); n.Detach || f.view.Catalog().KindOf(rid.Bucket()) != catalog.Vertex {
						f.Tx.Delete(rid)
					} else {
						vertices = append(vertices, int64(rid))
					}
				}
			}
		}
		f.cover(&memory, 16*len(vertices), "deleting")
	}, finish: func() {
		for i := 0; epoch == f.epoch && i < len(vertices); i++ {
			f.checkInterrupt()
			rid := value.RID(vertices[i])
			if edges = f.Tx.Live().Edges(edges[:0], &cursor, rid); len(edges) > 0 {
				fault.Raise(fault.Validation, "node %s still has relationships; delete them too, or use DETACH DELETE", rid)
			}
			f.Tx.Delete(rid)
		}
	}}
}
