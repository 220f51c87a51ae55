package parquet

import (
	"slices"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"arcadedb/core/value"
)

type shape uint8

const (
	scalar shape = iota
	structure
	list
	mapping // a list of structures, each a key and a value
)

// node is a field of the schema, without the wrappers that Parquet puts around lists and maps.
type node struct {
	name  string
	shape shape
	// The leaf columns beneath it are those from first up to end.
	first, end int
	// present is the definition level from which it is not null. A list has items from the next level on.
	present int16
	// repeats is the repetition level of a list's further items.
	repeats  int16
	children []*node
	scalar   scalarType
}

// levels are the definition and repetition levels at some place in the schema, and how deep that is.
type levels struct {
	definition, repetition int16
	depth                  int
}

type schemaReader struct{ leaves int }

func readSchema(s *schema.Schema) (names []string, fields []*node) {
	fields = new(schemaReader).fields(s.Root(), levels{})
	for _, field := range fields {
		names = append(names, field.name)
	}
	return names, fields
}

func (r *schemaReader) fields(group *schema.GroupNode, at levels) (fields []*node) {
	for i := range group.NumFields() {
		fields = append(fields, r.field(group.Field(i), at))
	}
	return fields
}

func (r *schemaReader) field(n schema.Node, at levels) *node {
	switch n.RepetitionType() {
	case pq.Repetitions.Repeated:
		return r.list(n.Name(), at, func(inside levels) *node { return r.content(n, inside) })
	case pq.Repetitions.Optional:
		at.definition++
	}
	return r.content(n, at)
}

func (r *schemaReader) list(name string, at levels, item func(levels) *node) *node {
	child := item(levels{at.definition + 1, at.repetition + 1, at.depth + 1})
	return &node{name: name, shape: list, first: child.first, end: child.end, present: at.definition,
		repeats: at.repetition + 1, children: []*node{child}}
}

// content reads a field whose own repetition is counted in the levels already.
func (r *schemaReader) content(n schema.Node, at levels) *node {
	at.depth++
	value.CheckDepth(at.depth)
	result := &node{name: n.Name(), first: r.leaves, present: at.definition}
	group, isGroup := n.(*schema.GroupNode)
	switch {
	case !isGroup:
		result.scalar = scalarOf(n.(*schema.PrimitiveNode))
		r.leaves++
	case isCollection(group):
		return r.collection(group, at)
	default:
		result.shape, result.children = structure, r.fields(group, at)
	}
	result.end = r.leaves
	return result
}

func isCollection(group *schema.GroupNode) bool {
	marks := []schema.ConvertedType{schema.ConvertedTypes.List, schema.ConvertedTypes.Map, schema.ConvertedTypes.MapKeyValue}
	return slices.Contains(marks, group.ConvertedType()) && group.NumFields() == 1 &&
		group.Field(0).RepetitionType() == pq.Repetitions.Repeated
}

// collection also reads the lists of older writers, whose repeated field is the item and not a wrapper around it.
func (r *schemaReader) collection(group *schema.GroupNode, at levels) *node {
	repeated := group.Field(0)
	result := r.list(group.Name(), at, func(inside levels) *node {
		if wrapper, is := repeated.(*schema.GroupNode); is && wrapper.NumFields() == 1 &&
			wrapper.Name() != "array" && wrapper.Name() != group.Name()+"_tuple" {
			return r.field(wrapper.Field(0), inside)
		}
		return r.content(repeated, inside)
	})
	if group.ConvertedType() != schema.ConvertedTypes.List && len(result.children[0].children) == 2 {
		result.shape = mapping
	}
	return result
}

// eachLeaf visits the scalars beneath a node, in the order of their columns.
func (n *node) eachLeaf(visit func(*node)) {
	if n.shape == scalar {
		visit(n)
	}
	for _, child := range n.children {
		child.eachLeaf(visit)
	}
}
