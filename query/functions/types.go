package functions

import (
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/value"
)

// Type is a set of the types that Cypher tells apart. Null belongs to all of them.
type Type uint16

// The types. Any is the zero Type, so that what says nothing of its type may have any.
const (
	Any     Type = 0
	Boolean Type = 1 << (iota - 1)
	Integer
	Float
	String
	List
	Map
	Node
	Relationship
	Path
	Temporal
	Other

	Number = Integer | Float
	Entity = Node | Relationship
)

var typeNames = [...]string{"BOOLEAN", "INTEGER", "FLOAT", "STRING", "LIST", "MAP", "NODE", "RELATIONSHIP", "PATH", "TEMPORAL", "OTHER"}

func (t Type) String() string {
	var names []string
	for i, name := range typeNames {
		if t>>i&1 != 0 {
			names = append(names, name)
		}
	}
	if t == Any {
		return "ANY"
	}
	return strings.Join(names, " | ")
}

// Admits reports whether a value of the other type may be of this one.
func (t Type) Admits(other Type) bool { return t == Any || other == Any || t&other != 0 }

// Or returns the type of what is of either.
func (t Type) Or(other Type) Type {
	if t == Any || other == Any {
		return Any
	}
	return t | other
}

// TypeOfKind returns the type that values of a kind have.
func TypeOfKind(kind value.Kind) Type {
	switch {
	case kind <= value.Null:
		return Any
	case kind.IsTemporal():
		return Temporal
	case kind.IsRID():
		return Entity
	case kind.IsNumber() && kind != value.Int:
		return Float
	}
	if t, ok := plainTypes[kind]; ok {
		return t
	}
	return Other
}

var plainTypes = map[value.Kind]Type{
	value.Bool: Boolean, value.Int: Integer, value.String: String, value.List: List, value.Map: Map, value.Path: Path,
}

// TypeOf returns the type of a value.
func TypeOf(env *Env, v value.Value) Type {
	if !v.Kind().IsRID() {
		return TypeOfKind(v.Kind())
	} else if env.View.Catalog().KindOf(v.RID().Bucket()) == catalog.Edge {
		return Relationship
	}
	return Node
}
