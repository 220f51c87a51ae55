package dump

import (
	"time"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/value"
)

// hintsKey, in the info line, marks an export that has hints. Nothing in such a file needs to be guessed.
const hintsKey = "kindHints"

var kindLetters = map[catalog.Kind]string{catalog.Document: "d", catalog.Vertex: "v", catalog.Edge: "e"}

// arrayTypes are the data types that ArcadeDB's schema spells otherwise than its SQL.
var arrayTypes = map[value.DataType]struct {
	name string
	item value.Kind
}{
	"ARRAY_OF_SHORTS": {"SHORT[]", value.Int}, "ARRAY_OF_INTEGERS": {"INTEGER[]", value.Int}, "ARRAY_OF_LONGS": {"LONG[]", value.Int},
	"ARRAY_OF_FLOATS": {"FLOAT[]", value.Float32}, "ARRAY_OF_DOUBLES": {"DOUBLE[]", value.Float},
}

// object is a JSON object under construction.
type object []value.Entry

func (o object) with(key string, v value.Value) object {
	return append(o, value.Entry{Key: key, Value: v})
}

func (o object) child(key string, inner object) object { return o.with(key, value.OfMap(inner)) }

// text leaves out an empty text, and flag a false flag.
func (o object) text(key, text string) object {
	if text == "" {
		return o
	}
	return o.with(key, value.OfString(text))
}

func (o object) flag(key string, set bool) object {
	if !set {
		return o
	}
	return o.with(key, value.OfBool(true))
}

func appendLine(dst []byte, kind string, content object) []byte {
	dst, _ = AppendValue(dst, value.OfMap(object{}.text("t", kind).child("c", content)), Shape{})
	return append(dst, '\n')
}

// AppendHeader appends the lines that come before the records.
func AppendHeader(dst []byte, name string, schema *catalog.Catalog, now time.Time) []byte {
	dst = appendLine(dst, "info", object{}.text("description", "ArcadeDB Database Export").
		with("exporterVersion", value.OfInt(1)).with(hintsKey, value.OfInt(1)))
	dst = appendLine(dst, "db", object{}.with("name", value.OfString(name)).
		text("executedOn", now.UTC().Format("2006-01-02 15:04:05.000")).with("executedOnTimestamp", value.OfInt(now.UnixMilli())))
	var types object
	for t := range schema.Types() {
		types = types.child(t.Name, describeType(schema, t))
	}
	settings := object{}.text("zoneId", "UTC").text("dateFormat", "yyyy-MM-dd").text("dateTimeFormat", "yyyy-MM-dd HH:mm:ss")
	return appendLine(dst, "schema", object{}.with("schemaVersion", value.OfInt(1)).child("settings", settings).child("types", types).
		with(objectsKey, describeObjects(schema)))
}

// Layout writes the records of one type from batches that have certain columns.
type Layout struct {
	Frame
	properties []laidOut
	out, in    *column.Vector
	hints      object
}

type laidOut struct {
	name   string
	key    []byte
	shape  Shape
	values *column.Vector
}

// NewLayout returns the layout for a batch, hidden columns included. It holds on to the batch's vectors.
func NewLayout(t *catalog.Type, batch *column.Batch) *Layout {
	l := &Layout{Frame: NewFrame(t.Name, t.Kind)}
	for i, name := range batch.Names {
		switch values := batch.Columns[i]; {
		case name == value.OutColumn:
			l.out = values
		case name == value.InColumn:
			l.in = values
		case !name.IsHidden():
			key := append(AppendString(nil, name.String()), ':')
			l.properties = append(l.properties, laidOut{name.String(), key, ShapeOf(t.Rule(name)), values})
		}
	}
	return l
}

// AppendRecord appends the line of one row.
func (l *Layout) AppendRecord(dst []byte, rid value.RID, row int) []byte {
	dst, l.hints = l.Begin(dst), l.hints[:0]
	for i := range l.properties {
		p := &l.properties[i]
		if v := p.values.At(row); v.Kind() != value.Absent {
			var hint value.Value
			if dst, hint = AppendValue(append(AppendComma(dst), p.key...), v, p.shape); !hint.IsNull() {
				l.hints = l.hints.with(p.name, hint)
			}
		}
	}
	if l.out != nil {
		return l.End(dst, rid, value.RID(l.out.Words[row]), value.RID(l.in.Words[row]), l.hints)
	}
	return l.End(dst, rid, 0, 0, l.hints)
}

// Frame is what stands around the properties in the lines of one type.
type Frame struct {
	head, tail []byte
	isEdge     bool
}

// NewFrame returns the frame of a type.
func NewFrame(typeName string, kind catalog.Kind) Frame {
	return Frame{[]byte(`{"t":"` + kindLetters[kind] + `","c":{"p":{`), AppendString([]byte(`,"t":`), typeName), kind == catalog.Edge}
}

// Begin appends a line up to its first property.
func (f *Frame) Begin(dst []byte) []byte { return append(dst, f.head...) }

// End appends the rest of a line. Only an edge has an out and an in.
func (f *Frame) End(dst []byte, rid, out, in value.RID, hints []value.Entry) []byte {
	dst = append(AppendRID(append(dst, `},"r":`...), rid), f.tail...)
	if f.isEdge {
		dst = AppendRID(append(AppendRID(append(dst, `,"i":`...), in), `,"o":`...), out)
	}
	if len(hints) > 0 {
		dst, _ = AppendValue(append(dst, `,"k":`...), value.OfMap(hints), Shape{})
	}
	return append(dst, "}}\n"...)
}
