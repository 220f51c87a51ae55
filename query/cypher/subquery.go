package cypher

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

const defaultBatchRows = 1000

// subquery binds CALL { … }, and reports whether it returns anything.
func (b *binder) subquery(s *subquery, optional bool) (returns bool) {
	imported := map[string]*plan.Expr{}
	if s.All {
		imported = maps.Clone(b.variables)
	}
	for _, variable := range s.Variables {
		imported[variable.Text] = b.variable(variable.Text, variable.At)
	}
	visible := imported
	if !s.Scoped {
		visible = b.importing(s.Query)
	}
	var columns []plan.OutputColumn
	node := b.apply(plan.Each, func() {
		b.rows = b.apart(visible, imported, func() {
			columns = b.query(s.Query, true)
			for i, c := range columns { // slots of their own, which are null where it gives no row
				columns[i].Slot = b.compute(c.Name, plan.Ref(c.Slot))
			}
		})
	})
	for _, c := range columns {
		b.define(&name{Text: c.Name, At: s.Query.Clauses[0].Pos.Line}, plan.Ref(c.Slot))
	}
	if len(columns) == 0 {
		node.Join = plan.Once
	} else if optional {
		node.Join = plan.Optional
	}
	if s.Batches != nil {
		b.inTransactions(node, s.Batches)
	}
	return len(columns) > 0
}

// importing returns the variables that a subquery's leading WITH can name. A branch without one is given a WITH of nothing.
func (b *binder) importing(q *query) map[string]*plan.Expr {
	hide := func(clauses *[]*clause) {
		if first := (*clauses)[0]; first.With == nil {
			*clauses = slices.Insert(*clauses, 0, &clause{Pos: first.Pos, With: &projection{Pos: first.Pos}})
		}
	}
	hide(&q.Clauses)
	for _, u := range q.Unions {
		hide(&u.Clauses)
	}
	return b.variables
}

var errorChoices = map[string]plan.OnError{"CONTINUE": plan.Continue, "BREAK": plan.Break}

func (b *binder) inTransactions(each *plan.Apply, t *transactions) {
	if b.depth > 0 {
		code.InvalidClauseComposition.RaiseAt(t.Pos.Line, "IN TRANSACTIONS cannot stand inside another subquery or a UNION")
	}
	node := &plan.Batches{From: each.From, Plan: each, Size: plan.Constant(value.OfInt(defaultBatchRows)), At: t.Pos.Line}
	each.Node, b.rows, b.bound.Calls = nil, node, true
	for _, option := range t.Options {
		switch {
		case option.Rows != nil:
			node.Size = b.rowCount(option.Rows)
		case option.Status != nil:
			node.Status = b.declare(option.Status, slotInfo{typ: functions.Map})
		case !option.Retry && option.OnError == "":
			code.UnexpectedSyntax.RaiseAt(t.Pos.Line, "ON ERROR takes CONTINUE, BREAK, FAIL or RETRY")
		case option.Seconds != nil:
			node.Retry = functions.FloatOf(b.Constant(option.Seconds.Expr))
		case option.Retry:
			node.Retry = 30
		}
		node.OnError = max(node.OnError, errorChoices[strings.ToUpper(option.OnError)])
	}
	if node.Status != 0 && node.OnError == plan.Fail {
		code.InvalidClauseComposition.RaiseAt(t.Pos.Line, "REPORT STATUS needs ON ERROR CONTINUE or ON ERROR BREAK")
	}
}

// commitPeriodically puts each stretch of the plan that writes, and takes its rows apart, into batches.
func (b *binder) commitPeriodically(p *periodic) {
	size := plan.Constant(value.OfInt(defaultBatchRows))
	if p.Rows != nil {
		size = b.rowCount(&expr{p.Rows.Expr})
	}
	isLoad := func(n plan.Node) bool { _, ok := n.(*plan.LoadCSV); return ok }
	if !plan.AnyNode(b.rows, isLoad) {
		code.InvalidClauseComposition.RaiseAt(p.Pos.Line, "USING PERIODIC COMMIT is for LOAD CSV; use CALL { … } IN TRANSACTIONS")
	}
	for at := &b.rows; *at != nil; at = (*at).Input() {
		if !plan.TakesRowsApart(*at) || !plan.WritesItself(*at) {
			continue
		}
		start := at
		for *start != nil && plan.TakesRowsApart(*start) && !isLoad(*start) {
			start = (*start).Input()
		}
		node := &plan.Batches{From: plan.From{Node: *start}, Plan: *at, Size: size, At: p.Pos.Line}
		*start, *at = nil, node
	}
}

func (b *binder) loadCSV(l *load) {
	node := &plan.LoadCSV{From: b.from(), Headers: l.Headers, At: l.URL.First, File: b.Slot("file"), Line: b.Slot("line"), Origin: b.Slot("")}
	if node.URL = b.require(b.Expr(l.URL.Expr), functions.String, node.At, "LOAD CSV"); l.Delimiter != nil {
		node.Delimiter = b.require(b.Expr(l.Delimiter.Expr), functions.String, l.Delimiter.First, "FIELDTERMINATOR")
	}
	info := slotInfo{typ: functions.List, item: functions.String, csv: node}
	if l.Headers {
		info = slotInfo{typ: functions.Map, csv: node}
	}
	b.slots[node.File], b.slots[node.Line] = &slotInfo{typ: functions.String}, &slotInfo{typ: functions.Integer}
	node.Row = b.declare(&l.Variable, info)
	b.rows, b.load, b.bound.Calls = node, node, true
}

// cell returns the column that stands for a part of a file's row, so that the row need not be built, or else nil.
func (b *binder) cell(row *plan.Expr, wanted plan.Cell, named bool) *plan.Expr {
	info := b.slots[row.Slot]
	if row.Op != plan.Column || info == nil || info.csv == nil || info.csv.Headers != named {
		return nil
	}
	if named {
		wanted.Index = 0
	}
	at := slices.IndexFunc(info.csv.Cells, func(c plan.Cell) bool { return c.Name == wanted.Name && c.Index == wanted.Index })
	if at < 0 { // even if it is not read from there, for the warning if the file lacks it
		wanted.Slot = b.Slot("row." + wanted.Name)
		at, info.csv.Cells = len(info.csv.Cells), append(info.csv.Cells, wanted)
		b.slots[wanted.Slot] = &slotInfo{typ: functions.String}
	}
	if info.detached || b.wholeRows {
		return nil
	}
	cell := plan.Ref(info.csv.Cells[at].Slot)
	cell.Name = cmp.Or(wanted.Name, strconv.Itoa(wanted.Index)) // for warnings
	return cell
}
