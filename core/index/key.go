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

// Between returns a range that holds every key whose first column is from lo to hi. A null bound is no bound.
func Between(lo, hi value.Value) Range {
	r := Range{Lo: Key{Word: math.MinInt64}, Hi: Key{Word: math.MaxInt64}, Open: true}
	if !lo.IsNull() {
		r.Lo.Word, _ = split(nil, lo)
	}
	if !hi.IsNull() {
		r.Hi.Word, _ = split(nil, hi)
	}
	return r
}

func (r *Range) endsBefore(key Key) bool {
	if r.Open {
		return r.Hi.Word < key.Word
	}
	order := r.Hi.Compare(key)
	return order < 0 || order == 0 && r.short
}

func (r *Range) holds(key Key) bool { return r.Lo.Compare(key) <= 0 && !r.endsBefore(key) }

// KeyOf returns the key of a row with these values in the index's columns. A row whose values are all null has none.
func (s *Spec) KeyOf(values []value.Value) (key Key, indexed bool) {
	var buffer [64]byte
	var rest []byte
	key.Word, rest = split(buffer[:0], values[0])
	indexed = !values[0].IsNull()
	for _, v := range values[1:] {
		rest, indexed = value.AppendKey(append(rest, 0), v), indexed || !v.IsNull()
	}
	if s.Hashed && len(rest) > 0 {
		return Key{Word: int64(xxh3.HashSeed(rest, uint64(key.Word)))}, indexed
	}
	key.Rest = string(rest)
	return key, indexed
}

// KeyOfRow is KeyOf for a row.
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
