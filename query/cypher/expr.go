package cypher

import (
	"maps"
	"slices"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

func (b *binder) resolve(e *syntax.Expr) *plan.Expr {
	if b.grouped != nil && e.First > 0 && e.Form != syntax.Name && b.grouped[b.Source.Written(e)] != nil {
		b.Pin(e)
		return b.grouped[b.Source.Written(e)]
	}
	switch e.Form {
	case syntax.Name:
		return b.variable(e.Name, e.At)
	case syntax.Property:
		return b.property(b.Expr(e.Args[0]), e.Name, e.At)
	case syntax.Index:
		return b.subscript(e)
	case syntax.Call:
		return b.specialCall(e)
	case syntax.Extension:
		return b.extension(e)
	}
	return nil
}

func (b *binder) extension(e *syntax.Expr) *plan.Expr {
	switch what := e.Query.(type) {
	case *labels:
		return b.hasLabels(b.Expr(e.Args[0]), what)
	case *valueType:
		return b.Invoke(e, what.test(), b.Expr(e.Args[0]))
	case *functions.Function:
		return b.Invoke(e, what, b.Exprs(e.Args)...)
	case *comprehension:
		return b.comprehension(e, what)
	case *reduction:
		return b.reduction(e, what)
	case *mapProjection:
		return b.mapProjection(e, what)
	}
	return b.innerQuery(e, e.Query.(*inner))
}

func (b *binder) property(of *plan.Expr, key string, at int) *plan.Expr {
	if cell := b.cell(of, plan.Cell{Name: key}, true); cell != nil {
		return cell
	}
	if has := b.typeOf(of); has == functions.Path {
		code.NeverFits.RaiseAt(at, "a path has no properties, such as %s", key)
	} else if !has.Admits(functions.Map | functions.Entity | functions.Temporal) {
		code.InvalidArgumentType.RaiseAt(at, "a value of type %s has no properties, such as %s", has, key)
	}
	b.noteProperty(of, key, false)
	read := plan.Get(b.existing(of), key)
	read.At = at
	return read
}

// existing guards the reading of a record that the statement may have deleted.
func (b *binder) existing(record *plan.Expr) *plan.Expr {
	if b.deletes && b.typeOf(record).Admits(functions.Entity) {
		return plan.Invoke(functions.Existing, record)
	}
	return record
}

func (b *binder) subscript(e *syntax.Expr) *plan.Expr {
	of := b.Expr(e.Args[0])
	if info := b.slots[of.Slot]; of.Op == plan.Column && info != nil && info.csv != nil && e.Args[1].Form == syntax.Literal {
		key := b.Constant(e.Args[1])
		if cell := b.cell(of, plan.Cell{Name: key.Text(), Index: int(key.Word())}, key.Kind() == value.String); cell != nil &&
			(key.Kind() == value.String || key.Kind() == value.Int) {
			return cell
		}
	}
	return b.Invoke(e, functions.Subscript, of, b.Expr(e.Args[1]))
}

func isBarePattern(e *syntax.Expr) bool {
	found, ok := e.Query.(*inner)
	return ok && found.use == "pattern"
}

func refuseBarePattern(e *syntax.Expr) {
	if isBarePattern(e) {
		code.UnexpectedSyntax.RaiseAt(e.First, "a bare pattern is only a condition; write EXISTS { … }, COUNT { … } or [p = … | p]")
	}
}

func (b *binder) specialCall(e *syntax.Expr) *plan.Expr {
	name := strings.ToLower(e.Name)
	if name == "exists" && len(e.Args) == 1 && isBarePattern(e.Args[0]) {
		return b.Expr(e.Args[0])
	}
	for _, arg := range e.Args {
		refuseBarePattern(arg)
	}
	switch {
	case name == "sum": // of nothing is 0 in Cypher, and null in SQL
		return plan.Invoke(functions.Coalesce, b.Call(e), plan.Constant(value.OfInt(0)))
	case name == "count" && len(e.Args) == 1 && e.Args[0].Form == syntax.Call && strings.EqualFold(e.Args[0].Name, "rand"):
		code.NonConstantExpression.RaiseAt(e.At, "rand() cannot be counted; write count(*)")
	case name == "exists" && len(e.Args) == 1:
		return plan.Invoke(functions.IsNotNull, b.Expr(e.Args[0]))
	case name == "labels" && len(e.Args) == 1:
		return b.Invoke(e, functions.Labels, b.existing(b.require(b.Expr(e.Args[0]), functions.Node, e.At, "labels")))
	case name == "normalize" && len(e.Args) == 2 && e.Args[1].Form == syntax.Name && b.variables[e.Args[1].Name] == nil:
		e.Args[1] = &syntax.Expr{Value: value.OfString(e.Args[1].Name)}
	case (name == "linenumber" || name == "file") && len(e.Args) == 0:
		if b.load == nil {
			return plan.Constant(value.Nil)
		}
		return plan.Ref(map[string]plan.Slot{"linenumber": b.load.Line, "file": b.load.File}[name])
	}
	return nil
}

// within binds something that has variables of its own, which may hide others.
func (b *binder) within(own map[string]plan.Slot, fn func()) {
	outer, grouped := b.variables, b.grouped
	b.variables, b.grouped = maps.Clone(outer), nil
	for variable, slot := range own {
		b.variables[variable] = plan.Ref(slot)
	}
	b.Inner(fn)
	b.variables, b.grouped = outer, grouped
}

func (b *binder) itemSlot(variable string, list *plan.Expr) plan.Slot {
	slot := b.Slot(variable)
	b.slots[slot] = &slotInfo{typ: b.itemType(list), derived: list}
	return slot
}

func (b *binder) comprehension(e *syntax.Expr, c *comprehension) *plan.Expr {
	list := b.Expr(e.Args[0])
	each := &plan.Expr{Op: plan.Transform, Slot: b.itemSlot(c.variable, list), Args: []*plan.Expr{list}}
	b.within(map[string]plan.Slot{c.variable: each.Slot}, func() { each.Args = append(each.Args, b.condition(e.Args[1]), b.Expr(e.Args[2])) })
	if c.quantifier == "" {
		return each
	}
	each.Args[1], each.Args[2] = plan.Constant(value.OfBool(true)), each.Args[1]
	return b.Invoke(e, functions.Quantifiers[c.quantifier], each)
}

func (b *binder) reduction(e *syntax.Expr, r *reduction) *plan.Expr {
	fold := &plan.Expr{Op: plan.Fold, Carried: b.Slot(r.carried), Args: b.Exprs(e.Args[:2]), At: e.At}
	fold.Slot = b.itemSlot(r.variable, b.require(fold.Args[1], functions.List, e.At, "reduce"))
	b.within(map[string]plan.Slot{r.carried: fold.Carried, r.variable: fold.Slot}, func() { fold.Args = append(fold.Args, b.Expr(e.Args[2])) })
	return fold
}

func (b *binder) mapProjection(e *syntax.Expr, m *mapProjection) *plan.Expr {
	subject, entries := b.Expr(e.Args[0]), plan.Invoke(functions.MakeMap, b.Exprs(e.Args[1:])...)
	if m.all {
		return b.Invoke(e, functions.Overlay, subject, entries)
	}
	return &plan.Expr{Op: plan.Case, Args: []*plan.Expr{plan.Invoke(functions.IsNull, subject), plan.Constant(value.Nil), entries}}
}

func (b *binder) innerQuery(e *syntax.Expr, q *inner) *plan.Expr {
	var item *plan.Expr
	rows := b.apart(b.variables, b.variables, func() { item = b.innerRows(e, q) })
	if plan.Writes(rows) {
		code.InvalidClauseComposition.RaiseAt(e.At, "a subquery in an expression cannot write; use CALL { … }")
	}
	switch q.use {
	case "collect":
		return plan.Rows(rows, item)
	case "only":
		return plan.Invoke(functions.Only, plan.Rows(rows, item))
	case "count":
		count := plan.Item{Slot: b.Slot("count"), Expr: &plan.Expr{Op: plan.Reduce, Aggregate: functions.Count}}
		rows = &plan.Aggregation{From: plan.From{Node: rows}, Aggregates: []plan.Item{count}}
		return plan.Invoke(functions.Only, plan.Rows(rows, plan.Ref(count.Slot)))
	}
	return plan.Exists(rows)
}

// innerRows binds a subquery, and returns what it gives for each row if that is asked for.
func (b *binder) innerRows(e *syntax.Expr, q *inner) *plan.Expr {
	if q.query != nil {
		columns := b.query(q.query, false)
		if q.use != "collect" {
			return nil
		} else if len(columns) != 1 {
			code.InvalidClauseComposition.RaiseAt(e.At, "COLLECT { … } must return one column")
		}
		return plan.Ref(columns[0].Slot)
	}
	if q.use == "pattern" {
		for _, each := range slices.DeleteFunc(q.pattern.Paths[0].elements(), func(each *element) bool { return each.variable == nil }) {
			b.variable(each.variable.Text, each.variable.At)
		}
	}
	if b.match(q.pattern); q.item == nil {
		return nil
	}
	return b.Expr(q.item)
}

var connectives = map[byte]plan.Op{'&': plan.And, '|': plan.Or}

func (b *binder) hasLabels(record *plan.Expr, l *labels) *plan.Expr {
	switch l.op {
	case 0:
		b.note(access{of: record, what: existence, typ: b.typeOf(record), labels: []string{l.name.Text}, test: true})
		return plan.IsA(record, l.name.Text)
	case '!':
		return plan.Invoke(functions.Not, b.hasLabels(record, l.parts[0]))
	case '%':
		return plan.Invoke(functions.HasAnyLabel, record)
	case '$', '?':
		test := plan.Invoke(functions.HasLabels, record, b.dynamicLabels(l), plan.Constant(value.OfBool(l.op == '$')))
		test.At = l.name.At
		return test
	}
	all := &plan.Expr{Op: connectives[l.op]}
	for _, part := range l.parts {
		all.Args = append(all.Args, b.hasLabels(record, part))
	}
	return all
}

func (b *binder) dynamicLabels(l *labels) *plan.Expr {
	return b.Invoke(l.dynamic, functions.LabelList, b.Expr(l.dynamic))
}

// split returns the plain names among the parts that op joins, and the other parts. l may be nil.
func (l *labels) split(op byte) (names []string, others []*labels) {
	switch {
	case l == nil:
	case l.op == 0:
		names = []string{l.name.Text}
	case l.op != op:
		others = []*labels{l}
	default:
		for _, part := range l.parts {
			moreNames, moreOthers := part.split(op)
			names, others = append(names, moreNames...), append(others, moreOthers...)
		}
	}
	return names, others
}
