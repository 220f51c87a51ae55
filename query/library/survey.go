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

// surveyJoins counts a type's own edges by the types of their ends.
func surveyJoins(e *env, t *catalog.Type) map[[2]*catalog.Type]int64 {
	joins, sole := map[[2]*catalog.Type]int64{}, map[int32]*catalog.Type{}
	var ends, types [2]column.Vector
	eachOwn(e, t, func(rids []int64) {
		var pair [2]*catalog.Type
		for side, name := range []value.Name{value.OutColumn, value.InColumn} {
			gather(e.View, &ends[side], rids, name)
			if pair[side] = commonType(e.View, ends[side].Words, sole); pair[side] == nil {
				types[side].Clear()
				e.View.Gather(&types[side], ends[side].Words, false, value.TypeColumn)
			}
		}
		if pair[0] != nil && pair[1] != nil {
			joins[pair] += int64(len(rids))
			return
		}
		for i := range rids {
			each := pair
			for side := range each {
				if each[side] == nil {
					each[side] = e.View.Catalog().Type(catalog.TypeID(types[side].At(i).Word()))
				}
			}
			joins[each]++
		}
	})
	return joins
}

// commonType returns the type of some vertices without reading them, if they share a bucket that holds no other type.
// sole remembers that type, or nil, for each bucket.
func commonType(view *core.View, rids []int64, sole map[int32]*catalog.Type) *catalog.Type {
	var differences int64
	for _, rid := range rids {
		differences |= rid ^ rids[0]
	}
	if value.RID(differences).Bucket() != 0 {
		return nil
	}
	first := value.RID(rids[0])
	t, known := sole[first.Bucket()]
	if !known {
		t = view.TypeOf(first)
		if ofType, all := view.CountIn(first.Bucket(), t.Alone()); ofType != all {
			t = nil
		}
		sole[first.Bucket()] = t
	}
	return t
}

func surveyConnections(e *env, t *catalog.Type) (all []connection) {
	labelsOf := func(end *catalog.Type) []string { return append([]string{""}, end.Labels...) }
	byLabel := map[[2]string]int64{}
	for pair, edges := range surveyJoins(e, t) {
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
