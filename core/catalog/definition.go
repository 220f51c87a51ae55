// Package catalog describes the schema: types, their properties and their indexes.
//
// A Catalog is immutable. A change returns a new one, so a snapshot holds its schema by one pointer, and a cached
// plan is valid for as long as that pointer is the current one.
package catalog

import (
	"reflect"
	"slices"

	"arcadedb/core/index"
	"arcadedb/core/value"
)

// TypeID identifies a type for good. It is also the number of the bucket that the type's new records go to.
type TypeID = int32

// Kind is what a type's records are.
type Kind string

// The kinds of type.
const (
	Document Kind = "document"
	Vertex   Kind = "vertex"
	Edge     Kind = "edge"
)

// Definition is what was declared for one type, without what it inherits. It is stored as JSON.
type Definition struct {
	ID          TypeID       `json:"id"`
	Name        string       `json:"name"`
	Kind        Kind         `json:"kind"`
	Parents     []TypeID     `json:"parents,omitempty"`
	Properties  []Property   `json:"properties,omitempty"`
	Indexes     []IndexDef   `json:"indexes,omitempty"`
	Constraints []Constraint `json:"constraints,omitempty"`
	// OneWay says that an edge type stores no incoming adjacency.
	OneWay bool `json:"oneWay,omitempty"`
	// Guests are the other buckets that hold records of the type, which were given it after they were made.
	Guests []int32 `json:"guests,omitempty"`

	rules []*Rule // one for each of Properties, carried from version to version
}

// Property is a declared property and its constraints.
type Property struct {
	Name      string         `json:"name"`
	Type      value.DataType `json:"type"`
	Of        value.DataType `json:"of,omitempty"`
	Mandatory bool           `json:"mandatory,omitempty"`
	NotNull   bool           `json:"notNull,omitempty"`
	ReadOnly  bool           `json:"readonly,omitempty"`
	// Min and Max bound a number or a time, and the length of anything else.
	Min    string `json:"min,omitempty"`
	Max    string `json:"max,omitempty"`
	Regexp string `json:"regexp,omitempty"`
	// Default is the text of a value for new records that lack the property, or nil.
	Default *string `json:"default,omitempty"`
}

// Same reports whether two properties are declared alike.
func (p *Property) Same(other *Property) bool { return reflect.DeepEqual(p, other) }

// IndexKind is an index's structure, by its name in ArcadeDB's schema.
type IndexKind string

// The kinds of index.
const (
	Ordered  IndexKind = "LSM_TREE"
	Hash     IndexKind = "HASH"
	FullText IndexKind = "FULL_TEXT" // recorded in the schema; it holds no entries
)

// IndexDef is a declared index. It covers the type's subtypes too.
type IndexDef struct {
	ID         index.ID  `json:"id"`
	Name       string    `json:"name"`
	Kind       IndexKind `json:"kind"`
	Unique     bool      `json:"unique,omitempty"`
	Properties []string  `json:"properties"`
	// Form is TEXT or POINT for an ordered index that Cypher asked for by that word.
	Form string `json:"form,omitempty"`
	// Also names the other labels of a full-text index.
	Also []string `json:"also,omitempty"`
}

// Same reports whether two definitions ask for the same index, whatever their names.
func (d *IndexDef) Same(other *IndexDef) bool {
	return d.Kind == other.Kind && d.Unique == other.Unique && d.Form == other.Form &&
		slices.Equal(d.Properties, other.Properties) && slices.Equal(d.Also, other.Also)
}
