package sql

import (
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// newRecord completes a record with where it goes.
func (b *binder) newRecord(into *destination, record plan.NewRecord) plan.NewRecord {
	switch t := into.Prefixed; {
	case into.Dynamic != nil:
		record.Dynamic, record.At = plan.Invoke(functions.MakeList, b.Expr(into.Dynamic.Expr)), into.Dynamic.At
	case t == nil:
		record.Types, record.At = []string{into.Type.Text}, into.Type.At
	case t.kind == "TYPE":
		record.Types, record.At = []string{t.names[0].Text}, t.names[0].At
	case t.kind == "BUCKET" && len(t.names) == 1:
		record.Bucket, record.At = t.names[0].Text, t.names[0].At
	default:
		fault.RaiseAt(t.names[0].At, fault.Query, "records go into a type or one bucket; an index follows its records")
	}
	if into.Prefixed != nil {
		b.pinNames(into.Prefixed)
	}
	if into.Bucket != nil {
		record.Bucket = into.Bucket.Text
	}
	record.Slot = b.Slot(strings.Join(record.Types, ""))
	return record
}

func (b *binder) insert(in *insert, record plan.NewRecord) (rows plan.Node, _ plan.Output) {
	if record = b.newRecord(&in.Into, record); in.From != nil {
		rows = b.target(nil, &target{Query: in.From})
		record.Properties = copied(b.scope.row)
	}
	rows, own := b.content(rows, &in.Content)
	record.Properties = append(record.Properties, own...)
	b.scope.row = plan.Output{Element: record.Slot}
	return b.selected(&plan.Create{From: plan.From{Node: rows}, Records: []plan.NewRecord{record}}, &columns{Items: in.Return}, nil)
}

// copied returns a row's properties. Those that are named can be appended a column at a time.
func copied(row plan.Output) (properties []plan.Assignment) {
	if row.Element != 0 {
		return []plan.Assignment{{Value: rowValue(row)}}
	}
	for _, c := range row.Columns {
		if functions.Attributes[c.Name] == nil {
			properties = append(properties, plan.Assignment{Name: c.Name, Value: plan.Ref(c.Slot)})
		}
	}
	return properties
}

func (b *binder) createEdge(e *newEdge) (plan.Node, plan.Output) {
	rows, from := b.edgeEnds(nil, e.From.Expr)
	rows, to := b.edgeEnds(rows, e.To.Expr)
	rows, source := b.unwind(rows, "from", from, false)
	rows, target := b.unwind(rows, "to", to, false)
	record := b.newRecord(&e.Into, plan.NewRecord{Source: plan.Ref(source), Target: plan.Ref(target)})
	rows, record.Properties = b.content(rows, &e.Content)
	if !e.IfNew {
		return &plan.Create{From: plan.From{Node: rows}, Records: []plan.NewRecord{record}}, plan.Output{Element: record.Slot}
	} else if record.Types == nil {
		fault.RaiseAt(record.At, fault.Query, "IF NOT EXISTS needs the name of the edge's type")
	}
	rows, source = b.project(rows, "from", plan.Invoke(asRecord, record.Source))
	rows, target = b.project(rows, "to", plan.Invoke(asRecord, record.Target))
	existing := &plan.Expand{Vertex: plan.Ref(source), Into: plan.Ref(target), Edge: b.Slot("edge"), Other: b.Slot(""), Types: record.Types}
	return &plan.Merge{From: plan.From{Node: rows}, Keys: []plan.Slot{source, target}, Plan: existing, Found: existing.Edge,
		Row: b.Slot("row"), Record: record, Created: b.Slot("created")}, plan.Output{Element: record.Slot}
}

var (
	asRecord = functions.NullAware("record", 1, 1, func(args []value.Value) value.Value { return value.OfRecord(functions.RIDOf(args[0])) })
	asLink   = functions.Unary("link", func(v value.Value) value.Value { return value.OfLink(functions.RIDOf(v)) })
)

// edgeEnds binds a list of vertices. There must be one, unless the statement spells out that there is none.
func (b *binder) edgeEnds(rows plan.Node, e *syntax.Expr) (plan.Node, *plan.Expr) {
	if e.Form == syntax.List && len(e.Args) == 0 {
		return rows, b.Expr(e)
	}
	var ends *plan.Expr
	if _, writes := e.Query.(*statement); writes {
		rows, ends = b.assigned(rows, e)
	} else {
		ends = b.Expr(e)
	}
	return rows, b.Invoke(e, functions.EdgeEnds, ends)
}

// content returns a row for each record to make, and its properties.
func (b *binder) content(rows plan.Node, c *content) (plan.Node, []plan.Assignment) {
	for _, t := range c.Tuples {
		if len(t.Values) != len(c.Names) {
			fault.RaiseAt(t.Values[0].First, fault.Query, "%d values are given for %d properties", len(t.Values), len(c.Names))
		}
	}
	var maps *plan.Expr
	switch {
	case c.Map != nil:
		maps = b.Expr(c.Map.Expr)
	case len(c.Tuples) == 1: // the usual case needs no map
		var sets []*assignment
		for i, n := range c.Names {
			sets = append(sets, &assignment{Name: n, Operator: "=", Value: c.Tuples[0].Values[i]})
		}
		return b.changes(rows, []*change{{Sets: sets}})
	case len(c.Tuples) > 0:
		maps = plan.Invoke(functions.MakeList)
		for _, t := range c.Tuples {
			entries := plan.Invoke(functions.MakeMap)
			for i, v := range t.Values {
				entries.Args = append(entries.Args, text(propertyName(c.Names[i])), b.Expr(v.Expr))
			}
			maps.Args = append(maps.Args, entries)
		}
	default:
		return b.changes(rows, []*change{{Sets: c.Sets}})
	}
	rows, item := b.unwind(rows, "content", maps, false)
	return rows, []plan.Assignment{{Value: plan.Ref(item)}}
}

func propertyName(n name) string {
	if n.Text == "" || functions.Attributes[strings.ToLower(n.Text)] != nil {
		fault.RaiseAt(n.At, fault.Query, "%q cannot be set", n.Text)
	}
	return n.Text
}

// assigned binds a property's value, which may be the rows of a statement that writes.
func (b *binder) assigned(rows plan.Node, e *syntax.Expr) (plan.Node, *plan.Expr) {
	writing, ok := e.Query.(*statement)
	if !ok && e.Form == syntax.Subquery {
		return rows, b.values(e)
	} else if !ok {
		return rows, b.Expr(e)
	}
	b.scope = &scope{outer: b.scope}
	inner := b.statement(writing)
	b.scope = b.scope.outer
	all := plan.Item{Slot: b.Slot("written"), Expr: &plan.Expr{Op: plan.Reduce, Aggregate: functions.Cypher.Aggregates["collect"], Args: []*plan.Expr{rowValue(inner.Output)}}}
	return &plan.Apply{From: plan.From{Node: rows}, Plan: &plan.Aggregation{From: plan.From{Node: inner.Root}, Aggregates: []plan.Item{all}}}, plan.Ref(all.Slot)
}
