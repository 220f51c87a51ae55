package exec

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// ranking sorts rows by radix, from the highest digit. A row's keys are read as a series of words that order as they
// do, and the next word is read only for the rows that tie. Every step keeps ties in their order.
type ranking struct {
	keys    []plan.SortKey
	vectors []*column.Vector
	wanted  int
	pause   func()
	sides   [2][]sortEntry // a step moves entries from one to the other
	order   []int32
	first   rankWorker
}

type sortEntry struct {
	word uint64
	row  int32
}

// stretch is entries that tie on all words before one.
type stretch struct {
	lo, hi, key int32
	// offset is that of the word in a text, or nullness for the word that tells nulls from values.
	offset int16
	side   uint8
	loaded bool
}

const (
	nullness = -1
	// A text's word has seven of its bytes, and then how many were left, or 8 for more.
	textStep = 7
	// Texts that tie beyond this are compared whole.
	longPrefix = 32 * textStep
	digitBits  = 11
	fewEntries = 20
)

type rankWorker struct {
	*ranking
	pending []stretch
	counts  []int32
}

// sort returns the first wanted of n rows, in order. That is valid until the next call.
func (r *ranking) sort(n, wanted, threads int) []int32 {
	r.wanted, r.order, r.first.ranking = wanted, memory.Grow(r.order[:0], n), r
	r.sides = [2][]sortEntry{memory.Grow(r.sides[0][:0], n), memory.Grow(r.sides[1][:0], n)}
	for i := range r.sides[0] {
		r.sides[0][i].row = int32(i)
	}
	r.first.pending = r.first.pending[:0]
	if r.first.follow(stretch{hi: int32(n), key: -1}); threads > 1 && n > 8*sizes.Batch {
		r.share(threads, n)
	}
	if r.first.finish(); n > sizes.Batch {
		r.sides = [2][]sortEntry{}
	}
	return r.order[:min(wanted, n)]
}

// share has all threads take each step of the long stretches, and then one short stretch each.
func (r *ranking) share(threads, n int) {
	workers, w := make([]rankWorker, threads), &r.first
	for i := range workers {
		workers[i].ranking = r
	}
	var short []stretch
	for len(w.pending) > 0 {
		if s := w.pop(); int(s.hi-s.lo) <= max(n/(4*threads), 4*sizes.Batch) || r.isCompared(s) {
			short = append(short, s)
		} else {
			w.stepTogether(s, workers)
		}
	}
	slices.SortFunc(short, func(a, b stretch) int { return cmp.Compare(b.hi-b.lo, a.hi-a.lo) })
	task.Each(threads, len(short), func(thread, i int) {
		own := workers[thread] // a copy, since neighbours would share a cache line
		own.pending = append(own.pending, short[i])
		own.finish()
		workers[thread] = own
	})
}

func (w *rankWorker) pop() stretch {
	s := w.pending[len(w.pending)-1]
	if w.pending = w.pending[:len(w.pending)-1]; s.hi-s.lo > sizes.Batch/8 {
		w.pause()
	}
	return s
}

func (w *rankWorker) finish() {
	for len(w.pending) > 0 {
		s := w.pop()
		if w.isCompared(s) {
			w.compare(s)
			continue
		}
		entries := w.sides[s.side][s.lo:s.hi]
		if !s.loaded {
			w.load(entries, s)
		}
		if len(entries) <= fewEntries {
			w.insert(s)
		} else if least, greatest := wordBounds(entries); least == greatest {
			w.follow(s)
		} else {
			d := digitOf(least, greatest, len(entries))
			w.count(entries, d)
			place(s.lo, w.counts)
			w.scatter(w.sides[1-s.side], entries, d)
			w.divide(s, w.counts)
		}
	}
}

func (w *rankWorker) stepTogether(s stretch, workers []rankWorker) {
	entries, bounds := w.sides[s.side][s.lo:s.hi], make([]sortEntry, 2*len(workers))
	each := func(fn func(i int, part []sortEntry)) {
		task.Each(len(workers), len(workers), func(_, i int) {
			fn(i, entries[i*len(entries)/len(workers):(i+1)*len(entries)/len(workers)])
		})
	}
	each(func(i int, part []sortEntry) {
		if !s.loaded {
			w.load(part, s)
		}
		bounds[2*i].word, bounds[2*i+1].word = wordBounds(part)
	})
	least, greatest := wordBounds(bounds)
	if least == greatest {
		w.follow(s)
		return
	}
	d, counts := digitOf(least, greatest, len(entries)), make([][]int32, len(workers))
	each(func(i int, part []sortEntry) { counts[i] = workers[i].count(part, d) })
	place(s.lo, counts...)
	each(func(i int, part []sortEntry) { workers[i].scatter(w.sides[1-s.side], part, d) })
	w.divide(s, counts[len(counts)-1])
}

func wordBounds(entries []sortEntry) (least, greatest uint64) {
	least = math.MaxUint64
	for i := range entries {
		least, greatest = min(least, entries[i].word), max(greatest, entries[i].word)
	}
	return least, greatest
}

// digit is the highest bits in which some words differ.
type digit struct {
	least  uint64
	shift  uint
	values int
}

func digitOf(least, greatest uint64, entries int) digit {
	shift := uint(max(0, bits.Len64(greatest-least)-min(bits.Len(uint(entries))-1, digitBits)))
	return digit{least, shift, int((greatest-least)>>shift) + 1}
}

