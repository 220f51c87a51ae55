package exec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// Explain returns a plan as text: a line for each step, in the order that rows pass through them.
func Explain(s *plan.Statement, c *catalog.Catalog, literals []value.Value) string {
	return explain(s, c, literals, func(plan.Node) string { return "" })
}

func explain(s *plan.Statement, c *catalog.Catalog, literals []value.Value, remark func(plan.Node) string) string {
	return strings.Join((&explainer{s.Names, c, literals, remark}).lines(s.Root), "\n")
}

type explainer struct {
	names    []string
	catalog  *catalog.Catalog
	literals []value.Value
	remark   func(plan.Node) string
}

func (x *explainer) lines(n plan.Node) []string {
	if n == nil {
		return nil
	}
	lines := append(x.lines(*n.Input()), "+ "+x.step(n)+x.remark(n))
	var inner []plan.Node
	if nested, ok := n.(plan.Nested); ok {
		for _, each := range nested.Inner() {
			inner = append(inner, *each)
		}
	}
	exprs, _ := n.Parts()
	for _, e := range exprs {
		if _, isScan := n.(*plan.Scan); *e != nil && !isScan { // a scan's hints stand again in the filter above it
			(*e).Any(func(part *plan.Expr) bool {
				inner = append(inner, part.Plan)
				return false
			})
		}
	}
	for _, each := range inner {
		for _, line := range x.lines(each) {
			lines = append(lines, "    "+line)
		}
	}
	return lines
}

func (x *explainer) slot(slot plan.Slot) string {
	if x.names[slot] == "" {
		return fmt.Sprint("_", slot)
	}
	return x.names[slot]
}

func join[T any](items []T, separator string, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}

func (x *explainer) items(items []plan.Item) string {
	return join(items, ", ", func(item plan.Item) string { return x.expr(item.Expr) + " AS " + x.slot(item.Slot) })
}

func (x *explainer) step(n plan.Node) string {
	switch n := n.(type) {
	case *plan.Scan:
		return x.scan(n) + " AS " + x.slot(n.Slot)
	case *plan.Ranked:
		return "FETCH FROM FULL-TEXT INDEX " + n.Condition.Name + "(" + join(n.Args, ", ", x.expr) + ") AS " + x.slot(n.Scan.Slot)
	case *plan.Expand:
		return x.expand(n)
	case *plan.Combine:
		return "COMBINE ROWS BY " + x.expr(n.Vertex)
	case *plan.Filter:
		return "FILTER " + join(n.Conditions, " AND ", x.expr)
	case *plan.Project:
		return "CALCULATE " + x.items(n.Items)
	case *plan.Unwind:
		return "UNWIND " + x.items([]plan.Item{n.Item})
	case *plan.Aggregation:
		if len(n.Keys) == 0 {
			return "AGGREGATE " + x.items(n.Aggregates)
		}
		return strings.TrimSuffix("GROUP BY "+x.items(n.Keys)+" WITH "+x.items(n.Aggregates), " WITH ")
	case *plan.Count:
		return "COUNT FROM TYPE " + cmp.Or(n.Of.Type, "(every vertex)")
	case *plan.Sort:
		return "ORDER BY " + join(n.Keys, ", ", func(key plan.SortKey) string {
			return x.expr(key.Expr) + map[bool]string{true: " DESC"}[key.Descending]
		})
	case *plan.Limit:
		return strings.TrimSpace(x.clause("SKIP ", n.Skip) + " " + x.clause("LIMIT ", n.Count))
	case *plan.Enough:
		return "STOP WHEN THERE ARE ENOUGH"
	case *plan.Command:
		return strings.ToUpper(n.Label)
	case *plan.Create:
		return "CREATE " + join(n.Records, ", ", func(r plan.NewRecord) string { return strings.Join(r.Types, ":") })
	case *plan.Update:
		return "UPDATE " + x.expr(n.Record)
	case *plan.Delete:
		return "DELETE " + join(n.Records, ", ", x.expr)
	case *plan.Merge:
		return "MERGE " + strings.Join(n.Record.Types, ":") + " BY " + join(n.Keys, ", ", x.slot)
	case *plan.Shortest:
		return map[bool]string{true: "ALL "}[n.All] + fmt.Sprintf("SHORTEST FROM %s TO %s AS %s", x.expr(n.Source), x.expr(n.Target), x.slot(n.Edges))
	case *plan.Traverse:
		return strings.TrimSpace("TRAVERSE AS " + x.slot(n.Record) + x.clause(" MAXDEPTH ", n.Most) + x.clause(" WHILE ", n.While))
	case *plan.Repeat:
		return "REPEAT FROM " + x.expr(n.Start) + " AS " + x.slot(n.Record) + x.clause(" MAXDEPTH ", n.Most)
	case *plan.Yield:
		return "CALL " + n.Procedure.Name + "(" + join(n.Args, ", ", x.expr) + ")"
	case *plan.LoadCSV:
		return "LOAD CSV AS " + x.slot(n.Row)
	case *plan.Batches:
		return "COMMIT AFTER EACH " + x.expr(n.Size) + " ROWS"
	case *plan.Apply:
		if n.Join == plan.Optional {
			return "OPTIONAL"
		}
		return map[bool]string{true: "FOR MANY ROWS AT ONCE", false: "FOR EACH ROW"}[n.Row != 0]
	}
	return "UNION"
}

