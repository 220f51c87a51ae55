package core

import (
	"cmp"
	"slices"
	"strings"

	"arcadedb/core/catalog"
)

// TypeOfLabels returns the vertex type that has exactly these labels, creating it and them if need be.
func (tx *Tx) TypeOfLabels(labels []string) *catalog.Type {
	var types []*catalog.Type
	for _, label := range slices.Compact(slices.Sorted(slices.Values(labels))) {
		types = append(types, tx.EnsureLabel(label, catalog.Vertex))
	}
	var names []string
	var parents []catalog.TypeID
	for _, t := range types {
		if !slices.ContainsFunc(types, func(other *catalog.Type) bool { return other.ID != t.ID && other.Is(t.ID) }) {
			names, parents = append(names, t.Name), append(parents, t.ID)
		}
	}
	name := cmp.Or(strings.Join(names, catalog.LabelSeparator), catalog.NoLabel)
	if tx.Catalog().Find(name) == nil {
		return tx.CreateType(name, catalog.Vertex, parents...)
	}
	return tx.EnsureType(name, catalog.Vertex)
}

// EnsureLabel is EnsureType for a label or a relationship's type.
func (tx *Tx) EnsureLabel(name string, kind catalog.Kind) *catalog.Type {
	return tx.EnsureType(tx.Catalog().StoredName(name, kind), kind)
}
