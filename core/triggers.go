package core

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// The kinds of catalog.Object that depend on types. A trigger has its type's ID in the setting "type", and its timing
// and event in "when", as in "BEFORE CREATE". A view is named as its type, and has the IDs of its sources in "sources".
const (
	TriggerKind = "trigger"
	ViewKind    = "materialized view"
)

// Firing is one run of a trigger.
type Firing struct {
	Trigger *catalog.Object
	// Record is a record, or a map of what it will be or was. Old is the map before an update.
	Record, Old value.Value
	// Depth is the number of triggers that this one runs inside.
	Depth int
}

// TriggerRunner runs a trigger in a transaction, and reports whether the change may go ahead.
type TriggerRunner func(ctx context.Context, tx *Tx, firing Firing) bool

// RunTriggersWith says how. Until it is called, a write that would fire one fails.
func (db *DB) RunTriggersWith(run TriggerRunner) { db.triggers.Store(&run) }

// TypesIn returns the types whose IDs a setting lists, but for those that are gone.
func TypesIn(c *catalog.Catalog, setting string) (types []*catalog.Type) {
	for _, word := range strings.Fields(setting) {
		if id, err := strconv.Atoi(word); err == nil && c.Type(catalog.TypeID(id)) != nil {
			types = append(types, c.Type(catalog.TypeID(id)))
		}
	}
	return types
}

// HasTriggers reports whether any type has one.
func (tx *Tx) HasTriggers() bool { return len(tx.live.catalog.Objects(TriggerKind)) > 0 }

// Vetoes counts the changes that triggers have stopped, but not those that triggers tried themselves.
func (tx *Tx) Vetoes() int { return tx.vetoes }

// fire runs a type's triggers of one kind, and reports whether the change may go ahead. With a nil row, they see the
// record itself.
func (tx *Tx) fire(when string, t *catalog.Type, rid value.RID, row, old value.Row) bool {
	vetoes := tx.vetoes
	for _, trigger := range tx.Catalog().Objects(TriggerKind) {
		if trigger.Settings["when"] != when ||
			!slices.ContainsFunc(TypesIn(tx.Catalog(), trigger.Settings["type"]), func(on *catalog.Type) bool { return slices.Contains(on.Family, t.ID) }) {
			continue
		}
		firing := Firing{Trigger: trigger, Record: value.OfRecord(rid), Old: value.Nil, Depth: tx.firing}
		if row != nil {
			firing.Record = described(t, rid, row)
		}
		if old != nil {
			firing.Old = described(t, rid, old)
		}
		allowed := tx.runTrigger(firing)
		if tx.vetoes = vetoes; !allowed && strings.HasPrefix(when, "BEFORE") {
			tx.vetoes++
			return false
		}
	}
	return true
}

func (tx *Tx) runTrigger(firing Firing) bool {
	run := tx.db.triggers.Load()
	if run == nil {
		fault.Raise(fault.Unsupported, "the trigger %s cannot run without a query engine", firing.Trigger.Name)
	}
	tx.firing++
	defer func() { tx.firing-- }()
	return (*run)(tx.ctx, tx, firing)
}

func described(t *catalog.Type, rid value.RID, row value.Row) value.Value {
	entries := append(row.Properties(), value.Entry{Key: "@rid", Value: value.OfLink(rid)}, value.Entry{Key: "@type", Value: value.OfString(t.Name)})
	if t.Kind == catalog.Edge {
		entries = append(entries, value.Entry{Key: "@out", Value: row.Get(value.OutColumn)}, value.Entry{Key: "@in", Value: row.Get(value.InColumn)})
	}
	return value.OfMap(entries)
}

// mayInsert runs the triggers that come before a new record.
func (tx *Tx) mayInsert(t *catalog.Type, rid value.RID, row value.Row) bool {
	if !tx.fire("BEFORE CREATE", t, rid, row, nil) {
		return false
	} else if t.Kind == catalog.Edge { // which a trigger may have deleted
		tx.live.requireVertex(row.Get(value.OutColumn).RID())
		tx.live.requireVertex(row.Get(value.InColumn).RID())
	}
	return true
}

