package library

import (
	"math"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func elementFunctions() []*functions.Function {
	degree := func(name, description string, d functions.Direction) *functions.Function {
		return function(name+`(node NODE, types ANY="") INTEGER`, description, func(e *env, a []val) val {
			total := 0
			parseRoutes(e.View.Catalog(), a[1], d).degrees(e.View, a[0].RID(), func(_ int32, edges int) { total += edges })
			return value.OfInt(total)
		})
	}
	return []*functions.Function{
		degree("node.degree", "Counts a node's relationships, or those that a filter such as KNOWS>|<LIKES names.", functions.Both),
		degree("node.degree.in", "Counts the relationships that end at a node.", functions.In),
		degree("node.degree.out", "Counts the relationships that start at a node.", functions.Out),
		function(`node.relationship.exists(node NODE, types ANY="", direction STRING="BOTH") BOOLEAN`, "Tells whether a node has a relationship of some types.",
			func(e *env, a []val) val {
				return value.OfBool(len(typesAt(e.View, a[0], a[1], directionOf(a[2].Text()))) > 0)
			}),
		function(`node.relationship.types(node NODE, filter STRING="") LIST`, "Lists the types of a node's relationships, by a direction or a filter.",
			func(e *env, a []val) val {
				if d, is := directions[strings.ToUpper(a[1].Text())]; is {
					return value.OfStrings(typesAt(e.View, a[0], value.Nil, d))
				}
				return value.OfStrings(typesAt(e.View, a[0], a[1], functions.Both))
			}),
		function("label.exists(node NODE, label STRING) BOOLEAN", "Tells whether a node has a label.",
			func(e *env, a []val) val {
				return value.OfBool(slices.Contains(typeOf(e.View, a[0]).Labels, a[1].Text()))
			}),
		alias("node.id", "Gives a node's RID as text.", standard("elementId")), alias("apoc.node.id", "Gives a node's id().", standard("id")),
		alias("rel.id", "Gives a relationship's RID as text.", standard("elementId")), alias("apoc.rel.id", "Gives a relationship's id().", standard("id")),
		alias("node.labels", "Lists a node's labels.", standard("labels")), alias("rel.type", "Gives a relationship's type.", standard("type")),
		alias("rel.startNode", "Gives the node that a relationship starts at.", standard("startNode")),
		alias("rel.endNode", "Gives the node that a relationship ends at.", standard("endNode")),
		function("create.vNode(labels LIST?, properties PROPERTIES={}) MAP", "Describes a node that is not stored, as a map.",
			func(_ *env, a []val) val { return virtualNode(texts(a[0]), a[1]) }),
		function("create.vRelationship(from ANY, type STRING, properties PROPERTIES?, to ANY) MAP", "Describes a relationship that is not stored, as a map.",
			func(_ *env, a []val) val { return virtualRelationship(a[0], a[1].Text(), a[2], a[3]) }),
	}
}

func virtualNode(labels []string, properties val) val {
	return copyOf(properties).put("_type", str("vNode")).put("_labels", value.OfStrings(labels)).done()
}

func virtualRelationship(from val, typeName string, properties, to val) val {
	return copyOf(properties).put("_type", str("vRelationship")).put("_relType", str(typeName)).put("_start", from).put("_end", to).done()
}

// typeOf returns the type of a record, which must exist.
func typeOf(view *core.View, record val) *catalog.Type {
	t := view.TypeOf(record.RID())
	if t == nil {
		panic(core.NotFound(record.RID()))
	}
	return t
}

func endsOf(view *core.View, edge value.RID) (from, to value.RID) {
	return view.Get(edge, value.OutColumn).RID(), view.Get(edge, value.InColumn).RID()
}

// records takes one or a list of records of a kind, or of their ids, and returns each once. Nulls are left out.
func records(view *core.View, given val, kind catalog.Kind) []val {
	return functions.Unique(functions.Mapped(present(functions.Items(given)), func(item val) val {
		if item.Kind() == value.Int {
			item = value.OfLink(value.RID(item.Word()))
		}
		record := value.OfRecord(functions.RIDOf(item))
		if t := typeOf(view, record); t.Kind != kind {
			invalid("%s is of the %s type %s, but only %s records can stand here", record.RID(), t.Kind, t.Name, kind)
		}
		return record
	}).List())
}

var directions = map[string]functions.Direction{
	"OUT": functions.Out, "OUTGOING": functions.Out, "IN": functions.In, "INCOMING": functions.In, "BOTH": functions.Both,
}

func directionOf(name string) functions.Direction {
	d, known := directions[strings.ToUpper(name)]
	if !known {
		invalid("the direction is IN, OUT or BOTH, not %q", name)
	}
	return d
}

// routes are the adjacency lists that a relationship filter names.
type routes []route

type route struct {
	bucket int32
	side   functions.Direction
}

// parseRoutes reads a filter such as KNOWS>|<LIKES|OWNS, or a list of its parts. A part with no name is any type.
func parseRoutes(c *catalog.Catalog, filter val, otherwise functions.Direction) (all routes) {
	for part := range strings.SplitSeq(strings.Join(texts(filter), "|"), "|") {
		checkNoSequence(part)
		d, names := otherwise, []string{strings.Trim(part, "<>:` ")}
		if in, out := strings.Contains(part, "<"), strings.Contains(part, ">"); in && !out {
			d = functions.In
		} else if out && !in {
			d = functions.Out
		}
		if names[0] == "" {
			names = nil
		}
		for _, bucket := range functions.EdgeBuckets(c, names) {
			for _, side := range []functions.Direction{functions.Out, functions.In} {
				if r := (route{bucket, side}); (d == side || d == functions.Both) && !slices.Contains(all, r) {
					all = append(all, r)
				}
			}
		}
	}
	return all
}

func checkNoSequence(filter string) {
	if strings.Contains(filter, ",") {
		fault.Raise(fault.Unsupported, "sequences of filters, such as %q, are not supported; alternatives are joined by |", filter)
	}
}

// seek is Cursor.SeekUpTo on a node's list.
func (r route) seek(view *core.View, cursor *table.Cursor, node value.RID, most int) int {
	keys := index.Exactly(index.Key{Word: int64(node)})
	view.Rows(&cursor.Rows, r.bucket)
	return cursor.SeekUpTo(&index.Adjacency[r.side], &keys, most)
}

func (all routes) degrees(view *core.View, node value.RID, fn func(bucket int32, edges int)) {
	var cursor table.Cursor
	for _, r := range all {
		r.seek(view, &cursor, node, math.MaxInt)
		fn(r.bucket, cursor.Degree())
	}
}

// each calls fn with every edge of a node, a loop only once, and its far end. fn may not use the cursor.
func (all routes) each(view *core.View, cursor *table.Cursor, node value.RID, fn func(edge, other value.RID)) {
	var edges, others []int64
	for _, r := range all {
		edges, others = edges[:0], others[:0]
		cursor.Next(r.seek(view, cursor, node, math.MaxInt), &edges, &others)
		for i, edge := range edges {
			if others[i] != int64(node) || r.side == functions.Out || !slices.Contains(all, route{r.bucket, functions.Out}) {
				fn(value.RID(edge), value.RID(others[i]))
			}
		}
	}
}

func typesAt(view *core.View, node, filter val, d functions.Direction) (names []string) {
	parseRoutes(view.Catalog(), filter, d).degrees(view, node.RID(), func(bucket int32, edges int) {
		if name := view.Catalog().Type(bucket).Label(); edges > 0 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	})
	return names
}
