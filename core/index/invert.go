package index

import (
	"math"
	"slices"
	"strings"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/progress"
	"arcadedb/core/sizes"
	"arcadedb/core/store"
	"arcadedb/core/task"
	"arcadedb/core/text"
	"arcadedb/core/value"
)

// itemGap is the offsets left empty after each text of a list, so that a phrase does not run on into the next.
const itemGap = 100

// eachText calls fn with the texts that a full-text index takes of a column's value.
func (s *Spec) eachText(column int, v value.Value, fn func(text string)) {
	items := []value.Value{v}
	if s.Parts != nil {
		if items[0] = follow(v, s.Parts[column].Path); s.Parts[column].By != "" {
			items = s.Parts[column].members(items[0])
		}
	}
	if items[0].Kind() == value.List && len(items) == 1 {
		items = items[0].List()
	}
	for _, item := range items {
		if item.Kind() == value.String {
			fn(item.Text())
		} else if item.Kind().IsNumber() {
			fn(item.String())
		}
	}
}

// EachTerm calls fn with the terms of those texts.
func (s *Spec) EachTerm(column int, v value.Value, fn func(term string)) {
	analyzer := s.Text.Fields[column].Indexing
	s.eachText(column, v, func(whole string) {
		analyzer.Words(whole, func(word string) {
			if term := analyzer.Term(word); term != "" {
				fn(term)
			}
		})
	})
}

// Inverter makes full-text runs of rows, which come by rising position.
type Inverter struct {
	builder *Builder
	spec    *Spec
	put     func([]byte) *store.Ref
	runs    []*Run
	most    int // occurrences in a run
	stage   *progress.Stage

	// words saves analyzing a word twice. It has the number of the word's term, or -1.
	words       map[text.Analyzer]*vocabulary
	numbers     *vocabulary
	terms       []string
	occurrences []occurrence
	documents   Documents
	sorted      []uint64
}

type occurrence struct {
	term  int32
	place uint32
}

// invertBytes is about what an occurrence takes in an Inverter, with its share of the terms.
const invertBytes = 48

// BuildText returns a full-text run of the rows that fill supplies a part at a time, on several goroutines.
func (b *Builder) BuildText(spec *Spec, rows, parts int, fill func(part int, into *Inverter)) *Run {
	const shareOfBudget, wordsPerRow = 8, 64
	most := int(min(2*sizes.SortEntries, b.Budget.Limit()/shareOfBudget/invertBytes))
	each := int64(min(rows*wordsPerRow, most)) * invertBytes
	threads := int(max(1, min(int64(b.Threads), int64(parts), b.Budget.Spare()/2/(each+1))))
	b.Budget.Charge(int64(threads) * each)
	defer b.Budget.Release(int64(threads) * each)
	held := make([]int64, parts)
	defer func() {
		for _, bytes := range held {
			b.Budget.Release(bytes)
		}
	}()
	runs, stage := make([][]*Run, parts), progress.Begin(b.Context, "indexing", "rows", int64(rows))
	defer stage.End()
	task.Each(threads, parts, func(_, part int) {
		// These runs are read once, by the merge. They go to disk only if memory cannot hold them.
		v := &Inverter{builder: b, spec: spec, most: most, stage: stage, put: func(data []byte) *store.Ref {
			if size := int64(len(data)); b.Budget.Spare() > b.Budget.Limit()/4 && b.Budget.TryReserve(size) {
				held[part] += size
				return store.Inline(data)
			}
			return b.put(data)
		}}
		fill(part, v)
		v.flush()
		runs[part] = v.runs
	})
	return b.keep(b.mergeText(slices.Concat(runs...)))
}

// Add takes in a row that has these values in the index's columns.
func (v *Inverter) Add(position int64, values []value.Value) {
	if v.words == nil {
		v.words, v.numbers = map[text.Analyzer]*vocabulary{}, newVocabulary()
	}
	v.stage.Advance(1)
	before, shift := len(v.occurrences), v.spec.Text.FieldBits()
	for field, cell := range values {
		analyzer, offset := v.spec.Text.Fields[field].Indexing, 0
		if v.words[analyzer] == nil {
			v.words[analyzer] = newVocabulary()
		}
		known := v.words[analyzer]
		v.spec.eachText(field, cell, func(whole string) {
			analyzer.Words(whole, func(word string) {
				term, found := known.find(word)
				if !found {
					term = v.number(analyzer.Term(word))
					known.add(word, term)
				}
				if term >= 0 {
					v.occurrences = append(v.occurrences, occurrence{term, uint32(min(offset, math.MaxInt32>>shift)<<shift | field)})
				}
				offset++
			})
			offset += itemGap
		})
	}
	v.documents.Positions = append(v.documents.Positions, position)
	v.documents.Lengths = append(v.documents.Lengths, int32(len(v.occurrences)-before))
	if len(v.occurrences)+len(v.documents.Positions) >= v.most || len(v.terms) >= v.most/8 {
		v.flush()
	}
}

