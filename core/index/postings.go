package index

import (
	"encoding/binary"
	"math"
	"math/bits"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/text"
	"arcadedb/core/value"
)

// A run of a full-text index has two numbers in each entry, where an edge has its position and its far end:
//
//	key      first      second
//	""       position   number of terms    one for each row, by position; a row's rank here is its document number
//	a term   document   place              one for each occurrence, by document, field and offset
//
// A place is offset<<FieldBits | field. Of the runs that list a position, only the newest describes the row.

// Text is what makes an index one of full text.
type Text struct {
	*text.Settings
	// Opened is for readers to keep what they last worked out about the index.
	Opened atomic.Value
}

// FieldBits returns how many of a place's bits tell the field.
func (t *Text) FieldBits() int { return bits.Len(uint(len(t.Fields) - 1)) }

// Documents lists the rows of a run.
type Documents struct {
	Positions []int64
	Lengths   []int32
}

type lazyDocuments struct {
	mu   sync.Mutex
	read *Documents
}

// Documents returns the rows of a full-text run.
func (r *Run) Documents() *Documents {
	r.documents.mu.Lock()
	defer r.documents.mu.Unlock()
	if r.documents.read == nil {
		listed := r.Postings("")
		d := &Documents{make([]int64, 0, listed.Len()), make([]int32, 0, listed.Len())}
		listed.Read(new(Block), true, func(positions, lengths []int64) {
			d.Positions = append(d.Positions, positions...)
			for _, length := range lengths {
				d.Lengths = append(d.Lengths, int32(length))
			}
		})
		r.documents.read = d
	}
	return r.documents.read
}

func termKey(term string) Key {
	word, rest := split(nil, value.OfString(term))
	return Key{word, string(rest)}
}

func (k Key) term() string {
	var head [8]byte
	binary.BigEndian.PutUint64(head[:], uint64(k.Word)^1<<63)
	return strings.TrimRight(string(head[:]), "\x00") + k.Rest
}

// Postings is the entries of one term in one run.
type Postings []Span

// Postings returns those of a term.
func (r *Run) Postings(term string) Postings {
	keys := Exactly(termKey(term))
	return r.Find(nil, &keys)
}

// EachTerm calls fn with the terms that start with a prefix, in order. One that spans pages comes once for each.
func (r *Run) EachTerm(prefix string, fn func(term string)) {
	keys := Range{Lo: termKey(prefix), Hi: termKey(prefix + "\xff\xff")}
	for _, span := range r.Find(nil, &keys) {
		first, end := span.Page.findKeys(&keys)
		span.Page.eachKey(first, end, func(key Key, _ int) {
			if key.Word != math.MinInt64 {
				fn(key.term())
			}
		})
	}
}

// Len returns the number of entries.
func (p Postings) Len() (n int) {
	for _, span := range p {
		n += span.Hi - span.Lo
	}
	return n
}

// Block is room for the entries that are read at a time.
type Block struct{ documents, places [sizes.Batch / 2]int64 }

// Read calls fn with all entries, a block at a time. The places are filled in only if they are asked for.
func (p Postings) Read(b *Block, withPlaces bool, fn func(documents, places []int64)) {
	for _, span := range p {
		for ; span.Lo < span.Hi; span.Lo += len(b.documents) {
			n := min(span.Hi-span.Lo, len(b.documents))
			if span.Positions(b.documents[:n], 0); withPlaces {
				span.Others(b.places[:n])
			}
			fn(b.documents[:n], b.places[:n])
		}
	}
}

// ReadAmong is Read for the entries of some documents, which rise. It costs a search for each.
func (p Postings) ReadAmong(b *Block, documents []int32, withPlaces bool, fn func(documents, places []int64)) {
	n := 0
	for _, span := range p {
		items, at := &span.Page.positions.Chunk().Items, span.Lo
		var places *column.Packed
		if withPlaces {
			places = &span.Page.others.Chunk().Items
		}
		for last := items.At(span.Hi - 1); len(documents) > 0 && int64(documents[0]) <= last; documents = documents[1:] {
			wanted, step := int64(documents[0]), 16
			for at+step < span.Hi && items.At(at+step) < wanted {
				at, step = at+step, 2*step
			}
			at += sort.Search(min(step, span.Hi-at), func(i int) bool { return items.At(at+i) >= wanted })
			for ; at < span.Hi && items.At(at) == wanted; at++ {
				if b.documents[n] = wanted; withPlaces {
					b.places[n] = places.At(at)
				}
				if n++; n == len(b.documents) {
					fn(b.documents[:], b.places[:])
					n = 0
				}
			}
			if at == span.Hi { // the document may go on in the next page
				break
			}
		}
	}
	fn(b.documents[:n], b.places[:n])
}
