package table

import (
	"math"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// Cursor reads the entries that one probe of an index finds. It can be reused, which saves its buffers.
type Cursor struct {
	Rows Rows

	spans     []index.Span
	hits      []index.Hit
	nextSpan  int
	nextHit   int
	exact     bool // the spans hold no deleted edge
	otherEnd  value.Name
	positions []int64
	scratch   column.Vector
}

// Seek finds the entries of an index that are in a range, and returns how many there are at most.
func (c *Cursor) Seek(spec *index.Spec, keys *index.Range) int {
	return c.SeekUpTo(spec, keys, math.MaxInt)
}

// SeekUpTo is Seek, but gives up early if there are more than most. The cursor must then not be read.
func (c *Cursor) SeekUpTo(spec *index.Spec, keys *index.Range, most int) (entries int) {
	c.spans, c.hits, c.nextSpan, c.nextHit = c.spans[:0], c.hits[:0], 0, 0
	c.exact, c.otherEnd = spec.IsAdjacency() && c.Rows.isExact(spec), spec.OtherEnd()
	for i := c.Rows.depth - 1; i >= 0; i-- {
		l := &c.Rows.layers[i]
		if l.tail != nil {
			if c.hits = l.tail.find(c.hits, spec, keys, most); len(c.hits) > most {
				return len(c.hits)
			}
		}
		for _, run := range l.frozen.Runs(spec.ID) {
			c.spans = run.Find(c.spans, keys)
		}
	}
	c.hits = slices.DeleteFunc(c.hits, func(hit index.Hit) bool { return !c.Rows.Exists(c.Rows.origin + hit.Position) })
	for _, span := range c.spans {
		entries += span.Hi - span.Lo
	}
	if spec.IsAdjacency() && len(c.hits) > 0 {
		c.Rows.strainTails(len(c.hits))
	}
	if spec.IsAdjacency() && entries > 0 && !c.exact {
		c.Rows.strainAdjacency(entries)
	}
	return entries + len(c.hits)
}

// Candidates appends the RIDs of the existing rows that a key index gave, in order and each once.
// The caller checks that they have the values it wants.
func (c *Cursor) Candidates(dst []int64) []int64 {
	from := len(dst)
	c.Next(int(^uint(0)>>1), &dst, nil)
	if found := dst[from:]; len(found) > 1 {
		slices.Sort(found)
		dst = dst[:from+len(slices.Compact(found))]
	}
	return dst
}

// Degree returns the number of edges that Seek found in an adjacency index. It uses the cursor up.
func (c *Cursor) Degree() (degree int) {
	if c.exact {
		for _, span := range c.spans {
			degree += span.Hi - span.Lo
		}
		return degree + len(c.hits)
	}
	var rids []int64
	for n := 1; n > 0; rids = rids[:0] {
		n = c.Next(sizes.Batch, &rids, nil)
		degree += n
	}
	return degree
}

// Next appends up to limit more rows to rids and, for an adjacency index, their far ends to others. Either may be
// nil. It returns how many it added, which is less than limit only at the end.
func (c *Cursor) Next(limit int, rids, others *[]int64) (added int) {
	for c.nextSpan < len(c.spans) && added < limit {
		span := &c.spans[c.nextSpan]
		n := min(span.Hi-span.Lo, limit-added)
		added += c.readSpan(*span, n, rids, others)
		if span.Lo += n; span.Lo == span.Hi {
			c.nextSpan++
		}
	}
	for ; c.nextHit < len(c.hits) && added < limit; c.nextHit, added = c.nextHit+1, added+1 {
		if rids != nil {
			*rids = append(*rids, c.Rows.origin+c.hits[c.nextHit].Position)
		}
		if others != nil {
			*others = append(*others, c.hits[c.nextHit].Other)
		}
	}
	return added
}

func extend(s *[]int64, n int) []int64 {
	from := len(*s)
	*s = slices.Grow(*s, n)[:from+n]
	return (*s)[from:]
}

func (c *Cursor) readSpan(span index.Span, n int, rids, others *[]int64) int {
	var ends []int64
	stored := false
	if others != nil {
		ends = extend(others, n)
		if stored = span.Others(ends); stored && c.exact && rids == nil {
			return n
		}
	}
	var found []int64
	if rids != nil {
		found = extend(rids, n)
	} else {
		c.positions = c.positions[:0]
		found = extend(&c.positions, n)
	}
	span.Positions(found, c.Rows.origin)
	if others != nil && !stored { // then the positions are consecutive
		c.scratch.Clear()
		c.Rows.Gather(&c.scratch, found, true, c.otherEnd)
		copy(ends, c.scratch.Words)
	}
	if c.exact {
		return n
	}
	kept := 0
	for i, rid := range found {
		if c.Rows.Exists(rid) {
			found[kept] = rid
			if others != nil {
				ends[kept] = ends[i]
			}
			kept++
		}
	}
	for _, s := range [...]*[]int64{rids, others} {
		if s != nil {
			*s = (*s)[:len(*s)-n+kept]
		}
	}
	return kept
}

// Survey shows a frontier the keys of an index. It reports whether some row may have null in the first column.
func (r *Rows) Survey(spec *index.Spec, frontier *index.Frontier) (gaps bool) {
	for _, l := range r.layers[:r.depth] {
		if l.tail != nil {
			gaps = l.tail.survey(spec, frontier) || gaps
		}
		for _, run := range l.frozen.Runs(spec.ID) {
			frontier.AddRun(run)
			gaps = gaps || run.Gaps
		}
	}
	return gaps
}

func (t *Tail) survey(spec *index.Spec, frontier *index.Frontier) (gaps bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	ix := t.covering(spec)
	frontier.AddTail(&ix.Tail)
	return ix.gaps
}