func (v *Inverter) number(term string) int32 {
	if term == "" {
		return -1
	}
	number, known := v.numbers.find(term)
	if !known {
		number, term = int32(len(v.terms)), strings.Clone(term)
		v.terms = append(v.terms, term)
		v.numbers.add(term, number)
	}
	return number
}

// flush sorts the occurrences by counting, and writes them as a run.
func (v *Inverter) flush() {
	if fault.Check(v.builder.Context.Err()); len(v.documents.Positions) == 0 {
		return
	}
	type numbered struct {
		key    Key
		number int
	}
	order, next := make([]numbered, len(v.terms)), make([]int32, len(v.terms))
	for number, term := range v.terms {
		order[number] = numbered{termKey(term), number}
	}
	slices.SortFunc(order, func(a, b numbered) int { return a.key.Compare(b.key) })
	for _, o := range v.occurrences {
		next[o.term]++
	}
	start := int32(0)
	for _, term := range order {
		start, next[term.number] = start+next[term.number], start
	}
	v.sorted = resize(v.sorted, len(v.occurrences))
	rest := v.occurrences
	for document, length := range v.documents.Lengths {
		for _, o := range rest[:length] {
			v.sorted[next[o.term]] = uint64(document)<<32 | uint64(o.place)
			next[o.term]++
		}
		rest = rest[length:]
	}
	w := newTextWriter(v.put, &v.documents)
	start = 0
	for _, term := range order {
		w.begin(term.key)
		for _, entry := range v.sorted[start:next[term.number]] {
			w.add(int64(entry>>32), int64(uint32(entry)))
		}
		start = next[term.number]
	}
	v.runs = append(v.runs, w.finish())
	v.words, v.terms, v.occurrences, v.documents = nil, v.terms[:0], v.occurrences[:0], Documents{}
}

// textWriter cuts entries, which come in order, into pages.
type textWriter struct {
	run               *Run
	put               func([]byte) *store.Ref
	key               Key
	keys              []Key
	ends              []int64
	documents, places []int64
	encoder           column.Encoder
}

func newTextWriter(put func([]byte) *store.Ref, documents *Documents) *textWriter {
	w := &textWriter{run: &Run{}, put: put, key: termKey("")}
	for i, position := range documents.Positions {
		w.add(position, int64(documents.Lengths[i]))
	}
	w.cut() // so that positions do not widen the packing of document numbers
	return w
}

// begin ends the entries of the current key, if it has any.
func (w *textWriter) begin(key Key) {
	if n := int64(len(w.documents)); n > 0 && (len(w.ends) == 0 || n > w.ends[len(w.ends)-1]) {
		w.keys, w.ends = append(w.keys, w.key), append(w.ends, n)
	}
	w.key = key
}

func (w *textWriter) add(document, place int64) {
	if w.documents, w.places = append(w.documents, document), append(w.places, place); len(w.documents) == sizes.PageEntries {
		w.cut()
	}
}

func (w *textWriter) cut() {
	if w.begin(w.key); len(w.keys) == 0 {
		return
	}
	page := &Page{First: w.keys[0], Last: w.keys[len(w.keys)-1], Len: len(w.documents)}
	page.First.Rest, page.Last.Rest = strings.Clone(page.First.Rest), strings.Clone(page.Last.Rest)
	words := make([]int64, len(w.keys))
	for i, key := range w.keys {
		words[i] = key.Word
	}
	if slices.ContainsFunc(w.keys, func(key Key) bool { return key.Rest != "" }) {
		var rests column.Vector
		for _, key := range w.keys {
			rests.Append(value.OfString(key.Rest))
		}
		data, _ := w.encoder.Encode(&rests)
		page.rests = w.put(data)
	}
	page.words, page.ends = w.put(column.EncodeInts(words)), w.put(column.EncodeInts(w.ends))
	page.positions, page.others = w.put(column.EncodeInts(w.documents)), w.put(column.EncodeInts(w.places))
	w.run.add(page)
	w.keys, w.ends, w.documents, w.places = w.keys[:0], w.ends[:0], w.documents[:0], w.places[:0]
}

func (w *textWriter) finish() *Run {
	w.cut()
	return w.run
}
