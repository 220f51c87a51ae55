package tck

import (
	"fmt"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// foreign is a value that the TCK has no notation for, and so equals nothing that it expects.
type foreign struct{ description string }

// treeOf reads a value of the engine, and the records that it refers to.
func treeOf(view *core.View, v value.Value) any {
	switch v.Kind() {
	case value.Absent, value.Null:
		return nil
	case value.Bool:
		return v.IsTrue()
	case value.Int:
		return v.Word()
	case value.Float:
		return v.Float()
	case value.String:
		return strings.Clone(v.Text())
	case value.List:
		return treesOf(view, v.List())
	case value.Map:
		return entriesOf(view, v.Map())
	case value.Record:
		return entityOf(view, v.RID())
	case value.Path:
		return walkOf(view, v.Elements())
	}
	if functions.TypeOfKind(v.Kind()) == functions.Temporal {
		return functions.CypherText(v)
	}
	return foreign{fmt.Sprint(v.Kind(), " ", v)}
}

func treesOf(view *core.View, items []value.Value) []any {
	trees := make([]any, len(items))
	for i, item := range items {
		trees[i] = treeOf(view, item)
	}
	return trees
}

func entriesOf(view *core.View, entries []value.Entry) map[string]any {
	trees := map[string]any{}
	for _, entry := range entries {
		trees[strings.Clone(entry.Key)] = treeOf(view, entry.Value)
	}
	return trees
}

func entityOf(view *core.View, rid value.RID) any {
	t := view.TypeOf(rid)
	if t == nil {
		return foreign{"the missing record " + rid.String()}
	}
	properties := entriesOf(view, view.Row(rid).Properties())
	if t.Kind == catalog.Edge {
		return relationship{t.Name, properties}
	}
	return node{t.Labels, properties}
}

func walkOf(view *core.View, elements []value.Value) any {
	w := walk(treesOf(view, elements))
	for i := 1; i < len(w); i += 2 {
		r, isRelationship := w[i].(relationship)
		if !isRelationship || i+1 == len(w) {
			return foreign{fmt.Sprint("the malformed path ", w)}
		}
		edge, before, after := elements[i].RID(), elements[i-1].RID(), elements[i+1].RID()
		from, to := view.Get(edge, value.OutColumn).RID(), view.Get(edge, value.InColumn).RID()
		if (from != before || to != after) && (from != after || to != before) {
			return foreign{fmt.Sprint("the broken path ", w)}
		}
		w[i] = hop{r, from != before}
	}
	return w
}

// fact is one thing whose coming or going is a side effect. A label is one fact however many nodes have it.
type fact struct {
	class   string
	of      value.RID
	content string
}

func factsOf(view *core.View) map[fact]bool {
	facts := map[fact]bool{}
	add := func(rid value.RID) {
		var properties map[string]any
		switch entity := entityOf(view, rid).(type) {
		case node:
			facts[fact{"nodes", rid, ""}], properties = true, entity.properties
			for _, label := range entity.labels {
				facts[fact{"labels", 0, label}] = true
			}
		case relationship:
			facts[fact{"relationships", rid, ""}], properties = true, entity.properties
		}
		for key, tree := range properties {
			facts[fact{"properties", rid, key + ": " + spelling{}.of(tree)}] = true
		}
	}
	for t := range view.Catalog().Types() {
		view.Each(t, func(rids []int64) {
			for _, rid := range rids {
				add(value.RID(rid))
			}
		})
	}
	return facts
}

// sideEffects counts the differences, under names such as "+nodes".
func sideEffects(before, after map[fact]bool) map[string]int {
	counts := map[string]int{}
	for f := range after {
		if !before[f] {
			counts["+"+f.class]++
		}
	}
	for f := range before {
		if !after[f] {
			counts["-"+f.class]++
		}
	}
	return counts
}
