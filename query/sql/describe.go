package sql

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// descriptions holds the schema: targets.
var descriptions = map[string]func(view *core.View, t *catalog.Type) []value.Value{
	"types": describeType, "indexes": describeIndexes,
}

func (b *binder) schemaTarget(what *name) (plan.Node, plan.Output) {
	describe := descriptions[strings.ToLower(what.Text)]
	if describe == nil {
		fault.RaiseAt(what.At, fault.Query, "there is no schema:%s%s", what.Text, fault.Suggest(what.Text, slices.Collect(maps.Keys(descriptions))))
	}
	node := &plan.Command{Slot: b.Slot(what.Text), Label: "schema:" + what.Text}
	node.Read = func(_ context.Context, view *core.View) (rows []value.Value) {
		for t := range view.Catalog().Types() {
			rows = append(rows, describe(view, t)...)
		}
		return sortedByName(rows).List()
	}
	return node, plan.Output{Element: node.Slot}
}

func sortedByName(rows []value.Value) value.Value {
	slices.SortFunc(rows, func(a, b value.Value) int { return cmp.Compare(a.Get("name").Text(), b.Get("name").Text()) })
	return value.OfList(rows)
}

func describeType(view *core.View, t *catalog.Type) []value.Value {
	var parents []string
	for _, id := range t.Parents {
		parents = append(parents, view.Catalog().Type(id).Name)
	}
	var properties, indexes []value.Value
	for i := range t.Properties {
		properties = append(properties, describeProperty(&t.Properties[i]))
	}
	for _, ix := range t.Indexes {
		indexes = append(indexes, value.OfMap(report{}.text("name", ix.Name).text("typeName", t.Name).text("type", string(ix.Kind)).
			flag("unique", ix.Unique).with("properties", value.OfStrings(ix.Properties)).flag("automatic", true)))
	}
	own := *t
	own.Family = t.Family[:1]
	return []value.Value{value.OfMap(report{}.text("name", t.Name).text("type", string(t.Kind)).
		with("records", value.OfInt(view.Count(&own))).with("buckets", value.OfStrings([]string{t.Name + "_0"})).
		with("parentTypes", value.OfStrings(parents)).with("properties", sortedByName(properties)).
		with("indexes", sortedByName(indexes)).with("custom", value.OfMap(nil)))}
}

func describeProperty(p *catalog.Property) value.Value {
	r := report{}.text("name", p.Name).text("type", string(p.Type)).text("ofType", string(p.Of)).
		flag("mandatory", p.Mandatory).flag("notNull", p.NotNull).flag("readOnly", p.ReadOnly).
		text("min", p.Min).text("max", p.Max).text("regexp", p.Regexp)
	r = slices.DeleteFunc(r, func(entry value.Entry) bool { return entry.Value.Word() == 0 }) // false, or empty
	if p.Default != nil {
		r = r.text("default", *p.Default)
	}
	return value.OfMap(r.with("custom", value.OfMap(nil)))
}

func describeIndexes(_ *core.View, t *catalog.Type) (rows []value.Value) {
	for _, ix := range t.Indexes {
		var keyTypes []string
		for _, name := range ix.Properties {
			if rule := t.Rule(value.NameOf(name)); rule != nil {
				keyTypes = append(keyTypes, string(rule.Type))
			}
		}
		rows = append(rows, value.OfMap(report{}.text("name", ix.Name).text("indexType", string(ix.Kind)).text("typeName", t.Name).
			with("properties", value.OfList([]value.Value{value.OfStrings(ix.Properties)})).with("keyTypes", value.OfStrings(keyTypes)).
			flag("unique", ix.Unique).flag("automatic", true).flag("valid", true).
			flag("supportsOrderedIterations", ix.Kind == catalog.Ordered).text("nullStrategy", "SKIP")))
	}
	return rows
}

// indexTarget binds INDEX:name and INDEXVALUES[ASC|DESC]:name. kind is that prefix, in upper case.
func (b *binder) indexTarget(kind string, index *name) (plan.Node, plan.Output) {
	fault.RaiseAt(index.At, fault.Unsupported, "%s: is not supported as a target", kind)
	return nil, plan.Output{}
}
