package catalog

import (
	"math"
	"slices"
	"strings"

	"arcadedb/core/value"
)

// ValueType is one of Cypher's types, as IS TYPED tests it and a constraint requires it. Unlike a property's data
// type it converts nothing.
type ValueType struct {
	// Name is that of TypeNameOf, a number's with its width, or one of the constants below.
	Name    string `json:"name"`
	NotNull bool   `json:"notNull,omitempty"`
	// Of holds the members of a union, or the one type of a list's items.
	Of []ValueType `json:"of,omitempty"`
}

// The names of the types that are not simply a kind of value.
const (
	AnyType      = "ANY"
	PropertyType = "PROPERTY VALUE"
	NothingType  = "NOTHING"
	NullType     = "NULL"
	ListType     = "LIST"
	UnionType    = "UNION"
)

var (
	kindTypes = map[value.Kind]string{
		value.Absent: NullType, value.Null: NullType, value.Bool: "BOOLEAN", value.Int: "INTEGER", value.Float: "FLOAT",
		value.Float32: "FLOAT", value.Decimal: "FLOAT", value.String: "STRING", value.Bytes: "BYTES", value.Date: "DATE",
		value.DateTime: "LOCAL DATETIME", value.Zoned: "ZONED DATETIME", value.List: ListType, value.Map: "MAP", value.Path: "PATH",
		value.FineDateTime: "LOCAL DATETIME", value.FineZoned: "ZONED DATETIME", value.LocalTime: "LOCAL TIME",
		value.ZonedTime: "ZONED TIME", value.Duration: "DURATION",
	}
	integerWidths = map[string]int{"INTEGER8": 8, "INTEGER16": 16, "INTEGER32": 32}
)

// TypeNameOf returns the name of a value's type, without that of a list's items.
func (c *Catalog) TypeNameOf(v value.Value) string {
	if !v.Kind().IsRID() {
		return kindTypes[v.Kind()]
	} else if c.KindOf(v.RID().Bucket()) == Edge {
		return "RELATIONSHIP"
	}
	return "NODE"
}

// Matches reports whether a value is of the type. A number is of every width whose range holds it.
func (t *ValueType) Matches(c *Catalog, v value.Value) bool {
	switch {
	case t.Name == UnionType:
		return (!t.NotNull || !v.IsNull()) && slices.ContainsFunc(t.Of, func(member ValueType) bool { return member.Matches(c, v) })
	case v.IsNull():
		return !t.NotNull && t.Name != NothingType
	case t.Name == AnyType:
		return true
	case t.Name == PropertyType:
		return isPlain(v) || v.Kind() == value.List && !slices.ContainsFunc(v.List(), func(item value.Value) bool { return !isPlain(item) })
	case t.Name == ListType && len(t.Of) > 0:
		return v.Kind() == value.List && !slices.ContainsFunc(v.List(), func(item value.Value) bool { return !t.Of[0].Matches(c, item) })
	case t.Name == "FLOAT32":
		return v.Kind().IsFloat() && (!v.IsFinite() || math.Abs(v.Float()) <= math.MaxFloat32)
	case v.Kind() == value.Int && integerWidths[t.Name] > 0:
		sign := v.Word() >> (integerWidths[t.Name] - 1)
		return sign == 0 || sign == -1
	}
	return t.Name == c.TypeNameOf(v)
}

func isPlain(v value.Value) bool {
	kind := v.Kind()
	return !v.IsNull() && !kind.IsRID() && kind != value.List && kind != value.Map && kind != value.Path
}

func (t *ValueType) String() string {
	parts := make([]string, len(t.Of))
	for i := range t.Of {
		parts[i] = t.Of[i].String()
	}
	text, inner := t.Name, strings.Join(parts, " | ")
	switch {
	case t.Name == UnionType && !t.NotNull:
		return inner
	case t.Name == UnionType:
		text = AnyType + "<" + inner + ">"
	case inner != "":
		text += "<" + inner + ">"
	}
	if t.NotNull {
		text += " NOT NULL"
	}
	return text
}
