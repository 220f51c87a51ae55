package sql

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// descriptions holds the schema: targets that the catalog alone answers.
var descriptions = map[string]func(view *core.View) []value.Value{
	"types": ofEachType(describeType), "indexes": ofEachType(describeIndexes), "buckets": describeBuckets,
	"database": describeDatabase, "dictionary": describeDictionary, "stats": describeStats,
	"triggers": describeTriggers, "materializedviews": describeViews,
	"graphanalyticalviews": describeGraphViews, "continuousaggregates": func(*core.View) []value.Value { return nil },
}

// singulars are the targets that take a name, as in schema:index:T[p].
var singulars = map[string]string{"type": "types", "index": "indexes", "bucket": "buckets"}

// schemaTarget binds schema:kind and schema:kind:name.
func (b *binder) schemaTarget(what *name) (plan.Node, plan.Output) {
	kind, which, _ := strings.Cut(what.Text, ":")
	key := strings.ToLower(kind)
	if which != "" {
		key = cmp.Or(singulars[key], key)
	}
	describe := descriptions[key]
	if describe == nil {
		fault.RaiseAt(what.At, fault.Query, "there is no schema:%s%s", what.Text, fault.Suggest(what.Text, slices.Collect(maps.Keys(descriptions))))
	}
	node := &plan.Command{Slot: b.Slot(what.Text), Label: "schema:" + what.Text, At: what.At}
	node.Read = func(_ context.Context, view *core.View) []value.Value {
		rows := slices.DeleteFunc(describe(view), func(row value.Value) bool { return which != "" && row.Get("name").Text() != which })
		if which != "" && len(rows) == 0 {
			fault.Raise(fault.Schema, "%s %q does not exist", kind, which)
		}
		return sortedByName(rows).List()
	}
	return node, plan.Output{Element: node.Slot}
}

func ofEachType(describe func(*core.View, *catalog.Type) []value.Value) func(*core.View) []value.Value {
	return func(view *core.View) (rows []value.Value) {
		for t := range view.Catalog().Types() {
			rows = append(rows, describe(view, t)...)
		}
		return rows
	}
}

func sortedByName(rows []value.Value) value.Value {
	slices.SortStableFunc(rows, func(a, b value.Value) int {
		return cmp.Compare(strings.ToLower(a.Get("name").Text()), strings.ToLower(b.Get("name").Text()))
	})
	return value.OfList(rows)
}

func describeType(view *core.View, t *catalog.Type) []value.Value {
	var properties, indexes []value.Value
	var buckets []string
	for i := range t.Properties {
		properties = append(properties, describeProperty(&t.Properties[i]))
	}
	for _, ix := range t.Indexes {
		r := report{}.text("name", ix.Name).text("typeName", t.Name).text("type", string(ix.Kind)).
			flag("unique", ix.Unique).texts("properties", ix.Properties).flag("automatic", true)
		if ix.Vector != nil {
			r = r.number("dimensions", int64(ix.Vector.Dimensions)).text("scoring", "distance_lower_is_better:"+string(ix.Vector.Similarity))
		}
		indexes = append(indexes, value.OfMap(r))
	}
	for _, bucket := range view.Catalog().BucketsOf(t) {
		buckets = append(buckets, bucket.Name)
	}
	r := report{}.text("name", t.Name).text("type", string(t.Kind))
	if t.Kind == catalog.Edge {
		r = r.flag("lightweight", t.Lightweight).flag("bidirectional", !t.OneWay).flag("unique", t.UniqueEnds() >= 0)
	}
	selection, _, _ := strings.Cut(cmp.Or(t.Selection, "round-robin"), "(")
	return []value.Value{value.OfMap(r.number("records", view.Count(t.Alone())).texts("buckets", buckets).
		text("bucketSelectionStrategy", selection).flag("needsRepartition", false).texts("parentTypes", view.Catalog().NamesOf(t.Parents)).
		with("properties", sortedByName(properties)).with("indexes", sortedByName(indexes)).with("custom", t.Custom.Map()))}
}

