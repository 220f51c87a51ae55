package core

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// Annotate changes what no record depends on: a type's aliases, its custom values and the like.
func (tx *Tx) Annotate(t *catalog.Type, change func(d *catalog.Definition)) {
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithNotes(t.ID, change) })
}

// RenameType gives a type another name. Its records keep their RIDs.
func (tx *Tx) RenameType(t *catalog.Type, name string) {
	tx.requireNoView(t)
	before := tx.Catalog()
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithName(t.ID, name) })
	for _, id := range t.Family {
		if was := before.Type(id).Name; tx.Catalog().Type(id).Name != was {
			tx.db.ids.retire(was)
		}
	}
}

// SetParents gives a type other supertypes. Its records are converted, checked and indexed as those ask.
func (tx *Tx) SetParents(t *catalog.Type, parents []catalog.TypeID) {
	was := tx.Catalog().Type(t.ID)
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithParents(t.ID, parents) })
	t = tx.Catalog().Type(t.ID)
	for _, ix := range t.AllIndexes {
		if !was.Is(ix.Owner) {
			tx.buildIndex(t, ix)
		}
	}
	for _, rule := range t.Rules {
		if known := was.Rule(rule.Column); known == nil || !known.Same(rule.Property) {
			tx.conform(t, rule, rule.Column)
		}
	}
	tx.requireOfAll(t, t.Demands)
}

// Redeclare is AlterProperty without a look at the records, for a caller that knows them to be of the data type.
func (tx *Tx) Redeclare(t *catalog.Type, name string, p catalog.Property) {
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithPropertyAs(t.ID, name, p) })
}

// AlterProperty declares anew one of a type's own properties. The records and indexes follow a new name or data type,
// or the first misfit is named.
func (tx *Tx) AlterProperty(t *catalog.Type, name string, p catalog.Property) {
	was := t.Properties[t.Declared(name)]
	tx.Redeclare(t, name, p)
	if was.Name == p.Name && was.Type == p.Type && was.Of == p.Of && was.Min == p.Min && was.Max == p.Max && was.Regexp == p.Regexp &&
		(was.Mandatory || !p.Mandatory) && (was.NotNull || !p.NotNull) {
		return
	}
	var renewed []string // older snapshots go on filling these indexes by the old name
	for i := 0; p.Name != name && i < len(t.Family); i++ {
		for _, ix := range tx.Catalog().Type(t.Family[i]).Indexes {
			if slices.Contains(ix.Sources(), p.Name) {
				renewed = append(renewed, tx.renewIndex(ix.Name).Name)
			}
		}
	}
	t = tx.Catalog().Type(t.ID)
	tx.conform(t, t.Rule(value.NameOf(p.Name)), value.NameOf(name))
	for _, each := range renewed {
		ix := tx.Catalog().Index(each)
		tx.buildIndex(tx.Catalog().Type(ix.Owner), ix)
	}
}

// conformer makes the stored values of one property obey its rule.
type conformer struct {
	tx   *Tx
	view *View
	rule *catalog.Rule
	from value.Name // where the values are now

	values, fitted column.Vector
	batch          column.Batch
}

// conform replaces a few records as any update does, and many a column at a time.
func (tx *Tx) conform(t *catalog.Type, rule *catalog.Rule, from value.Name) {
	c := &conformer{tx: tx, view: tx.View(), rule: rule, from: from}
	rewritten := map[int32]*table.Frozen{}
	for _, bucket := range t.Buckets {
		if count, _ := c.view.CountIn(bucket, t); count < sizes.BulkRows {
			c.view.eachIn(bucket, t, c.update)
		} else if layer := c.rewrite(bucket, t); layer != nil {
			tx.spill() // what is in memory would hide the new rows
			own := tx.edit(bucket)
			own.spilled, own.shadows, rewritten[bucket] = table.Stack(own.spilled, layer), true, layer
		}
	}
	for bucket, layer := range rewritten {
		for _, ix := range tx.Catalog().IndexesOf(bucket) {
			if ix.Unique && slices.Contains(ix.Spec.Columns, rule.Column) {
				tx.live.checkRuns(tx.ctx, ix, layer.Runs(ix.ID), false)
			}
		}
	}
	for i := 0; len(rewritten) > 0 && i < len(t.Family); i++ {
		member := tx.Catalog().Type(t.Family[i])
		tx.requireOfAll(member.Alone(), member.Demands)
	}
}

