package arrow

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"arcadedb/core/catalog"
	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/typed"
)

const (
	anyValue   = "arcadedb.value"
	cellBytes  = 24
	entryBytes = 40
)

func extensionOf(field arrow.Field) string {
	name, _ := field.Metadata.GetValue("ARROW:extension:name")
	return name
}

// checkType refuses a column of which no row could be stored.
func checkType(name string, t arrow.DataType, depth int) {
	value.CheckDepth(depth)
	switch t := t.(type) {
	case arrow.DecimalType:
		if scale := t.GetScale(); scale < -typed.MostScale || scale > typed.MostScale {
			fault.Raise(fault.Import, "%s: the decimals in the column %q have the scale %d", format.FramePath, name, scale)
		}
	case *arrow.DictionaryType:
		checkType(name, t.ValueType, depth+1)
	case arrow.NestedType:
		for _, field := range t.Fields() {
			checkType(name, field.Type, depth+1)
		}
	}
}

// kindOf returns the kind of a type's values, leaving aside their width and zone, or Absent if it is not a plain one.
func kindOf(t arrow.DataType) value.Kind {
	switch id := t.ID(); {
	case id == arrow.DICTIONARY:
		return kindOf(t.(*arrow.DictionaryType).ValueType)
	case id == arrow.RUN_END_ENCODED:
		return kindOf(t.(*arrow.RunEndEncodedType).Encoded())
	case arrow.IsInteger(id):
		return value.Int
	case arrow.IsFloating(id) || id == arrow.FLOAT16:
		return value.Float
	case id == arrow.BOOL:
		return value.Bool
	case id == arrow.TIMESTAMP:
		return value.DateTime
	case id == arrow.DATE32 || id == arrow.DATE64:
		return value.Date
	case id == arrow.STRING || id == arrow.LARGE_STRING || id == arrow.STRING_VIEW:
		return value.String
	}
	return value.Absent
}

// requireFit refuses a column that a property could take only by truncating or parsing it.
func requireFit(field arrow.Field, rule *catalog.Rule) {
	takers := map[value.Kind][]value.Kind{
		value.Int:      {value.Int, value.Float, value.Float32, value.Decimal},
		value.Float:    {value.Float, value.Float32, value.Decimal},
		value.Bool:     {value.Bool},
		value.DateTime: {value.DateTime},
		value.Date:     {value.Date, value.DateTime},
		value.String:   {value.Link},
	}[kindOf(field.Type)]
	if takers != nil && extensionOf(field) == "" && !slices.Contains(append(takers, value.String, value.Absent), rule.Kind) {
		fault.Raise(fault.Type, "the column %q, of the type %s, does not load into %s, which is declared as %s; convert the column first",
			field.Name, field.Type, rule, rule.Type)
	}
}

// zoneOf takes UTC for the offset 0, as a parameter does. A name that is unknown here gives UTC too, so the instants stay.
func zoneOf(name string) chrono.Zone {
	if zone, err := chrono.ParseZone(name); err == nil && name != "UTC" {
		return zone
	}
	return chrono.Zone{}
}

// weight estimates the bytes that some rows will take, which is how a piece is cut.
func weight(a arrow.Array, lo, hi int) int {
	bytes := 8 * (hi - lo)
	if lo >= hi {
		return 0
	}
	switch a := a.(type) {
	case array.BinaryLike:
		return 2*bytes + int(a.ValueOffset64(hi-1)-a.ValueOffset64(lo)) + a.ValueLen(hi-1)
	case array.ViewLike:
		for row := lo; row < hi; row++ {
			bytes += 8 + a.ValueHeader(row).Len()
		}
	case array.ListLike:
		from, _ := a.ValueOffsets(lo)
		_, to := a.ValueOffsets(hi - 1)
		return 3 * (bytes + weight(a.ListValues(), int(from), int(to)))
	case *array.Struct:
		for i := range a.NumField() {
			bytes += entryBytes*(hi-lo) + weight(a.Field(i), lo, hi)
		}
	}
	return bytes
}
