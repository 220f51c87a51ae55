// Package index maps keys to positions. Adjacency, ordered and hash indexes are one structure with one life cycle:
// a Tail in memory, then immutable Runs that are merged geometrically.
//
// Invariants:
//  1. An index returns candidates. Entries are only ever added, and a key is a lossy image of its values, so the
//     reader checks that the row exists and, for a key index, that it still has those values.
//  2. Values that are Equal have the same key.
//  3. An adjacency index has exactly one entry for each edge, since an edge's ends never change.
package index

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"

	"github.com/zeebo/xxh3"

	"arcadedb/core/chrono"
	"arcadedb/core/value"
	"arcadedb/core/vector"
)

// ID identifies an index for good.
type ID int32

// The adjacency indexes of an edge table. Key indexes are numbered from 1.
const (
	Outgoing ID = -1
	Incoming ID = -2
)

// Spec says how the rows of a table become the entries of an index.
type Spec struct {
	ID      ID
	Columns []value.Name
	// Hashed keys are one word each, and serve equality on all columns only.
	Hashed bool
	// Parts is nil if the columns' values are the key, and otherwise has one for each column.
	Parts []Part
	// Text, if not nil, makes the entries those of a full-text index, which has no keys for rows.
	Text *Text
	// Vector is not nil for a vector index, whose rows have no keys.
	Vector *vector.Settings
}

// Adjacency holds the specs of an edge table's two directions: outgoing, then incoming.
var Adjacency = []Spec{
	{ID: Outgoing, Columns: []value.Name{value.OutColumn}},
	{ID: Incoming, Columns: []value.Name{value.InColumn}},
}

// IsAdjacency reports whether the key is one end of an edge.
func (s *Spec) IsAdjacency() bool { return s.ID < 0 }

// OtherEnd returns the column of the end that an adjacency index leads to.
func (s *Spec) OtherEnd() value.Name {
	if s.ID == Outgoing {
		return value.InColumn
	}
	return value.OutColumn
}

// Key orders by Word, then by Rest. Word follows the order of the first column's values, and is the whole key for
// integers, times and RIDs, which makes those sort by radix and pack into a few bits.
type Key struct {
	Word int64
	Rest string
}

// Compare orders two keys.
func (k Key) Compare(other Key) int {
	if k.Word != other.Word {
		return cmp.Compare(k.Word, other.Word)
	}
	return strings.Compare(k.Rest, other.Rest)
}

// Range is the keys from Lo to Hi, both included, or with Open all that follow Lo and have Hi's word or less.
type Range struct {
	Lo, Hi Key
	Open   bool
	short  bool // Hi itself is left out
}

// Exactly returns the range of one key.
func Exactly(key Key) Range { return Range{Lo: key, Hi: key} }

// Between returns a range that holds every key whose leading columns have some values, and whose next is from lo to hi.
// A null bound is no bound.
func (s *Spec) Between(leading []value.Value, lo, hi value.Value) Range {
	first, last := Key{Word: math.MinInt64}, Key{Word: math.MaxInt64}
	if !lo.IsNull() {
		first = boundOf(lo)
	}
	if !hi.IsNull() {
		last = boundOf(hi)
	}
	exact := hi.Kind() == value.String // only the rest of a text is in order
	if exact {
		last.Rest, _, _ = strings.Cut(last.Rest, "\x00")
		last.Rest += "\x01" // past any further columns
	}
	if len(leading) == 0 {
		return Range{Lo: first, Hi: last, Open: !exact}
	}
	r := s.Probe(leading)
	within := func(key Key) string { return string(appendWord([]byte(r.Lo.Rest), key.Word)) + key.Rest }
	if exact {
		r.Hi.Rest = within(last)
	} else if last.Word < math.MaxInt64 {
		r.Hi.Rest = within(Key{Word: last.Word + 1})
	}
	r.Lo.Rest = within(first)
	return r
}

