package main

import (
	"context"
	"encoding/binary"
	"math"
	"math/bits"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query"
)

const (
	digitBits = 15
	// remembered, added to a tag, lets an 'r' refer to the value later. The reader then makes one object for both.
	remembered = 0x80
)

// encoder writes a reply, in the encoding that arcadedb.h describes.
type encoder struct {
	data   []byte
	refs   int32
	tuples int // how many values have been written as tuples or bytes, which tells what needs converting
	view   *core.View
	row    value.Row

	rows       int
	rowsAt     int
	names      value.Places
	keys       []pageKey
	places     []int      // in keys, of the columns being written
	seen       []seenCell // by hash; empty in a page of few rows
	identities []byte
	types      []*catalog.Type
	noted      bool // whether the last page has notes
	apart      bool // whether moments are set apart from the rows
	moments    []moments
}

func (e *encoder) reset() {
	const keep = 4 << 20
	if cap(e.data) > keep {
		e.data = nil
	}
	e.data, e.refs, e.view, e.apart, e.moments = e.data[:0], 0, nil, false, nil
}

func (e *encoder) head(tag byte, n int) {
	e.data = append(e.data, tag, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
}

func (e *encoder) tuple(n int) { e.head('(', n) }

func (e *encoder) list(n int) { e.head('[', n) }

func (e *encoder) text(text string) {
	e.head('u', len(text))
	e.data = append(e.data, text...)
}

func (e *encoder) int(n int64) {
	if n == int64(int32(n)) {
		e.head('i', int(n))
		return
	}
	magnitude, sign := uint64(n), 1
	if n < 0 {
		magnitude, sign = -magnitude, -1
	}
	e.head('l', sign*((bits.Len64(magnitude)+digitBits-1)/digitBits))
	for ; magnitude != 0; magnitude >>= digitBits {
		e.data = binary.LittleEndian.AppendUint16(e.data, uint16(magnitude&(1<<digitBits-1)))
	}
}

// remember marks the value that starts at an offset, and returns its number. The value must have no remembered part.
func (e *encoder) remember(at int) int32 {
	e.data[at] |= remembered
	e.refs++
	return e.refs - 1
}

func (e *encoder) value(v value.Value) { e.nested(v, 0) }

func (e *encoder) nested(v value.Value, depth int) {
	switch kind := v.Kind(); kind {
	case value.Absent, value.Null:
		e.data = append(e.data, 'N')
	case value.Bool:
		e.data = append(e.data, "FT"[v.Word()])
	case value.Int:
		e.int(v.Word())
	case value.Float, value.Float32:
		e.data = binary.LittleEndian.AppendUint64(append(e.data, 'g'), uint64(v.Word()))
	case value.String:
		e.text(v.Text())
	case value.Bytes:
		e.tuples++
		e.head('s', len(v.Text()))
		e.data = append(e.data, v.Text()...)
	case value.List:
		value.CheckDepth(depth)
		if v.IsSet() {
			e.tag(kind, 1)
		}
		e.list(len(v.List()))
		for _, item := range v.List() {
			e.nested(item, depth+1)
		}
	case value.Map:
		value.CheckDepth(depth)
		e.data = append(e.data, '{')
		for _, entry := range v.Map() {
			e.text(entry.Key)
			e.nested(entry.Value, depth+1)
		}
		e.data = append(e.data, '0')
	case value.Record:
		e.record(v.RID())
	case value.Decimal:
		e.tag(kind, 1)
		e.text(v.String())
	case value.Path:
		e.tag(kind, 1)
		e.nested(value.OfList(v.Elements()), depth)
	case value.FineDateTime, value.FineZoned, value.LocalTime, value.ZonedTime, value.Duration:
		parts := v.Parts()
		e.tag(kind, len(parts.Numbers)+1)
		for _, n := range parts.Numbers {
			e.int(n)
		}
		e.text(parts.Zone)
	case value.Zoned:
		e.tag(kind, 2)
		e.int(v.Word())
		e.int(int64(v.Offset()))
	default:
		e.tag(kind, 1)
		e.int(v.Word())
	}
}

func (e *encoder) tag(kind value.Kind, parts int) {
	e.tuples++
	e.tuple(1 + parts)
	e.int(int64(kind))
}

// record writes a record with its properties, or only its RID if the statement has deleted it.
func (e *encoder) record(rid value.RID) {
	row := e.view.Row(rid)
	if row == nil {
		e.value(value.OfLink(rid))
		return
	}
	e.tag(value.Record, 2)
	e.identified(rid, row)
}

// records writes all the records that a result's rows are, in place of a page.
func (e *encoder) records(ctx context.Context, result *query.Result) error {
	e.tuple(3)
	e.list(0)
	countAt, count, tuples := len(e.data)-4, uint32(0), e.tuples
	err := result.EachRecord(ctx, func(view *core.View, rid value.RID) {
		if e.view, e.row = view, view.AppendRow(e.row[:0], rid); len(e.row) > 0 {
			count++
			e.tuple(2)
			e.identified(rid, e.row)
		}
		if len(e.data) > math.MaxInt32 {
			fault.Raise(fault.Query, "the records are more than the 2 GiB that can be returned at once; read them with a query")
		}
	})
	e.view = nil
	clear(e.row)
	binary.LittleEndian.PutUint32(e.data[countAt:], count)
	e.value(value.OfBool(e.tuples != tuples))
	e.notes(result)
	return err
}

// identified writes two values: a record's identity and its properties.
func (e *encoder) identified(rid value.RID, row value.Row) {
	t := e.view.Catalog().Type(catalog.TypeID(row.Get(value.TypeColumn).Word()))
	e.tuple(5)
	e.int(int64(rid))
	e.typeOf(t)
	e.int(row.Get(value.OutColumn).Word())
	e.int(row.Get(value.InColumn).Word())
	e.value(value.OfMap(row.Properties()))
}

func (e *encoder) typeOf(t *catalog.Type) {
	e.text(t.Name)
	e.text(string(t.Kind[:1]))
}