func (x *explainer) clause(keyword string, e *plan.Expr) string {
	if e == nil {
		return ""
	}
	return keyword + x.expr(e)
}

func (x *explainer) scan(n *plan.Scan) string {
	t, _ := scanned(x.catalog, n)
	switch chosen := chooseAccess(x.catalog, t, n); {
	case chosen.byRID >= 0:
		return "FETCH FROM RID " + x.expr(n.Hints[chosen.byRID].Value)
	case chosen.ends != nil:
		return "FETCH BY " + join(chosen.ends, " OR ", func(end *plan.EndHint) string { return [...]string{"@out", "@in"}[end.Side] }) + " FROM TYPE " + n.Type
	case chosen.either != nil:
		return "FETCH FROM INDEX " + join(chosen.either, " OR ", func(l lookup) string { return l.index.Name })
	case chosen.top != nil:
		return "FETCH FROM INDEX " + chosen.top.Name + map[bool]string{false: " ASC", true: " DESC"}[n.Top.Descending]
	case chosen.index != nil:
		return "FETCH FROM INDEX " + chosen.index.Name
	case slices.ContainsFunc(n.Hints, func(hint plan.Hint) bool { return hint.Name == "" }):
		return "FETCH A RANGE OF RIDS FROM TYPE " + n.Type
	}
	if n.Bucket != "" {
		return "FETCH FROM BUCKET " + n.Bucket
	}
	return "FETCH FROM TYPE " + cmp.Or(n.Type, "(every vertex)")
}

func (x *explainer) expand(n *plan.Expand) string {
	arrow := [...]string{functions.Out: "(%s)-[%s]->(%s)", functions.In: "(%s)<-[%s]-(%s)", functions.Both: "(%s)-[%s]-(%s)"}[n.Direction]
	types := strings.TrimSuffix(":"+strings.Join(n.Types, "|"), ":")
	if n.Hops != nil {
		types += strings.TrimSuffix(fmt.Sprintf("*%d..%d", n.Hops.Least, n.Hops.Most), "-1")
	}
	if n.EndsOnce {
		return fmt.Sprintf("REACH "+arrow, x.expr(n.Vertex), types, x.slot(n.Other))
	} else if n.Into != nil {
		return fmt.Sprintf("FIND EDGES "+arrow, x.expr(n.Vertex), x.slot(n.Edge)+types, x.expr(n.Into))
	}
	return fmt.Sprintf("EXPAND "+arrow, x.expr(n.Vertex), x.slot(n.Edge)+types, x.slot(n.Other))
}

func (x *explainer) expr(e *plan.Expr) string {
	switch e.Op {
	case plan.Const:
		return e.Value.Quoted()
	case plan.Literal:
		return x.literals[e.Number].Quoted()
	case plan.Parameter:
		return ":" + e.Name
	case plan.Column:
		return x.slot(e.Slot)
	case plan.Property:
		return x.expr(e.Args[0]) + "." + e.Name
	case plan.And:
		return "(" + join(e.Args, " AND ", x.expr) + ")"
	case plan.Or:
		return "(" + join(e.Args, " OR ", x.expr) + ")"
	case plan.HasType:
		return x.expr(e.Args[0]) + ":" + strings.Join(e.Types, "|")
	case plan.Transform:
		return fmt.Sprintf("[%s IN %s WHERE %s | %s]", x.slot(e.Slot), x.expr(e.Args[0]), x.expr(e.Args[1]), x.expr(e.Args[2]))
	case plan.Fold:
		return fmt.Sprintf("reduce(%s = %s, %s IN %s | %s)", x.slot(e.Carried), x.expr(e.Args[0]), x.slot(e.Slot), x.expr(e.Args[1]), x.expr(e.Args[2]))
	case plan.Subquery:
		return map[bool]string{true: "count"}[e.Counts] + "(subquery)"
	case plan.Case:
		return "case(" + join(e.Args, ", ", x.expr) + ")"
	case plan.Reduce:
		return e.Aggregate.Name + "(" + map[bool]string{true: "DISTINCT "}[e.Distinct] + cmp.Or(join(e.Args, ", ", x.expr), "*") + ")"
	}
	if name := e.Function.Name; len(e.Args) == 2 && name == strings.ToUpper(name) && name != "[]" {
		return x.expr(e.Args[0]) + " " + name + " " + x.expr(e.Args[1])
	}
	return e.Function.Name + "(" + join(e.Args, ", ", x.expr) + ")"
}
