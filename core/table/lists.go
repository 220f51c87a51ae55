package table

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/index"
)

// Lists reads the edges of many vertices at once, from any number of tables and sides. It goes through one run at a
// time, in tight loops whose cache misses overlap, and gives each vertex's edges in the order that Cursors would.
type Lists struct {
	// Starts has, after Locate, where each vertex's entries begin among those of all, and then their end.
	// An entry is an edge, unless that has been deleted or is a loop to skip.
	Starts []int
	// Owners, Edges and Others have, after Read, the number of each edge's vertex, the edge, and its far end.
	Owners        []int32
	Edges, Others []int64

	sources  []source
	vertices []int64
	next     []int // for each vertex that is being read, the entry at which the next source's begin
	first    int   // the vertex at which the last Read began
	want     Wanted
	short    shortLists
	dropped  bool // some of what was read is no edge
}

// Wanted says which of its results Read must give.
type Wanted struct{ Owners, Edges, Others bool }

// source is one run or tail.
type source struct {
	rows      *Rows
	spec      *index.Spec
	skipLoops bool
	frozen    *Frozen
	run       *index.Run
	surplus   bool      // the run is after its layer's second
	live      *liveness // nil if every entry of the run is an edge
	tail      *Tail
	hits      []index.Hit
	places    []index.Place // in the run, or among the hits
}

// Reset makes l read no table.
func (l *Lists) Reset() { l.sources = l.sources[:0] }

// Add makes l also read one side of a table. The rows must stay as they are.
func (l *Lists) Add(rows *Rows, spec *index.Spec, skipLoops bool) {
	var live *liveness
	if !rows.isExact(spec) {
		live = &liveness{rows: rows}
	}
	add := func(s source) {
		l.sources = slices.Grow(l.sources, 1)[:len(l.sources)+1]
		old := &l.sources[len(l.sources)-1]
		s.rows, s.spec, s.skipLoops, s.places, s.hits = rows, spec, skipLoops, old.places, old.hits
		*old = s
	}
	for _, layer := range slices.Backward(rows.layers[:rows.depth]) {
		for i, run := range layer.frozen.Runs(spec.ID) {
			add(source{frozen: layer.frozen, run: run, live: live, surplus: i >= 2})
		}
	}
	for _, layer := range slices.Backward(rows.layers[:rows.depth]) {
		if layer.tail != nil {
			add(source{tail: layer.tail})
		}
	}
}

// IsExact reports whether every entry is an edge, so that Starts tells the degrees.
func (l *Lists) IsExact() bool {
	for i := range l.sources {
		if l.sources[i].live != nil || l.sources[i].skipLoops {
			return false
		}
	}
	return true
}

// Locate finds the entries of some leading vertices, and returns how many. Edges in memory take time and room to find,
// so it stops once it has many of those, and before a vertex that has more than most.
func (l *Lists) Locate(vertices []int64, most int) int {
	for i := range l.sources {
		s := &l.sources[i]
		if s.places = slices.Grow(s.places[:0], len(vertices))[:len(vertices)]; s.tail != nil {
			vertices = vertices[:s.findInTail(vertices, most)]
		}
	}
	l.vertices, l.first, l.Starts = vertices, 0, slices.Grow(l.Starts[:0], len(vertices)+1)[:len(vertices)+1]
	clear(l.Starts)
	ends := l.Starts[1:]
	for i := range l.sources {
		s, total := &l.sources[i], 0
		if s.run != nil {
			s.run.Locate(s.places, vertices)
		}
		for j, place := range s.places[:len(ends)] {
			total += place.Len
			ends[j] += total
		}
		s.strain(len(vertices), total)
	}
	return len(vertices)
}

func (s *source) strain(probes, entries int) {
	switch {
	case s.tail != nil && entries > 0:
		s.rows.strainTails(entries)
	case s.live != nil && entries > 0:
		s.rows.strainAdjacency(entries)
	case s.surplus && probes > fewRows:
		s.rows.strainAdjacency(probes)
	}
}

