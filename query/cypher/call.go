package cypher

import (
	"cmp"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// call binds a procedure's call. One that is alone in its statement returns what it yields.
func (b *binder) call(c *procedureCall, optional, alone bool) []plan.OutputColumn {
	node := &plan.Yield{Procedure: b.procedure(c), At: c.Name[0].At}
	if node.Args = b.arguments(c, node.Procedure, alone); node.Procedure.Writes {
		b.note(access{what: everything, write: true, of: plan.Constant(value.Nil)})
	} else {
		b.note(access{what: everything})
	}
	y := c.Yield
	switch b.bound.Calls = true; {
	case alone && y == nil:
		y = &yield{All: true}
	case y == nil:
		node.Node, b.rows = b.rows, node
		return nil
	case y.All && !alone:
		code.UnexpectedSyntax.RaiseAt(y.Pos.Line, "YIELD * is only for a call that stands alone; name the columns")
	}
	if optional {
		b.apply(plan.Optional, func() { b.yield(node, y) })
		return nil
	}
	columns := b.yield(node, y)
	if !alone {
		return nil
	} else if y.All && node.Procedure.AnyOutputs {
		b.bound.Output.Element = node.Slot
	}
	return columns
}

func (b *binder) procedure(c *procedureCall) *functions.Procedure {
	called := strings.Join(syntax.Texts(c.Name), ".")
	if p := b.Library.Procedure(called); p != nil {
		return p
	} else if f := b.Library.Function(called); f != nil {
		return f.AsProcedure()
	}
	functions.RefuseAbsent(called, c.Name[0].At)
	var known []string
	for _, p := range b.Library.Procedures {
		known = append(known, p.Name, "apoc."+p.Name)
	}
	code.ProcedureNotFound.RaiseAt(c.Name[0].At, "there is no procedure %s%s", called, cmp.Or(fault.Suggest(called, known), "; SHOW PROCEDURES lists them"))
	return nil
}

func (b *binder) arguments(c *procedureCall, p *functions.Procedure, alone bool) (args []*plan.Expr) {
	at := c.Name[0].At
	for _, arg := range c.Args {
		args = append(args, b.Expr(arg.Expr))
	}
	if p.AnyParams {
		return args
	} else if len(args) > len(p.Params) {
		code.InvalidNumberOfArguments.RaiseAt(at, "%s takes at most %d arguments, but is given %d", p.Name, len(p.Params), len(args))
	}
	for i, param := range p.Params {
		switch {
		case i < len(c.Args) && param.Type&functions.Float != 0:
			b.require(args[i], param.Type|functions.Integer, c.Args[i].First, "the argument "+param.Name)
		case i < len(c.Args):
			b.require(args[i], param.Type, c.Args[i].First, "the argument "+param.Name)
		case param.Default.Kind() != value.Absent:
			args = append(args, plan.Constant(param.Default))
		case c.Explicit:
			code.InvalidNumberOfArguments.RaiseAt(at, "%s is not given its argument %s", p.Name, param.Name)
		case !alone:
			code.InvalidArgumentPassingMode.RaiseAt(at, "inside a query, %s needs its arguments in brackets", p.Name)
		default:
			args = append(args, &plan.Expr{Op: plan.Parameter, Name: param.Name, At: at})
		}
	}
	return args
}

// yield adds a call to the rows, and makes variables of the columns that are asked for.
func (b *binder) yield(node *plan.Yield, y *yield) (columns []plan.OutputColumn) {
	p, wanted := node.Procedure, y.Columns
	var offered []string
	for _, output := range p.Outputs {
		if offered = append(offered, output.Name); y.All {
			wanted = append(wanted, &yieldColumn{Name: name{Text: output.Name, At: node.At}})
		}
	}
	if node.Node, b.rows = b.rows, node; len(wanted) > 0 || p.AnyOutputs {
		node.Slot = b.Slot(p.Name)
	}
	for _, c := range wanted {
		at, variable := slices.Index(offered, c.Name.Text), cmp.Or(c.Alias, &c.Name)
		if at < 0 && !p.AnyOutputs {
			code.UndefinedVariable.RaiseAt(c.Name.At, "%s yields no column %s; it has: %s", p.Name, c.Name.Text, cmp.Or(strings.Join(offered, ", "), "none"))
		}
		slot := b.compute(variable.Text, plan.Get(plan.Ref(node.Slot), c.Name.Text))
		if b.slots[slot] = (&slotInfo{}); at >= 0 {
			b.slots[slot].typ = p.Outputs[at].Type
		}
		b.define(variable, plan.Ref(slot))
		node.Columns, columns = append(node.Columns, c.Name.Text), append(columns, plan.OutputColumn{Name: variable.Text, Slot: slot})
	}
	if y.Order != nil || y.Skip != nil || y.Limit != nil {
		b.with(&projection{Pos: y.Pos, All: true, Order: y.Order, Skip: y.Skip, Limit: y.Limit})
	}
	b.filter(y.Where)
	return columns
}

var listings = map[string]string{
	"INDEX": "db.indexes", "INDEXES": "db.indexes", "CONSTRAINT": "db.constraints", "CONSTRAINTS": "db.constraints",
	"PROCEDURE": "dbms.procedures", "PROCEDURES": "dbms.procedures", "FUNCTION": "dbms.functions", "FUNCTIONS": "dbms.functions",
}

func (b *binder) show(s *show, alone bool) []plan.OutputColumn {
	listing := listings[strings.ToUpper(s.What.Text)]
	if listing == "" {
		fault.RaiseAt(s.What.At, fault.Unsupported, "SHOW %s is not supported; SHOW takes INDEXES, CONSTRAINTS, PROCEDURES or FUNCTIONS", s.What.Text)
	}
	node := &plan.Yield{Procedure: b.procedure(&procedureCall{Name: []name{{Text: listing, At: s.What.At}}}), At: s.What.At}
	if which := strings.ToUpper(s.Which); which != "" && which != "ALL" {
		node.Procedure = node.Procedure.Filtered(func(row value.Value) bool { return strings.Contains(row.Get("type").Text(), which) })
	}
	b.bound.Calls = true
	if columns := b.yield(node, cmp.Or(s.Yield, &yield{All: true, Where: s.Where})); alone {
		return columns
	}
	return nil
}
