package core

import (
	"maps"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// A schema change gives the transaction a new catalog: fetch a *catalog.Type again after one.

func (tx *Tx) changeSchema(change schemaChange) {
	tx.checkWritable()
	if next := change(tx.live.catalog); next != tx.live.catalog {
		tx.live.catalog, tx.changes, tx.view = next, append(tx.changes, change), nil
	}
}

// CreateType adds a type that extends the given ones.
func (tx *Tx) CreateType(name string, kind catalog.Kind, parents ...catalog.TypeID) *catalog.Type {
	if tx.Catalog().Find(name) != nil {
		fault.Raise(fault.Schema, "type %q already exists", name)
	}
	id := tx.db.ids.typeID(name, slices.Max(append([]catalog.TypeID{0}, parents...)))
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithType(id, name, kind, parents) })
	return tx.Catalog().Type(id)
}

// EnsureType returns the type with a name, creating it if there is none. It must be of the given kind.
func (tx *Tx) EnsureType(name string, kind catalog.Kind) *catalog.Type {
	t := tx.Catalog().Find(name)
	if t == nil {
		return tx.CreateType(name, kind)
	}
	RequireKind(t, kind)
	return t
}

// MakeOneWay makes an edge type store no incoming adjacency, which saves space and the time to build it. Queries stay
// right: one that follows such edges backwards first builds that index in memory.
func (tx *Tx) MakeOneWay(t *catalog.Type) {
	RequireKind(t, catalog.Edge)
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithOneWay(t.ID) })
}

// DropType removes a type and its own records.
func (tx *Tx) DropType(t *catalog.Type) {
	drop := func(c *catalog.Catalog) *catalog.Catalog { return c.WithoutType(t.ID) }
	drop(tx.Catalog()) // so that a refusal comes before the work
	tx.releaseType(t)
	if t.Kind == catalog.Vertex { // they may have edges, and share buckets with other types
		tx.Truncate(t.Alone())
	}
	tx.db.ids.retire(t.Name)
	tx.changeSchema(drop)
	tx.garbage = true
	if !tx.Catalog().HasBucket(t.ID) {
		tx.live.own = slices.DeleteFunc(tx.live.own, func(own ownTable) bool { return own.bucket == t.ID })
	}
}

// CreateProperty declares a property. The values that records already have are converted, or the first misfit is named.
func (tx *Tx) CreateProperty(t *catalog.Type, p catalog.Property) {
	name := value.NameOf(p.Name)
	if rule := t.Rule(name); rule != nil {
		fault.Raise(fault.Schema, "property %s already exists, as %s", rule, rule.Type)
	}
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithProperty(t.ID, p) })
	t = tx.Catalog().Type(t.ID)
	tx.conform(t, t.Rule(name), name)
}

func (tx *Tx) eachValue(t *catalog.Type, name value.Name, fn func(rids []int64, values *column.Vector)) {
	view := tx.View()
	var values column.Vector
	view.Each(t, func(rids []int64) {
		fault.Check(tx.ctx.Err())
		values.Clear()
		view.Gather(&values, rids, table.Consecutive(rids), name)
		fn(rids, &values)
	})
}

// InferProperty declares a property by the values that the records have. It reports false, and declares nothing, if
// they have none or differ in kind.
func (tx *Tx) InferProperty(t *catalog.Type, name string) bool {
	kind := value.Absent
	tx.eachValue(t, value.NameOf(name), func(_ []int64, values *column.Vector) {
		if kind == value.Absent {
			kind = values.Kind
		} else if values.Kind != kind && values.Kind != value.Absent {
			kind = column.Mixed
		}
	})
	if kind == value.Absent || kind == column.Mixed {
		return false
	}
	tx.CreateProperty(t, catalog.Property{Name: name, Type: value.DataTypeOf(kind)})
	return true
}

// DropProperty removes a property's declaration. Records keep their values.
func (tx *Tx) DropProperty(t *catalog.Type, name string) {
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithoutProperty(t.ID, name) })
}

// CreateIndex adds an index and builds it. It fills in def's ID, and its name if it has none.
func (tx *Tx) CreateIndex(t *catalog.Type, def catalog.IndexDef) *catalog.Index {
	if def.Kind == catalog.Vector {
		def.Vector = vectorSettings(t, &def)
	}
	if def.ID = tx.db.ids.indexID(); def.Name == "" {
		def.Name = def.DefaultName(t.Name)
	}
	if tx.Catalog().FindIndex(def.Name) != nil {
		fault.Raise(fault.Schema, "index %s already exists", def.Name)
	}
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithIndex(t.ID, def) })
	ix := tx.Catalog().FindIndex(def.Name)
	tx.counters.indexed(ix, IndexesAdded, ConstraintsAdded)
	tx.requireOfAll(t, ix.Demands())
	tx.buildIndex(t, ix)
	return ix
}

// RebuildIndex makes an index's entries anew from the records.
func (tx *Tx) RebuildIndex(name string) {
	ix := tx.renewIndex(name)
	tx.buildIndex(tx.Catalog().Type(ix.Owner), ix)
}

// renewIndex leaves an index without entries, for the caller to build.
func (tx *Tx) renewIndex(name string) *catalog.Index {
	id := tx.db.ids.indexID()
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithIndexID(name, id) })
	return tx.Catalog().Index(name)
}

// buildIndex gives an index the records of a type that it covers.
func (tx *Tx) buildIndex(t *catalog.Type, ix *catalog.Index) {
	var rows table.Rows
	for _, bucket := range t.Buckets {
		if _, count := tx.live.CountIn(bucket, t); count > 0 {
			run := tx.freezer(bucket).BuildRun(tx.live.Rows(&rows, bucket), &ix.Spec, int(count))
			own := tx.edit(bucket)
			own.spilled = own.spilled.WithRun(ix.ID, run)
		}
	}
	for _, bucket := range t.Buckets {
		if own := tx.live.ownTable(bucket); own != nil && ix.Unique {
			tx.live.checkRuns(tx.ctx, ix, own.spilled.Runs(ix.ID), len(tx.Catalog().Type(ix.Owner).Buckets) == 1)
		}
	}
}

// DropIndex removes an index.
func (tx *Tx) DropIndex(name string) {
	ix := tx.Catalog().FindIndex(name)
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithoutIndex(name) })
	tx.counters.indexed(ix, IndexesRemoved, ConstraintsRemoved)
}

// PutObject stores a named definition, in place of any of the same kind and name.
func (tx *Tx) PutObject(o catalog.Object) {
	o.Settings = maps.Clone(o.Settings)
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithObject(o) })
}

// DropObject removes a named definition, if it is there.
func (tx *Tx) DropObject(kind, name string) {
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithoutObject(kind, name) })
}
