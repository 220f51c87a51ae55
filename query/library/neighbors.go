package library

import (
	"math"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/core/vector"
	"arcadedb/query/functions"
	"arcadedb/query/syntax"
)

const neighborsSignature = "vector.neighbors(index STRING?, query ANY?, k NUMBER?, options ANY=null)"

func neighborFunctions() []*functions.Function {
	search := growing(function(neighborsSignature+" LIST", "Returns the k records nearest to a vector or to the record with a key, with their distances.",
		func(e *env, a []val) val { return value.OfList(neighbors(e, a)) }))
	return []*functions.Function{
		search, alias("vectorNeighbors", "Is vector.neighbors().", search),
		function("vector.indexSettings(index STRING) MAP", "Returns the settings of a vector index.", func(e *env, a []val) val {
			ix, _ := vectorIndex(e.View.Catalog(), a[0].Text())
			return value.OfMap(ix.Vector.Metadata())
		}),
	}
}

func neighborProcedures() []*functions.Procedure {
	search := streaming(neighborsSignature, "Yields the record, the properties and the distance of each of the k nearest.",
		func(c *functions.Call, a []val) functions.Rows { return functions.RowsOf(neighbors(c.Env, a)...) })
	search.AnyOutputs = true
	return []*functions.Procedure{
		search,
		procedure("db.index.vector.queryNodes(index STRING, k INTEGER, query ANY) node NODE, score FLOAT",
			"Yields the k nodes nearest to a vector, with a score from 0 to 1.", yieldScored),
		procedure("db.index.vector.queryRelationships(index STRING, k INTEGER, query ANY) relationship RELATIONSHIP, score FLOAT",
			"Yields the k relationships nearest to a vector, with a score from 0 to 1.", yieldScored),
	}
}

func yieldScored(c *functions.Call, a []val, yield emit) {
	q := vectorQuery(c.Env, a[0], a[2], a[1])
	for _, hit := range nearest(c.Env, q) {
		score := 1 - hit.Distance/2
		switch q.Index.Vector.Similarity {
		case vector.Euclidean:
			score = 1 / (1 + hit.Distance)
		case vector.DotProduct:
			score = min(max(-hit.Distance, 0), 1)
		}
		yield(value.OfRecord(hit.RID), value.OfFloat(float64(score)))
	}
}

// vectorIndex takes an index's name, or Type[property] for any type that the index covers.
func vectorIndex(c *catalog.Catalog, name string) (*catalog.Index, *catalog.Type) {
	if ix := c.FindIndex(name); ix != nil && ix.Vector != nil {
		return ix, c.Type(ix.Owner)
	}
	typeName, property, _ := strings.Cut(strings.TrimSuffix(name, "]"), "[")
	if t := c.Find(typeName); t != nil {
		for _, ix := range t.AllIndexes {
			if ix.Vector != nil && ix.Properties[0] == property {
				return ix, t
			}
		}
	}
	panic(fault.New(fault.Schema, "index %s is not a vector index", c.Index(name).Name))
}

func vectorQuery(e *env, index, query, k val) core.VectorQuery {
	if index.IsNull() || query.IsNull() || k.IsNull() {
		invalid("a vector search needs an index, a vector or a key, and k, and none may be null")
	}
	q := core.VectorQuery{Vector: query, Memory: e.Spare() / 2, K: int(min(max(k.Float(), 0), math.MaxInt32))}
	if q.Index, q.Type = vectorIndex(e.View.Catalog(), index.Text()); query.Kind().IsRID() {
		q.Vector = e.View.Get(query.RID(), q.Index.Spec.Columns[0])
	} else if query.Kind() != value.List {
		q.Vector = vectorByKey(e, q, query)
	}
	return q
}

func vectorByKey(e *env, q core.VectorQuery, key val) val {
	statements, id := e.Host.Nest("a vector search", e.View, nil), q.Index.Vector.IDProperty
	defer statements.Close()
	text := "SELECT " + syntax.Quote(q.Index.Properties[0]) + " AS v FROM " + syntax.Quote(q.Type.Name) + " WHERE " + syntax.Quote(id) + " = :key LIMIT 1"
	rows := statements.RowsIn(e.Context, e.Warn, "sql", text, []value.Entry{{Key: "key", Value: key}})
	defer rows.Close()
	row, found := rows.Next(e.Context)
	if !found || row.Get("v").IsNull() {
		fault.Raise(fault.NotFound, "no record of type %q has %s = %s and a vector", q.Type.Name, id, key.Quoted())
	}
	return value.Storable(row.Get("v"))
}

