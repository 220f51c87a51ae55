package bind

import (
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// Projection is SELECT's or RETURN's columns and the clauses that shape their rows. Every expression, in Order too,
// is over the input's slots: an alias stands for its column's expression.
type Projection struct {
	Columns []Column
	// Groups are the keys of GROUP BY. With GroupByRest the keys are the columns without aggregates, as in Cypher,
	// and it is an error to read anything else outside an aggregate. Otherwise that gives the group's first value.
	Groups      []*plan.Expr
	GroupByRest bool
	// Having, if not nil, is a condition on the groups.
	Having      *plan.Expr
	Distinct    bool
	Order       []plan.SortKey
	Skip, Limit *plan.Expr
	At          int
}

// Column is a named expression.
type Column struct {
	Name string
	Expr *plan.Expr
}

// Project returns the plan of a projection, and a slot for each column. The columns are computed last, for the rows
// that are left.
func (b *Binder) Project(rows plan.Node, p *Projection) (plan.Node, []plan.OutputColumn) {
	b.Slot("") // so that clauses count towards the statement's size
	b.orderByRow(p)
	aggregated := len(p.Groups) > 0
	for _, e := range p.exprs() {
		aggregated = aggregated || (*e).Aggregates()
	}
	if aggregated {
		for _, c := range p.Columns {
			if p.GroupByRest && !c.Expr.Aggregates() {
				p.Groups = append(p.Groups, c.Expr)
			}
		}
		rows = b.aggregate(rows, p)
	}
	if p.Having != nil {
		rows, p.Having = &plan.Filter{From: plan.From{Node: rows}, Conditions: plan.Conjuncts(p.Having)}, nil
	}
	if p.Distinct {
		p.Groups = nil
		for _, c := range p.Columns {
			p.Groups = append(p.Groups, c.Expr)
		}
		rows = b.aggregate(rows, p)
	}
	var window *plan.Limit
	if p.Skip != nil || p.Limit != nil {
		window = Window(nil, p.Skip, p.Limit, p.At)
	}
	if len(p.Order) > 0 {
		rows = b.compute(rows, p, (*plan.Expr).Volatile) // or rows would be shown with other values than they were sorted by
		rows = &plan.Sort{From: plan.From{Node: rows}, Keys: slices.Clone(p.Order), Window: window}
	}
	if window != nil {
		window.Node, rows = rows, window
	}
	rows = b.compute(rows, p, func(*plan.Expr) bool { return true })
	columns := make([]plan.OutputColumn, len(p.Columns))
	for i, c := range p.Columns {
		columns[i] = plan.OutputColumn{Name: c.Name, Slot: c.Expr.Slot}
	}
	return rows, columns
}

// orderByRow makes max(x) and its kin functions of each row's list, where only the order would aggregate.
func (b *Binder) orderByRow(p *Projection) {
	if p.GroupByRest || len(p.Groups) > 0 || slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Expr.Aggregates() }) {
		return
	}
	for i, key := range p.Order {
		if key.Expr.Aggregates() {
			p.Order[i].Expr = key.Expr.Rewrite(func(part *plan.Expr) *plan.Expr {
				if part.Op != plan.Reduce || b.Language.Functions[strings.ToLower(part.Aggregate.Name)] == nil {
					return nil
				}
				return plan.Invoke(b.Language.Functions[strings.ToLower(part.Aggregate.Name)], part.Args...)
			})
		}
	}
}

// Window returns the plan of SKIP and LIMIT, either of which may be nil.
func Window(rows plan.Node, skip, count *plan.Expr, at int) *plan.Limit {
	if len(plan.Uses(skip, count)) > 0 {
		fault.RaiseAt(at, fault.Query, "SKIP and LIMIT cannot depend on the row")
	}
	return &plan.Limit{From: plan.From{Node: rows}, Skip: skip, Count: count}
}

func (p *Projection) exprs() (all []**plan.Expr) {
	for i := range p.Columns {
		all = append(all, &p.Columns[i].Expr)
	}
	for i := range p.Order {
		all = append(all, &p.Order[i].Expr)
	}
	if p.Having != nil {
		all = append(all, &p.Having)
	}
	return all
}

