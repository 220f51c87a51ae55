// Package catalog describes the schema: types, their properties and their indexes.
//
// A Catalog is immutable. A change returns a new one, so a snapshot holds its schema by one pointer, and a cached
// plan is valid for as long as that pointer is the current one.
package catalog

import (
	"reflect"
	"slices"
	"strings"

	"arcadedb/core/value"
	"arcadedb/core/wire"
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
	// Lightweight says that an edge type's records may have no properties.
	Lightweight bool     `json:"lightweight,omitempty"`
	Aliases     []string `json:"aliases,omitempty"`
	Custom      Custom   `json:"custom,omitempty"`
	// FirstBucket is the name of the type's own bucket, if it was given one. Selection is only recorded.
	FirstBucket string `json:"firstBucket,omitempty"`
	Selection   string `json:"selection,omitempty"`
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
	// Formula, in place of Default, is an SQL expression that gives each new record its own.
	Formula string `json:"formula,omitempty"`
	// The rest is only recorded.
	Hidden      bool   `json:"hidden,omitempty"`
	External    bool   `json:"external,omitempty"`
	Compression string `json:"compression,omitempty"`
	Custom      Custom `json:"custom,omitempty"`
}

// HasDefault reports whether new records that lack the property are given a value.
func (p *Property) HasDefault() bool { return p.Default != nil || p.Formula != "" }

var sqlEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// DefaultText returns the default as an SQL expression, or "" if there is none.
func (p *Property) DefaultText() string {
	if p.Default == nil {
		return p.Formula
	} else if kind := p.Type.Converter("").Kind; kind.IsNumber() || kind == value.Bool {
		return *p.Default
	}
	return "'" + sqlEscaper.Replace(*p.Default) + "'"
}

// Custom is a map of the user's own about a type or a property, encoded so that its values keep their kinds.
type Custom []byte

// Map returns the values.
func (c Custom) Map() value.Value {
	if len(c) == 0 {
		return value.OfMap(nil)
	}
	return value.Read(&wire.Reader{Data: c})
}

// With returns the map with some entries set, or removed where they are null.
func (c Custom) With(changes ...value.Entry) Custom {
	entries := slices.Clone(c.Map().Map())
	for _, change := range changes {
		entries = value.Put(entries, change.Key, change.Value)
	}
	if entries = slices.DeleteFunc(entries, func(entry value.Entry) bool { return entry.Value.IsNull() }); len(entries) == 0 {
		return nil
	}
	return value.Append(nil, value.Storable(value.OfMap(entries)))
}

// Same reports whether two properties are declared alike.
func (p *Property) Same(other *Property) bool { return reflect.DeepEqual(p, other) }
