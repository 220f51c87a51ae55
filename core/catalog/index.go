package catalog

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"arcadedb/core/index"
	"arcadedb/core/text"
	"arcadedb/core/value"
	"arcadedb/core/vector"
)

// NullStrategy is what an index does with null. By default it leaves out the rows that have nothing else.
type NullStrategy string

// The other strategies. NullsIndexed differs from the default only when the index is listed.
const (
	NullsRefused NullStrategy = "ERROR"
	NullsIndexed NullStrategy = "INDEX"
)

// IndexKind is an index's structure, by its name in ArcadeDB's schema.
type IndexKind string

// The kinds of index.
const (
	Ordered  IndexKind = "LSM_TREE"
	Hash     IndexKind = "HASH"
	FullText IndexKind = "FULL_TEXT"
	Vector   IndexKind = "LSM_VECTOR"
)

// IndexDef is a declared index. It covers the type's subtypes too.
type IndexDef struct {
	ID     index.ID  `json:"id"`
	Name   string    `json:"name"`
	Kind   IndexKind `json:"kind"`
	Unique bool      `json:"unique,omitempty"`
	// Properties spells each column as ArcadeDB does: "name", "address.city", "tags by item" or "@out".
	Properties []string `json:"properties"`
	// Parts is nil if the key is the values of the properties, as they are.
	Parts []index.Part `json:"parts,omitempty"`
	Nulls NullStrategy `json:"nulls,omitempty"`
	// Vector is there for an index of that kind, and for no other.
	Vector *vector.Settings `json:"vector,omitempty"`
	// Form is TEXT or POINT for an ordered index that Cypher asked for by that word.
	Form string `json:"form,omitempty"`
	// Also names the other labels of a full-text index.
	Also []string `json:"also,omitempty"`
	// Analysis is the METADATA of a full-text index.
	Analysis map[string]string `json:"analysis,omitempty"`
}

// Same reports whether two definitions ask for the same index, whatever their names.
func (d *IndexDef) Same(other *IndexDef) bool {
	return d.Kind == other.Kind && d.Unique == other.Unique && d.Form == other.Form && d.Nulls == other.Nulls &&
		slices.EqualFunc(d.Parts, other.Parts, index.Part.Same) && reflect.DeepEqual(d.Vector, other.Vector) &&
		slices.Equal(d.Properties, other.Properties) && slices.Equal(d.Also, other.Also) && maps.Equal(d.Analysis, other.Analysis)
}

func suffixOf(part index.Part) (suffix string) {
	for _, key := range part.Path {
		suffix += "." + key
	}
	if part.By != "" {
		suffix += " by " + string(part.By)
	}
	return suffix
}

// AddColumn adds a part of a property to the key.
func (d *IndexDef) AddColumn(property string, part index.Part) {
	if d.Parts != nil || !part.Same(index.Part{}) {
		d.Parts = append(append(d.Parts, make([]index.Part, len(d.Properties)-len(d.Parts))...), part)
	}
	d.Properties = append(d.Properties, property+suffixOf(part))
}

// AddSpelled adds a column as Properties spells it. Dots lead into a property only if that is declared and the whole is not.
func (d *IndexDef) AddSpelled(spelling string, ignoreCase bool, declared func(property string) bool) {
	part := index.Part{IgnoreCase: ignoreCase}
	for _, by := range [...]index.By{index.ByItem, index.ByKey, index.ByValue} {
		if rest, found := strings.CutSuffix(spelling, suffixOf(index.Part{By: by})); found && part.By == "" && !declared(spelling) {
			spelling, part.By = rest, by
		}
	}
	if path := strings.Split(spelling, "."); !declared(spelling) && declared(path[0]) {
		spelling, part.Path = path[0], path[1:]
	}
	d.AddColumn(spelling, part)
}

// Part returns that of a column.
func (d *IndexDef) Part(column int) index.Part {
	if d.Parts == nil {
		return index.Part{}
	}
	return d.Parts[column]
}

