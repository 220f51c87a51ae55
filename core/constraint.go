package core

import (
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// CreateConstraint adds a constraint, and its index if it has one, or names the first record that breaks it.
func (tx *Tx) CreateConstraint(t *catalog.Type, c catalog.Constraint) {
	tx.changeSchema(func(old *catalog.Catalog) *catalog.Catalog { return old.WithConstraint(t.ID, c) })
	tx.requireOfAll(t, c.Demands())
	if c.HasIndex() {
		tx.CreateIndex(t, catalog.IndexDef{Name: c.Name, Kind: catalog.Ordered, Unique: true, Properties: c.Properties})
	} else {
		tx.counters[ConstraintsAdded]++
	}
}

func (tx *Tx) requireOfAll(t *catalog.Type, demands []catalog.Demand) {
	for _, demand := range demands {
		tx.eachValue(t, demand.Column, func(rids []int64, values *column.Vector) {
			for i, rid := range rids {
				tx.live.require(demand, value.RID(rid), values.At(i))
			}
		})
	}
}

// DropConstraint removes a constraint, and its index if it has one.
func (tx *Tx) DropConstraint(name string) {
	tx.changeSchema(func(c *catalog.Catalog) *catalog.Catalog { return c.WithoutConstraint(name) })
	tx.counters[ConstraintsRemoved]++
}

// require raises an error if a record's value does not meet a demand.
func (v *View) require(d catalog.Demand, rid value.RID, cell value.Value) {
	switch {
	case d.Vector != nil:
		requireVector(d, rid, cell)
	case d.Type == nil && cell.IsNull():
		raiseAbout(rid, fault.New(fault.Validation, "constraint %s requires a value for %s, and record %s has none", d.Name, d.Column, rid))
	case d.Type != nil && !cell.IsNull() && !d.Type.Matches(v.catalog, cell):
		raiseAbout(rid, fault.New(fault.Validation, "constraint %s requires %s to be %s, and record %s has the %s %s",
			d.Name, d.Column, d.Type, rid, cell.Kind(), cell.Quoted()))
	}
}

func (v *View) requireAll(t *catalog.Type, rid value.RID) {
	for _, demand := range t.Demands {
		v.require(demand, rid, v.Get(rid, demand.Column))
	}
}

// watchDemand checks a value that was just written. One that is missing may still come, as by ON CREATE SET, so that
// is checked when the statement ends.
func (tx *Tx) watchDemand(d catalog.Demand, rid value.RID, cell value.Value) {
	if d.Type == nil && d.Vector == nil && cell.IsNull() {
		tx.incomplete = append(tx.incomplete, rid)
	} else {
		tx.live.require(d, rid, cell)
	}
}

// watchLoaded is watchDemand for the rows of a bulk load.
func (tx *Tx) watchLoaded(t *catalog.Type, loaded *table.Frozen) {
	var values column.Vector
	for _, demand := range t.Demands {
		rows := new(table.Rows).AddFrozen(loaded)
		from, to := rows.Span()
		rows.Each(from, to, func(positions []int64) {
			fault.Check(tx.ctx.Err())
			values.Clear()
			rows.Gather(&values, positions, table.Consecutive(positions), demand.Column)
			for i, position := range positions {
				tx.watchDemand(demand, value.NewRID(t.ID, position), values.At(i))
			}
		})
	}
}

func (tx *Tx) checkIncomplete() {
	for _, rid := range tx.incomplete {
		fault.Check(tx.ctx.Err())
		t := tx.live.TypeOf(rid)
		if t == nil {
			continue
		}
		err := fault.Try(func() { tx.live.requireAll(t, rid) })
		if err != nil && tx.Blame != nil {
			panic(tx.Blame(fault.From(err)))
		}
		fault.Check(err)
	}
	tx.incomplete, tx.Blame = nil, nil
}
