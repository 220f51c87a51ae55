package main

import (
	"slices"
	"time"

	"arcadedb/core/chrono"
	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/core/wire"
)

// moments are a page's dates, or its datetimes, under one key. Apart from the rows, Python can make them all in one go.
type moments struct {
	name    value.Name
	kind    value.Kind
	present []byte // for each row up to the last that has one
	packed  []byte
}

// setApart takes a column's values if they are all dates or all datetimes that Python has. It returns what is left for the rows.
func (e *encoder) setApart(name value.Name, v *column.Vector) *column.Vector {
	if v.Kind != value.Date && v.Kind != value.DateTime {
		return v
	}
	at := slices.IndexFunc(e.moments, func(m moments) bool { return m.name == name && m.kind == v.Kind })
	if at < 0 {
		at, e.moments = len(e.moments), append(e.moments, moments{name: name, kind: v.Kind})
	}
	m := e.moments[at]
	m.present, m.packed = append(m.present, make([]byte, e.rows+v.Len()-len(m.present))...), slices.Grow(m.packed, 10*v.Len())
	rest := &column.Vector{}
	rest.AppendMissing(column.IsNull, v.Len())
	for row, word := range v.Words {
		if v.IsNull(row) {
			rest.States[row] = v.States[row]
		} else if m.present[e.rows+row] = 1; !m.add(word) {
			clear(m.present[e.rows:])
			return v
		}
	}
	e.moments[at] = m
	return rest
}

// add reports false for a year that is not from 1 to 9999.
func (m *moments) add(word int64) bool {
	const microsPerDay, farthestDay = chrono.SecondsPerDay * 1_000_000, 1 << 22
	days, micros := word, int64(0)
	if m.kind == value.DateTime {
		days, micros = chrono.FloorDivide(word, microsPerDay)
	}
	year, month, day := time.Unix(min(max(days, -farthestDay), farthestDay)*chrono.SecondsPerDay, 0).UTC().Date()
	m.packed = append(m.packed, byte(year>>8), byte(year), byte(month), byte(day))
	if seconds, fraction := micros/1e6, micros%1e6; m.kind == value.DateTime {
		m.packed = append(m.packed, byte(seconds/3600), byte(seconds/60%60), byte(seconds%60), byte(fraction>>16), byte(fraction>>8), byte(fraction))
	}
	return year >= 1 && year <= 9999
}

func (e *encoder) writeMoments() {
	e.list(len(e.moments))
	for _, m := range e.moments {
		e.tuple(4)
		e.text(m.name.String())
		e.int(int64(m.kind))
		e.value(value.OfText(value.Bytes, wire.Text(m.present)))
		e.value(value.OfText(value.Bytes, wire.Text(m.packed)))
	}
}
