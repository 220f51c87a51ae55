package cypher

import (
	"arcadedb/core/value"
	"arcadedb/core/vector"
	"arcadedb/query/syntax"
)

// vectorSettings reads the indexConfig of CREATE VECTOR INDEX, which has Neo4j's keys or those of SQL's METADATA.
func (o *schemaOptions) vectorSettings(b *binder) *vector.Settings {
	renamed := map[string]string{
		"vector.dimensions": "dimensions", "vector.similarity_function": "similarity", "vector.hnsw.ef_construction": "beamWidth",
	}
	var config []value.Entry
	if o != nil {
		config = b.constantMap(o.Expr).Get("indexConfig").Map()
	}
	for i, entry := range config {
		switch {
		case renamed[entry.Key] != "":
			config[i].Key = renamed[entry.Key]
		case entry.Key == "vector.hnsw.m" && entry.Value.Kind() == value.Int:
			config[i] = value.Entry{Key: "maxConnections", Value: value.OfInt(2 * entry.Value.Word())}
		case entry.Key == "vector.quantization.enabled":
			config[i] = value.Entry{Key: "quantization", Value: value.OfString(map[bool]string{true: "INT8", false: "NONE"}[entry.Value.IsTrue()])}
		}
	}
	return vector.FromMetadata(config)
}

// constantMap is Constant for what may be a map, or a map of maps.
func (b *binder) constantMap(e *syntax.Expr) value.Value {
	if e.Form != syntax.Map {
		return b.Constant(e)
	}
	var entries []value.Entry
	for i := 0; i < len(e.Args); i += 2 {
		entries = append(entries, value.Entry{Key: b.Constant(e.Args[i]).Text(), Value: b.constantMap(e.Args[i+1])})
	}
	return value.OfMap(entries)
}
