package exec

import (
	"cmp"
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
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
		case !ix.IsPlain() || ix.Kind == catalog.Hash && !whole:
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

// storedKind returns the kind of the values that a hint's property has, or Absent if that is not known.
func (o *scan) storedKind(hint int) value.Kind {
	if known := &o.kinds[hint]; known.view != o.view {
		known.view, known.kind = o.view, o.view.KindOf(o.buckets, o.names[hint])
		if o.t != nil && o.t.Rule(o.names[hint]) != nil && o.t.Rule(o.names[hint]).Kind != value.Absent {
			known.kind = o.t.Rule(o.names[hint]).Kind
		} else if known.kind == column.Mixed {
			known.kind = value.Absent
		}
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
	if len(equal) == 0 {
		return o.findRange()
	}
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
	keys := ix.Spec.Probe(o.key)
	return o.findKeys(&keys, ix.Unique && len(equal) == len(ix.Properties))
}

func (o *scan) findEach(list value.Value, hint int) bool {
	for _, item := range functions.Members(list) {
		v, ok := o.probe(item, hint)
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
		if hint.Name != o.access.index.Properties[0] {
			continue
		} else if v, ok := o.probe(o.hints[i].at(o.row), i); !ok {
			continue
		} else if hint.Accepts.Has(1) {
			lo = v
		} else {
			hi = v
		}
	}
	keys := o.access.index.Spec.Between(nil, lo, hi)
	return (!lo.IsNull() || !hi.IsNull()) && o.findKeys(&keys, false)
}

// findKeys adds a range's candidates, unless they are so many that reading the column in order is faster.
func (o *scan) findKeys(keys *index.Range, few bool) bool {
	if !few {
		entries := len(o.listed)
		for _, bucket := range o.t.Buckets {
			o.view.Rows(&o.cursor.Rows, bucket)
			entries += o.cursor.Seek(&o.access.index.Spec, keys)
		}
		if entries > o.mostCandidates() {
			return false
		}
	}
	o.listed = o.view.Candidates(o.listed, &o.cursor, o.t, o.access.index, keys)
	return true
}

func (o *scan) mostCandidates() int {
	const alwaysFew, scanAdvantage = 256, 16
	return cmp.Or(o.most, int(max(alwaysFew, o.records/scanAdvantage)))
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
			if t := o.view.TypeOf(rid); t != nil && (o.t == nil && t.Kind == catalog.Vertex || o.t != nil && slices.Contains(o.t.Family, t.ID)) {
				o.listed = append(o.listed, int64(rid))
			}
		}
	}
	o.sortListed()
}

// impliedIndex stands in for one that the user did not create, once a scan has been asked for enough keys.
type impliedIndex struct {
	core.KeyIndex
	view *core.View // that it is open on
	hint int
	// scans counts those in one execution, and ever those in all, since the last that it failed.
	scans, ever int
	epoch       uint64
}

// count notes one more key that the scan is asked for.
func (ix *impliedIndex) count(epoch uint64) {
	if ix.epoch != epoch {
		ix.epoch, ix.scans = epoch, 0
	}
	ix.scans, ix.ever = ix.scans+1, ix.ever+1
}

// findInsteadOfIndex hashes a key that has an index too, once a statement has sought so many that this is cheaper than
// searching its sorted runs.
func (o *scan) findInsteadOfIndex() bool {
	const worthwhile, share = 2 * sizes.Batch, 8
	ix := &o.implied
	if ix.count(o.f.epoch); ix.scans < worthwhile || int64(ix.scans) < o.records/share {
		return false
	}
	return o.f.Tx.DB().CanHash(o.records) && len(o.access.equal) == 1 && !o.node.Hints[o.access.equal[0]].AnyOf && o.findByHash(o.access.equal[0], o.hints[o.access.equal[0]].at(o.row))
}

func (o *scan) findWithoutIndex() bool {
	// A few scans cost about what hashing does. One in each statement is not slow, so those must be many more.
	const worthwhile, worthwhileApart, fewRecords = 8, 128, 32
	ix, keys := &o.implied, make([]int, 0, 4)
	for i := range o.node.Hints {
		if hint := &o.node.Hints[i]; hint.Accepts == functions.Same || hint.AnyOf && o.listsFew(i) {
			keys = append(keys, i)
		}
	}
	ix.count(o.f.epoch)
	if len(keys) == 0 || o.records < fewRecords {
		return false
	}
	hint := keys[ix.hint%len(keys)]
	// A map that is there already is used at once by a write, unless it has failed this scan before.
	wanted := ix.scans >= worthwhile || ix.ever >= worthwhileApart && (o.t == nil || o.t.Kind != catalog.Edge) ||
		ix.hint == 0 && o.f.statement.Writes && o.f.Tx.DB().HasHashed(o.buckets, o.names[hint])
	if !wanted {
		return false
	} else if !o.node.Hints[hint].AnyOf {
		return o.findByHash(hint, o.hints[hint].at(o.row))
	}
	for _, item := range o.hints[hint].at(o.row).List() {
		if !o.findByHash(hint, item) {
			return false
		}
	}
	o.sortListed()
	return true
}

func (o *scan) listsFew(hint int) bool {
	list := o.hints[hint].at(o.row)
	return list.Kind() == value.List && len(list.List()) <= o.mostCandidates()
}

// findByHash lists the candidates for a hint's key. Where that fails, it is a while before the scan tries again.
func (o *scan) findByHash(hint int, key value.Value) bool {
	ix := &o.implied
	v, ok := o.probe(key, hint)
	if !ok || v.IsNull() {
		return ok
	}
	if ix.view != o.view {
		ix.Open(o.f.ctx, o.f.Tx.DB(), o.view, o.t, o.buckets, o.names[hint])
		ix.view = o.view
	}
	if o.listed, ok = ix.Candidates(o.listed, v, o.mostCandidates()); !ok { // another property may tell records apart better
		ix.view, ix.hint, ix.scans, ix.ever, o.listed = nil, ix.hint+1, 0, 0, o.listed[:0]
	}
	return ok
}
