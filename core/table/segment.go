package table

import (
	"math/bits"

	"arcadedb/core/column"
	"arcadedb/core/store"
	"arcadedb/core/value"
)

// segment is some rows of one row group, with a chunk for each property that occurs in them.
// Chunks have no room for holes: a position's row is its rank among the stored positions.
type segment struct {
	lo, hi  int     // the offsets in the group that it spans
	stored  bitmap  // nil if every offset in the span is
	ranks   []int32 // the rows before each word of stored
	dead    bitmap  // stored, and since deleted or replaced
	rows    int
	live    int
	bytes   int // decoded
	columns []segmentColumn
	byName  map[value.Name]*segmentColumn // only for wide rows
}

type segmentColumn struct {
	name  value.Name
	ref   *store.Ref
	stats column.Stats
}

// derive fills in what the manifest leaves out.
func (s *segment) derive() *segment {
	s.rows = s.hi - s.lo
	if s.stored != nil {
		s.rows, s.ranks = 0, make([]int32, len(s.stored))
		for i, word := range s.stored {
			s.ranks[i], s.rows = int32(s.rows), s.rows+bits.OnesCount64(word)
		}
	}
	s.live = s.rows - s.dead.count()
	const wide = 16
	if len(s.columns) > wide {
		s.byName = make(map[value.Name]*segmentColumn, len(s.columns))
		for i := range s.columns {
			s.byName[s.columns[i].name] = &s.columns[i]
		}
	}
	return s
}

func (s *segment) column(name value.Name) *segmentColumn {
	if s.byName != nil {
		return s.byName[name]
	}
	for i := range s.columns {
		if s.columns[i].name == name {
			return &s.columns[i]
		}
	}
	return nil
}

// solid reports whether every offset in the span is a live row.
func (s *segment) solid() bool { return s.live == s.hi-s.lo }

// row returns the row of a live offset, or -1.
func (s *segment) row(offset int) int {
	if !s.isLive(offset) {
		return -1
	}
	return s.rank(offset)
}

func (s *segment) isLive(offset int) bool {
	return offset >= s.lo && offset < s.hi && !s.dead.has(offset) && (s.stored == nil || s.stored.has(offset))
}

// rank returns the row of the first stored offset from one in the span on.
func (s *segment) rank(offset int) int {
	if s.stored == nil {
		return offset - s.lo
	}
	return int(s.ranks[offset>>6]) + bits.OnesCount64(s.stored[offset>>6]&(1<<(offset&63)-1))
}

func (s *segment) liveWord(i int) uint64 {
	if s.stored == nil && i<<6 >= s.lo && i<<6+64 <= s.hi {
		return ^s.dead.word(i)
	} else if s.stored == nil {
		return spanWord(i, s.lo, s.hi) &^ s.dead.word(i)
	}
	return s.stored.word(i) &^ s.dead.word(i)
}

// without returns the segment with the given offsets dead.
func (s *segment) without(offsets bitmap) *segment {
	var killed bitmap
	for i := s.lo >> 6; i<<6 < s.hi; i++ {
		if word := s.liveWord(i) & offsets.word(i); word != 0 {
			killed = append(append(killed, make(bitmap, i-len(killed))...), word)
		}
	}
	if killed == nil {
		return s
	}
	changed := *s
	changed.dead, changed.live = s.dead.union(killed), s.live-killed.count()
	return &changed
}

// only returns the segment with all but the given offsets dead.
func (s *segment) only(offsets bitmap) *segment {
	others := make(bitmap, (s.hi+63)>>6)
	for i := range others {
		others[i] = ^offsets.word(i)
	}
	return s.without(others)
}

// Bound says that a scan wants only rows whose named value is from Lo to Hi. A null end is no bound.
type Bound struct {
	Name   value.Name
	Lo, Hi value.Value
	// OrUnordered also wants the rows whose value is null, absent or NaN.
	OrUnordered bool
}

// mayHold reports false only if no row of the segment is within all the bounds.
func (s *segment) mayHold(bounds []Bound) bool {
	for i := range bounds {
		c := s.column(bounds[i].Name)
		if bounds[i].OrUnordered && (c == nil || !c.stats.Whole) {
			continue
		} else if c == nil || c.stats.Kind == value.Absent {
			return false
		}
		if !c.stats.Kind.IsWord() {
			continue
		}
		least, greatest := value.OfWord(c.stats.Kind, c.stats.Min), value.OfWord(c.stats.Kind, c.stats.Max)
		if excludes(bounds[i].Lo, greatest, 1) || excludes(bounds[i].Hi, least, -1) {
			return false
		}
	}
	return true
}

// excludes reports whether a bound lies on the given side of a chunk's extreme value.
func excludes(bound, extreme value.Value, side int) bool {
	order, ok := value.Compare(bound, extreme)
	return ok && order == side
}
