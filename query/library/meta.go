package library

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

var graphKinds = []catalog.Kind{catalog.Vertex, catalog.Edge}

func metaProcedures() []*functions.Procedure {
	const (
		usageColumns = " propertyName STRING, propertyTypes LIST, mandatory BOOLEAN"
		ofNodes      = "(config MAP={}) nodeType STRING, nodeLabels LIST," + usageColumns
		ofEdges      = "(config MAP={}) relType STRING," + usageColumns
		aboutNodes   = "Yields the properties that the nodes with each set of labels have."
		aboutEdges   = "Yields the properties that the relationships of each type have."
		aboutGraph   = "Yields a map for each label, and for each type of relationship between two labels."
	)
	names := func(kind catalog.Kind) func(*functions.Call, []val, emit) {
		return func(c *functions.Call, _ []val, yield emit) {
			for _, t := range inUse(c.View, kind) {
				yield(str(t.Label()))
			}
		}
	}
	return []*functions.Procedure{
		procedure("db.labels() label STRING", "Yields the labels that are in use.", names(catalog.Vertex)),
		procedure("db.relationshipTypes() relationshipType STRING", "Yields the relationship types that are in use.", names(catalog.Edge)),
		procedure("db.propertyKeys() propertyKey STRING", "Yields the names of the properties of nodes and relationships.", func(c *functions.Call, _ []val, yield emit) {
			for _, name := range propertyKeys(c.Env) {
				yield(str(name))
			}
		}),
		procedure("db.schema() name STRING, type STRING, properties LIST", "Yields each label and relationship type, with its properties.",
			func(c *functions.Call, _ []val, yield emit) {
				for _, t := range slices.Concat(inUse(c.View, catalog.Vertex), inUse(c.View, catalog.Edge)) {
					yield(str(t.Label()), str(entityName(t)), value.OfStrings(propertyNames(c.Env, t)))
				}
			}),
		procedure("db.schema.visualization() nodes LIST, relationships LIST", aboutGraph, schemaGraph),
		procedure("meta.graph() nodes LIST, relationships LIST", aboutGraph, schemaGraph),
		procedure("db.schema.joins() type STRING, source STRING, target STRING, count INTEGER",
			"Counts the edges of each type by the types of their ends. No type stands for its subtypes.", joins),
		procedure("db.schema.nodeTypeProperties"+ofNodes, aboutNodes, typeProperties(catalog.Vertex, asPattern)),
		procedure("db.schema.relTypeProperties"+ofEdges, aboutEdges, typeProperties(catalog.Edge, asPattern)),
		procedure("apoc.meta.nodeTypeProperties"+ofNodes, aboutNodes, typeProperties(catalog.Vertex, asPattern)),
		procedure("apoc.meta.relTypeProperties"+ofEdges, aboutEdges, typeProperties(catalog.Edge, asPattern)),
		procedure("meta.nodeTypeProperties"+ofNodes, aboutNodes, typeProperties(catalog.Vertex, asName)),
		procedure("meta.relTypeProperties"+ofEdges, aboutEdges, typeProperties(catalog.Edge, asName)),
		procedure("meta.stats() labelCount INTEGER, relTypeCount INTEGER, propertyKeyCount INTEGER, nodeCount INTEGER, relCount INTEGER, "+
			"labels MAP, relTypes MAP, relTypesCount MAP, stats MAP, value MAP", "Counts the nodes and relationships, by label and type.", stats),
		procedure("meta.schema() value MAP", "Lists the labels and relationship types, with their properties.", listSchema),
		procedure("apoc.meta.schema(config MAP={}) value MAP", "Maps each label and relationship type to its count, properties and relationships.", mapSchema),
	}
}

func entityName(t *catalog.Type) string {
	if t.Kind == catalog.Edge {
		return "relationship"
	}
	return "node"
}

