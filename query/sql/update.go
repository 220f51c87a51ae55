package sql

import (
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/bind"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// chosen binds the records that an UPDATE or DELETE applies to.
func (b *binder) chosen(t *target, c *choosing) plan.Node {
	rows := b.where(b.target(nil, t), c.Where)
	if c.Limit != nil {
		rows = bind.Window(rows, nil, b.Expr(c.Limit.Expr), c.Limit.First)
	}
	return rows
}

// snapshot keeps the current record's properties as they are now, with the given attributes.
func (b *binder) snapshot(rows plan.Node, attributes ...*functions.Function) (plan.Node, plan.Slot) {
	record, entries := b.scope.current(), plan.Invoke(functions.MakeMap)
	for _, f := range attributes {
		entries.Args = append(entries.Args, text(f.Name), plan.Invoke(f, record))
	}
	return b.project(rows, "before", plan.Invoke(functions.Overlay, record, entries))
}

func (b *binder) update(u *update) (plan.Node, plan.Output) {
	rows, returns := b.chosen(u.Target, &u.Choice), strings.ToUpper(u.Returns)
	if u.Upsert != nil {
		rows = &plan.Apply{Plan: rows, Join: plan.Optional}
	}
	var before plan.Slot
	if returns == "BEFORE" {
		rows, before = b.snapshot(rows, functions.Identity, functions.TypeName)
	}
	node := &plan.Update{Record: b.scope.current()}
	node.Node, node.Properties = b.changes(rows, u.Changes)
	if rows = node; u.Upsert != nil {
		rows = b.insertIfNone(node, u)
	}
	if record := b.scope.current(); u.Default {
		rows = &plan.Update{From: plan.From{Node: rows}, Record: record, Properties: []plan.Assignment{{Value: plan.Invoke(defaultsOf, record)}}}
	}
	switch returns {
	case "BEFORE":
		b.scope.row = plan.Output{Element: before}
		return b.selected(filtered(rows, plan.Invoke(functions.IsNotNull, plan.Ref(before))), &columns{Items: u.Return}, nil)
	case "AFTER":
		return b.selected(rows, &columns{Items: u.Return}, nil)
	}
	return b.counted(rows)
}

// defaultsOf returns the defaults of the properties that a record lacks.
var defaultsOf = functions.Reading("defaults", 1, 1, func(env *functions.Env, args []value.Value) value.Value {
	var entries []value.Entry
	rid := functions.RIDOf(args[0])
	for _, rule := range env.View.TypeOf(rid).Rules {
		if rule.HasDefault() && env.View.Get(rid, rule.Column).IsNull() {
			entries = append(entries, value.Entry{Key: rule.Column.String(), Value: rule.Initial(value.Value{})})
		}
	}
	return value.OfMap(slices.DeleteFunc(entries, func(entry value.Entry) bool { return entry.Value.IsNull() }))
})

// insertIfNone follows an update whose one row has no record if none was found. The new record starts with the
// values that the condition asks for, and the changes see those.
func (b *binder) insertIfNone(updated *plan.Update, u *update) plan.Node {
	if u.Target.Type == nil {
		fault.RaiseAt(u.Upsert.At, fault.Query, "UPSERT needs a type to update")
	}
	record := b.newRecord(&destination{Type: u.Target.Type}, plan.NewRecord{})
	rows, keys := filtered(nil, plan.Invoke(functions.Not, plan.Invoke(functions.IsNotNull, updated.Record))), plan.Output{}
	b.scope.row = plan.Output{}
	for _, key := range equalities(u.Choice.Where, u.Upsert.At) {
		var slot plan.Slot
		rows, slot = b.project(rows, key.Name.Text, b.compared(key.Value.Expr))
		keys.Columns = append(keys.Columns, plan.OutputColumn{Name: key.Name.Text, Slot: slot})
		record.Properties = append(record.Properties, plan.Assignment{Name: propertyName(key.Name), Value: plan.Ref(slot)})
	}
	check := uniquelyKeyed(record.Types[0], keys.Columns)
	b.scope.row = keys
	rows, changes := b.changes(rows, u.Changes)
	for _, change := range changes {
		change.Replace = false // which would lose the key
		record.Properties = append(record.Properties, change)
	}
	rows = &plan.Apply{From: plan.From{Node: filtered(updated, b.Invoke(&syntax.Expr{At: u.Upsert.At}, check))}, Join: plan.Optional,
		Plan: &plan.Create{From: plan.From{Node: rows}, Records: []plan.NewRecord{record}}}
	b.scope.row = plan.Output{}
	rows, b.scope.row.Element = b.project(rows, "record", choice(plan.Invoke(functions.IsNotNull, updated.Record), updated.Record, plan.Ref(record.Slot)))
	return rows
}

// equalities returns the properties that a condition sets equal to values. It must do nothing but narrow further.
func equalities(where *expr, at int) (keys []*assignment) {
	var add func(e *syntax.Expr)
	add = func(e *syntax.Expr) {
		switch {
		case e.Form != syntax.Operator:
		case e.Name == "AND":
			for _, arg := range e.Args {
				add(arg)
			}
		case e.Name == "=" || e.Name == "==":
			if side := slices.IndexFunc(e.Args, func(arg *syntax.Expr) bool { return arg.Form == syntax.Name }); side >= 0 {
				keys = append(keys, &assignment{Name: name{Text: e.Args[side].Name, At: e.Args[side].At}, Value: &expr{e.Args[1-side]}})
			}
		}
	}
	if where != nil {
		add(where.Expr)
	}
	if len(keys) == 0 {
		fault.RaiseAt(at, fault.Query, "UPSERT needs a WHERE that gives the key, as in WHERE id = 7, with no OR")
	}
	return keys
}

// uniquelyKeyed returns the check that a unique index stops two transactions from inserting the same key.
func uniquelyKeyed(typeName string, keys []plan.OutputColumn) *functions.Function {
	isUnknown := func(property string) bool {
		return !slices.ContainsFunc(keys, func(key plan.OutputColumn) bool { return key.Name == property })
	}
	return functions.Reading("uniquelyKeyed", 0, 0, func(env *functions.Env, _ []value.Value) value.Value {
		if !slices.ContainsFunc(env.View.Catalog().Named(typeName).AllIndexes, func(ix *catalog.Index) bool {
			return ix.Unique && !slices.ContainsFunc(ix.Properties, isUnknown)
		}) {
			fault.Raise(fault.Query, "UPSERT needs a UNIQUE index on the properties of its WHERE: CREATE INDEX ON %s (%s) UNIQUE",
				syntax.Quote(typeName), syntax.Quote(keys[0].Name))
		}
		return value.OfBool(true)
	})
}

func (b *binder) delete(d *deletion) (plan.Node, plan.Output) {
	if alias := d.Target.Bare; alias != nil && d.Choice.Where == nil { // more likely the stump of a condition
		fault.RaiseAt(alias.At, fault.Syntax, "unexpected %s, expected WHERE", alias.Text)
	}
	node := &plan.Delete{From: plan.From{Node: b.chosen(d.Target, &d.Choice)}, Detach: true}
	if node.Records = []*plan.Expr{b.scope.current()}; !strings.EqualFold(d.Returns, "BEFORE") {
		return b.counted(node)
	}
	var before plan.Output
	node.Node, before.Element = b.snapshot(node.Node)
	return node, before
}

func (b *binder) move(m *move) (plan.Node, plan.Output) {
	rows, to := b.target(nil, m.Source), b.newRecord(&destination{Prefixed: &m.To}, plan.NewRecord{VertexOnly: true})
	node := &plan.Update{MoveTo: &to}
	rows, moved := b.project(rows, "vertex", plan.Invoke(asRecord, b.scope.current()))
	node.Record, b.scope.row = plan.Ref(moved), plan.Output{Element: moved}
	node.Node, node.Properties = b.changes(rows, m.Changes)
	return node, b.scope.row
}

func (b *binder) counted(rows plan.Node) (plan.Node, plan.Output) {
	count := plan.Item{Slot: b.Slot("count"), Expr: &plan.Expr{Op: plan.Reduce, Aggregate: functions.Count}}
	return &plan.Aggregation{From: plan.From{Node: rows}, Aggregates: []plan.Item{count}},
		plan.Output{Columns: []plan.OutputColumn{{Name: "count", Slot: count.Slot}}}
}
