package parquet

import (
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	simd "github.com/segmentio/asm/utf8"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/typed"
)

// leaf is the stream of one column of one row group.
type leaf struct {
	scalarType
	reader   file.ColumnChunkReader
	pages    *pages
	present  int16 // the definition level of a value
	arena    format.Arena
	cutNanos *atomic.Bool
	// definitions and repetitions are the levels of the last step.
	definitions, repetitions []int16

	// A leaf of a nested field reads ahead, into values. The next level and the next value are at these places.
	values      column.Vector
	level, next int
}

// scratch is the arrays that a thread decodes into, and the memory that its piece has taken.
type scratch struct {
	words   []int64
	int32s  []int32
	floats  []float32
	doubles []float64
	bools   []bool
	int96s  []pq.Int96
	arrays  []pq.ByteArray
	fixed   []pq.FixedLenByteArray
	texts   []string
	joined  []byte
	charge  func(bytes int)
}

// stepLevels is how many levels are decoded at a time, which keeps the scratch arrays in the cache.
const stepLevels = sizes.Batch

var errShort = errors.New("a column has fewer values than its row group has rows")

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

type pageDecoder[T any] interface {
	ReadBatchInPage(size int64, values []T, definitions, repetitions []int16) (int64, int, error)
}

// decode reads up to n levels of one page, and returns the values among them.
func decode[T any](l *leaf, reader pageDecoder[T], buffer *[]T, n int) []T {
	*buffer, l.definitions, l.repetitions = resize(*buffer, n), resize(l.definitions, n), resize(l.repetitions, n)
	levels, values, err := reader.ReadBatchInPage(int64(n), *buffer, l.definitions, l.repetitions)
	levels = must(levels, err)
	l.definitions, l.repetitions = l.definitions[:levels], l.repetitions[:levels]
	return (*buffer)[:values]
}

func widen[T any](s *scratch, values []T, word func(T) int64) []int64 {
	s.words = resize(s.words, len(values))
	for i, v := range values {
		s.words[i] = word(v)
	}
	return s.words
}

// own makes strings of a page's values. A dictionary is never written to again, so its strings need no copy.
func own[T ~[]byte](l *leaf, s *scratch, values []T) []string {
	s.texts = resize(s.texts, len(values))
	size := 0
	for i, v := range values {
		s.texts[i], size = format.Borrow(v), size+len(v)
	}
	if !l.pages.usesDictionary {
		s.charge(size)
		for i, v := range values {
			s.texts[i] = l.arena.Copy(v)
		}
	}
	return s.texts
}

// step reads up to n levels, and appends their values, without the nulls. It reports false at the end of the column.
func (l *leaf) step(s *scratch, dst *column.Vector, n int) bool {
	switch reader := l.reader.(type) {
	case *file.Int64ColumnChunkReader:
		l.appendWords(dst, decode(l, reader, &s.words, n))
	case *file.Int32ColumnChunkReader:
		l.appendWords(dst, widen(s, decode(l, reader, &s.int32s, n), func(v int32) int64 { return int64(v) }))
	case *file.Float64ColumnChunkReader:
		l.appendWords(dst, widen(s, decode(l, reader, &s.doubles, n), func(v float64) int64 { return int64(math.Float64bits(v)) }))
	case *file.Float32ColumnChunkReader:
		l.appendWords(dst, widen(s, decode(l, reader, &s.floats, n), func(v float32) int64 { return value.OfFloat32(v).Word() }))
	case *file.BooleanColumnChunkReader:
		l.appendWords(dst, widen(s, decode(l, reader, &s.bools, n), func(v bool) int64 { return value.OfBool(v).Word() }))
	case *file.ByteArrayColumnChunkReader:
		l.appendTexts(s, dst, own(l, s, decode(l, reader, &s.arrays, n)))
	case *file.FixedLenByteArrayColumnChunkReader:
		l.appendTexts(s, dst, own(l, s, decode(l, reader, &s.fixed, n)))
	case *file.Int96ColumnChunkReader:
		for _, v := range decode(l, reader, &s.int96s, n) {
			dst.Append(l.fromBytes(l, format.Borrow(v[:])))
		}
	}
	return len(l.definitions) > 0
}

func (l *leaf) appendWords(dst *column.Vector, words []int64) {
	if l.fromWord == nil {
		dst.Extend(l.kind, len(words))
		copy(dst.Words[dst.Len()-len(words):], words)
		return
	}
	for _, word := range words {
		dst.Append(l.fromWord(l, word))
	}
}

func (l *leaf) appendTexts(s *scratch, dst *column.Vector, texts []string) {
	convert := l.fromBytes
	if convert == nil {
		if s.areValid(texts) {
			dst.Extend(value.String, len(texts))
			copy(dst.Texts[dst.Len()-len(texts):], texts)
			return
		}
		convert = func(_ *leaf, text string) value.Value { return typed.Text(text) }
	}
	for _, text := range texts {
		dst.Append(convert(l, text))
	}
}

// areValid checks texts some kilobytes at a time, which is several times quicker. A space between two keeps them from
// sharing a character.
func (s *scratch) areValid(texts []string) bool {
	const enough = 8 << 10
	s.joined = s.joined[:0]
	for _, text := range texts {
		if len(text) >= enough {
			if !utf8.ValidString(text) {
				return false
			}
		} else if s.joined = append(append(s.joined, text...), ' '); len(s.joined) >= enough {
			if !simd.Valid(s.joined) {
				return false
			}
			s.joined = s.joined[:0]
		}
	}
	return simd.Valid(s.joined)
}

// readFlat appends some rows of a column that is not nested. Those that cannot be stored are absent.
func (l *leaf) readFlat(s *scratch, dst *column.Vector, rows int) {
	for dst.Len() < rows {
		from := dst.Len()
		if !l.step(s, dst, min(rows-from, stepLevels)) {
			panic(errShort)
		}
		values := dst.Len() - from
		if values == len(l.definitions) {
			continue
		}
		dst.AppendMissing(column.IsNull, len(l.definitions)-values)
		spread(l, dst.States[from:], values, column.IsNull)
		switch {
		case dst.Kind.IsWord():
			spread(l, dst.Words[from:], values, 0)
		case dst.Kind == value.String:
			spread(l, dst.Texts[from:], values, "")
		default:
			spread(l, dst.Values[from:], values, value.Nil)
		}
	}
}

// spread moves the values at the start of cells to the rows that the last step's levels give them.
func spread[T any](l *leaf, cells []T, values int, null T) {
	for row, level := range slices.Backward(l.definitions) {
		if level == l.present {
			values--
			cells[row] = cells[values]
		} else {
			cells[row] = null
		}
	}
}