func (w *rankWorker) count(entries []sortEntry, d digit) []int32 {
	counts := resize(w.counts, d.values)
	clear(counts)
	for i := range entries {
		counts[(entries[i].word-d.least)>>(d.shift&63)]++
	}
	w.counts = counts
	return counts
}

// place turns each part's count of each digit into where its entries go.
func place(at int32, parts ...[]int32) {
	for digit := range parts[0] {
		for _, counts := range parts {
			counts[digit], at = at, at+counts[digit]
		}
	}
}

func (w *rankWorker) scatter(to, entries []sortEntry, d digit) {
	places := w.counts
	for _, e := range entries {
		at := &places[(e.word-d.least)>>(d.shift&63)]
		to[*at] = e
		*at++
	}
}

// divide goes on with each digit's entries, which have been scattered up to the given ends.
func (w *rankWorker) divide(s stretch, ends []int32) {
	s.side, s.loaded, s.hi = 1-s.side, true, s.lo
	for _, end := range ends {
		switch s.lo, s.hi = s.hi, end; {
		case s.hi == s.lo || int(s.lo) >= w.wanted:
		case s.hi-s.lo == 1:
			w.order[s.lo] = w.sides[s.side][s.lo].row
		default:
			w.pending = append(w.pending, s)
		}
	}
}

func (w *rankWorker) insert(s stretch) {
	entries := w.sides[s.side][s.lo:s.hi]
	for i, e := range entries {
		for ; i > 0 && entries[i-1].word > e.word; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
	w.followRuns(s)
}

// followRuns goes on with each run of equal words in a stretch that is sorted.
func (w *rankWorker) followRuns(s stretch) {
	entries := w.sides[s.side][:s.hi]
	for ; int(s.lo) < min(len(entries), w.wanted); s.lo = s.hi {
		for s.hi = s.lo + 1; int(s.hi) < len(entries) && entries[s.hi].word == entries[s.lo].word; {
			s.hi++
		}
		if s.hi-s.lo == 1 {
			w.order[s.lo] = entries[s.lo].row
		} else {
			w.follow(s)
		}
	}
}

// follow goes on to the next word of entries that tie on this one, or gives them their places if there is none.
func (w *rankWorker) follow(s stretch) {
	entries := w.sides[s.side][s.lo:s.hi]
	switch s.loaded = false; {
	case len(entries) == 0:
		return
	case s.offset == nullness && !w.vectors[s.key].IsNull(int(entries[0].row)):
		s.offset = 0
	case s.key >= 0 && s.offset != nullness && w.vectors[s.key].Kind == value.String && !w.isCompared(s) &&
		byte(entries[0].word^-uint64(bit(w.keys[s.key].Descending))) > textStep:
		s.offset += textStep
	case int(s.key)+1 < len(w.keys):
		s.key++
		s.offset = nullness * int16(bit(len(w.vectors[s.key].States) > 0))
	default:
		for i, e := range entries {
			w.order[int(s.lo)+i] = e.row
		}
		return
	}
	w.pending = append(w.pending, s)
}

// load reads the word that a stretch has come to.
func (r *ranking) load(entries []sortEntry, s stretch) {
	key, v := &r.keys[s.key], r.vectors[s.key]
	switch order := orderingOf(v.Kind, key.Descending); {
	case s.offset == nullness:
		for i, e := range entries {
			entries[i].word = uint64(bit(v.IsNull(int(e.row)) == key.NullsLast))
		}
	case v.Kind == value.String:
		for block := range slices.Chunk(entries, 256) {
			for i := 0; len(block) > fewEntries && i < len(block); i++ { // so that the misses of the cache overlap
				block[i].word = uint64(len(v.Texts[block[i].row]))
			}
			for i, e := range block {
				block[i].word = textWord(v.Texts[e.row][s.offset:]) ^ uint64(order.flip)
			}
		}
	case v.Kind.IsFloat():
		floats := v.Floats()
		for i, e := range entries {
			x := floats[e.row] + 0 // the zeros tie, as do all NaNs, though their bits differ
			if math.IsNaN(x) {
				x = math.NaN()
			}
			entries[i].word = uint64(order.key(int64(math.Float64bits(x)))) ^ 1<<63
		}
	default:
		for i, e := range entries {
			entries[i].word = uint64(v.Words[e.row]^order.flip) ^ 1<<63
		}
	}
}

func textWord(text string) uint64 {
	if len(text) > textStep {
		return binary.BigEndian.Uint64([]byte(text[:8]))&^0xff | (textStep + 1)
	}
	word := uint64(len(text))
	for i := range len(text) {
		word |= uint64(text[i]) << (56 - 8*i)
	}
	return word
}

// isCompared reports whether a stretch has come to values that have no words.
func (r *ranking) isCompared(s stretch) bool {
	return s.offset > longPrefix || s.offset == 0 && r.vectors[s.key].Kind == column.Mixed
}

func (w *rankWorker) compare(s stretch) {
	key, v, entries, comparisons := &w.keys[s.key], w.vectors[s.key], w.sides[s.side][s.lo:s.hi], 0
	order := func(a, b sortEntry) int { return compareKeys(key, v.At(int(a.row)), v.At(int(b.row))) }
	slices.SortFunc(entries, func(a, b sortEntry) int {
		if comparisons++; comparisons%(1<<20) == 0 {
			w.pause()
		}
		return cmp.Or(order(a, b), int(a.row-b.row))
	})
	for i := 1; i < len(entries); i++ {
		entries[i].word = entries[i-1].word + uint64(bit(order(entries[i-1], entries[i]) != 0))
	}
	w.followRuns(s)
}
