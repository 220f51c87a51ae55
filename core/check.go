package core

import (
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// Check reads every record and compares it with the counts, the indexes and both directions of adjacency.
// It returns the number of records, or raises a Corruption error for the first disagreement.
func (v *View) Check() (records int64) {
	for t := range v.catalog.Types() {
		c := checker{view: v, t: t}
		v.Each(t, c.checkBatch)
		if c.records != v.Count(t) {
			damaged("type %q is counted at %d records, but has %d", t.Name, v.Count(t), c.records)
		}
		if records += c.own; t.Kind == catalog.Edge {
			c.checkAdjacency()
		}
	}
	return records
}

func damaged(format string, args ...any) {
	fault.Raise(fault.Corruption, "the database is inconsistent: "+format, args...)
}

type checker struct {
	view         *View
	t            *catalog.Type
	cursor       table.Cursor
	records, own int64 // with and without subtypes
	// listed holds, for each index, the records of the last key looked up: neighbouring rows often share theirs.
	listed map[index.ID]*listing
	ends   [2]map[int64]int // the degree of each vertex, in each direction
}

type listing struct {
	key  index.Key
	rids []int64
}

func (c *checker) checkBatch(rids []int64) {
	for _, word := range rids {
		rid := value.RID(word)
		c.records++
		if c.view.TypeOf(rid) != c.t {
			continue
		}
		c.own++
		row := c.view.Row(rid)
		for _, ix := range c.t.AllIndexes {
			if key, indexed := ix.Spec.KeyOfRow(row); indexed && ix.Kind != catalog.FullText {
				c.checkListed(rid, ix, key)
			}
		}
		for side := 0; c.t.Kind == catalog.Edge && side < len(c.ends); side++ {
			if c.ends[side] == nil {
				c.ends[side] = map[int64]int{}
			}
			c.ends[side][row.Get(index.Adjacency[side].Columns[0]).Word()]++
		}
	}
}

func (c *checker) checkListed(rid value.RID, ix *catalog.Index, key index.Key) {
	if c.listed == nil {
		c.listed = map[index.ID]*listing{}
	}
	last := c.listed[ix.ID]
	if last == nil || last.key != key {
		last = &listing{key, c.view.holders(nil, &c.cursor, ix, key)}
		c.listed[ix.ID] = last
		if ix.Unique && c.view.duplicateAmong(last.rids, ix) != nil {
			damaged("%v", c.view.duplicateAmong(last.rids, ix))
		}
	}
	if _, found := slices.BinarySearch(last.rids, int64(rid)); !found {
		damaged("index %s does not lead to record %s", ix.Name, rid)
	}
}

func (c *checker) checkAdjacency() {
	var edges, others []int64
	for side, degrees := range c.ends {
		spec := &index.Adjacency[side]
		for vertex, degree := range degrees {
			if !c.view.Exists(value.RID(vertex)) {
				damaged("an edge of type %q ends at %s, which does not exist", c.t.Name, value.RID(vertex))
			}
			keys := index.Exactly(index.Key{Word: vertex})
			rows := c.view.Rows(&c.cursor.Rows, c.t.ID)
			edges, others = edges[:0], others[:0]
			c.cursor.Next(c.cursor.Seek(spec, &keys), &edges, &others)
			for i, edge := range edges {
				if rows.Get(edge, spec.Columns[0]).Word() != vertex || rows.Get(edge, spec.OtherEnd()).Word() != others[i] {
					damaged("vertex %s lists edge %s with the wrong ends", value.RID(vertex), value.RID(edge))
				}
			}
			slices.Sort(edges)
			if c.cursor.Seek(spec, &keys); c.cursor.Degree() != degree || len(edges) != degree || len(slices.Compact(edges)) != degree {
				damaged("vertex %s has %d edges of type %q, but lists %d", value.RID(vertex), degree, c.t.Name, len(edges))
			}
		}
	}
}
