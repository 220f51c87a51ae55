package table

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/index"
)

// shortLists is what reading many short lists takes. A loop for each would guess its length wrongly, and wait for one
// cache miss at a time. So their entries are first numbered, and then read in one loop.
type shortLists struct {
	owners, starts []int32
	pages          []openPage // of the run that is being read, and cleared afterwards so that no chunk is held
	opened         []int32
}

// openPage has the chunks that hold a page's far ends: its own, or up to two of the table's.
type openPage struct {
	positions *column.Packed
	pieces    [2]endPiece
}

// endPiece has the far end of each entry before end, in the row that is shift further on.
type endPiece struct {
	chunk      *column.Chunk
	shift, end int
}

func (l *Lists) open(s *source, number int32) {
	page, open := s.run.Pages[number], &l.short.pages[number]
	positions, others := page.Entries(l.want.Others)
	open.positions, l.short.opened = positions, append(l.short.opened, number)
	if open.pieces[0] = (endPiece{others, 0, page.Len}); others != nil || !l.want.Others {
		return
	}
	for i, done := 0, 0; i < len(open.pieces); i++ {
		if open.pieces[i] = (endPiece{}); done < page.Len {
			chunk, row, rows := s.endsAt(positions.At(done))
			open.pieces[i] = endPiece{chunk, row - done, min(done+rows, page.Len)}
			done = open.pieces[i].end
		}
	}
}

// readShortLists is readLists for a run whose lists are short and scattered. entries bounds their number.
func (l *Lists) readShortLists(s *source, places []index.Place, entries, from, to int) {
	short, total := &l.short, int32(0)
	short.pages = append(short.pages, make([]openPage, max(len(s.run.Pages)-len(short.pages), 0))...)
	short.owners, short.starts = slices.Grow(short.owners[:0], entries+1)[:entries+1], slices.Grow(short.starts[:0], len(places))[:len(places)]
	defer short.close()
	owners, starts, next, pages := short.owners, short.starts, l.next[:len(places)], short.pages
	clear(owners)
	for i, place := range places { // of vertices that start at one entry, the last has it
		owners[total], starts[i] = int32(i), total
		total += int32(place.Len)
	}
	owner := int32(0)
	for i, marked := range owners[:total] {
		owner = max(owner, marked)
		place, nth := &places[owner], i-int(starts[owner])
		at, entry, page := next[owner]+nth-from, int(place.Lo)+nth, &pages[place.Page]
		if uint(at) >= uint(to-from) {
			continue
		} else if page.positions == nil {
			l.open(s, place.Page)
		}
		piece := &page.pieces[uint(page.pieces[0].end-1-entry)>>63]
		if entry >= piece.end {
			l.copyEntries(s, index.Place{Page: place.Page, Lo: int32(entry), Len: 1}, at, to-from)
			continue
		}
		if l.want.Others {
			l.Others[at] = piece.chunk.WordAt(entry + piece.shift)
		}
		if l.want.Edges {
			l.Edges[at] = s.rows.origin + page.positions.At(entry)
			l.dropped = s.live != nil && s.live.zeroDeleted(l.Edges[at:at+1]) || l.dropped
		}
	}
	for i, place := range places {
		next[i] += place.Len
	}
}

func (s *shortLists) close() {
	for _, number := range s.opened {
		s.pages[number] = openPage{}
	}
	s.opened = s.opened[:0]
}