// Entries returns how many Locate has found.
func (l *Lists) Entries() int { return l.Starts[len(l.Starts)-1] }

func (s *source) findInTail(vertices []int64, most int) int {
	const manyHits = 1 << 16
	s.tail.mu.Lock()
	defer s.tail.mu.Unlock()
	ix := s.tail.covering(s.spec)
	s.hits = s.hits[:0]
	for i, vertex := range vertices {
		keys, from := index.Exactly(index.Key{Word: vertex}), len(s.hits)
		found := ix.Find(s.hits[from:], &keys, most)
		if from > manyHits || len(found) > most {
			return i
		}
		for _, hit := range found {
			if s.rows.Exists(s.rows.origin + hit.Position) {
				s.hits = append(s.hits, hit)
			}
		}
		s.places[i] = index.Place{Lo: int32(from), Len: len(s.hits) - from}
	}
	return len(vertices)
}

// Read gives the edges among the entries from one up to another, and returns how many there are. Calls must not go back.
func (l *Lists) Read(from, to int, want Wanted) int {
	if l.want = want; from == to {
		l.Owners, l.Edges, l.Others = l.Owners[:0], l.Edges[:0], l.Others[:0]
		return 0
	}
	for l.Starts[l.first+1] <= from {
		l.first++
	}
	end, _ := slices.BinarySearch(l.Starts, to)
	for i := range l.sources {
		if s := &l.sources[i]; s.skipLoops {
			want.Others = true
		}
	}
	for i := range l.sources {
		want.Edges = want.Edges || l.sources[i].live != nil
	}
	l.want, l.dropped, l.Edges, l.Others, l.Owners = want, false, l.Edges[:0], l.Others[:0], l.Owners[:0]
	if want.Edges {
		extend(&l.Edges, to-from)
	}
	if want.Others {
		extend(&l.Others, to-from)
	}
	if want.Owners {
		l.fillOwners(from, to, end)
	}
	l.next = append(l.next[:0], l.Starts[l.first:end]...)
	for i := range l.sources {
		l.readSource(&l.sources[i], from, to)
	}
	if l.dropped {
		return l.compact()
	}
	return to - from
}

// EndOf returns where a vertex's edges end in the results, given where they begin. Read must have given whole lists,
// and their Owners unless they are exact.
func (l *Lists) EndOf(vertex, at int) int {
	if !l.want.Owners {
		return at + l.Starts[vertex+1] - l.Starts[vertex]
	}
	for at < len(l.Owners) && int(l.Owners[at]) == vertex {
		at++
	}
	return at
}

func (l *Lists) fillOwners(from, to, end int) {
	l.Owners = slices.Grow(l.Owners, to-from)[:to-from]
	owners, owner := l.Owners, int32(l.first)
	clear(owners)
	for i := l.first + 1; i < end; i++ { // of vertices that start at one entry, the last has it
		owners[l.Starts[i]-from] = int32(i)
	}
	for i, marked := range owners {
		owner = max(owner, marked)
		owners[i] = owner
	}
}

func (l *Lists) readSource(s *source, from, to int) {
	const manyLists, shortList = 16, 6
	places, last := s.places[l.first:][:len(l.next)], l.first+len(l.next)-1
	entries, inOneStretch := l.Starts[last+1]-l.Starts[l.first], len(l.sources) == 1 && Consecutive(l.vertices[l.first:last+1])
	if s.run != nil && len(places) >= manyLists && entries <= min(shortList*len(places), 2*(to-from)) && !inOneStretch {
		l.readShortLists(s, places, entries, from, to)
	} else {
		l.readLists(s, places, from, to)
	}
	for i := 0; s.skipLoops && i < len(places); i++ {
		lo, hi := max(l.next[i]-places[i].Len, from), min(l.next[i], to)
		for at, vertex := lo-from, l.vertices[l.first+i]; at < hi-from; at++ {
			if l.Others[at] == vertex {
				l.Others[at], l.dropped = 0, true
			}
		}
	}
}

