package main

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/table"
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
	tuples int // how many have been written for values, which tells what needs converting
	view   *core.View

	rows       int
	rowsAt     int
	keys       []pageKey
	places     []int // in keys, of the columns being written
	identities []identity
	typeRefs   []typeRef
}

// pageKey is a column's name, which a page spells out once.
type pageKey struct {
	name   value.Name
	ref    int32 // -1 until it has been written
	tagged bool
	repeat int32 // the reference to the value in the row before, if this row has it too; otherwise -1
}

type identity struct {
	rid, source, target int64
	t                   *catalog.Type
}

type typeRef struct {
	t   *catalog.Type
	ref int32
}

func (e *encoder) reset() {
	const keep = 4 << 20
	if cap(e.data) > keep {
		e.data = nil
	}
	e.data, e.refs, e.view, e.typeRefs = e.data[:0], 0, nil, e.typeRefs[:0]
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
		e.head('s', len(v.Text()))
		e.data = append(e.data, v.Text()...)
	case value.List:
		value.CheckDepth(depth)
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
	t := e.view.Catalog().Type(catalog.TypeID(row.Get(value.TypeColumn).Word()))
	e.identity(&identity{int64(rid), row.Get(value.OutColumn).Word(), row.Get(value.InColumn).Word(), t})
	e.value(value.OfMap(row.Properties()))
}

func (e *encoder) identity(id *identity) {
	if id.t == nil {
		e.value(value.Nil)
		return
	}
	isEdge := id.t.Kind == catalog.Edge
	if isEdge {
		e.tuple(5)
	} else {
		e.tuple(3)
	}
	e.int(id.rid)
	if at := slices.IndexFunc(e.typeRefs, func(known typeRef) bool { return known.t == id.t }); at >= 0 {
		e.head('r', int(e.typeRefs[at].ref))
	} else {
		start := len(e.data)
		e.text(id.t.Name)
		e.typeRefs = append(e.typeRefs, typeRef{id.t, e.remember(start)})
	}
	if e.text(string(id.t.Kind[:1])); isEdge {
		e.int(id.source)
		e.int(id.target)
	}
}

func (e *encoder) beginPage() {
	e.tuple(4)
	e.list(0)
	e.rows, e.rowsAt, e.keys, e.identities = 0, len(e.data)-4, e.keys[:0], e.identities[:0]
}

func (e *encoder) addRows(page *query.Page) {
	e.view, e.places = page.View, e.places[:0]
	for _, name := range page.Names {
		at := slices.IndexFunc(e.keys, func(key pageKey) bool { return key.name == name })
		if at < 0 {
			at, e.keys = len(e.keys), append(e.keys, pageKey{name: name, ref: -1, repeat: -1})
		}
		e.places = append(e.places, at)
	}
	for row := range page.Rows {
		e.data = append(e.data, '{')
		for i, v := range page.Columns {
			if len(v.States) == 0 || v.States[row] != column.IsAbsent {
				e.cell(&e.keys[e.places[i]], v, row)
			}
		}
		e.data = append(e.data, '0')
	}
	if page.Records != nil {
		e.addIdentities(page)
	}
	e.rows += page.Rows
}

func (e *encoder) cell(key *pageKey, v *column.Vector, row int) {
	if start := len(e.data); key.ref < 0 {
		e.text(key.name.String())
		key.ref = e.remember(start)
	} else {
		e.head('r', int(key.ref))
	}
	if v.Kind == value.Int && len(v.States) == 0 {
		e.int(v.Words[row])
		return
	}
	// A join repeats values from row to row, and a reference is quicker to read than a string or a float.
	again := row+1 < v.Len() && !v.IsNull(row) && !v.IsNull(row+1) &&
		(v.Kind.IsFloat() && v.Words[row] == v.Words[row+1] || v.Kind == value.String && v.Texts[row] == v.Texts[row+1])
	if start, tuples := len(e.data), e.tuples; key.repeat >= 0 {
		e.head('r', int(key.repeat))
	} else if e.value(v.At(row)); again {
		key.repeat = e.remember(start)
	} else {
		key.tagged = key.tagged || e.tuples != tuples
	}
	if !again {
		key.repeat = -1
	}
}

func (e *encoder) addIdentities(page *query.Page) {
	var rows table.Rows
	for row, bucket := 0, int32(-1); row < page.Rows; row++ {
		v := page.Records.At(row)
		if !v.Kind().IsRID() {
			continue
		}
		if v.RID().Bucket() != bucket {
			bucket = v.RID().Bucket()
			page.View.Rows(&rows, bucket)
		}
		id := identity{rid: v.Word(), t: page.View.Catalog().Type(catalog.TypeID(rows.Get(v.Word(), value.TypeColumn).Word()))}
		if id.t != nil && id.t.Kind == catalog.Edge {
			id.source, id.target = rows.Get(id.rid, value.OutColumn).Word(), rows.Get(id.rid, value.InColumn).Word()
		}
		e.padIdentities(e.rows + row)
		e.identities = append(e.identities, id)
	}
}

func (e *encoder) padIdentities(n int) {
	for len(e.identities) < n {
		e.identities = append(e.identities, identity{})
	}
}

// endPage writes all that follows the rows but the result's handle.
func (e *encoder) endPage() {
	binary.LittleEndian.PutUint32(e.data[e.rowsAt:], uint32(e.rows))
	e.keys = slices.DeleteFunc(e.keys, func(key pageKey) bool { return !key.tagged })
	e.tuple(len(e.keys))
	for _, key := range e.keys {
		e.head('r', int(key.ref))
	}
	if e.view = nil; len(e.identities) == 0 {
		e.value(value.Nil)
		return
	}
	e.padIdentities(e.rows)
	e.list(e.rows)
	for i := range e.identities {
		e.identity(&e.identities[i])
	}
}
