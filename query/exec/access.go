package exec

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/index"
	"arcadedb/core/table"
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
	// With none, the index serves a range of its first column.
	equal []int
}

func isEquality(hint *plan.Hint) bool { return hint.AnyOf || hint.Accepts == functions.Same }

// chooseAccess prefers RIDs, then a unique key, then the index with the most columns given, then a range.
func chooseAccess(t *catalog.Type, hints []plan.Hint) access {
	best := access{byRID: slices.IndexFunc(hints, func(hint plan.Hint) bool { return hint.Name == "" && isEquality(&hint) })}
	bestScore := 0
	for i := 0; t != nil && best.byRID < 0 && i < len(t.AllIndexes); i++ {
		ix := t.AllIndexes[i]
		var equal []int
		for _, name := range ix.Properties {
			at := slices.IndexFunc(hints, func(hint plan.Hint) bool { return hint.Name == name && isEquality(&hint) })
			if at < 0 {
				break
			}
			if equal = append(equal, at); hints[at].AnyOf {
				break
			}
		}
		whole, score := len(equal) == len(ix.Properties), 2*len(equal)
		switch {
		case ix.Kind == catalog.FullText || ix.Kind == catalog.Hash && !whole:
			continue
		case whole && ix.Unique:
			score += 1000
		case score == 0 && slices.ContainsFunc(hints, func(hint plan.Hint) bool { return hint.Name == ix.Properties[0] }):
			score = 1
		}
		if score > bestScore {
			best.index, best.equal, bestScore = ix, equal, score
		}
	}
	return best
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

func (o *scan) storedKind(position int) value.Kind {
	if rule := o.view.Catalog().Type(o.access.index.Owner).Rule(o.access.index.Spec.Columns[position]); rule != nil {
		return rule.Kind
	}
	return value.Absent
}

// findByIndex lists the candidates for the current row. It reports false if a scan is needed, or would be faster.
func (o *scan) findByIndex() bool {
	ix, equal := o.access.index, o.access.equal
	if len(equal) == 0 {
		return o.findRange()
	}
	o.key = o.key[:0]
	for position, at := range equal {
		v, hint := o.hints[at].at(o.row), &o.node.Hints[at]
		if hint.AnyOf {
			return o.findEach(v, hint)
		}
		v, ok := probe(v, hint, o.storedKind(position))
		if !ok || v.IsNull() {
			return ok // nothing equals null
		}
		o.key = append(o.key, v)
	}
	keys := ix.Spec.Probe(o.key)
	return o.findKeys(&keys, ix.Unique && len(equal) == len(ix.Properties))
}

func (o *scan) findEach(list value.Value, hint *plan.Hint) bool {
	stored := o.storedKind(len(o.key))
	for _, item := range functions.Members(list) {
		v, ok := probe(item, hint, stored)
		if !ok {
			return false
		} else if v.IsNull() {
			continue
		}
		if keys := o.access.index.Spec.Probe(append(o.key, v)); !o.findKeys(&keys, o.access.index.Unique) {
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

func (o *scan) findRange() bool {
	lo, hi := value.Nil, value.Nil
	for i := range o.node.Hints {
		hint := &o.node.Hints[i]
		v, ok := probe(o.hints[i].at(o.row), hint, o.storedKind(0))
		if hint.Name != o.access.index.Properties[0] || !ok {
			continue
		} else if hint.Accepts.Has(1) {
			lo = v
		} else {
			hi = v
		}
	}
	keys := index.Between(lo, hi)
	return (!lo.IsNull() || !hi.IsNull()) && o.findKeys(&keys, false)
}

// findKeys adds a range's candidates, unless they are so many that reading the column in order is faster.
func (o *scan) findKeys(keys *index.Range, few bool) bool {
	if !few {
		const alwaysFew, scanAdvantage = 256, 16
		entries := len(o.listed)
		for _, bucket := range o.t.Buckets {
			o.view.Rows(&o.cursor.Rows, bucket)
			entries += o.cursor.Seek(&o.access.index.Spec, keys)
		}
		if entries > alwaysFew && int64(entries) > o.view.Count(o.t)/scanAdvantage {
			return false
		}
	}
	o.listed = o.view.Candidates(o.listed, &o.cursor, o.t, o.access.index, keys)
	return true
}

func (o *scan) findByRID() {
	hint := &o.node.Hints[o.access.byRID]
	items := []value.Value{o.hints[o.access.byRID].at(o.row)}
	if hint.AnyOf {
		items = functions.Members(items[0])
	}
	for _, item := range items {
		if id, whole := item.AsInt(); whole && id >= 0 { // as Cypher's id() gives it
			item = value.OfLink(value.RID(id))
		}
		if rid, ok := item.AsRID(); ok {
			if t := o.view.TypeOf(rid); t != nil && (o.t == nil && t.Kind == catalog.Vertex || o.t != nil && t.Is(o.t.ID)) {
				o.listed = append(o.listed, int64(rid))
			}
		}
	}
	o.sortListed()
}

// temporaryIndex stands in for one that the user did not create, once a scan has been asked for enough keys.
type temporaryIndex struct {
	probes int
	rids   map[string][]int64
	kind   value.Kind
	key    []byte
	memory reservation
}

func (o *scan) findByTemporaryIndex() bool {
	const worthwhile = 16 // scans, which together cost about what hashing does
	at := slices.IndexFunc(o.node.Hints, func(hint plan.Hint) bool { return hint.Accepts == functions.Same })
	ix := &o.temporary
	if ix.probes++; at < 0 || o.t == nil || ix.probes < worthwhile {
		return false
	}
	if ix.probes == worthwhile {
		o.buildTemporaryIndex(o.names[at])
	}
	v, ok := probe(o.hints[at].at(o.row), &o.node.Hints[at], ix.kind)
	if ix.key = value.AppendKey(ix.key[:0], v); ok && ix.rids != nil {
		o.listed = append(o.listed[:0], ix.rids[string(ix.key)]...)
		return true
	}
	return false
}

func (o *scan) buildTemporaryIndex(name value.Name) {
	const bytesPerRow = 96
	ix, bytes := &o.temporary, bytesPerRow*o.view.Count(o.t)
	if bytes > o.f.env.Spare()/2 {
		return
	}
	o.f.cover(&ix.memory, int(bytes), "a join")
	ix.rids = map[string][]int64{}
	mixed := false
	var values column.Vector
	o.view.Each(o.t, func(rids []int64) {
		o.f.checkInterrupt()
		values.Clear()
		o.view.Gather(&values, rids, table.Consecutive(rids), name)
		for i, rid := range rids {
			if v := values.At(i); !v.IsNull() {
				mixed, ix.kind = mixed || ix.kind != value.Absent && ix.kind != v.Kind(), v.Kind()
				key := string(value.AppendKey(ix.key[:0], v))
				ix.rids[key] = append(ix.rids[key], rid)
			}
		}
	})
	if mixed {
		ix.kind = value.Absent
	}
}
