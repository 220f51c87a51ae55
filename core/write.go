package core

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// Insert adds a document or vertex and returns its RID. Values convert to their properties' declared types.
// The caller keeps properties.
func (tx *Tx) Insert(t *catalog.Type, properties value.Row) value.RID {
	if t.Kind == catalog.Edge {
		fault.Raise(fault.Schema, "%q is an edge type; an edge is made with CREATE EDGE, between two vertices", t.Name)
	}
	return tx.insert(t, make(value.Row, 0, len(properties)+1), properties)
}

// InsertEdge adds an edge between two vertices and returns its RID.
func (tx *Tx) InsertEdge(t *catalog.Type, from, to value.RID, properties value.Row) value.RID {
	RequireKind(t, catalog.Edge)
	tx.live.requireVertex(from)
	tx.live.requireVertex(to)
	row := make(value.Row, 0, len(properties)+3)
	row = append(row, value.Field{Name: value.OutColumn, Value: value.OfLink(from)}, value.Field{Name: value.InColumn, Value: value.OfLink(to)})
	return tx.insert(t, row, properties)
}

// RequireKind raises an error unless a type is of the given kind.
func RequireKind(t *catalog.Type, kind catalog.Kind) {
	if t.Kind != kind {
		fault.Raise(fault.Schema, "type %q holds %s records, not %s records", t.Name, t.Kind, kind)
	}
}

func (v *View) requireVertex(rid value.RID) {
	if !v.Exists(rid) {
		fault.Raise(fault.NotFound, "an edge cannot be attached to %s: there is no such vertex", rid)
	}
	if kind := v.catalog.KindOf(rid.Bucket()); kind != catalog.Vertex {
		fault.Raise(fault.Validation, "an edge cannot be attached to %s, which is of the %s type %q", rid, kind, v.TypeOf(rid).Name)
	}
}

func (tx *Tx) insert(t *catalog.Type, row, properties value.Row) value.RID {
	row = append(row, value.Field{Name: value.TypeColumn, Value: value.OfInt(t.ID)})
	hidden := len(row)
	row = complete(t, tx.set(t, row, properties, inserting))
	rid := tx.takePositions(t.ID, 1)
	triggers := tx.HasTriggers()
	if triggers && !tx.mayInsert(t, rid, row) {
		return rid // which no record has
	}
	tx.counters.created(t, 1, len(row)-hidden)
	tx.put(rid, row, 0)
	if tx.watch(t, rid, row, nil); triggers {
		tx.fire("AFTER CREATE", t, rid, nil, nil)
	}
	return rid
}

func (tx *Tx) existing(rid value.RID) (value.Row, *catalog.Type) {
	row := tx.live.Row(rid)
	if row == nil {
		panic(NotFound(rid))
	}
	return row, tx.live.catalog.Type(catalog.TypeID(row.Get(value.TypeColumn).Word()))
}

// Update sets some of a record's properties. An absent value removes one.
func (tx *Tx) Update(rid value.RID, changes value.Row) {
	old, t := tx.existing(rid)
	triggers := tx.HasTriggers()
	if triggers {
		if !tx.fire("BEFORE UPDATE", t, rid, tx.set(t, slices.Clone(old), changes, updating), old) {
			return
		}
		old, t = tx.existing(rid) // a trigger may have changed it
	}
	row := tx.set(t, append(make(value.Row, 0, len(old)+len(changes)), old...), changes, updating)
	for _, rule := range t.Rules {
		if rule.Mandatory {
			rule.Require(row.Get(rule.Column))
		}
		if rule.ReadOnly && !value.Equal(old.Get(rule.Column), row.Get(rule.Column)) {
			fault.Raise(fault.Validation, "%s is read-only", rule)
		}
	}
	for _, change := range changes {
		if change.Value.Kind() != value.Absent || old.Get(change.Name).Kind() != value.Absent {
			tx.counters[PropertiesSet]++
		}
	}
	tx.put(rid, row, t.ID)
	if tx.watch(t, rid, row, old); triggers {
		tx.fire("AFTER UPDATE", t, rid, nil, old)
	}
}

// SetType gives a vertex another type, as a change of labels does. Its RID and its edges stay.
func (tx *Tx) SetType(rid value.RID, t *catalog.Type) {
	old, was := tx.existing(rid)
	RequireKind(was, catalog.Vertex)
	RequireKind(t, catalog.Vertex)
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithGuest(t.ID, rid.Bucket()) })
	properties := slices.DeleteFunc(old, func(field value.Field) bool { return field.Name.IsHidden() })
	row := complete(t, tx.set(t, value.Row{{Name: value.TypeColumn, Value: value.OfInt(t.ID)}}, properties, loading))
	tx.put(rid, row, was.ID)
	tx.watch(t, rid, row, nil)
	kept := len(slices.DeleteFunc(slices.Clone(t.Labels), func(label string) bool { return !slices.Contains(was.Labels, label) }))
	tx.counters[LabelsAdded] += int64(len(t.Labels) - kept)
	tx.counters[LabelsRemoved] += int64(len(was.Labels) - kept)
}

// Delete removes a record, and a vertex's edges with it. It reports whether there was one.
func (tx *Tx) Delete(rid value.RID) bool {
	t := tx.live.TypeOf(rid)
	if t == nil {
		return false
	} else if tx.HasTriggers() {
		return tx.deleteWithTriggers(t, rid)
	}
	tx.remove(t, rid)
	return true
}

// remove is Delete without triggers.
func (tx *Tx) remove(t *catalog.Type, rid value.RID) {
	if t.Kind == catalog.Vertex {
		tx.rids = tx.live.Edges(tx.rids[:0], tx.scratchCursor(), rid)
		for _, edge := range tx.rids {
			fault.Check(tx.ctx.Err())
			if edgeType := tx.live.TypeOf(value.RID(edge)); edgeType != nil { // a loop is listed twice
				tx.remove(edgeType, value.RID(edge))
			}
		}
	}
	tx.put(rid, nil, t.ID)
	tx.counters.deleted(t, 1)
}

// WrittenSince reports whether the transaction may have written a record since it took a view.
func (tx *Tx) WrittenSince(view *View, rid value.RID) bool {
	now, then := tx.live.ownTable(rid.Bucket()), view.ownTable(rid.Bucket())
	switch {
	case now == nil:
		return false
	case now.spilled == nil || then != nil && then.spilled == now.spilled:
	case now.spilled.Shadows(rid.Position()):
		return true
	case then != nil && then.delta != nil && then.delta.At(rid.Position(), table.Latest) != then.delta.At(rid.Position(), view.stamp):
		return true // a new row's second version shadows nothing once it has spilled
	}
	return now.delta != nil && now.delta.At(rid.Position(), tx.live.stamp) != now.delta.At(rid.Position(), view.stamp)
}
