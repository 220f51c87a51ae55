package index

import (
	"sort"

	"arcadedb/core/column"
	"arcadedb/core/store"
	"arcadedb/core/vector"
	"arcadedb/core/wire"
)

// Run is an immutable list of entries in key order, cut into pages. One key's entries may span pages.
type Run struct {
	Pages []*Page
	Len   int
	// Gaps says that some row had null in the index's first column.
	Gaps bool
	// Graphs take the place of pages in a vector index.
	Graphs []*vector.Graph

	documents lazyDocuments
	directory lazyDirectory
}

// RunOfGraphs returns a run of a vector index.
func RunOfGraphs(graphs []*vector.Graph) *Run {
	run := &Run{Graphs: graphs}
	for _, g := range graphs {
		run.Len += g.Len
	}
	return run
}

// graphsMark starts such a run in the manifest, where any other has its Gaps.
const graphsMark = 0x80

// Page holds entries in compressed sparse row form: the distinct keys, where each key's entries end, and the entries.
// Dense keys, the ends of a unique index and the positions of edges that arrived sorted are all sequences, which
// pack into no space at all.
type Page struct {
	First, Last Key
	Len         int

	words, rests *store.Ref // rests is nil if all are empty
	ends         *store.Ref
	positions    *store.Ref
	others       *store.Ref // nil for a key index, and where the edge table holds them in this very order
}

func (p *Page) refs() [5]**store.Ref {
	return [...]**store.Ref{&p.words, &p.rests, &p.ends, &p.positions, &p.others}
}

// Entries returns the positions of the page's entries and, if they are wanted and it holds them, their far ends.
func (p *Page) Entries(wantOthers bool) (positions *column.Packed, others *column.Chunk) {
	if wantOthers && p.others != nil {
		others = p.others.Chunk()
	}
	return &p.positions.Chunk().Items, others
}

// Span is the entries of a page from Lo up to Hi.
type Span struct {
	Page   *Page
	Lo, Hi int
}

// Positions fills dst with the span's first positions, each plus add.
func (s Span) Positions(dst []int64, add int64) {
	s.Page.positions.Chunk().Items.Unpack(dst, s.Lo, add)
}

// Position returns the span's first position.
func (s Span) Position() int64 { return s.Page.positions.Chunk().Items.At(s.Lo) }

// Others fills dst with the span's first far ends, if the page holds them.
func (s Span) Others(dst []int64) bool {
	if s.Page.others == nil {
		return false
	}
	s.Page.others.Chunk().Items.Unpack(dst, s.Lo, 0)
	return true
}

// Find appends the spans of the entries in a range.
func (r *Run) Find(dst []Span, keys *Range) []Span {
	for at := r.firstPage(keys); at < len(r.Pages) && !keys.endsBefore(r.Pages[at].First); at++ {
		page := r.Pages[at]
		if first, end := page.findKeys(keys); first < end {
			ends := &page.ends.Chunk().Items
			dst = append(dst, Span{page, entriesBefore(ends, first), entriesBefore(ends, end)})
		}
	}
	return dst
}

func (r *Run) firstPage(keys *Range) int {
	return sort.Search(len(r.Pages), func(i int) bool { return r.Pages[i].Last.Compare(keys.Lo) >= 0 })
}

func entriesBefore(ends *column.Packed, key int) int {
	if key == 0 {
		return 0
	}
	return int(ends.At(key - 1))
}

// findKeys returns the numbers of the page's keys that are in a range.
func (p *Page) findKeys(keys *Range) (first, end int) {
	words := p.words.Chunk()
	if p.rests == nil && keys.Lo == keys.Hi && keys.Lo.Rest == "" && !keys.short && !keys.Open {
		if first = words.Items.Search(keys.Lo.Word); first < words.Rows && words.Items.At(first) == keys.Lo.Word {
			return first, first + 1
		}
		return 0, 0
	}
	var rests *column.Chunk
	if p.rests != nil {
		rests = p.rests.Chunk()
	}
	first = sort.Search(words.Rows, func(i int) bool { return keyAt(words, rests, i).Compare(keys.Lo) >= 0 })
	return first, first + sort.Search(words.Rows-first, func(i int) bool { return keys.endsBefore(keyAt(words, rests, first+i)) })
}

func keyAt(words, rests *column.Chunk, i int) Key {
	if rests == nil {
		return Key{Word: words.Items.At(i)}
	}
	return Key{words.Items.At(i), rests.Text(i)}
}

// EachKey calls fn with each distinct key and its number of entries, in order.
func (r *Run) EachKey(fn func(key Key, entries int)) {
	var current Key
	count := 0
	for _, page := range r.Pages {
		page.eachKey(0, page.words.Chunk().Rows, func(key Key, entries int) {
			if count > 0 && key != current {
				fn(current, count)
				count = 0
			}
			current, count = key, count+entries
		})
	}
	if count > 0 {
		fn(current, count)
	}
}

func (p *Page) eachKey(first, end int, fn func(key Key, entries int)) {
	words, ends := p.words.Chunk(), &p.ends.Chunk().Items
	var rests *column.Chunk
	if p.rests != nil {
		rests = p.rests.Chunk()
	}
	for i, start := first, entriesBefore(ends, first); i < end; i++ {
		stop := int(ends.At(i))
		fn(keyAt(words, rests, i), stop-start)
		start = stop
	}
}

// Mark calls mark with each chunk of the run.
func (r *Run) Mark(mark func(*store.Ref)) {
	for _, g := range r.Graphs {
		g.Mark(mark)
	}
	for _, page := range r.Pages {
		for _, ref := range page.refs() {
			if *ref != nil {
				mark(*ref)
			}
		}
	}
}

// Append appends the run's form in the manifest.
func (r *Run) Append(dst []byte) []byte {
	if len(r.Graphs) > 0 {
		dst = wire.AppendInt(append(dst, graphsMark), len(r.Graphs))
		for _, g := range r.Graphs {
			dst = g.Append(dst)
		}
		return dst
	}
	dst = wire.AppendInt(append(dst, map[bool]byte{true: 1}[r.Gaps]), len(r.Pages))
	for _, page := range r.Pages {
		dst = wire.AppendInt(dst, page.Len)
		for _, key := range [...]Key{page.First, page.Last} {
			dst = wire.AppendText(wire.AppendInt(dst, key.Word), key.Rest)
		}
		for _, ref := range page.refs() {
			if *ref == nil {
				dst = append(dst, 0)
			} else {
				dst = (*ref).Append(append(dst, 1))
			}
		}
	}
	return dst
}

// ReadRun decodes what Run.Append wrote.
func ReadRun(r *wire.Reader, chunks *store.Store) *Run {
	mark := r.Byte()
	if mark == graphsMark {
		graphs := make([]*vector.Graph, r.Count())
		for i := range graphs {
			graphs[i] = vector.ReadGraph(r, chunks)
		}
		return RunOfGraphs(graphs)
	}
	run := &Run{Gaps: mark != 0}
	for range r.Count() {
		page := &Page{Len: int(r.Int()), First: Key{r.Int(), r.String()}, Last: Key{r.Int(), r.String()}}
		for _, ref := range page.refs() {
			if r.Byte() != 0 {
				*ref = chunks.ReadRef(r)
			}
		}
		run.add(page)
	}
	return run
}

func (r *Run) add(pages ...*Page) {
	for _, page := range pages {
		r.Pages, r.Len = append(r.Pages, page), r.Len+page.Len
	}
}
