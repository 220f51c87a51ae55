package restore

import (
	"cmp"
	"slices"
	"sort"

	"arcadedb/core/value"
	"arcadedb/importer/pipeline"
)

// ridMap maps the file's RIDs to the new ones. Both mostly rise by one, so it holds runs.
type ridMap struct {
	memory  *pipeline.Memory
	buckets map[int32]*runs
}

type runs struct {
	all      []run
	unsorted bool
}

type run struct{ old, now, length int64 }

// add maps some RIDs to those from first on.
func (m *ridMap) add(olds []int64, first value.RID) {
	const runBytes = 48 // with room for the slice's growth
	var r *runs
	added := 0
	for i, old := range olds {
		now, bucket := int64(first)+int64(i), value.RID(old).Bucket()
		if old < 0 {
			r = nil
			continue
		}
		if r == nil || bucket != value.RID(olds[i-1]).Bucket() {
			if r = m.buckets[bucket]; r == nil {
				r = &runs{}
				m.buckets[bucket] = r
			}
		}
		if n := len(r.all); n > 0 {
			last := &r.all[n-1]
			if old == last.old+last.length && now == last.now+last.length {
				last.length++
				continue
			}
			r.unsorted = r.unsorted || old < last.old
		}
		r.all, added = append(r.all, run{old, now, 1}), added+1
	}
	m.memory.Reserve(added*runBytes, "mapping the RIDs of an export")
}

// find returns the run that has a RID, or an empty one.
func (m *ridMap) find(old int64) run {
	r := m.buckets[value.RID(old).Bucket()]
	if r == nil {
		return run{}
	}
	if r.unsorted {
		slices.SortFunc(r.all, func(a, b run) int { return cmp.Compare(a.old, b.old) })
		r.unsorted = false
	}
	if at := sort.Search(len(r.all), func(i int) bool { return r.all[i].old > old }) - 1; at >= 0 && r.all[at].has(old) {
		return r.all[at]
	}
	return run{}
}

func (r run) has(old int64) bool { return uint64(old-r.old) < uint64(r.length) }

// translate replaces RIDs in place. One that is not known becomes its complement, which is negative.
func (m *ridMap) translate(rids []int64) {
	var last run
	for i, old := range rids {
		if !last.has(old) {
			last = m.find(old)
		}
		if rids[i] = ^max(old, 0); last.has(old) {
			rids[i] = last.now + old - last.old
		}
	}
}

// relink returns a value with the new RIDs in its links, and how many were not known. Those become NoRID.
func (m *ridMap) relink(v value.Value) (_ value.Value, unknown int) {
	inner := func(item *value.Value) {
		var n int
		*item, n = m.relink(*item)
		unknown += n
	}
	switch {
	case !hasLinks(v):
	case v.Kind() == value.List:
		items := slices.Clone(v.List())
		for i := range items {
			inner(&items[i])
		}
		v = value.OfList(items)
	case v.Kind() == value.Map:
		entries := slices.Clone(v.Map())
		for i := range entries {
			inner(&entries[i].Value)
		}
		v = value.OfMap(entries)
	default:
		rid := [1]int64{v.Word()}
		if m.translate(rid[:]); rid[0] < 0 {
			return value.OfLink(value.NoRID), 1
		}
		v = value.OfLink(value.RID(rid[0]))
	}
	return v, unknown
}

func hasLinks(v value.Value) bool {
	return v.Kind() == value.Link && v.RID() != value.NoRID || slices.ContainsFunc(v.List(), hasLinks) ||
		slices.ContainsFunc(v.Map(), func(entry value.Entry) bool { return hasLinks(entry.Value) })
}
