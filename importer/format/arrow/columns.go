package arrow

import (
	"strings"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	simd "github.com/segmentio/asm/utf8"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/typed"
	"arcadedb/importer/pipeline"
)

// converter turns arrays into vectors, on one thread.
type converter struct {
	settings       Settings
	arena          format.Arena
	joined         []byte
	offsets        []int64      // in joined
	flaw           *fault.Error // of the last value that could not be stored
	flawed         bool         // whether the current row has one
	memory         *pipeline.Memory
	used, reserved int // by the current piece, and by the largest
}

func (c *converter) charge(bytes int) {
	const step = 64 << 10
	if c.used += bytes; c.used > c.reserved {
		c.memory.Reserve(c.used+step-c.reserved, "reading a frame")
		c.reserved = c.used + step
	}
}

// fill makes dst some rows of an array. Those that cannot be stored are absent.
func (c *converter) fill(dst *column.Vector, field arrow.Field, a arrow.Array, lo, hi int) {
	c.charge(cellBytes * (hi - lo))
	if extensionOf(field) == "" && c.fillAtOnce(dst, a, lo, hi) {
		markNulls(dst, a, lo)
		return
	}
	dst.Clear()
	cell := c.cells(field, a)
	for row := lo; row < hi; row++ {
		c.flawed = false
		if v := cell(row); c.flawed {
			dst.AppendMissing(column.IsAbsent, 1)
		} else {
			dst.Append(v)
		}
	}
}

// fillAtOnce serves the usual types. It reports false for the others, and if any row needs a closer look.
func (c *converter) fillAtOnce(dst *column.Vector, a arrow.Array, lo, hi int) bool {
	switch a := a.(type) {
	case *array.Int64:
		copy(dst.Reset(value.Int, hi-lo), a.Values()[lo:hi])
	case *array.Int32:
		words := dst.Reset(value.Int, hi-lo)
		for i, n := range a.Values()[lo:hi] {
			words[i] = int64(n)
		}
	case *array.Float64:
		dst.Reset(value.Float, hi-lo)
		copy(dst.Floats(), a.Values()[lo:hi])
	case *array.Timestamp:
		return fillTimes(dst, a, lo, hi)
	case *array.String:
		return fillTexts(c, dst, a.ValueBytes(), a.ValueOffsets(), lo, hi)
	case *array.LargeString:
		return fillTexts(c, dst, a.ValueBytes(), a.ValueOffsets(), lo, hi)
	case *array.StringView:
		return c.fillViews(dst, a, lo, hi)
	default:
		return false
	}
	return true
}

func markNulls(dst *column.Vector, a arrow.Array, lo int) {
	if len(a.NullBitmapBytes()) == 0 {
		return
	}
	for row := range dst.EditStates() {
		if a.IsValid(lo + row) {
			continue
		} else if dst.States[row] = column.IsNull; dst.Kind.IsWord() {
			dst.Words[row] = 0
		}
	}
	dst.DropEmptyStates()
}

func fillTimes(dst *column.Vector, a *array.Timestamp, lo, hi int) bool {
	t := a.DataType().(*arrow.TimestampType)
	if t.TimeZone != "" || t.Unit != arrow.Microsecond && t.Unit != arrow.Nanosecond {
		return false
	}
	words := dst.Reset(value.DateTime, hi-lo)
	for i, ticks := range a.Values()[lo:hi] {
		micros, exact := int64(ticks), true
		if t.Unit == arrow.Nanosecond {
			micros, exact = micros/1000, micros%1000 == 0
		}
		if words[i] = micros; (!exact || !typed.InYears(micros)) && a.IsValid(lo+i) {
			return false
		}
	}
	return true
}

// fillTexts copies and checks the rows' bytes in one piece. data begins at the first offset.
func fillTexts[T int32 | int64](c *converter, dst *column.Vector, data []byte, offsets []T, lo, hi int) bool {
	first := offsets[lo]
	data = data[first-offsets[0] : offsets[hi]-offsets[0]]
	if !simd.Valid(data) {
		return false
	}
	c.charge(len(data))
	all := strings.Clone(format.Borrow(data))
	dst.Clear()
	dst.Extend(value.String, hi-lo)
	for i := range dst.Texts {
		text := all[offsets[lo+i]-first : offsets[lo+i+1]-first]
		if dst.Texts[i] = text; text != "" && !utf8.RuneStart(text[0]) {
			return false
		}
	}
	return true
}

// fillViews joins the rows' bytes, which is how Polars' texts come to be checked in one piece too.
func (c *converter) fillViews(dst *column.Vector, a *array.StringView, lo, hi int) bool {
	c.joined, c.offsets = c.joined[:0], append(c.offsets[:0], 0)
	for row := lo; row < hi; row++ {
		if a.IsValid(row) {
			c.joined = append(c.joined, a.Value(row)...)
		}
		c.offsets = append(c.offsets, int64(len(c.joined)))
	}
	return fillTexts(c, dst, c.joined, c.offsets, 0, hi-lo)
}