// compute puts the wanted columns into slots.
func (b *Binder) compute(rows plan.Node, p *Projection, wanted func(*plan.Expr) bool) plan.Node {
	project := &plan.Project{From: plan.From{Node: rows}}
	for i, c := range p.Columns {
		if c.Expr.Op == plan.Column || !wanted(c.Expr) {
			continue
		}
		slot := b.Slot(c.Name)
		project.Items, p.Columns[i].Expr = append(project.Items, plan.Item{Slot: slot, Expr: c.Expr}), plan.Ref(slot)
		for j, key := range p.Order {
			if key.Expr == c.Expr {
				p.Order[j].Expr = plan.Ref(slot)
			}
		}
	}
	if len(project.Items) == 0 {
		return rows
	}
	return project
}

// aggregate groups rows, and rewrites the projection's expressions over the groups.
func (b *Binder) aggregate(rows plan.Node, p *Projection) plan.Node {
	node := &plan.Aggregation{From: plan.From{Node: rows}}
	slotOf := func(items *[]plan.Item, e *plan.Expr) *plan.Expr {
		at := slices.IndexFunc(*items, func(item plan.Item) bool { return item.Expr.Same(e) })
		if at < 0 {
			at, *items = len(*items), append(*items, plan.Item{Slot: b.Slot(""), Expr: e})
		}
		return plan.Ref((*items)[at].Slot)
	}
	for _, key := range p.Groups {
		if key.Aggregates() {
			fault.RaiseAt(p.At, fault.Query, "rows cannot be grouped by an aggregate")
		}
		slotOf(&node.Keys, key)
	}
	input := plan.Slots(nil).With(plan.Defines(rows)...)
	isKey := func(e *plan.Expr) bool { return slices.ContainsFunc(p.Groups, e.Same) }
	for i, e := range p.exprs() {
		// Beside an aggregate, Cypher lets a key be written out again only if it is a variable or its property.
		plainOnly := p.GroupByRest && (*e).Aggregates()
		*e = (*e).Rewrite(func(part *plan.Expr) *plan.Expr {
			switch {
			case isKey(part) && (!plainOnly || isPlain(part) || slices.Contains(p.Groups, part)):
				return slotOf(&node.Keys, part)
			case part.Op == plan.Reduce:
				return decompose(part, func(reduce *plan.Expr) *plan.Expr { return slotOf(&node.Aggregates, reduce) })
			case !part.Aggregates() && !slices.ContainsFunc(plan.Uses(part), input.Has):
				return part // a constant, a comprehension's variable, or the outer query's
			case part.Op != plan.Subquery && part.Op != plan.Column &&
				(p.GroupByRest || part.Any(isKey) || part.Aggregates() || len(plan.Uses(part).Without(input...)) > 0):
				return nil
			case !p.GroupByRest:
				return slotOf(&node.Aggregates, &plan.Expr{Op: plan.Reduce, Aggregate: functions.First, Args: []*plan.Expr{part}})
			}
			for _, slot := range plan.Uses(part) {
				if input.Has(slot) && !isKey(plan.Ref(slot)) {
					p.refuse(slot, i < len(p.Columns), plainOnly)
				} else if input.Has(slot) {
					part = part.With(slot, slotOf(&node.Keys, plan.Ref(slot)).Slot)
				}
			}
			return part
		})
	}
	return node
}

func isPlain(e *plan.Expr) bool {
	return e.Op == plan.Column || e.Op == plan.Property && e.Args[0].Op == plan.Column
}

// refuse raises the error for a slot that a grouping leaves behind.
func (p *Projection) refuse(slot plan.Slot, inColumn, besideAggregate bool) {
	cause := code.UndefinedVariable
	if inColumn || besideAggregate && plan.Uses(p.Groups...).Has(slot) {
		cause = code.AmbiguousAggregationExpression
	}
	cause.RaiseAt(p.At, "beside an aggregate or DISTINCT, an expression can only use what is returned; name it in a WITH first")
}

// decompose returns an aggregate in terms of those whose partial results can be added up, each placed by slotOf.
func decompose(reduce *plan.Expr, slotOf func(*plan.Expr) *plan.Expr) *plan.Expr {
	if reduce.Aggregate != functions.Average {
		return slotOf(reduce)
	}
	total, count := *reduce, *reduce
	total.Aggregate, count.Aggregate = functions.Total, functions.Count
	return plan.Invoke(functions.Divide, slotOf(&total), slotOf(&count))
}
