package core

import (
	"bytes"
	"maps"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// Reviser sets the same properties of many records, a column at a time. What it has taken shows after Flush, which
// must be called within the same Tx.Run, and before anything else writes those records.
type Reviser struct {
	tx        *Tx
	names     []value.Name
	rules     map[int32][]*catalog.Rule // by bucket, for each name; nil where it cannot serve
	groups    map[int64]*revisedGroup   // by first RID
	rows      int
	bytes     int
	last      int64 // the key in groups of the last record
	unordered bool
	bulk      bool // it has had enough rows to be worth a commit by checkpoint
	fitted    []column.Vector
	columns   []*column.Vector
	spare     []*table.Revision
}

type revisedGroup struct {
	seen    [sizes.GroupRows / 64]uint64
	pending *table.Revision
}

// Revise returns a reviser of some distinct properties.
func (tx *Tx) Revise(names []value.Name) *Reviser {
	return &Reviser{tx: tx, names: names, rules: map[int32][]*catalog.Rule{}, groups: map[int64]*revisedGroup{},
		fitted: make([]column.Vector, len(names)), columns: make([]*column.Vector, len(names))}
}

// Add takes a new cell of each property for the leading records, and returns how many. The next needs Tx.Update, after
// a Flush: it came before, or a cell does not fit, or triggers or constraints must see it.
func (r *Reviser) Add(rids []int64, cells []*column.Vector) (taken int) {
	if r.tx.checkWritable(); r.tx.HasTriggers() {
		return 0
	}
	for fittedTo := int32(-1); taken < len(rids); {
		if bucket := value.RID(rids[taken]).Bucket(); bucket != fittedTo {
			rules := r.rulesOf(bucket)
			if rules == nil || (fittedTo < 0 || !slices.Equal(rules, r.rules[fittedTo])) && !r.fit(rules, cells) {
				break
			}
			fittedTo = bucket
		}
		n := r.take(rids, taken)
		if taken += n; n == 0 {
			break
		}
	}
	if int64(r.bytes) > min(sizes.DeltaBytes, r.tx.db.budget.Limit()/16) {
		r.Flush()
	}
	return taken
}

func (r *Reviser) rulesOf(bucket int32) []*catalog.Rule {
	rules, known := r.rules[bucket]
	if c := r.tx.Catalog(); !known && c.HasBucket(bucket) {
		for i, id := range c.TypesIn(bucket) {
			if own := plainRules(c.Type(id), r.names); i == 0 {
				rules = own
			} else if !slices.Equal(rules, own) {
				rules = nil
			}
		}
		r.rules[bucket] = rules
	}
	return rules
}

// plainRules returns nil if a change to one of the properties depends on more than its new value.
func plainRules(t *catalog.Type, names []value.Name) (rules []*catalog.Rule) {
	for _, name := range names {
		rule := t.Rule(name)
		if t.Lightweight || name.IsHidden() || name.String() == "" || rule != nil && rule.ReadOnly ||
			slices.ContainsFunc(t.Demands, func(demand catalog.Demand) bool { return demand.Column == name }) ||
			slices.ContainsFunc(t.AllIndexes, func(ix *catalog.Index) bool { return ix.Unique && slices.Contains(ix.Spec.Columns, name) }) {
			return nil
		}
		rules = append(rules, rule)
	}
	return rules
}

// fit sets r.columns to the cells as they are stored, and reports whether all fit.
func (r *Reviser) fit(rules []*catalog.Rule, cells []*column.Vector) bool {
	return fault.Try(func() {
		for i, given := range cells {
			rule := rules[i]
			if r.columns[i] = given; given.Kind != column.Mixed && given.Kind != value.Record && (rule == nil || conforms(rule, given)) {
				continue
			}
			r.columns[i] = &r.fitted[i]
			r.tx.fitAll(r.columns[i], given, rule, updating)
		}
	}) == nil
}

// take holds the rows from one on, for as long as they are of one group and new to it.
func (r *Reviser) take(rids []int64, lo int) int {
	first := rids[lo] &^ (sizes.GroupRows - 1)
	g := r.groups[first]
	if r.unordered = r.unordered || first < r.last; g == nil {
		// While records come in order no group is met again, and a few at a time stay in the processor's cache.
		if !r.unordered && r.rows >= 2*r.tx.db.threads*sizes.GroupRows {
			r.Flush()
		}
		g = &revisedGroup{}
		r.groups[first] = g
	}
	r.last = first
	hi := lo
	for ; hi < len(rids) && uint64(rids[hi]-first) < sizes.GroupRows; hi++ {
		offset := rids[hi] - first
		word, bit := &g.seen[offset>>6], uint64(1)<<(offset&63)
		if *word&bit != 0 {
			break
		}
		*word |= bit
	}
	if hi == lo {
		return 0
	} else if g.pending == nil {
		g.pending = r.newRevision()
	}
	g.pending.RIDs, g.pending.Rows = append(g.pending.RIDs, rids[lo:hi]...), g.pending.Rows+hi-lo
	r.rows, r.bytes = r.rows+hi-lo, r.bytes+8*(hi-lo)
	for i, cells := range r.columns {
		g.pending.Columns[i].AppendRange(cells, lo, hi)
		r.bytes += cells.Size(lo, hi)
	}
	return hi - lo
}

func (r *Reviser) newRevision() *table.Revision {
	if last := len(r.spare) - 1; last >= 0 {
		revision := r.spare[last]
		r.spare, revision.RIDs, revision.Left, revision.Rows = r.spare[:last], revision.RIDs[:0], nil, 0
		for _, cells := range revision.Columns {
			cells.Clear()
		}
		return revision
	}
	revision := &table.Revision{Batch: column.Batch{Names: r.names}}
	for range r.names {
		revision.Columns = append(revision.Columns, &column.Vector{})
	}
	return revision
}

// Flush writes what the reviser holds.
func (r *Reviser) Flush() {
	var buckets []int32
	pending := map[int32][]*table.Revision{}
	for _, first := range slices.Sorted(maps.Keys(r.groups)) {
		if g, bucket := r.groups[first], value.RID(first).Bucket(); g.pending != nil {
			buckets, pending[bucket], g.pending = append(buckets, bucket), append(pending[bucket], g.pending), nil
		}
	}
	r.bulk = r.bulk || r.rows >= sizes.BulkRows/4
	for _, bucket := range slices.Compact(buckets) {
		if r.bulk {
			r.writeColumns(bucket, pending[bucket])
		}
		for _, revision := range pending[bucket] {
			r.writeRows(revision)
		}
		r.spare = append(r.spare, pending[bucket]...)
	}
	r.rows, r.bytes = 0, 0
}

func (r *Reviser) writeColumns(bucket int32, revisions []*table.Revision) {
	tx, garbage := r.tx, r.tx.garbage
	var rows table.Rows
	tx.live.Rows(&rows, bucket)
	layer := tx.freezer(bucket).Revise(&rows, revisions)
	if layer == nil {
		tx.garbage = garbage // no chunk was written
		return
	}
	for _, revision := range revisions {
		tx.counters[PropertiesSet] += changedCells(&rows, revision)
	}
	own := tx.edit(bucket)
	own.spilled, own.shadows = table.Stack(own.spilled, layer), true
}

// changedCells counts as Tx.Update does: removing a property that a record lacks is no change.
func changedCells(before *table.Rows, revision *table.Revision) int64 {
	count := (revision.Rows - len(revision.Left)) * len(revision.Names)
	for i, cells := range revision.Columns {
		if bytes.IndexByte(cells.States, column.IsAbsent) < 0 {
			continue
		}
		var old column.Vector
		before.Gather(&old, revision.RIDs, false, revision.Names[i])
		for row, state := range old.States {
			if state == column.IsAbsent && cells.States[row] == column.IsAbsent {
				if _, left := slices.BinarySearch(revision.Left, int32(row)); !left {
					count--
				}
			}
		}
	}
	return int64(count)
}

func (r *Reviser) writeRows(revision *table.Revision) {
	changes, n := make(value.Row, len(r.names)), revision.Rows
	if r.bulk {
		n = len(revision.Left)
	}
	for i := range n {
		if r.bulk {
			i = int(revision.Left[i])
		}
		for at, name := range r.names {
			changes[at] = value.Field{Name: name, Value: revision.Columns[at].At(i)}
		}
		fault.Check(r.tx.ctx.Err())
		r.tx.Update(value.RID(revision.RIDs[i]), changes)
	}
}
