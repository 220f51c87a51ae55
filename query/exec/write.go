package exec

import (
	"cmp"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/query/code"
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
	} else if a.nullRemoves {
		checkProperty(name, v)
	}
	a.cells = append(a.cells, value.Field{Name: name, Value: v})
}

// checkProperty refuses what openCypher does not let a property hold.
func checkProperty(name value.Name, v value.Value) {
	if slices.ContainsFunc(v.List(), func(item value.Value) bool { return item.Kind() == value.Map }) {
		code.InvalidPropertyType.Raise("Cypher cannot store a list of maps, as in the property %s; make nodes of them, "+
			"or store the text of apoc.convert.toJson()", name)
	}
}

// at returns a row's changes to a record, which is 0 if it is new. They are valid until the next call.
func (a *assignments) at(row int, record value.RID) value.Row {
	a.cells = a.cells[:0]
	for i, e := range a.exprs {
		switch assignment := &a.list[i]; {
		case e == nil:
			a.cells = append(a.cells, value.Field{Name: a.names[i]})
		case assignment.IfPresent && e.at(row).Kind() == value.Absent:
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

func (f *frame) newUpdate(n *plan.Update) writer {
	record, changes := f.compile(n.Record), f.newAssignments(n.Properties, n.NullRemoves)
	// A record that comes again is evaluated again, alone, on what has been written since.
	again, single := f.newAssignments(n.Properties, n.NullRemoves), f.carry(plan.NeedsOfInput(n, nil).With(f.origin))
	labels, origin := f.compile(cmp.Or(n.AddLabels, n.RemoveLabels)), f.origin
	// What reads no record is the same whatever has been written.
	readsRecords := slices.ContainsFunc(n.Properties, func(p plan.Assignment) bool { return !n.Blind && p.Value != nil })
	bulk := newBulkUpdate(n, changes)
	return writer{begin: bulk.begin, finish: bulk.finish, write: func(rows int) {
		record.load(rows)
		if changes.load(rows); labels != nil {
			labels.load(rows)
		}
		row := bulk.take(record, rows, readsRecords)
		defer f.blameRow(origin, &row)
		for ; row < rows; row++ {
			if record.at(row).IsNull() {
				continue
			}
			rid, vetoes := functions.RIDOf(record.at(row)), f.Tx.Vetoes()
			switch {
			case n.AddLabels != nil:
				relabel(f.Tx, rid, labelsOf(labels.at(row)), nil)
			case n.RemoveLabels != nil:
				relabel(f.Tx, rid, nil, labelsOf(labels.at(row)))
			case readsRecords && f.Tx.WrittenSince(f.view, rid):
				before := f.view
				single.save()
				single.take([]int32{int32(row)})
				f.view = f.Tx.View()
				again.load(1)
				single.restore()
				f.Tx.Update(rid, again.at(0, rid))
				f.view = before
			default:
				f.Tx.Update(rid, changes.at(row, rid))
			}
			if f.noteVeto(row, vetoes); n.MoveTo != nil && f.Tx.Vetoes() == vetoes {
				f.Tx.SetType(rid, (&creation{f: f, record: n.MoveTo}).resolveType(n.MoveTo.Types))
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
