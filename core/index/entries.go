package index

import (
	"slices"
	"strings"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/store"
	"arcadedb/core/value"
)

// Entries is a buffer of index entries, a column at a time, on their way into pages.
type Entries struct {
	Words     []int64
	Positions []int64
	Others    []int64  // empty for a key index
	rests     []string // empty while all are ""

	spare      []int64
	order      []int32
	radix      column.Radix
	keys, ends []int64
	encoder    column.Encoder
}

// reset empties the buffer and makes room, since growing by appends would copy it several times over.
func (e *Entries) reset(room int, others bool) {
	e.Words, e.Positions, e.rests = slices.Grow(e.Words[:0], room), slices.Grow(e.Positions[:0], room), e.rests[:0]
	if e.Others = e.Others[:0]; others {
		e.Others = slices.Grow(e.Others, room)
	}
}

// AddKey adds n copies of a key. The caller adds as many positions.
func (e *Entries) AddKey(key Key, n int) {
	from := len(e.Words)
	e.Words = slices.Grow(e.Words, n)[:from+n]
	column.FillSequence(e.Words[from:], key.Word, 0)
	if key.Rest != "" {
		e.padRests(from)
		for range n {
			e.rests = append(e.rests, key.Rest)
		}
	}
}

func (e *Entries) padRests(n int) { e.rests = append(e.rests, make([]string, n-len(e.rests))...) }

func (e *Entries) key(i int) Key {
	if len(e.rests) == 0 {
		return Key{Word: e.Words[i]}
	}
	return Key{e.Words[i], e.rests[i]}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// sort orders the entries by key, keeping the order of those with equal keys.
func (e *Entries) sort() {
	if len(e.rests) > 0 {
		e.padRests(len(e.Words))
	} else if slices.IsSorted(e.Words) {
		return
	}
	e.order = e.radix.Order(e.Words)
	e.permute(&e.Words)
	if len(e.rests) > 0 {
		e.orderTiesByRest()
	}
	e.permute(&e.Positions)
	e.permute(&e.Others)
}

// orderTiesByRest finishes e.order, given that Words is sorted and rests is not yet.
func (e *Entries) orderTiesByRest() {
	for lo, hi := 0, 0; lo < len(e.Words); lo = hi {
		for hi < len(e.Words) && e.Words[hi] == e.Words[lo] {
			hi++
		}
		slices.SortFunc(e.order[lo:hi], func(a, b int32) int {
			if order := strings.Compare(e.rests[a], e.rests[b]); order != 0 {
				return order
			}
			return int(a - b)
		})
	}
	rests := make([]string, len(e.rests))
	for i, from := range e.order {
		rests[i] = e.rests[from]
	}
	e.rests = rests
}

func (e *Entries) permute(array *[]int64) {
	src := *array
	if len(src) == 0 {
		return
	}
	dst := resize(e.spare, cap(src))[:len(src)]
	for i, from := range e.order {
		dst[i] = src[from]
	}
	*array, e.spare = dst, src
}

func bitAt(bitmap []uint64, position int64) int {
	if uint64(position>>6) >= uint64(len(bitmap)) {
		return 0
	}
	return int(bitmap[position>>6] >> (position & 63) & 1)
}

func (e *Entries) allIn(bitmap []uint64) bool {
	return !slices.ContainsFunc(e.Positions, func(position int64) bool { return bitAt(bitmap, position) == 0 })
}

// keep leaves those entries of an adjacency index whose positions are in a bitmap.
func (e *Entries) keep(bitmap []uint64) {
	n := 0
	for i, position := range e.Positions {
		e.Words[n], e.Others[n], e.Positions[n] = e.Words[i], e.Others[i], position
		n += bitAt(bitmap, position)
	}
	e.Words, e.Others, e.Positions = e.Words[:n], e.Others[:n], e.Positions[:n]
}

// pages sorts the entries and encodes them.
func (e *Entries) pages(put func([]byte) *store.Ref) (pages []*Page) {
	if len(e.Words) == 0 {
		return nil
	}
	e.sort()
	for lo := 0; lo < len(e.Words); lo += sizes.PageEntries {
		pages = append(pages, e.page(lo, min(lo+sizes.PageEntries, len(e.Words)), put))
	}
	return pages
}

func (e *Entries) page(lo, hi int, put func([]byte) *store.Ref) *Page {
	page := &Page{First: e.key(lo), Last: e.key(hi - 1), Len: hi - lo}
	page.First.Rest, page.Last.Rest = strings.Clone(page.First.Rest), strings.Clone(page.Last.Rest)
	var rests column.Vector
	e.keys, e.ends = e.keys[:0], e.ends[:0]
	words, hasRests := e.Words[lo:hi], len(e.rests) > 0
	for i, word := range words {
		if i+1 == len(words) || word != words[i+1] || hasRests && e.rests[lo+i] != e.rests[lo+i+1] {
			e.keys, e.ends = append(e.keys, word), append(e.ends, int64(i+1))
			if hasRests {
				rests.Append(value.OfString(e.rests[lo+i]))
			}
		}
	}
	page.words, page.ends = put(column.EncodeInts(e.keys)), put(column.EncodeInts(e.ends))
	page.positions = put(column.EncodeInts(e.Positions[lo:hi]))
	if hasRests {
		data, _ := e.encoder.Encode(&rests)
		page.rests = put(data)
	}
	if len(e.Others) > 0 && !column.IsSequence(e.Positions[lo:hi]) {
		page.others = put(column.EncodeInts(e.Others[lo:hi]))
	}
	return page
}
