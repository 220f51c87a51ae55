package library

import (
	"slices"
	"strconv"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/importer/format/dump"
	"arcadedb/importer/format/jsonvalue"
	"arcadedb/query/functions"
)

func convertFunctions() []*functions.Function {
	return []*functions.Function{
		alias("convert.toString", "Converts as Cypher's toString() does.", standard("toString")),
		alias("convert.toInteger", "Converts as Cypher's toInteger() does.", standard("toInteger")),
		alias("convert.toFloat", "Converts as Cypher's toFloat() does.", standard("toFloat")),
		function("convert.toBoolean(value ANY) BOOLEAN", "Gives false for false, zero, no and empty text, and otherwise true.", func(_ *env, a []val) val {
			if a[0].Kind().IsNumber() {
				return value.OfBool(a[0].Float() != 0)
			}
			return value.OfBool(!slices.Contains([]string{"false", "no", "0", ""}, strings.ToLower(strings.TrimSpace(a[0].String()))))
		}),
		function("convert.toList(value ANY) LIST", "Gives a list as it is, a path's elements, and anything else as one item.",
			func(_ *env, a []val) val { return list(elements(a[0])...) }),
		function("convert.toSet(value ANY) LIST", "Is convert.toList without repeats.", func(_ *env, a []val) val { return distinct(elements(a[0])) }),
		function("convert.toMap(value PROPERTIES) MAP", "Gives the properties of a node or a relationship, or a map as it is.", func(_ *env, a []val) val { return a[0] }),
		function("convert.toJson(value ANY?) STRING", "Writes a value as JSON.", func(e *env, a []val) val { return toJSON(e, a[0], false) }),
		function("convert.toSortedJsonMap(value PROPERTIES) STRING", "Writes a map as JSON, with its keys in order.", func(e *env, a []val) val { return toJSON(e, a[0], true) }),
		growing(function(`convert.fromJsonMap(json STRING, path STRING="") MAP`, "Reads a JSON object.", fromJSON(value.Map))),
		growing(function(`convert.fromJsonList(json STRING, path STRING="") LIST`, "Reads a JSON array.", fromJSON(value.List))),
		function("meta.cypher.type(value ANY?) STRING", "Names the type of a value.", func(e *env, a []val) val { return str(e.View.Catalog().TypeNameOf(a[0])) }),
	}
}

func elements(v val) []val {
	if v.Kind() == value.Path {
		return v.Elements()
	}
	return functions.Items(v)
}

func fromJSON(kind value.Kind) func(*env, []val) val {
	return func(e *env, a []val) val {
		checkItems(e, strings.Count(a[0].Text(), ","))
		v, err := jsonvalue.Parse([]byte(a[0].Text()))
		if err != nil {
			invalid("%s is not JSON: %v", a[0].Quoted(), err)
		}
		if v = descend(v, a[1].Text()); !v.IsNull() && v.Kind() != kind {
			functions.Mismatch("JSON that holds a "+kind.String(), v)
		}
		return v
	}
}

// descend follows a JSON path of names and indexes.
func descend(v val, path string) val {
	if !functions.Regexp(`^\$?(\.?[^$.\[\]*?()@]+|\[\d+\])*$`).MatchString(path) {
		invalid("%q is not a path of names and indexes, such as $.items[0].name", path)
	}
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return strings.ContainsRune("$.[]", r) }) {
		if at, err := strconv.Atoi(step); err == nil && v.Kind() == value.List {
			v = itemAt(v.List(), at)
		} else {
			v = v.Get(step)
		}
	}
	return v
}

func toJSON(e *env, v val, sortKeys bool) val {
	size := 0
	var plain func(v val, depth int) val
	plain = func(v val, depth int) val {
		const overhead = 8 // bounds the work on a value whose parts are shared
		size += overhead + len(v.Text())
		value.CheckDepth(depth)
		switch functions.CheckSize(size); v.Kind() {
		case value.Record:
			return plain(describeRecord(e, v), depth+1)
		case value.List, value.Path:
			checkItems(e, len(v.Elements()))
			return functions.Mapped(v.Elements(), func(item val) val { return plain(item, depth+1) })
		case value.Map:
			entries := slices.Clone(v.Map())
			for i := range entries {
				size += len(entries[i].Key)
				entries[i].Value = plain(entries[i].Value, depth+1)
			}
			if sortKeys {
				slices.SortFunc(entries, func(a, b value.Entry) int { return strings.Compare(a.Key, b.Key) })
			}
			return value.OfMap(entries)
		}
		if kind := v.Kind(); v.IsNull() || kind.IsNumber() || kind == value.Bool || kind == value.Bytes {
			return v
		}
		return str(v.String())
	}
	text, _ := dump.AppendValue(nil, plain(v, 0), dump.Shape{})
	functions.CheckSize(len(text))
	return str(string(text))
}

// describeRecord gives a node or a relationship the shape that it has in APOC's JSON.
func describeRecord(e *env, record val) val {
	t, described := typeOf(e.View, record), object().put("id", str(record.RID().String()))
	switch t.Kind {
	case catalog.Document:
		return value.OfMap(functions.Entries(e, record))
	case catalog.Vertex:
		described.put("type", str("node")).put("labels", value.OfStrings(t.Labels))
	default:
		from, to := endsOf(e.View, record.RID())
		described.put("type", str("relationship")).put("label", str(t.Label())).put("start", value.OfRecord(from)).put("end", value.OfRecord(to))
	}
	return described.put("properties", value.OfMap(functions.Entries(e, record))).done()
}
