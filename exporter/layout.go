package exporter

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"arcadedb/core/chrono"
	"arcadedb/core/column"
	"arcadedb/core/value"
)

// Layout is the Arrow type that holds all of some values exactly.
type Layout struct {
	Type arrow.DataType
	// Spelled says that no type does, for them or for something in them, so that Arrow gets that as text.
	Spelled bool
	// Word, for a type of 64 bits that are not a float, gives a value's.
	Word     func(value.Value) int64
	children []*Layout
	keys     []string // of a struct
}

const (
	mostFields = 256 // maps with more keys between them are keyed by data, and would make a struct mostly of nulls
	mostDepth  = 24  // readers refuse deeper types
	secondsDay = 86_400
)

func each(parts []*column.Vector) iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		for _, cells := range parts {
			for row := range cells.Len() {
				if v := cells.At(row); !v.IsNull() && !yield(v) {
					return
				}
			}
		}
	}
}

func (p *surveyed) only(kinds ...value.Kind) bool {
	rest := p.kinds
	for _, kind := range kinds {
		rest &^= 1 << kind
	}
	return rest == 0
}

func layoutOf(parts []*column.Vector, depth int) (l *Layout) {
	var found surveyed
	for _, cells := range parts {
		found.add(cells)
	}
	switch values := each(parts); {
	case found.only():
		l = &Layout{Type: arrow.Null}
	case found.only(value.Bool):
		l = &Layout{Type: arrow.FixedWidthTypes.Boolean}
	case found.only(value.Int):
		l = &Layout{Type: arrow.PrimitiveTypes.Int64, Word: value.Value.Word}
	case found.only(value.String):
		l = &Layout{Type: arrow.BinaryTypes.String}
	case found.only(value.Bytes):
		l = &Layout{Type: arrow.BinaryTypes.Binary}
	case found.only(value.Int, value.Float, value.Float32):
		if !found.has(value.Int) || all(values, fitsFloat) {
			l = &Layout{Type: arrow.PrimitiveTypes.Float64}
		}
	case found.only(value.Int, value.Decimal):
		const intDigits = 19
		if found.has(value.Int) {
			found.whole = max(found.whole, intDigits)
		}
		if found.whole+found.scale <= decimalDigits {
			l = &Layout{Type: &arrow.Decimal128Type{Precision: decimalDigits, Scale: found.scale}}
		}
	case found.only(value.Date):
		if !found.oddYear {
			l = &Layout{Type: arrow.FixedWidthTypes.Date32}
		}
	case found.only(value.DateTime):
		l = &Layout{Type: &arrow.TimestampType{Unit: arrow.Microsecond}, Word: value.Value.Word}
	case found.only(value.DateTime, value.FineDateTime):
		l = timeLayout(values, instantOf, func(unit arrow.TimeUnit) arrow.DataType { return &arrow.TimestampType{Unit: unit} })
	case found.only(value.Zoned, value.FineZoned):
		l = timeLayout(values, instantOf, func(unit arrow.TimeUnit) arrow.DataType {
			return &arrow.TimestampType{Unit: unit, TimeZone: zoneOf(values)}
		})
	case found.only(value.LocalTime):
		l = timeLayout(values, instantOf, func(unit arrow.TimeUnit) arrow.DataType { return &arrow.Time64Type{Unit: unit} })
	case found.only(value.Duration):
		l = timeLayout(values, lengthOf, func(unit arrow.TimeUnit) arrow.DataType { return &arrow.DurationType{Unit: unit} })
	case found.only(value.List) && depth < mostDepth:
		items := &column.Vector{}
		for v := range values {
			if v.IsPacked() && v.Word() > 0 { // one float stands for all of an embedding
				items.Append(value.OfFloat32(0))
				continue
			}
			for _, item := range v.List() {
				items.Append(item)
			}
		}
		l = (&Layout{}).with(depth, items)
		l.Type = arrow.ListOf(l.children[0].Type)
	case found.only(value.Map) && depth < mostDepth:
		l = mapLayout(values, depth)
	}
	if l == nil {
		return &Layout{Type: arrow.BinaryTypes.String, Spelled: true}
	}
	return l
}

func (l *Layout) with(depth int, parts ...*column.Vector) *Layout {
	child := layoutOf(parts, depth+1)
	l.children, l.Spelled = append(l.children, child), l.Spelled || child.Spelled
	return l
}

func all(values iter.Seq[value.Value], test func(value.Value) bool) bool {
	for v := range values {
		if !test(v) {
			return false
		}
	}
	return true
}

func fitsFloat(v value.Value) bool {
	return v.Kind() != value.Int || -1<<53 <= v.Word() && v.Word() <= 1<<53
}