// fireAppended runs the triggers of records that were added in bulk. Edges may lead to them by now, so none can be left out.
func (tx *Tx) fireAppended(t *catalog.Type, first value.RID, rows int) {
	for rid := first; rid < first+value.RID(rows); rid++ {
		if !tx.fire("BEFORE CREATE", t, rid, nil, nil) {
			fault.Raise(fault.Validation, "a trigger refuses the %s record %s, and a bulk load cannot leave one out; use INSERT",
				t.Name, value.OfMap(tx.live.Row(rid).Properties()).Quoted())
		}
		tx.fire("AFTER CREATE", t, rid, nil, nil)
	}
}

// deleteWithTriggers is Delete in a database that has some.
func (tx *Tx) deleteWithTriggers(t *catalog.Type, rid value.RID) bool {
	if !tx.fire("BEFORE DELETE", t, rid, nil, nil) {
		return false
	}
	if t.Kind == catalog.Vertex {
		for _, edge := range tx.live.Edges(nil, tx.scratchCursor(), rid) {
			tx.Delete(value.RID(edge))
		}
		if len(tx.live.Edges(nil, tx.scratchCursor(), rid)) > 0 {
			fault.Raise(fault.Validation, "the vertex %s cannot be deleted, since a trigger keeps one of its edges", rid)
		}
	}
	if row := tx.live.Row(rid); row != nil { // unless a trigger has deleted it
		tx.put(rid, nil, tx.live.TypeOf(rid).ID)
		tx.counters.deleted(t, 1)
		tx.fire("AFTER DELETE", t, rid, row, nil)
	}
	return true
}

// FillView runs what replaces a view's rows. Of two transactions that do so at once, only one may commit. They clash over
// the rows that both delete, or, where there are none, over a count in the view's settings.
func (tx *Tx) FillView(name string, fill func()) {
	isEmpty := func() bool { return tx.Live().Count(tx.Catalog().Named(name)) == 0 }
	wasEmpty := isEmpty()
	if fill(); !wasEmpty || isEmpty() {
		return
	}
	seen := tx.Catalog().Object(ViewKind, name).Settings["fillings"]
	count, _ := strconv.Atoi(seen) // none is 0
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog {
		view := c.Object(ViewKind, name)
		if view == nil || view.Settings["fillings"] != seen {
			fault.Raise(fault.Conflict, "the materialized view %s was filled or dropped", name)
		}
		filled := *view
		filled.Settings = maps.Clone(view.Settings)
		filled.Settings["fillings"] = strconv.Itoa(count + 1)
		return c.WithObject(filled)
	})
}

// requireNoView raises an error if a view needs the type.
func (tx *Tx) requireNoView(t *catalog.Type) {
	c := tx.Catalog()
	is := func(other *catalog.Type) bool { return other.ID == t.ID }
	for _, view := range c.Objects(ViewKind) {
		if view.Name == t.Name || slices.ContainsFunc(TypesIn(c, view.Settings["sources"]), is) {
			fault.Raise(fault.Schema, "the materialized view %s needs the type %q; use DROP MATERIALIZED VIEW first", view.Name, t.Name)
		}
	}
}

// releaseType drops a type's triggers, and refuses if a view needs the type.
func (tx *Tx) releaseType(t *catalog.Type) {
	tx.requireNoView(t)
	for _, trigger := range tx.Catalog().Objects(TriggerKind) {
		if slices.ContainsFunc(TypesIn(tx.Catalog(), trigger.Settings["type"]), func(on *catalog.Type) bool { return on.ID == t.ID }) {
			tx.DropObject(TriggerKind, trigger.Name)
		}
	}
}

// LastChange returns the number of the last commit that wrote a record of a type. It starts afresh at each opening.
func (v *View) LastChange(t *catalog.Type) (commit uint64) {
	for _, bucket := range t.Buckets {
		commit = max(commit, v.root.table(bucket).changed)
	}
	return commit
}
