package table

import (
	"math/bits"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// Gather appends to out the named cell of each row. It stops at the first RID of another bucket, and returns how
// many it took. consecutive promises that each RID is one more than the last.
func (r *Rows) Gather(out *column.Vector, rids []int64, consecutive bool, name value.Name) int {
	done, guess, inMemory := 0, 0, 0
	for done < len(rids) && uint64(rids[done]-r.origin) <= value.MaxPosition {
		rest := rids[done:]
		switch p := r.locate(rest[0]); {
		case p.segment == nil:
			if guess = p.row.Find(name, guess); guess >= 0 {
				out.Append(p.row[guess].Value)
			} else {
				out.AppendMissing(column.IsAbsent, 1)
			}
			done, inMemory = done+1, inMemory+1
		case len(rest) == 1:
			out.Append(p.cell(name))
			done++
		case !p.segment.spansNext(rest):
			done += r.gatherScattered(out, rest, name)
		case p.segment.solid() && !r.shadowedAbove(p.layer, groupOf(rest[0]-r.origin)):
			done += p.segment.gatherSpan(out, rest, consecutive, name)
		default:
			done += r.gatherAround(out, &p, rest, consecutive, name)
		}
	}
	if inMemory > fewRows {
		r.strainTails(inMemory)
	}
	return done
}

func groupStart(rid int64) int64 { return rid &^ (sizes.GroupRows - 1) }

// spansNext reports whether the second RID lies in the segment's span, as the first does.
func (s *segment) spansNext(rids []int64) bool {
	return uint64(rids[1]-groupStart(rids[0])-int64(s.lo)) < uint64(s.hi-s.lo)
}

// gatherScattered takes some leading RIDs, of which the first is in a segment, wherever each lies.
func (r *Rows) gatherScattered(out *column.Vector, rids []int64, name value.Name) (n int) {
	var cells [64]column.Cell
	for ; n < min(len(rids), len(cells)) && uint64(rids[n]-r.origin) <= value.MaxPosition; n++ {
		p := r.locate(rids[n])
		if p.segment == nil {
			break
		}
		c := p.segment.column(name)
		if c == nil {
			out.AppendCells(cells[:n])
			out.AppendMissing(column.IsAbsent, 1)
			return n + 1
		}
		cells[n] = column.Cell{Chunk: c.ref.Chunk(), Row: p.at}
	}
	out.AppendCells(cells[:n])
	return n
}

// within returns how many of the leading RIDs lie in the segment's span, as the first does.
func (s *segment) within(rids []int64, consecutive bool) (n int) {
	first, span := groupStart(rids[0])+int64(s.lo), uint64(s.hi-s.lo)
	if consecutive {
		return min(len(rids), int(first+int64(span)-rids[0]))
	}
	for ; n+4 <= len(rids); n += 4 {
		if four := rids[n : n+4 : n+4]; max(uint64(four[0]-first), uint64(four[1]-first), uint64(four[2]-first), uint64(four[3]-first)) >= span {
			break
		}
	}
	for n < len(rids) && uint64(rids[n]-first) < span {
		n++
	}
	return n
}

// gatherSpan takes the leading RIDs that lie in a segment that stores every offset of its span, dead or alive.
func (s *segment) gatherSpan(out *column.Vector, rids []int64, consecutive bool, name value.Name) int {
	first, n := groupStart(rids[0])+int64(s.lo), s.within(rids, consecutive)
	switch c := s.column(name); {
	case c == nil:
		out.AppendMissing(column.IsAbsent, n)
	case consecutive:
		c.ref.Chunk().AppendRange(out, int(rids[0]-first), n)
	default:
		c.ref.Chunk().AppendRows(out, rids[:n], first)
	}
	return n
}

// gatherAround takes the leading RIDs in the span of a segment, some of which are not its rows. It reads them all from
// the segment and then corrects those, so that scattered updates and deletions do not cut a batch to pieces.
func (r *Rows) gatherAround(out *column.Vector, p *place, rids []int64, consecutive bool, name value.Name) int {
	s, from := p.segment, out.Len()
	if s.stored == nil {
		rids = rids[:s.gatherSpan(out, rids, consecutive, name)]
	} else {
		rids = rids[:s.within(rids, consecutive)]
		s.gatherSparse(out, rids, name)
	}
	r.correct(out, from, rids, r.strays(p, rids, consecutive), name)
	return len(rids)
}

// correct reads again the cells at some places in rids, whose first is at the row from of out.
func (r *Rows) correct(out *column.Vector, from int, rids []int64, strays []int32, name value.Name) {
	if len(strays) == 0 {
		return
	}
	const costInGaps = 3
	r.strainSegments(costInGaps * len(strays))
	others := make([]int64, len(strays))
	for i, at := range strays {
		others[i], strays[i] = rids[at], int32(from)+at
	}
	var cells column.Vector
	r.Gather(&cells, others, false, name)
	out.Scatter(strays, &cells)
}

// GatherScanned is Gather for just what one Scan gave. It reads their whole range from one segment and drops the gaps,
// so a deleted row costs a little, and the others nothing.
func (r *Rows) GatherScanned(out *column.Vector, rids []int64, name value.Name) {
	p, from := r.locate(rids[0]), out.Len()
	s, lo, hi := p.segment, offsetOf(rids[0]), offsetOf(rids[len(rids)-1])+1
	if s == nil || hi > s.hi || s.column(name) == nil || hi-lo > 2*len(rids) && s.stored == nil {
		r.Gather(out, rids, false, name)
		return
	}
	var room [sizes.Batch / 8]int32
	var strays []int32
	gaps, unstored, first := room[:0], 0, rids[0]-int64(lo)
	for number, word := groupOf(first-r.origin), lo>>6; word<<6 < hi; word++ {
		span, live, stored := spanWord(word, lo, hi), s.liveWord(word), ^uint64(0)
		if s.stored != nil {
			stored = s.stored.word(word)
		}
		for doubtful := span & stored & (^live | r.writtenAbove(p.layer, number, word)); doubtful != 0; doubtful &= doubtful - 1 {
			offset := word<<6 + bits.TrailingZeros64(doubtful)
			row := offset - lo
			if at := row - len(gaps); at >= len(rids) || rids[at] != first+int64(offset) {
				gaps = append(gaps, int32(from+row))
			} else if live>>(offset&63)&1 == 0 || r.locate(rids[at]).segment != s {
				strays = append(strays, int32(at))
			}
		}
		unstored += bits.OnesCount64(span &^ stored)
	}
	// Gaps were counted as if the segment had no holes. If it has, the RIDs must be just its rows.
	if rows := hi - lo - unstored; rows-len(gaps) != len(rids) || unstored > 0 && len(gaps)+len(strays) > 0 {
		r.Gather(out, rids, false, name)
	} else {
		s.column(name).ref.Chunk().AppendRange(out, s.rank(lo), rows)
		out.Drop(gaps)
		r.strainSegments(len(gaps))
		r.correct(out, from, rids, strays, name)
	}
}

// gatherSparse gives a neighbour's cell for an offset that the segment does not store.
func (s *segment) gatherSparse(out *column.Vector, rids []int64, name value.Name) {
	c := s.column(name)
	if c == nil {
		out.AppendMissing(column.IsAbsent, len(rids))
		return
	}
	var rows [256]int64
	for some := range slices.Chunk(rids, len(rows)) {
		for i, rid := range some {
			rows[i] = int64(s.rank(offsetOf(rid)))
		}
		c.ref.Chunk().AppendRows(out, rows[:len(some)], 0)
	}
}

// strays returns the places in rids of those that are not rows of p's segment.
func (r *Rows) strays(p *place, rids []int64, consecutive bool) (strays []int32) {
	for number, i := groupOf(rids[0]-r.origin), 0; i < len(rids); {
		word := offsetOf(rids[i]) >> 6
		n, offsets := leadingWord(rids[i:], consecutive)
		live := p.segment.liveWord(word)
		doubtful := offsets & (^live | r.writtenAbove(p.layer, number, word))
		for at := i; doubtful != 0 && at < i+n; at++ {
			if bit := uint64(1) << (rids[at] & 63); doubtful&bit != 0 && (live&bit == 0 || r.locate(rids[at]).segment != p.segment) {
				strays = append(strays, int32(at))
			}
		}
		i += n
	}
	return strays
}

// leadingWord returns how many of the leading RIDs share a word of a bitmap, and their bits in it.
func leadingWord(rids []int64, consecutive bool) (n int, offsets uint64) {
	first := rids[0] &^ 63
	if consecutive {
		n = min(len(rids), int(first+64-rids[0]))
		return n, ^uint64(0) >> (64 - n) << (rids[0] - first)
	}
	for ; n < len(rids) && uint64(rids[n]-first) < 64; n++ {
		offsets |= 1 << (rids[n] & 63)
	}
	return n, offsets
}

// writtenAbove returns a word of the offsets that the layers above one may have changed.
func (r *Rows) writtenAbove(layer, number, word int) (written uint64) {
	for i := range layer {
		if l := &r.layers[i]; l.frozen != nil {
			written |= l.frozen.group(number).shadow.word(word)
		} else if page := l.tail.group(number).page(word); page != nil {
			written |= page.written.Load()
		}
	}
	return written
}

// shadowedAbove reports whether any layer above the given one may change a row of a group.
func (r *Rows) shadowedAbove(layer, number int) bool {
	for i := range layer {
		if l := &r.layers[i]; l.frozen != nil {
			if l.frozen.group(number).shadow != nil {
				return true
			}
		} else if g := l.tail.group(number); g != nil && g.shadows.Load() > 0 {
			return true
		}
	}
	return false
}
