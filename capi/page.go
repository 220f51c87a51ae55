package main

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/core/wire"
	"arcadedb/query"
)

// pageKey is a column's name, which a page spells out once.
type pageKey struct {
	name   value.Name
	ref    int32 // -1 until it has been written
	tagged bool
}

func (e *encoder) beginPage() {
	e.tuple(6)
	e.list(0)
	e.names, e.seen = value.Places{}, e.seen[:0]
	e.rows, e.rowsAt, e.keys, e.identities, e.types = 0, len(e.data)-4, e.keys[:0], e.identities[:0], e.types[:0]
}

func (e *encoder) addRows(page *query.Page) {
	e.view, e.places = page.View, e.places[:0]
	for _, name := range page.Names {
		at, added := e.names.Of(name)
		if added {
			e.keys = append(e.keys, pageKey{name: name, ref: -1})
		}
		e.places = append(e.places, at)
	}
	if len(e.seen) == 0 && page.Rows >= fewestSharing {
		e.seen = append(e.seen, make([]seenCell, 1<<seenBits)...)
	}
	columns := page.Columns
	if e.apart {
		columns = slices.Clone(columns)
		for i, v := range columns {
			columns[i] = e.setApart(page.Names[i], v)
		}
	}
	for row := range page.Rows {
		e.data = append(e.data, '{')
		for i, v := range columns {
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
	if v.Kind == value.Absent { // as is what is left of moments that were set apart
		e.data = append(e.data, 'N')
		return
	}
	start := len(e.data)
	switch {
	case v.Kind == value.String && !v.IsNull(row):
		if e.text(v.Texts[row]); len(e.seen) > 0 {
			e.share(start, maphash.String(textSeed, v.Texts[row]))
		}
	case v.Kind.IsFloat() && !v.IsNull(row):
		if e.data = binary.LittleEndian.AppendUint64(append(e.data, 'g'), uint64(v.Words[row])); len(e.seen) > 0 {
			e.share(start, uint64(v.Words[row])*0x9e3779b97f4a7c15)
		}
	default:
		tuples := e.tuples
		e.value(v.At(row))
		key.tagged = key.tagged || e.tuples != tuples
	}
}

// seenCell is where a page has a string or a float. Joins and categories repeat those, and a reference is quicker to read,
// and makes no new object.
type seenCell struct {
	at  int32
	ref int32 // plus one, once it has come twice
}

const (
	seenBits      = 10
	fewestSharing = 32 // rows
)

var textSeed = maphash.MakeSeed()

// share turns the cell that was just written into a reference, from the third time that it comes.
func (e *encoder) share(start int, hash uint64) {
	if len(e.data) > math.MaxInt32 {
		return
	}
	seen, cell := &e.seen[hash>>(64-seenBits)], e.data[start:]
	switch earlier := e.data[seen.at:]; {
	case earlier[0]&^remembered != cell[0] || !bytes.Equal(earlier[1:len(cell)], cell[1:]):
		*seen = seenCell{at: int32(start)}
	case seen.ref == 0:
		seen.ref = e.remember(start) + 1
	default:
		e.data = e.data[:start]
		e.head('r', int(seen.ref-1))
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
		t := page.View.Catalog().Type(catalog.TypeID(rows.Get(v.Word(), value.TypeColumn).Word()))
		if t == nil {
			continue
		} else if !slices.Contains(e.types, t) {
			e.types = append(e.types, t)
		}
		identity := [...]int64{v.Word(), int64(slices.Index(e.types, t)), 0, 0}
		if t.Kind == catalog.Edge {
			identity[2], identity[3] = rows.Get(v.Word(), value.OutColumn).Word(), rows.Get(v.Word(), value.InColumn).Word()
		}
		e.padIdentities(e.rows + row)
		for _, word := range identity {
			e.identities = binary.LittleEndian.AppendUint64(e.identities, uint64(word))
		}
	}
}

func (e *encoder) padIdentities(rows int) {
	const identityBytes = 32
	e.identities = append(e.identities, make([]byte, rows*identityBytes-len(e.identities))...)
}

// endPage ends the rows, and writes what is needed to read them.
func (e *encoder) endPage(result *query.Result) {
	if binary.LittleEndian.PutUint32(e.data[e.rowsAt:], uint32(e.rows)); e.rows == 0 {
		e.tuple(len(result.Columns()))
		for _, name := range result.Columns() {
			e.text(name.String())
		}
		if result.Type() == "" {
			e.value(value.Nil)
			return
		}
		e.tuple(2)
		e.value(value.OfText(value.Bytes, ""))
		e.tuple(1)
		e.tuple(2)
		e.text(result.Type())
		e.text("")
		return
	}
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
	e.tuple(2)
	e.value(value.OfText(value.Bytes, wire.Text(e.identities)))
	e.tuple(len(e.types))
	for _, t := range e.types {
		e.tuple(2)
		e.typeOf(t)
	}
}

// counters writes them packed, which costs a one-row write next to nothing, or null if all are 0.
func (e *encoder) counters(c *core.Counters) {
	if *c == (core.Counters{}) {
		e.value(value.Nil)
		return
	}
	e.head('s', 8*len(c))
	for _, n := range c {
		e.data = binary.LittleEndian.AppendUint64(e.data, uint64(n))
	}
}

// notes writes the new warnings and the profile, or null if there is neither.
func (e *encoder) notes(result *query.Result) {
	warnings := result.Warnings()
	if e.noted = len(warnings) > 0 || result.Profile() != ""; !e.noted {
		e.value(value.Nil)
		return
	}
	e.tuple(2)
	e.warnings(warnings)
	e.text(result.Profile())
}

func (e *encoder) warnings(warnings []string) {
	e.list(len(warnings))
	for _, warning := range warnings {
		e.text(strings.ToValidUTF8(warning, "?"))
	}
}

// pack turns the whole reply into one string of bytes.
func (e *encoder) pack() {
	head := [5]byte{'s'}
	binary.LittleEndian.PutUint32(head[1:], uint32(len(e.data)))
	e.data = slices.Insert(e.data, 0, head[:]...)
}
