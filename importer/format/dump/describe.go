package dump

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/jsonvalue"
)

// objectsKey, in the schema line, lists the catalog's objects. ArcadeDB ignores it.
const objectsKey = "objects"

// typeSettings has, by the kind of an object, the setting that lists the IDs of types. A file has their names.
var typeSettings = map[string]string{core.TriggerKind: "type", core.ViewKind: "sources"}

func (o object) texts(key string, texts []string) object {
	if len(texts) == 0 {
		return o
	}
	return o.with(key, value.OfStrings(texts))
}

func describeObjects(schema *catalog.Catalog) value.Value {
	var objects []value.Value
	for o := range schema.AllObjects() {
		var settings object
		var types []string
		for _, key := range slices.Sorted(maps.Keys(o.Settings)) {
			settings = settings.with(key, value.OfString(o.Settings[key]))
		}
		for _, t := range core.TypesIn(schema, o.Settings[typeSettings[o.Kind]]) {
			types = append(types, t.Name)
		}
		if bucket, _ := schema.FindBucket(o.Name); o.Kind != catalog.BucketKind || bucket.Owner == 0 { // a type lists its own
			objects = append(objects, value.OfMap(object{}.text("kind", o.Kind).text("name", o.Name).child("settings", settings).texts("types", types)))
		}
	}
	return value.OfList(objects)
}

func describeType(schema *catalog.Catalog, t *catalog.Type) object {
	bucket := strings.ReplaceAll(url.QueryEscape(t.Name), "~", "%7E") + "_0"
	var properties, indexes object
	for i := range t.Properties {
		properties = properties.child(t.Properties[i].Name, describeProperty(&t.Properties[i]))
	}
	for i, ix := range t.Indexes {
		indexes = indexes.child(fmt.Sprint(bucket, "_", ix.ID), describeIndex(t, &t.Indexes[i]).text("bucket", bucket))
	}
	var buckets []string
	for _, b := range schema.BucketsOf(t) {
		buckets = append(buckets, b.Name)
	}
	// ArcadeDB ignores "oneWay", "noProperties", "constraints", "namedBuckets" and "selection". With its own
	// "bidirectional": false, in() would find nothing there.
	described := object{}.text("type", kindLetters[t.Kind]).flag("oneWay", t.OneWay).flag("noProperties", t.Lightweight).
		texts("aliases", t.Aliases).text("selection", t.Selection)
	if len(buckets) > 1 || t.FirstBucket != "" {
		described = described.texts("namedBuckets", buckets)
	}
	if len(t.Constraints) > 0 {
		text, err := json.Marshal(t.Constraints)
		fault.Check(err)
		constraints, err := jsonvalue.Parse(text)
		fault.Check(err)
		described = described.with("constraints", constraints)
	}
	return described.with("parents", value.OfStrings(schema.NamesOf(t.Parents))).
		texts("buckets", []string{bucket}).child("properties", properties).child("indexes", indexes).with("custom", t.Custom.Map())
}

func describeIndex(t *catalog.Type, ix *catalog.IndexDef) object {
	described := object{}.text("type", string(ix.Kind)).texts("properties", ix.Properties).
		text("nullStrategy", cmp.Or(string(ix.Nulls), "SKIP")).with("unique", value.OfBool(ix.Unique))
	if ix.Name != ix.DefaultName(t.Name) {
		described = described.text("typeIndexName", ix.Name)
	}
	var analysis object
	for _, key := range slices.Sorted(maps.Keys(ix.Analysis)) {
		analysis = analysis.text(key, ix.Analysis[key])
	}
	if len(analysis) > 0 {
		described = described.child("analysis", analysis)
	}
	if ix.Vector != nil {
		for _, entry := range ix.Vector.Metadata() {
			described = described.with(strings.Replace(entry.Key, "similarity", "similarityFunction", 1), entry.Value)
		}
	}
	var collations []string
	for _, part := range ix.Parts {
		collations = append(collations, map[bool]string{true: "CI", false: "DEFAULT"}[part.IgnoreCase])
	}
	return described.texts("collations", collations).text("form", ix.Form).texts("also", ix.Also)
}

func describeProperty(p *catalog.Property) object {
	name := string(p.Type)
	if array, is := arrayTypes[p.Type]; is {
		name = array.name
	}
	return object{}.text("type", name).text("of", string(p.Of)).flag("mandatory", p.Mandatory).flag("notNull", p.NotNull).
		flag("readonly", p.ReadOnly).text("min", p.Min).text("max", p.Max).text("regexp", p.Regexp).text("default", p.DefaultText()).
		flag("hidden", p.Hidden).flag("external", p.External).text("compression", p.Compression).with("custom", p.Custom.Map())
}
