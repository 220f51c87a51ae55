package core

import (
	"context"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
)

// Check reads every record and compares it with the counts, the constraints, the indexes and both directions of adjacency.
// It returns the number of records, or raises a Corruption error for the first disagreement.
// If types are given, it reads only their records.
func (v *View) Check(ctx context.Context, only ...catalog.TypeID) (records int64) {
	for t := range v.catalog.Types() {
		if len(only) > 0 && !slices.Contains(only, t.ID) {
			continue
		}
		c := checker{ctx: ctx, view: v, t: t, listed: map[indexKey][]int64{}}
		v.Each(t, c.checkBatch)
		if c.records != v.Count(t) {
			damaged("type %q is counted at %d records, but has %d", t.Name, v.Count(t), c.records)
		}
		for _, ix := range t.AllIndexes[:len(t.Indexes)] {
			if ix.Kind == catalog.FullText {
				v.checkText(ctx, ix)
			}
		}
		c.checkVectors()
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
	ctx          context.Context
	view         *View
	t            *catalog.Type
	cursor       table.Cursor
	records, own int64 // with and without subtypes
	// listed holds the records of the keys that many have, which would otherwise be looked up once for each.
	listed map[indexKey][]int64
	ends   [2]map[int64]int // the degree of each vertex, in each direction
}

type indexKey struct {
	index index.ID
	key   index.Key
}

func (c *checker) checkBatch(rids []int64) {
	fault.Check(c.ctx.Err())
	for _, word := range rids {
		rid := value.RID(word)
		c.records++
		if c.view.TypeOf(rid) != c.t {
			continue
		}
		c.own++
		row := c.view.Row(rid)
		if err := fault.Try(func() { c.checkValues(rid, row) }); err != nil {
			damaged("record %s: %v", rid, err)
		}
		for _, ix := range c.t.AllIndexes {
			if ix.Vector != nil {
				continue
			}
			for _, key := range ix.Spec.AppendKeys(nil, row) {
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

// checkValues does not ask for what is mandatory: a restored record may be older than that rule.
func (c *checker) checkValues(rid value.RID, row value.Row) {
	c.view.requireAll(c.t, rid)
	for _, rule := range c.t.Rules {
		rule.Apply(row.Get(rule.Column))
	}
}

func (c *checker) checkListed(rid value.RID, ix *catalog.Index, key index.Key) {
	const many = 16
	rids, known := c.listed[indexKey{ix.ID, key}]
	if !known {
		rids = c.view.holders(nil, &c.cursor, ix, key)
		if ix.Unique && c.view.duplicateAmong(rids, ix) != nil {
			damaged("%v", c.view.duplicateAmong(rids, ix))
		} else if len(rids) > many {
			c.listed[indexKey{ix.ID, key}] = rids
		}
	}
	if _, found := slices.BinarySearch(rids, int64(rid)); !found {
		damaged("index %s does not lead to record %s", ix.Name, rid)
	}
}

func (c *checker) checkAdjacency() {
	var edges, others []int64
	for side, degrees := range c.ends {
		spec := &index.Adjacency[side]
		for vertex, degree := range degrees {
			if fault.Check(c.ctx.Err()); !c.view.Exists(value.RID(vertex)) {
				damaged("an edge of type %q ends at %s, which does not exist", c.t.Name, value.RID(vertex))
			}
			keys := index.Exactly(index.Key{Word: vertex})
			rows := c.view.Rows(&c.cursor.Rows, c.t.ID)
			edges, others = edges[:0], others[:0]
			c.cursor.Next(c.cursor.Seek(spec, &keys), &edges, &others)
			for i, edge := range edges {
				if i%sizes.Batch == 0 {
					fault.Check(c.ctx.Err())
				}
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

func (c *checker) checkVectors() {
	for _, ix := range c.t.AllIndexes {
		for i := 0; ix.Vector != nil && i < len(c.t.Buckets); i++ {
			lacks := c.view.Rows(&c.cursor.Rows, c.t.Buckets[i]).Lacking(c.ctx, &ix.Spec)
			c.view.eachIn(c.t.Buckets[i], c.t, func(rids []int64) {
				if fault.Check(c.ctx.Err()); slices.ContainsFunc(rids, lacks) {
					damaged("index %s does not lead to record %s", ix.Name, value.RID(rids[slices.IndexFunc(rids, lacks)]))
				}
			})
		}
	}
}
