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

// DropType removes a type and its records.
func (tx *Tx) DropType(t *catalog.Type) {
	drop := func(c *catalog.Catalog) *catalog.Catalog { return c.WithoutType(t.ID) }
	drop(tx.Catalog()) // so that a refusal comes before the work
	tx.releaseType(t)
	if t.Kind == catalog.Vertex { // they may have edges, and share buckets with other types
		tx.View().Each(t, func(rids []int64) {
			fault.Check(tx.ctx.Err())
			for _, rid := range rids {
				tx.Delete(value.RID(rid))
			}
		})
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
	rule := t.Rule(name)
	tx.eachValue(t, name, func(rids []int64, values *column.Vector) {
		if conforms(rule, values) {
			return
		}
		for i := range rids {
			rid, v := value.RID(rids[i]), values.At(i)
			if err := fault.Try(func() { tx.convertCell(rid, rule, v) }); err != nil {
				fault.Raise(fault.From(err).Kind, "%s cannot be declared, because of record %s: %v", rule, rid, err)
			}
		}
	})
}

func (tx *Tx) convertCell(rid value.RID, rule *catalog.Rule, v value.Value) {
	if converted := rule.Apply(v); converted.Kind() != v.Kind() || v.Kind() == value.List {
		old, t := tx.existing(rid)
		row := slices.Clone(old).With(rule.Column, value.Storable(converted))
		tx.put(rid, row, t.ID)
		tx.watch(t, rid, row, old)
	}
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
	if def.ID = tx.db.ids.indexID(); def.Name == "" {
		def.Name = catalog.IndexName(t.Name, def.Properties)
	}
	if tx.Catalog().FindIndex(def.Name) != nil {
		fault.Raise(fault.Schema, "index %s already exists", def.Name)
	}
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithIndex(t.ID, def) })
	ix := tx.Catalog().FindIndex(def.Name)
	tx.counters.indexed(ix, IndexesAdded, ConstraintsAdded)
	if ix.Kind == catalog.FullText {
		return ix
	}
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
			tx.live.checkRuns(tx.ctx, ix, own.spilled.Runs(ix.ID), len(t.Buckets) == 1)
		}
	}
	return ix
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