func nearest(e *env, q core.VectorQuery) []vector.Hit {
	checkItems(e, min(int64(q.K), e.View.Count(q.Type)))
	return e.View.Nearest(e.Context, q)
}

func positiveOption(options val, key string, fallback int) int {
	v := options.Get(key)
	if v.IsNull() {
		return fallback
	} else if !v.Kind().IsNumber() || !(v.Float() >= 1) {
		invalid("the option %s of a vector search must be a positive number, but is %s", key, v.Quoted())
	}
	return int(min(v.Float(), math.MaxInt32))
}

func neighbors(e *env, a []val) []val {
	q, options := vectorQuery(e, a[0], a[1], a[2]), a[3]
	if !options.IsNull() && options.Kind() != value.Map {
		options = object().put("efSearch", options).done()
	}
	checkKeys(options, "efSearch", "filter", "groupBy", "groupSize", "maxDistance")
	q.EfSearch = positiveOption(options, "efSearch", 0)
	if filter := options.Get("filter"); !filter.IsNull() {
		q.Among = []value.RID{}
		for _, item := range functions.Items(filter) {
			q.Among = append(q.Among, functions.RIDOf(item))
		}
		slices.Sort(q.Among)
		q.Among = slices.Compact(q.Among)
	}
	var hits []vector.Hit
	if by := options.Get("groupBy"); by.IsNull() {
		hits = nearest(e, q)
	} else {
		hits = nearestGroups(e, q, strings.Split(functions.TextOf(by), "."), positiveOption(options, "groupSize", 1))
	}
	if most := options.Get("maxDistance"); most.Kind().IsNumber() {
		hits = slices.DeleteFunc(hits, func(hit vector.Hit) bool { return hit.Distance > float32(most.Float()) })
	} else if !most.IsNull() {
		invalid("the option maxDistance of a vector search must be a number, but is %s", most.Quoted())
	}
	rows := make([]val, len(hits))
	for i, hit := range hits {
		rows[i] = describeHit(e, hit)
	}
	return rows
}

func describeHit(e *env, hit vector.Hit) val {
	var buffer [16]value.Field
	row := e.View.AppendRow(buffer[:0], hit.RID)
	entries := append(make([]value.Entry, 0, len(row)+3), value.Entry{Key: "record", Value: value.OfRecord(hit.RID)})
	for _, field := range row {
		if key := field.Name.String(); !field.Name.IsHidden() && key != "record" && key != "distance" {
			entries = append(entries, value.Entry{Key: key, Value: field.Value})
		}
	}
	return value.OfMap(append(entries, value.Entry{Key: "@rid", Value: value.OfLink(hit.RID)},
		value.Entry{Key: "@type", Value: str(e.View.TypeOf(hit.RID).Name)}, value.Entry{Key: "distance", Value: value.OfFloat32(hit.Distance)}))
}

// nearestGroups returns up to size hits for each of the K nearest values of a property. It asks for more and more hits
// until it has K groups, but not without end for their further members, which may not exist.
func nearestGroups(e *env, q core.VectorQuery, path []string, size int) (kept []vector.Hit) {
	const patience = 64
	groups := q.K
	for q.K *= size; ; q.K *= 4 {
		hits, members := nearest(e, q), map[string]int{}
		kept = kept[:0]
		for _, hit := range hits {
			v := e.View.Get(hit.RID, value.NameOf(path[0]))
			for _, key := range path[1:] {
				v = v.Get(key)
			}
			if key := string(value.AppendKey(nil, v.OrNull())); members[key] < size && (members[key] > 0 || len(members) < groups) {
				members[key]++
				kept = append(kept, hit)
			}
		}
		if len(hits) < q.K || len(kept) == groups*size || len(members) == groups && q.K >= patience*groups*size {
			return kept
		}
	}
}