func describeProperty(p *catalog.Property) value.Value {
	r := report{}.text("name", p.Name).text("type", string(p.Type)).text("ofType", string(p.Of)).
		flag("mandatory", p.Mandatory).flag("notNull", p.NotNull).flag("readOnly", p.ReadOnly).flag("hidden", p.Hidden).
		flag("external", p.External).text("compression", p.Compression).
		text("min", p.Min).text("max", p.Max).text("default", p.DefaultText()).text("regexp", p.Regexp)
	r = slices.DeleteFunc(r, func(entry value.Entry) bool { return entry.Value.Word() == 0 }) // false, or empty
	return value.OfMap(r.with("custom", p.Custom.Map()))
}

func keyType(t *catalog.Type, column value.Name, part index.Part) value.DataType {
	switch rule := t.Rule(column); {
	case column.IsHidden():
		return value.TypeLink
	case rule != nil && !part.IsDerived():
		return rule.Type
	case rule != nil && rule.Of.IsKnown() && len(part.Path) == 0 && part.By != index.ByKey:
		return rule.Of
	}
	return value.TypeString
}

func describeIndexes(_ *core.View, t *catalog.Type) (rows []value.Value) {
	for _, ix := range t.AllIndexes[:len(t.Indexes)] {
		var keyTypes []string
		for i, column := range ix.Spec.Columns {
			keyTypes = append(keyTypes, string(keyType(t, column, ix.Part(i))))
		}
		rows = append(rows, value.OfMap(report{}.text("name", ix.Name).text("indexType", string(ix.Kind)).text("typeName", t.Name).
			with("properties", value.OfList([]value.Value{value.OfStrings(ix.Properties)})).texts("keyTypes", keyTypes).
			flag("unique", ix.Unique).flag("automatic", true).flag("compacting", false).flag("valid", true).
			flag("supportsOrderedIterations", ix.Kind == catalog.Ordered).text("nullStrategy", cmp.Or(string(ix.Nulls), "SKIP"))))
	}
	return rows
}

func describeBuckets(view *core.View) (rows []value.Value) {
	for _, b := range view.Catalog().NamedBuckets() {
		rows = append(rows, value.OfMap(report{}.text("name", b.Name).number("fileId", int64(b.ID)).
			number("records", view.CountBucket(b)).text("purpose", "PRIMARY")))
	}
	return rows
}

func describeDatabase(view *core.View) []value.Value {
	c := view.Catalog()
	var settings []value.Value
	for _, o := range c.Objects(catalog.SettingKind) {
		settings = append(settings, value.OfMap(report{}.text("key", o.Name).text("value", c.Setting(o.Name)).flag("overridden", true)))
	}
	return []value.Value{value.OfMap(report{}.text("name", filepath.Base(view.Path())).text("path", view.Path()).
		text("dateFormat", c.Setting(catalog.DateFormat)).text("dateTimeFormat", c.Setting(catalog.DateTimeFormat)).
		text("timezone", "UTC").text("encoding", "UTF-8").with("settings", value.OfList(settings)))}
}

func describeStats(view *core.View) []value.Value {
	return []value.Value{value.OfMap(report{}.text("databaseName", filepath.Base(view.Path())).number("writeTx", view.Commits()))}
}

// describeDictionary numbers the names of the types and of their properties, declared or not.
func describeDictionary(view *core.View) []value.Value {
	var names []string
	for t := range view.Catalog().Types() {
		names = append(append(names, t.Name), t.PropertyNames()...)
		view.EachKind([]int32{t.ID}, func(name value.Name, _ value.Kind) {
			if !name.IsHidden() {
				names = append(names, name.String())
			}
		})
	}
	slices.Sort(names)
	var entries report
	for i, name := range slices.Compact(names) {
		entries = entries.number(name, int64(i))
	}
	return []value.Value{value.OfMap(report{}.number("totalEntries", int64(len(entries))).with("entries", value.OfMap(entries)))}
}
