package exporter

import (
	"encoding/base64"
	"slices"
	"strconv"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/importer/format/dump"
)

// graphSON writes TinkerPop's GraphSON 3: a line for each vertex, with the edges of both its directions.
func (e *export) graphSON() {
	writeFile(e.path, e.Overwrite, namesGzip(e.path), func(out *output) {
		e.writeRecords(out, e.types(catalog.Vertex), func(w *worker, t *catalog.Type) appendRecord {
			return (&star{export: e, worker: w, label: dump.AppendString([]byte(`,"label":`), t.Name)}).appendVertex
		})
	})
}

// star writes vertices of one type with their edges.
type star struct {
	*export
	worker *worker
	label  []byte
	cursor table.Cursor
	edges  []int64
	row    value.Row
}

func (s *star) appendVertex(dst []byte, rid value.RID, row int) []byte {
	dst = append(dump.AppendRID(append(dst, `{"id":`...), rid), s.label...)
	s.edges = slices.DeleteFunc(s.view.Edges(s.edges[:0], &s.cursor, rid), func(edge int64) bool { return !s.chosen[value.RID(edge).Bucket()] })
	slices.Sort(s.edges) // which groups them by type
	s.edges = slices.Compact(s.edges)
	dst, _ = s.appendEdges(dst, rid, `,"inE":{`, `,"outV":`, value.InColumn, value.OutColumn)
	dst, outgoing := s.appendEdges(dst, rid, `,"outE":{`, `,"inV":`, value.OutColumn, value.InColumn)
	s.written[catalog.Edge].Add(outgoing)
	batch := &s.worker.batch
	dst = append(dst, `,"properties":{`...)
	for i, name := range batch.Names {
		if v := batch.Columns[i].At(row); !v.IsNull() && !name.IsHidden() {
			dst = append(dump.AppendKey(dst, name.String()), `[{"id":`...)
			dst = dump.AppendString(dst, rid.String()+"."+name.String())
			dst = append(appendTyped(append(dst, `,"value":`...), v), "}]"...)
		}
	}
	return append(dst, "}}\n"...)
}

// appendEdges appends those edges whose near end is the vertex, and counts them.
func (s *star) appendEdges(dst []byte, vertex value.RID, opening, farKey string, near, far value.Name) (_ []byte, written int64) {
	var bucket int32
	for _, number := range s.edges {
		edge := value.RID(number)
		if s.view.Get(edge, near).RID() != vertex {
			continue
		}
		s.row = s.view.AppendRow(s.row[:0], edge)
		other := s.row.Get(far).RID()
		if s.worker.scan.partial && s.leftOut(other) {
			continue
		}
		if edge.Bucket() == bucket {
			dst = append(dst, ',')
		} else {
			dst = append(dump.AppendKey(append(dst, opening...), s.view.TypeOf(edge).Name), '[')
			bucket, opening = edge.Bucket(), "]"
		}
		dst = dump.AppendRID(append(dump.AppendRID(append(dst, `{"id":`...), edge), farKey...), other)
		dst = append(dst, `,"properties":{`...)
		for _, field := range s.row {
			if !field.Value.IsNull() && !field.Name.IsHidden() {
				dst = appendTyped(dump.AppendKey(dst, field.Name.String()), field.Value)
			}
		}
		if dst, written = append(dst, "}}"...), written+1; written%sizes.Batch == 0 { // a hub's line can be very long
			s.worker.account(dst)
			fault.Check(s.ctx.Err())
		}
	}
	if written > 0 {
		dst = append(dst, "]}"...)
	}
	return dst, written
}

var graphSONTypes = [value.Kinds]string{value.Int: "g:Int64", value.Float: "g:Double", value.Float32: "g:Float",
	value.Decimal: "gx:BigDecimal", value.Date: "gx:LocalDate", value.DateTime: "gx:LocalDateTime", value.Zoned: "gx:OffsetDateTime",
	value.Bytes: "gx:ByteBuffer", value.List: "g:List", value.Map: "g:Map", value.FineDateTime: "gx:LocalDateTime",
	value.FineZoned: "gx:ZonedDateTime", value.LocalTime: "gx:LocalTime", value.ZonedTime: "gx:OffsetTime", value.Duration: "gx:Duration"}

func appendTyped(dst []byte, v value.Value) []byte {
	kind := v.Kind()
	if graphSONTypes[kind] == "" {
		dst, _ = dump.AppendValue(dst, v, dump.Shape{})
		return dst
	}
	dst = append(append(append(dst, `{"@type":"`...), graphSONTypes[kind]...), `","@value":`...)
	switch {
	case kind == value.Int:
		dst = strconv.AppendInt(dst, v.Word(), 10)
	case v.IsFinite():
		dst = append(dst, v.String()...)
	case kind == value.Bytes:
		dst = append(base64.StdEncoding.AppendEncode(append(dst, '"'), []byte(v.Text())), '"')
	case kind == value.List || kind == value.Map: // a map is its keys and values in turn
		dst = append(dst, '[')
		for _, item := range v.List() {
			dst = appendTyped(dump.AppendComma(dst), item)
		}
		for _, entry := range v.Map() {
			dst = appendTyped(append(dump.AppendString(dump.AppendComma(dst), entry.Key), ','), entry.Value)
		}
		dst = append(dst, ']')
	default:
		dst = dump.AppendString(dst, v.String())
	}
	return append(dst, '}')
}
