package functions

import (
	"cmp"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/value"
)

// IsTyped returns the test of whether a value is of a type. It is never null.
func IsTyped(t *catalog.ValueType) *Function {
	return &Function{Name: "IS TYPED " + t.String(), Least: 1, Most: 1, Gives: Boolean, Call: func(env *Env, args []value.Value) value.Value {
		return value.OfBool(t.Matches(env.View.Catalog(), args[0]))
	}}
}

// ValueType is Cypher's valueType().
var ValueType = &Function{
	Name: "valueType", Description: "Names the narrowest type that a value is of.", Least: 1, Most: 1, Gives: String,
	Call: func(env *Env, args []value.Value) value.Value {
		return value.OfString(narrowest(env.View.Catalog(), args, 0).String())
	},
}

// typeOrder is the order in which the members of a union are named.
var typeOrder = []string{"BOOLEAN", "STRING", "INTEGER", "FLOAT", "DATE", "LOCAL TIME", "ZONED TIME", "LOCAL DATETIME",
	"ZONED DATETIME", "DURATION", "POINT", "BYTES", "NODE", "RELATIONSHIP", "MAP", catalog.ListType, "PATH"}

// narrowest returns the narrowest type that all the values are of. The lists among them share one member of a union.
func narrowest(c *catalog.Catalog, values []value.Value, depth int) *catalog.ValueType {
	value.CheckDepth(depth)
	notNull := !slices.ContainsFunc(values, value.Value.IsNull)
	var members []catalog.ValueType
	for _, v := range values {
		name := c.TypeNameOf(v)
		if v.IsNull() || slices.ContainsFunc(members, func(known catalog.ValueType) bool { return known.Name == name }) {
			continue
		}
		member := catalog.ValueType{Name: name, NotNull: notNull}
		if name == catalog.ListType {
			var items []value.Value
			for _, list := range values {
				items = append(items, list.List()...)
			}
			member.Of = []catalog.ValueType{*narrowest(c, items, depth+1)}
		}
		members = append(members, member)
	}
	switch {
	case len(values) == 0:
		return &catalog.ValueType{Name: catalog.NothingType}
	case len(members) == 0:
		return &catalog.ValueType{Name: catalog.NullType}
	}
	slices.SortFunc(members, func(a, b catalog.ValueType) int {
		return cmp.Compare(slices.Index(typeOrder, a.Name), slices.Index(typeOrder, b.Name))
	})
	return &catalog.ValueType{Name: catalog.UnionType, Of: members}
}
