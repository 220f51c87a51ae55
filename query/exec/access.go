package exec

import (
	"cmp"
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// access is how a scan finds its records, given its hints and a type's indexes.
type access struct {
	// byRID is the hint that lists the RIDs, or -1.
	byRID int
	index *catalog.Index
	// equal holds a hint for each of the index's leading columns. Only the last may be a list.
	// ranged says that other hints bound the next column.
	equal  []int
	ranged bool
	// ends are tried before any index, but for those that need a search.
	ends []*plan.EndHint
	// either, if not nil, is tried next: the records are among those that any of these finds.
	either []lookup
	// top, if not nil, is an index in whose order the records may be given.
	top *catalog.Index
	// widened has, for each hint, how indexes make its equality match more than equal values. It is nil if none does.
	widened []catalog.Matching
}

func (a *access) matching(hint int) catalog.Matching {
	if a.widened == nil {
		return catalog.Matching{}
	}
	return a.widened[hint]
}

func (a *access) isWidened(hint int) bool { return a.matching(hint) != catalog.Matching{} }

// chooseAccess prefers RIDs, then a unique key, then an edge's ends, then the index with the most columns given, then leads, then a range.
func chooseAccess(c *catalog.Catalog, t *catalog.Type, n *plan.Scan) access {
	best := access{byRID: slices.IndexFunc(n.Hints, func(hint plan.Hint) bool { return hint.Name == "" && hint.IsEquality() })}
	for i := range n.Hints {
		if m := matchingOf(c, t, &n.Hints[i]); m != (catalog.Matching{}) {
			best.widened = append(best.widened, make([]catalog.Matching, len(n.Hints)-len(best.widened))...)
			best.widened[i] = m
		}
	}
	if t == nil || best.byRID >= 0 {
		return best
	}
	const uniqueKey = 1000
	bestScore := 0
	for _, ix := range t.AllIndexes {
		equal := best.equalities(ix, n.Hints)
		whole, score := len(equal) == len(ix.Properties), 2*len(equal)
		ranged := !whole && (score == 0 || !n.Hints[equal[len(equal)-1]].AnyOf) &&
			slices.ContainsFunc(n.Hints, func(hint plan.Hint) bool { return !hint.IsEquality() && ix.Orders(len(equal), hint.Name) })
		switch {
		case !ix.IsPlain() || ix.Kind == catalog.Hash && !whole:
			continue
		case whole && ix.Unique:
			score += uniqueKey
		case ranged:
			score++
		}
		if score > bestScore {
			best.index, best.equal, best.ranged, bestScore = ix, equal, ranged, score
		}
	}
	for i := 0; bestScore < uniqueKey && i < len(n.Ends); i++ {
		if hasAdjacency(c, t, &n.Ends[i]) {
			best.ends = append(best.ends, &n.Ends[i])
		}
	}
	if len(best.equal) == 0 {
		best.either = best.chooseLookups(c, t, n)
	}
	if n.Top != nil && best.either == nil && len(best.equal) == 0 && (best.index == nil || best.index.Orders(0, n.Top.Name)) {
		if at := slices.IndexFunc(t.AllIndexes, func(ix *catalog.Index) bool { return ix.Orders(0, n.Top.Name) }); at >= 0 {
			best.top = t.AllIndexes[at]
		}
	}
	return best
}

// equalities returns a hint for each of as many of an index's leading columns as it can.
func (a *access) equalities(ix *catalog.Index, hints []plan.Hint) (equal []int) {
	for column, name := range ix.Properties {
		at := slices.IndexFunc(hints, func(hint plan.Hint) bool { return hint.Name == name && hint.IsEquality() })
		if at < 0 || a.matching(at).ByItem || a.matching(at).IgnoresCase && !ix.Part(column).IgnoreCase {
			break
		}
		if equal = append(equal, at); hints[at].AnyOf {
			break
		}
	}
	return equal
}

// probe returns a hint's value as the stored values that it compares with are keyed. It reports false if the
// comparison would convert those instead, which an index cannot follow. stored is Absent if their kind is not known.
func probe(v value.Value, hint *plan.Hint, stored value.Kind) (value.Value, bool) {
	switch {
	case v.Kind() == stored || v.IsNull():
		return v, true
	case stored == value.Absent:
		return v, !hint.Coerces && !v.Kind().IsFloat()
	case hint.Coerces:
		v = functions.Coerce(v, stored)
	}
	return v.RoundedFor(stored), value.Comparable(v.Kind(), stored) && (v.Kind() != value.Float32 || stored != value.Float)
}

// storedKind returns the kind of the values that a hint's property has, or Absent if that is not known.
func (o *scan) storedKind(hint int) value.Kind {
	if known := &o.kinds[hint]; known.view != o.view {
		known.view, known.kind = o.view, o.kindOf(o.names[hint])
	}
	return o.kinds[hint].kind
}

// storedKind is what a scan knows of the property in one of its hints.
type storedKind struct {
	view *core.View
	kind value.Kind
	// checked is the kind of key that was last found fit for it, or warned of in the execution of warnedIn.
	checked  value.Kind
	warnedIn uint64
}

// probe is the function of that name, for one of the scan's hints.
func (o *scan) probe(v value.Value, hint int) (value.Value, bool) {
	if !o.node.Hints[hint].Coerces && !v.Kind().IsFloat() && !v.Kind().IsTime() { // which only ever equals its like
		return v, true
	} else if o.t != nil {
		if rule := o.t.Rule(o.names[hint]); rule != nil && rule.Kind != value.Absent {
			return probe(v, &o.node.Hints[hint], rule.Kind)
		}
	}
	return probe(v, &o.node.Hints[hint], o.storedKind(hint))
}

// checkKeys warns of a key that is of another kind than its property, since no row may come for the filter to notice.
func (o *scan) checkKeys() {
	for i := range o.node.Hints {
		hint, known, given := &o.node.Hints[i], &o.kinds[i], o.hints[i].at(o.row).Kind()
		if hint.AnyOf {
			given = kindOfItems(o.hints[i].at(o.row))
		}
		if hint.Name == "" || given == known.checked && (known.warnedIn == 0 || known.warnedIn == o.f.epoch) {
			continue
		}
		if known.checked, known.warnedIn = given, 0; !o.f.checkKinds(hint.Name, o.storedKind(i), given) {
			known.warnedIn = o.f.epoch
		}
	}
}

// findByIndex lists the candidates for the current row. It reports false if a scan is needed, or would be faster.
func (o *scan) findByIndex() bool {
	ix, equal := o.access.index, o.access.equal
	o.key = o.key[:0]
	for _, at := range equal {
		v, hint := o.hints[at].at(o.row), &o.node.Hints[at]
		if hint.AnyOf {
			return o.findEach(v, at)
		}
		v, ok := o.probe(v, at)
		if !ok || v.IsNull() {
			return ok // nothing equals null
		}
		o.key = append(o.key, v)
	}
	if o.access.ranged {
		if lo, hi := o.boundsOf(ix.Properties[len(equal)]); !lo.IsNull() || !hi.IsNull() {
			keys := ix.Spec.Between(o.key, lo, hi)
			return o.findKeys(ix, &keys, false)
		} else if len(equal) == 0 {
			return false
		}
	}
	keys := ix.Spec.Probe(o.key)
	return o.findKeys(ix, &keys, ix.Unique && len(equal) == len(ix.Properties))
}

func (o *scan) findEach(list value.Value, hint int) bool {
	members := functions.Members(list)
	if len(members) > max(o.mostCandidates(), sizes.Batch) {
		return false
	}
	for _, item := range members {
		v, ok := o.probe(item, hint)
		if !ok {
			return false
		} else if v.IsNull() {
			continue
		}
		if keys := o.access.index.Spec.Probe(append(o.key, v)); !o.findKeys(o.access.index, &keys, o.access.index.Unique) {
			return false
		}
	}
	o.sortListed()
	return true
}

func (o *scan) sortListed() {
	slices.Sort(o.listed)
	o.listed = slices.Compact(o.listed)
}

// boundsOf returns what the hints say that a property lies between. Null is no bound.
func (o *scan) boundsOf(property string) (lo, hi value.Value) {
	for i := range o.node.Hints {
		hint := &o.node.Hints[i]
		if hint.Name != property || hint.IsEquality() {
			continue
		} else if v, ok := o.probe(o.hints[i].at(o.row), i); !ok {
			continue
		} else if hint.Accepts.Has(1) {
			lo = v
		} else {
			hi = v
		}
	}
	return lo, hi
}

// findKeys adds a range's candidates, unless they are so many that reading the column in order is faster.
func (o *scan) findKeys(ix *catalog.Index, keys *index.Range, few bool) bool {
	if !few {
		entries := len(o.listed)
		for _, bucket := range o.t.Buckets {
			o.view.Rows(&o.cursor.Rows, bucket)
			entries += o.cursor.Seek(&ix.Spec, keys)
		}
		if entries > o.mostCandidates() {
			return false
		}
	}
	o.listed = o.view.Candidates(o.listed, &o.cursor, o.t, ix, keys)
	return true
}

func (o *scan) mostCandidates() int {
	const alwaysFew, scanAdvantage = 256, 16
	return cmp.Or(o.most, int(max(alwaysFew, o.records/scanAdvantage)))
}

func (o *scan) findByRID() {
	for _, item := range itemsOf(&o.node.Hints[o.access.byRID], o.hints[o.access.byRID].at(o.row)) {
		if rid, ok := hintedRID(item); ok {
			if t := o.view.TypeOf(rid); t != nil && (o.t == nil && t.Kind == catalog.Vertex || o.t != nil && slices.Contains(o.t.Family, t.ID)) {
				o.listed = append(o.listed, int64(rid))
			}
		}
	}
	o.sortListed()
}