func propertyKeys(e *env) []string {
	roots := slices.DeleteFunc(graphTypes(e.View),
		func(t *catalog.Type) bool { return len(t.Parents) > 0 && len(t.Properties)+len(t.Indexes) == 0 })
	return propertyNames(e, roots...)
}

func asName(t *catalog.Type) string { return t.Label() }

func asPattern(t *catalog.Type) (pattern string) {
	if t.Kind == catalog.Edge {
		return ":`" + t.Label() + "`"
	}
	for _, label := range slices.Sorted(slices.Values(t.Labels)) {
		pattern += ":`" + label + "`"
	}
	return pattern
}

// storedTypeName spells a value's type as Neo4j's store does.
func storedTypeName(c *catalog.Catalog, v val) string {
	if items := v.List(); len(items) > 0 && items[0].Kind() != value.List {
		return storedTypeName(c, items[0]) + "Array"
	}
	return strings.NewReplacer("Integer", "Long", "Float", "Double", "Zoned", "", "Datetime", "DateTime", "Bytes", "ByteArray").
		Replace(upperCamel(c.TypeNameOf(v)))
}

func (u *usage) typeNames(c *catalog.Catalog, name func(*catalog.Catalog, val) string) (names []string) {
	for _, sample := range u.samples {
		names = append(names, name(c, sample))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func typeProperties(kind catalog.Kind, spell func(*catalog.Type) string) func(*functions.Call, []val, emit) {
	return func(c *functions.Call, a []val, yield emit) {
		checkKeys(a[0], "sample") // every record is read
		for _, t := range typesOfKind(c.View, kind) {
			head, count, used := []val{str(spell(t))}, ownCount(c.View, t), surveyProperties(c.Env, t, true)
			if kind == catalog.Vertex {
				head = append(head, value.OfStrings(t.Labels))
			}
			for _, name := range slices.Sorted(maps.Keys(used)) {
				types := value.OfStrings(used[name].typeNames(c.View.Catalog(), storedTypeName))
				yield(append(slices.Clip(head), str(name), types, value.OfBool(used[name].records == count))...)
			}
			if count > 0 && len(used) == 0 {
				yield(append(head, value.Nil, value.Nil, value.OfBool(false))...)
			}
		}
	}
}

func outline(e *env, t *catalog.Type) val {
	return object().put("name", str(t.Label())).put("count", value.OfInt(e.View.Count(t))).put("properties", value.OfStrings(propertyNames(e, t))).done()
}

func schemaGraph(c *functions.Call, _ []val, yield emit) {
	var nodes, edges []val
	for _, t := range inUse(c.View, catalog.Vertex) {
		nodes = append(nodes, virtualNode([]string{t.Label()}, outline(c.Env, t)))
	}
	for _, t := range inUse(c.View, catalog.Edge) {
		for _, each := range surveyConnections(c.Env, t) {
			if each.from != "" && each.to != "" {
				about := object().put("type", str(t.Label())).put("count", value.OfInt(each.edges)).done()
				edges = append(edges, virtualRelationship(str(each.from), t.Label(), about, str(each.to)))
			}
		}
	}
	yield(list(nodes...), list(edges...))
}

func joins(c *functions.Call, _ []val, yield emit) {
	for _, t := range typesOfKind(c.View, catalog.Edge) {
		counts := surveyJoins(c.Env, t)
		for _, ends := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]*catalog.Type) int {
			return cmp.Or(cmp.Compare(a[0].Name, b[0].Name), cmp.Compare(a[1].Name, b[1].Name))
		}) {
			yield(str(t.Name), str(ends[0].Name), str(ends[1].Name), value.OfInt(counts[ends]))
		}
	}
}

func listSchema(c *functions.Call, _ []val, yield emit) {
	var outlines [2][]val
	for i, kind := range graphKinds {
		for _, t := range inUse(c.View, kind) {
			outlines[i] = append(outlines[i], outline(c.Env, t))
		}
	}
	yield(object().put("nodeLabels", list(outlines[0]...)).put("relationshipTypes", list(outlines[1]...)).done())
}

