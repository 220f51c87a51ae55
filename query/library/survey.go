package library

import (
	"cmp"
	"maps"
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// What follows reads the records, since Cypher declares nothing about them.

func typesOfKind(view *core.View, kind catalog.Kind) (types []*catalog.Type) {
	for t := range view.Catalog().Types() {
		if t.Kind == kind {
			types = append(types, t)
		}
	}
	slices.SortFunc(types, func(a, b *catalog.Type) int { return cmp.Compare(a.Name, b.Name) })
	return types
}

// inUse returns the labels, or the relationship types, that any record has.
func inUse(view *core.View, kind catalog.Kind) []*catalog.Type {
	return slices.DeleteFunc(typesOfKind(view, kind), func(t *catalog.Type) bool {
		return view.Count(t) == 0 || kind == catalog.Vertex && !slices.Contains(t.Labels, t.Label())
	})
}

func ownCount(view *core.View, t *catalog.Type) int64 {
	own := *t
	own.Family = t.Family[:1]
	return view.Count(&own)
}

func gather(view *core.View, cells *column.Vector, rids []int64, name value.Name) {
	cells.Clear()
	view.Gather(cells, rids, table.Consecutive(rids), name)
}

// eachOwn is View.Each without the records of subtypes.
func eachOwn(e *env, t *catalog.Type, fn func(rids []int64)) {
	mixed := ownCount(e.View, t) != e.View.Count(t)
	e.View.Each(t, func(rids []int64) {
		if fault.Check(e.Context.Err()); mixed {
			rids = slices.DeleteFunc(rids, func(rid int64) bool { return e.View.TypeOf(value.RID(rid)).ID != t.ID })
		}
		if len(rids) > 0 {
			fn(rids)
		}
	})
}

// usage is how the records of a type use a property.
type usage struct {
	records int64
	// samples holds a value of each kind.
	samples map[value.Kind]val
}

func (u *usage) add(other *usage) {
	u.records += other.records
	maps.Copy(u.samples, other.samples)
}

// surveyProperties returns the usage of each property that a type's own records have. Unless it is thorough, it stops
// reading a property once it has found a value.
func surveyProperties(e *env, t *catalog.Type, thorough bool) map[string]*usage {
	found := map[string]*usage{}
	var names []value.Name
	var cells column.Vector
	eachOwn(e, t, func(rids []int64) {
		names = e.View.Names(names[:0], rids)
		for _, name := range names {
			u := found[name.String()]
			if name.IsHidden() || u != nil && !thorough {
				continue
			}
			gather(e.View, &cells, rids, name)
			for i, previous := 0, value.Absent; i < len(rids); i++ {
				v := cells.At(i)
				if v.IsNull() {
					continue
				} else if u == nil {
					u = &usage{samples: map[value.Kind]val{}}
					found[name.String()] = u
				}
				if u.records++; v.Kind() != previous {
					u.samples[v.Kind()], previous = v, v.Kind()
				}
			}
		}
	})
	return found
}

// surveyFamily is surveyProperties for a type with its subtypes.
func surveyFamily(e *env, t *catalog.Type, thorough bool) map[string]*usage {
	all := map[string]*usage{}
	for _, id := range t.Family {
		for name, u := range surveyProperties(e, e.View.Catalog().Type(id), thorough) {
			if all[name] == nil {
				all[name] = u
			} else {
				all[name].add(u)
			}
		}
	}
	return all
}

// propertyNames lists what some types declare or index, and what their records have.
func propertyNames(e *env, types ...*catalog.Type) (names []string) {
	for _, t := range types {
		names = slices.AppendSeq(append(names, t.PropertyNames()...), maps.Keys(surveyFamily(e, t, false)))
		for _, ix := range t.AllIndexes {
			names = append(names, ix.Properties...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// connection counts the edges of one type between two labels. The label "" stands for any node.
type connection struct {
	from, to string
	edges    int64
}

func surveyConnections(e *env, t *catalog.Type) (all []connection) {
	byType := map[[2]int64]int64{}
	var ends column.Vector
	var types [2]column.Vector
	eachOwn(e, t, func(rids []int64) {
		for side, name := range []value.Name{value.OutColumn, value.InColumn} {
			gather(e.View, &ends, rids, name)
			types[side].Clear()
			e.View.Gather(&types[side], ends.Words, false, value.TypeColumn)
		}
		for i := range rids {
			byType[[2]int64{types[0].At(i).Word(), types[1].At(i).Word()}]++
		}
	})
	labelsOf := func(id int64) []string {
		return append([]string{""}, e.View.Catalog().Type(catalog.TypeID(id)).Labels...)
	}
	byLabel := map[[2]string]int64{}
	for pair, edges := range byType {
		for _, from := range labelsOf(pair[0]) {
			for _, to := range labelsOf(pair[1]) {
				byLabel[[2]string{from, to}] += edges
			}
		}
	}
	for pair, edges := range byLabel {
		all = append(all, connection{pair[0], pair[1], edges})
	}
	slices.SortFunc(all, func(a, b connection) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	return all
}