// Sources returns the property that each column comes from.
func (d *IndexDef) Sources() []string {
	sources := slices.Clone(d.Properties)
	for i, part := range d.Parts {
		sources[i] = strings.TrimSuffix(sources[i], suffixOf(part))
	}
	return sources
}

// DefaultName returns the name that the index has on a type, unless it is given one.
func (d *IndexDef) DefaultName(typeName string) string {
	columns := d.Sources()
	for i, part := range d.Parts {
		columns[i] += strings.Replace(suffixOf(part), " by ", "by", 1)
	}
	return IndexName(typeName, columns)
}

// EdgeEnds are the names by which an index of an edge type has the two vertices.
var EdgeEnds = []string{"@out", "@in"}

// ColumnOf returns the column that holds what an index of the type names.
func (d *Definition) ColumnOf(property string) value.Name {
	if at := slices.Index(EdgeEnds, property); at >= 0 && d.Kind == Edge {
		return index.Adjacency[at].Columns[0]
	}
	return value.NameOf(property)
}

// UniqueEnds returns the place among Indexes of one that allows one edge at most from a vertex to another, or -1.
func (d *Definition) UniqueEnds() int {
	return slices.IndexFunc(d.Indexes, func(ix IndexDef) bool { return ix.Unique && slices.Equal(ix.Properties, EdgeEnds) })
}

func (d *Definition) resolveIndex(def *IndexDef) *Index {
	ix := &Index{IndexDef: def, Owner: d.ID, Owned: d.constrains(def.Name)}
	ix.Spec = index.Spec{ID: ix.ID, Hashed: ix.Kind == Hash, Parts: def.Parts, Vector: def.Vector}
	if def.Kind == FullText {
		ix.Spec.Text = &index.Text{Settings: text.Configure(def.Analysis, def.Sources())}
	}
	for _, name := range def.Sources() {
		ix.Spec.Columns = append(ix.Spec.Columns, d.ColumnOf(name))
	}
	return ix
}

// IsPlain reports whether the index finds records by whole values of their properties.
func (ix *Index) IsPlain() bool {
	return ix.Kind != FullText && ix.Kind != Vector && !ix.Spec.IsDerived() && !slices.ContainsFunc(ix.Spec.Columns, value.Name.IsHidden)
}

// Orders reports whether one of the index's columns has a property's values, in their order.
func (ix *Index) Orders(column int, property string) bool {
	return ix.Kind == Ordered && ix.IsPlain() && ix.Properties[column] == property && !ix.Part(column).IgnoreCase
}

// Demands returns what a vector index, or one that refuses null, asks of each record.
func (ix *Index) Demands() (demands []Demand) {
	if ix.Vector != nil {
		demands = append(demands, Demand{&Constraint{Name: ix.Name, Kind: Typed, Properties: ix.Properties, Vector: ix.Vector}, ix.Spec.Columns[0]})
	}
	for i := 0; ix.Nulls == NullsRefused && i < len(ix.Spec.Columns); i++ {
		demands = append(demands, Demand{&Constraint{Name: ix.Name, Kind: Exists, Properties: ix.Properties}, ix.Spec.Columns[i]})
	}
	return demands
}

// Matching is how a type's indexes widen SQL's equality on a property.
type Matching struct{ IgnoresCase, ByItem bool }

// Matching returns that of a property.
func (t *Type) Matching(name value.Name) (m Matching) {
	for _, ix := range t.AllIndexes {
		for i, part := range ix.Parts {
			if ix.Spec.Columns[i] == name && len(part.Path) == 0 && (part.By == "" || part.By == index.ByItem) && ix.Kind != FullText {
				m.IgnoresCase, m.ByItem = m.IgnoresCase || part.IgnoreCase, m.ByItem || part.By != ""
			}
		}
	}
	return m
}

// MayWiden reports false if no type has a Matching for a property.
func (c *Catalog) MayWiden(name value.Name) bool {
	c.link()
	return len(c.widened) > 0 && c.widened[name]
}