func stats(c *functions.Call, _ []val, yield emit) {
	var totals [2]int64
	var counts [2]mapping
	for i, kind := range graphKinds {
		for _, t := range typesOfKind(c.View, kind) {
			totals[i] += ownCount(c.View, t)
		}
		for _, t := range inUse(c.View, kind) {
			counts[i].put(t.Label(), value.OfInt(c.View.Count(t)))
		}
	}
	patterns := object()
	for _, t := range inUse(c.View, catalog.Edge) {
		for _, each := range surveyConnections(c.Env, t) {
			if each.from == "" || each.to == "" {
				patterns.put(strings.ReplaceAll("(:"+each.from+")-[:"+t.Label()+"]->(:"+each.to+")", "(:)", "()"), value.OfInt(each.edges))
			}
		}
	}
	all := object().put("labelCount", value.OfInt(len(counts[0].entries))).put("relTypeCount", value.OfInt(len(counts[1].entries))).
		put("propertyKeyCount", value.OfInt(len(propertyKeys(c.Env)))).put("nodeCount", value.OfInt(totals[0])).put("relCount", value.OfInt(totals[1])).
		put("labels", counts[0].done()).put("relTypes", patterns.done()).done()
	// The columns are APOC's, and the last is ArcadeDB's.
	yield(append(mapValues(nil, []val{all, value.Nil}).List(), counts[1].done(), all, copyOf(all).put("relTypes", counts[1].done()).done())...)
}

func mapSchema(c *functions.Call, a []val, yield emit) {
	checkKeys(a[0], "sample", "maxRels") // every record is read
	schema, around := object(), map[string]*mapping{}
	for _, t := range inUse(c.View, catalog.Vertex) {
		around[t.Label()] = object()
	}
	for _, t := range inUse(c.View, catalog.Edge) {
		connections := surveyConnections(c.Env, t)
		for _, direction := range []string{"in", "out"} { // a label with both is shown with the second
			others := map[string][]string{}
			for _, each := range slices.Backward(connections) { // so that the total, whose far end is "", comes last
				if direction == "in" {
					each.from, each.to = each.to, each.from
				}
				if each.to != "" {
					others[each.from] = append([]string{each.to}, others[each.from]...)
				} else if each.from != "" {
					around[each.from].put(t.Label(), object().put("direction", str(direction)).put("count", value.OfInt(each.edges)).
						put("labels", value.OfStrings(others[each.from])).done())
				}
			}
		}
	}
	for _, t := range slices.Concat(inUse(c.View, catalog.Vertex), inUse(c.View, catalog.Edge)) {
		about := object().put("type", str(entityName(t))).put("count", value.OfInt(c.View.Count(t))).put("properties", describeProperties(c.Env, t))
		if t.Kind == catalog.Vertex {
			about.put("relationships", around[t.Label()].done())
		}
		schema.put(t.Label(), about.done())
	}
	yield(schema.done())
}

func describeProperties(e *env, t *catalog.Type) val {
	described, used := object(), surveyFamily(e, t, true)
	for _, name := range slices.Sorted(maps.Keys(used)) {
		indexed, unique := false, false
		for _, ix := range t.AllIndexes {
			indexed = indexed || slices.Contains(ix.Properties, name)
			unique = unique || ix.Unique && slices.Equal(ix.Properties, []string{name})
		}
		required := slices.ContainsFunc(t.Demands, func(d catalog.Demand) bool { return d.Type == nil && d.Column.String() == name })
		types := strings.Join(used[name].typeNames(e.View.Catalog(), (*catalog.Catalog).TypeNameOf), " | ")
		described.put(name, object().put("type", str(types)).put("indexed", value.OfBool(indexed)).put("unique", value.OfBool(unique)).
			put("existence", value.OfBool(required)).done())
	}
	return described.done()
}
