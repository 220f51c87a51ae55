package sql

import (
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/plan"
	"arcadedb/query/search"
	"arcadedb/query/syntax"
)

var searches = map[string]*search.Call{
	"search_index": search.Index, "fulltext.searchindex": search.Index,
	"search_fields": search.Fields, "fulltext.searchfields": search.Fields,
	"search_index_more": search.IndexMore, "fulltext.searchindexmore": search.IndexMore,
	"search_fields_more": search.FieldsMore, "fulltext.searchfieldsmore": search.FieldsMore,
}

// scoreVariables are null in a query without a search.
var scoreVariables = []string{"score", "similarity"}

// searchOf returns the search that an expression calls, or nil, and its arguments.
func searchOf(e *syntax.Expr) (*search.Call, []*syntax.Expr) {
	if e.Form == syntax.Call {
		return searches[strings.ToLower(e.Name)], e.Args
	} else if e.Form == syntax.Method && e.Args[0].Form == syntax.Name {
		return searches[strings.ToLower(e.Args[0].Name+"."+e.Name)], e.Args[1:]
	}
	return nil, nil
}

// search binds a search, also one that is compared with true. It returns nil for anything else.
func (b *binder) search(e *syntax.Expr) *plan.Expr {
	if e.Form == syntax.Operator && e.Name == "=" && e.Args[1].Form == syntax.Constant && e.Args[1].Value.IsTrue() {
		e = e.Args[0]
	}
	call, args := searchOf(e)
	if call == nil {
		return nil
	}
	return b.Invoke(e, call.Matches, append([]*plan.Expr{b.scope.current()}, b.Exprs(args)...)...)
}

// searchingWhere is where for a SELECT, to which the first search in the condition gives $score and $similarity.
func (b *binder) searchingWhere(rows plan.Node, condition *expr) plan.Node {
	var call *search.Call
	var first *syntax.Expr
	if condition != nil {
		condition.Walk(func(e *syntax.Expr) {
			if call == nil {
				call, _ = searchOf(e)
				first = e
			}
		})
	}
	if call == nil {
		return b.where(rows, condition)
	}
	matches := b.search(first)
	scores := &plan.Project{From: plan.From{Node: rows}, Items: []plan.Item{
		{Slot: b.Slot("$score"), Expr: plan.Invoke(call.Score, matches.Args...)},
		{Slot: b.Slot("$similarity"), Expr: plan.Invoke(call.Similarity, matches.Args...)},
	}}
	for i, name := range scoreVariables {
		if b.scope.variables[name] == 0 && !b.declared[name] {
			b.scope.define(name, scores.Items[i].Slot)
		}
	}
	conditions := plan.Conjuncts(b.Expr(condition.Expr))
	at := slices.IndexFunc(conditions, func(c *plan.Expr) bool { return c.Function == matches.Function && c.At == matches.At })
	source, later := &scores.Node, []plan.Slot(nil)
	for let, is := (*source).(*plan.Project); is; let, is = (*source).(*plan.Project) {
		_, defined := let.Parts()
		source, later = &let.Node, append(later, defined...)
	}
	if scan, is := (*source).(*plan.Scan); is && at >= 0 {
		if ranked := plan.Rank(scan, matches, later...); ranked != nil {
			*source, ranked.Score, scores.Items = ranked, scores.Items[0].Slot, scores.Items[1:]
			if conditions = slices.Delete(conditions, at, at+1); len(conditions) == 0 {
				return scores
			}
		}
	}
	return filtered(scores, conditions...)
}

// requireText refuses a column of a full-text index that is declared to hold something else.
func requireText(t *catalog.Type, def *catalog.IndexDef, column int) {
	rule := t.Rule(value.NameOf(def.Sources()[column]))
	if def.Kind == catalog.FullText && !def.Part(column).IsDerived() && (rule == nil || rule.Kind != value.String && rule.Kind != value.List) {
		fault.Raise(fault.Schema, "a FULL_TEXT index takes STRING properties, and %s.%s is not one", t.Name, def.Properties[column])
	}
}

// textSettings returns the METADATA of a full-text index.
func (b *binder) textSettings(metadata *expr) (settings map[string]string) {
	if metadata == nil {
		return nil
	} else if metadata.Form != syntax.Map {
		fault.RaiseAt(metadata.At, fault.Query, `METADATA is a map, such as {"analyzer": "english"}`)
	}
	settings = map[string]string{}
	for pair := range slices.Chunk(metadata.Args, 2) {
		settings[b.Constant(pair[0]).String()] = b.Constant(pair[1]).String()
	}
	return settings
}