func boundOf(v value.Value) Key {
	word, rest := split(nil, v)
	if v.Kind() != value.String {
		rest = nil
	}
	return Key{word, string(rest)}
}

// appendWord appends bytes that order as words do.
func appendWord(dst []byte, word int64) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(word)^1<<63)
}

func (r *Range) endsBefore(key Key) bool {
	if r.Open {
		return r.Hi.Word < key.Word
	}
	order := r.Hi.Compare(key)
	return order < 0 || order == 0 && r.short
}

// Holds reports whether a key is in the range.
func (r *Range) Holds(key Key) bool { return r.Lo.Compare(key) <= 0 && !r.endsBefore(key) }

// KeyOf returns the key of these values of the index's leading columns, or of their parts. Nulls alone have none.
func (s *Spec) KeyOf(values []value.Value) (key Key, indexed bool) {
	var buffer [64]byte
	var rest []byte
	key.Word, rest = split(buffer[:0], s.Folded(0, values[0]))
	indexed = !values[0].IsNull()
	for i, v := range values[1:] {
		var spare [64]byte
		word, more := split(spare[:0], s.Folded(i+1, v))
		rest, indexed = append(appendWord(append(rest, 0), word), more...), indexed || !v.IsNull()
	}
	if s.Hashed && len(rest) > 0 {
		// The word must not be the seed, which xxh3 only adds to a short input: "key 10001" and its neighbours would collide.
		return Key{Word: int64(xxh3.Hash(appendWord(rest, key.Word)))}, indexed
	}
	key.Rest = string(rest)
	return key, indexed
}

// KeyOfRow is KeyOf for a row, in an index that is not Derived.
func (s *Spec) KeyOfRow(row value.Row) (Key, bool) {
	var buffer [4]value.Value
	return s.KeyOf(s.Values(buffer[:0], row))
}

// Values appends the row's values in the index's columns.
func (s *Spec) Values(dst []value.Value, row value.Row) []value.Value {
	for _, name := range s.Columns {
		dst = append(dst, row.Get(name))
	}
	return dst
}

// Probe returns the range that holds the rows whose leading columns have these values.
// A hashed index needs a value for every column.
func (s *Spec) Probe(values []value.Value) Range {
	if len(values) == len(s.Columns) {
		key, _ := s.KeyOf(values)
		return Exactly(key)
	}
	prefix, _ := s.KeyOf(values)
	return Range{Lo: Key{prefix.Word, prefix.Rest + "\x00"}, Hi: Key{prefix.Word, prefix.Rest + "\x01"}}
}

// split returns a word that never falls as v rises, and appends what else tells v from its neighbours.
func split(rest []byte, v value.Value) (int64, []byte) {
	switch kind := v.Kind(); {
	case kind == value.Int || kind == value.Bool || kind.IsRID():
		return v.Word(), rest
	case kind.IsTime():
		if !v.FitsMicros() {
			rest = value.AppendKey(rest, v)
		}
		return v.Micros(), rest
	case kind == value.LocalTime || kind == value.ZonedTime:
		seconds, nanos := v.Moment().Instant()
		return seconds*chrono.NanosPerSecond + nanos, rest
	case kind.IsNumber():
		if n, whole := v.AsInt(); whole {
			return n, rest
		}
		return floor(v), value.AppendKey(rest, v)
	case kind == value.String:
		var head [8]byte
		n := copy(head[:], v.Text())
		return int64(binary.BigEndian.Uint64(head[:]) ^ 1<<63), append(rest, v.Text()[n:]...)
	}
	return math.MinInt64, value.AppendKey(rest, v)
}

func floor(v value.Value) int64 {
	whole := value.OfFloat(math.Floor(v.Float()))
	if v.Kind() == value.Decimal {
		whole = value.OfDecimal(v.Decimal().Floor())
	}
	if n, fits := whole.AsInt(); fits {
		return n
	} else if v.Float() < 0 {
		return math.MinInt64
	}
	return math.MaxInt64
}