// fit puts the records' new values in c.fitted, unless it reports that they stay as they are.
func (c *conformer) fit(rids []int64) (changed bool) {
	fault.Check(c.tx.ctx.Err())
	c.values.Clear()
	c.view.Gather(&c.values, rids, table.Consecutive(rids), c.from)
	changed = c.from != c.rule.Column
	if !changed && conforms(c.rule, &c.values) {
		return false
	}
	var taken column.Vector
	if changed {
		c.view.Gather(&taken, rids, table.Consecutive(rids), c.rule.Column)
	}
	c.fitted.Clear()
	err := fault.Try(func() {
		for i := range rids {
			if c.from != c.rule.Column && taken.At(i).Kind() != value.Absent {
				fault.Raise(fault.Validation, "it has a value for %s already", c.rule.Column)
			}
			v := c.values.At(i)
			c.rule.Require(v)
			fitted := c.tx.fit(c.rule, v, loading)
			if v.Kind() == value.List || v.Kind() == value.Map || fitted.Kind() != v.Kind() || !value.Equal(fitted, v) {
				changed, fitted = true, value.Storable(fitted)
			}
			c.fitted.Append(fitted)
		}
	})
	if err != nil {
		c.refuse(value.RID(rids[c.fitted.Len()]), err)
	}
	return changed
}

func (c *conformer) refuse(rid value.RID, err error) {
	if err != nil {
		fault.Raise(fault.From(err).Kind, "%s cannot be declared, because of record %s: %v", c.rule, rid, err)
	}
}

func (c *conformer) update(rids []int64) {
	if !c.fit(rids) {
		return
	}
	for i, word := range rids {
		if rid, v := value.RID(word), c.fitted.At(i); v.Kind() != value.Absent {
			old, t := c.tx.existing(rid)
			row := slices.Clone(old)
			row[row.Find(c.from, 0)] = value.Field{Name: c.rule.Column, Value: value.Storable(v)}
			c.tx.put(rid, row, t.ID)
			c.refuse(rid, fault.Try(func() { c.tx.watch(t, rid, row, old) }))
		}
	}
}

// rewrite returns the layer that replaces a bucket's records, or nil if none changes.
func (c *conformer) rewrite(bucket int32, t *catalog.Type) *table.Frozen {
	var loader *table.Loader
	defer func() {
		if loader != nil {
			loader.Close()
		}
	}()
	c.view.eachIn(bucket, t, func(rids []int64) {
		if !c.fit(rids) {
			return
		} else if loader == nil {
			z := c.tx.freezer(bucket) // the entries that other indexes have still lead to the right positions
			z.Indexes = slices.DeleteFunc(z.Indexes, func(spec index.Spec) bool { return !slices.Contains(spec.Columns, c.rule.Column) })
			loader = z.NewLoader()
		}
		c.batch = column.Batch{Rows: len(rids), Names: c.view.Names(c.batch.Names[:0], rids)}
		if c.from != c.rule.Column {
			c.batch.Names = slices.DeleteFunc(c.batch.Names, func(name value.Name) bool { return name == c.rule.Column })
		}
		for i, name := range c.batch.Names {
			vector := &c.fitted
			if name == c.from {
				c.batch.Names[i] = c.rule.Column
			} else {
				vector = &column.Vector{}
				c.view.Gather(vector, rids, table.Consecutive(rids), name)
			}
			c.batch.Columns = append(c.batch.Columns, vector)
		}
		loader.Replace(rids, &c.batch)
	})
	if loader == nil {
		return nil
	}
	return loader.Finish()
}