// readLists copies lists that follow each other, as those of consecutive vertices do, in one step.
func (l *Lists) readLists(s *source, places []index.Place, from, to int) {
	var held index.Place
	heldAt := 0
	for i, place := range places {
		at := l.next[i] - from
		if l.next[i] += place.Len; place.Len == 0 {
			continue
		} else if place.Page == held.Page && int(place.Lo) == int(held.Lo)+held.Len && at == heldAt+held.Len {
			held.Len += place.Len
		} else {
			l.copyEntries(s, held, heldAt, to-from)
			held, heldAt = place, at
		}
	}
	l.copyEntries(s, held, heldAt, to-from)
}

// copyEntries puts what fits of some entries at an offset in the results, which may be negative.
func (l *Lists) copyEntries(s *source, place index.Place, at, room int) {
	page, lo, end := int(place.Page), int(place.Lo)-min(at, 0), min(at+place.Len, room)
	for at = max(at, 0); at < end && s.tail != nil; at, lo = at+1, lo+1 {
		if l.want.Edges {
			l.Edges[at] = s.rows.origin + s.hits[lo].Position
		}
		if l.want.Others {
			l.Others[at] = s.hits[lo].Other
		}
	}
	for ; at < end; page++ {
		span := index.Span{Page: s.run.Pages[page], Lo: lo}
		n := min(end-at, span.Page.Len-lo)
		if lo = max(lo-span.Page.Len, 0); n <= 0 {
			continue
		}
		if l.want.Others && !span.Others(l.Others[at:at+n]) {
			s.readEnds(l.Others[at:at+n], span.Position())
		}
		if l.want.Edges {
			span.Positions(l.Edges[at:at+n], s.rows.origin)
			l.dropped = s.live != nil && s.live.zeroDeleted(l.Edges[at:at+n]) || l.dropped
		}
		at += n
	}
}

// endsAt returns the chunk that has the far end of the edge at a position, its row there, and how many rows from that on
// are of consecutive positions. That is 0 in a segment with holes. An edge's ends never change, so a dead row will do.
func (s *source) endsAt(position int64) (chunk *column.Chunk, row, rows int) {
	offset := offsetOf(position)
	for _, each := range s.frozen.group(groupOf(position)).segments {
		if each.stored == nil && each.lo <= offset && offset < each.hi {
			return each.column(s.spec.OtherEnd()).ref.Chunk(), offset - each.lo, each.hi - offset
		}
	}
	return nil, 0, 0
}

// readEnds reads the far ends of edges at consecutive positions.
func (s *source) readEnds(dst []int64, position int64) {
	for len(dst) > 0 {
		chunk, row, n := s.endsAt(position)
		if n = min(n, len(dst)); n > 0 {
			chunk.ReadWords(dst[:n], row)
		} else {
			n, dst[0] = 1, s.rows.Get(s.rows.origin+position, s.spec.OtherEnd()).Word()
		}
		dst, position = dst[n:], position+int64(n)
	}
}

// compact removes the entries that have been set to 0, which is no RID.
func (l *Lists) compact() (kept int) {
	edges, others := l.Edges, l.Others
	if !l.want.Edges {
		edges = others
	} else if !l.want.Others {
		others = edges
	}
	for i, edge := range edges {
		other := others[i]
		if edges[kept], others[kept] = edge, other; l.want.Owners {
			l.Owners[kept] = l.Owners[i]
		}
		kept += int(uint64(-edge&-other) >> 63)
	}
	l.Owners, l.Edges, l.Others = l.Owners[:min(kept, len(l.Owners))], l.Edges[:min(kept, len(l.Edges))], l.Others[:min(kept, len(l.Others))]
	return kept
}