// structFields collects the values under each key of some maps.
type structFields struct {
	keys  []string
	byKey map[string][]*column.Vector
}

func (f *structFields) add(key string, cells *column.Vector) {
	if f.byKey == nil {
		f.byKey = map[string][]*column.Vector{}
	}
	if f.byKey[key] == nil {
		f.keys = append(f.keys, key)
	}
	f.byKey[key] = append(f.byKey[key], cells)
}

// addMap reports whether the keys are still few. It must come before any add, whose vectors are not its to fill.
func (f *structFields) addMap(v value.Value) bool {
	for _, entry := range v.Map() {
		if f.byKey[entry.Key] == nil {
			f.add(entry.Key, &column.Vector{})
		}
		f.byKey[entry.Key][0].Append(entry.Value)
	}
	return len(f.keys) <= mostFields
}

// layout returns nil if the keys cannot be a struct's fields.
func (f *structFields) layout(depth int) *Layout {
	if len(f.keys) == 0 || len(f.keys) > mostFields || slices.ContainsFunc(f.keys, isCut) {
		return nil
	}
	l, fields := &Layout{keys: f.keys}, make([]arrow.Field, len(f.keys))
	for i, key := range f.keys {
		fields[i] = arrow.Field{Name: key, Type: l.with(depth, f.byKey[key]...).children[i].Type, Nullable: true}
	}
	l.Type = arrow.StructOf(fields...)
	return l
}

// isCut reports whether a name has a zero byte, at which it would end in the C interface.
func isCut(name string) bool { return strings.Contains(name, "\x00") }

func mapLayout(values iter.Seq[value.Value], depth int) *Layout {
	var fields structFields
	all(values, fields.addMap)
	if l := fields.layout(depth); l != nil {
		return l
	}
	l := &Layout{}
	items := &column.Vector{}
	for v := range values {
		for _, entry := range v.Map() {
			items.Append(entry.Value)
		}
	}
	l.Type = arrow.MapOf(arrow.BinaryTypes.String, l.with(depth, items).children[0].Type)
	return l
}

func instantOf(v value.Value) (seconds, nanos int64) {
	if v.Kind() == value.Zoned || v.Kind() == value.DateTime {
		seconds, micros := chrono.FloorDivide(v.Word(), 1e6)
		return seconds, micros * 1000
	} else if v.Kind() == value.FineZoned {
		parts := v.Parts()
		return parts.Numbers[0], parts.Numbers[1]
	}
	return v.Moment().Instant()
}

// lengthOf gives more seconds than any unit holds for a duration with months, whose length varies.
func lengthOf(v value.Value) (seconds, nanos int64) {
	const mostDays = 1 << 32
	d := v.Duration()
	if d.Months != 0 || max(d.Days, -d.Days) > mostDays || max(d.Seconds, -d.Seconds) > mostDays*secondsDay {
		return math.MaxInt64, 0
	}
	return d.Days*secondsDay + d.Seconds, d.Nanos
}

// timeLayout counts microseconds, or nanoseconds if some value has them. It returns nil if a word is too small for that.
func timeLayout(values iter.Seq[value.Value], split func(value.Value) (int64, int64), of func(arrow.TimeUnit) arrow.DataType) *Layout {
	unit, farthest := arrow.Microsecond, int64(0)
	for v := range values {
		seconds, nanos := split(v)
		if farthest = max(farthest, seconds, -seconds); nanos%1000 != 0 {
			unit = arrow.Nanosecond
		}
	}
	tick := int64(unit.Multiplier())
	if farthest >= math.MaxInt64/(1e9/tick) {
		return nil
	}
	return &Layout{Type: of(unit), Word: func(v value.Value) int64 {
		seconds, nanos := split(v)
		return seconds*(1e9/tick) + nanos/tick
	}}
}

// zoneOf names the zone that all the values have, or else UTC.
func zoneOf(values iter.Seq[value.Value]) string {
	var first *chrono.Zone
	same := all(values, func(v value.Value) bool {
		if first != nil && first.Name != "" { // which spares working out the local time
			return v.Kind() == value.FineZoned && v.Parts().Zone == first.Name
		}
		zone := v.Moment().Zone
		if first == nil {
			first = new(chrono.Zone)
			*first = zone
		}
		return zone.Name == first.Name && (zone.Name != "" || zone.Offset == first.Offset)
	})
	switch minutes := first.Offset / 60; {
	case same && first.Name != "":
		return first.Name
	case !same || minutes == 0 || first.Offset%60 != 0:
		return "UTC"
	case minutes < 0:
		return fmt.Sprintf("-%02d:%02d", -minutes/60, -minutes%60)
	default:
		return fmt.Sprintf("+%02d:%02d", minutes/60, minutes%60)
	}
}
