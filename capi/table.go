package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory/mallocator"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/core/wire"
	"arcadedb/exporter"
	"arcadedb/query"
)

// heldTable is a result's rows as columns. It outlives its database.
type heldTable struct {
	mu      sync.RWMutex // keeps its memory from being freed while it is read
	table   *exporter.Table
	columns []exporter.Column
}

func (h *heldTable) close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.columns = nil
	h.table.Close()
}

// reader returns batches of all the columns, or only of the plain ones.
func (h *heldTable) reader(onlyPlain bool) array.RecordReader {
	h.mu.RLock()
	defer h.mu.RUnlock()
	columns := slices.DeleteFunc(slices.Clone(h.columns), func(c exporter.Column) bool { return onlyPlain && !c.IsPlain() })
	return exporter.Arrow(columns, mallocator.NewMallocator())
}

// The batches become the caller's, so they are kept out of Go's heap and its limit.
var tableMemory = &exporter.Recycler{Allocator: mallocator.NewMallocator()}

func gather(s *session, request *decoder) work {
	request.tuple(7)
	given, rest, selected := request.value().List(), s.rest(int32(request.int())), texts(request.value())
	options := exporter.TableOptions{Columns: texts(request.value()), BatchRows: int(request.int()), Attributes: request.value().IsTrue()}
	typeName, queries := request.text(), s.queries
	if options.Allocator = tableMemory; options.BatchRows < 1 || s.database == nil {
		malformed()
	}
	return func(ctx context.Context) {
		held, kept := &heldTable{table: exporter.NewTable(s.database.db.Budget(), options)}, false
		defer func() {
			if !kept {
				held.table.Close()
			}
		}()
		if typeName != "" && queries != nil {
			held.table.DeclareType(queries.Describe(ctx, typeName))
		}
		held.table.Declare(selected)
		held.table.Add(query.BatchOf(given), nil, nil)
		rest(ctx, func(next func() *query.Page) {
			for page := next(); page != nil; page = next() {
				held.table.Add(&page.Batch, page.Elements, page.View)
			}
		})
		held.columns = held.table.Finish()
		fault.Check(ctx.Err())
		s.reply.tuple(3)
		s.reply.int(int64(register(held)))
		kept = true
		var names, spelled []string
		for _, c := range held.columns {
			if names = append(names, c.Name); c.Spelled {
				spelled = append(spelled, c.Name)
			}
		}
		s.reply.value(value.OfStrings(names))
		s.reply.value(value.OfStrings(spelled))
	}
}

func readColumn(s *session, request *decoder) work {
	request.tuple(2)
	held, at := find[heldTable](int32(request.int())), request.int()
	if held == nil {
		malformed()
	}
	return func(context.Context) {
		held.mu.RLock()
		defer held.mu.RUnlock()
		if at < 0 || at >= int64(len(held.columns)) {
			malformed()
		}
		s.reply.column(&held.columns[at])
	}
}

// column writes (form, cells, nulls, zone), as arcadedb.h describes.
func (e *encoder) column(c *exporter.Column) {
	form, zone, word, rows := "", "", c.Word, 0
	switch t := c.Type.(type) {
	case *arrow.Int64Type:
		form = "int64"
	case *arrow.Float64Type:
		form, word = "float64", func(v value.Value) int64 { return int64(math.Float64bits(v.Float())) }
	case *arrow.BooleanType:
		form, word = "bool", value.Value.Word
	case *arrow.Date32Type:
		form, word = "datetime64[ms]", func(v value.Value) int64 { return v.Word() * 86_400_000 }
	case *arrow.TimestampType:
		form, zone = fmt.Sprintf("datetime64[%s]", t.Unit), t.TimeZone
	case *arrow.DurationType:
		form = fmt.Sprintf("timedelta64[%s]", t.Unit)
	case *arrow.Decimal128Type:
		form, word = "decimal", nil
	default:
		word = nil
	}
	for _, cells := range c.Parts {
		rows += cells.Len()
	}
	e.tuple(4)
	if e.text(form); word != nil {
		e.packed(c.Parts, rows, word)
	} else {
		tuples, thawed := e.tuples, column.Vector{}
		e.list(rows)
		for _, part := range c.Parts {
			cells := part.Vector(&thawed)
			for row := range cells.Len() {
				e.value(cells.At(row))
			}
		}
		e.value(value.OfBool(e.tuples != tuples))
	}
	e.text(zone)
}

func (e *encoder) packed(parts []exporter.Cells, rows int, word func(value.Value) int64) {
	var nulls []byte
	e.head('s', 8*rows)
	e.data = slices.Grow(e.data, 9*rows)
	at, thawed := 0, column.Vector{}
	for _, part := range parts {
		cells := part.Vector(&thawed)
		for row := range cells.Len() {
			n := int64(0)
			if v := cells.At(row); !v.IsNull() {
				n = word(v)
			} else {
				if nulls == nil {
					nulls = make([]byte, rows)
				}
				nulls[at+row] = 1
			}
			e.data = binary.LittleEndian.AppendUint64(e.data, uint64(n))
		}
		at += cells.Len()
	}
	e.value(value.OfText(value.Bytes, wire.Text(nulls)))
}

var packedKinds = map[string]value.Kind{
	"int64": value.Int, "float64": value.Float, "bool": value.Bool, "datetime64[D]": value.Date, "datetime64[us]": value.DateTime,
}

// vectorOf reads a column that is given as [form, cells, nulls].
func vectorOf(given value.Value) *column.Vector {
	parts, v := items(given, 3), &column.Vector{}
	form, cells, nulls := textOf(parts[0]), parts[1], parts[2].Text()
	if form == "" {
		for _, cell := range cells.List() {
			v.Append(cell)
		}
		return v
	}
	kind, known := packedKinds[form]
	data := cells.Text()
	if !known || len(data)%8 != 0 || nulls != "" && len(nulls) != len(data)/8 {
		malformed()
	}
	for row := range v.Reset(kind, len(data)/8) {
		if v.Words[row] = int64(binary.LittleEndian.Uint64([]byte(data[8*row : 8*row+8]))); kind == value.Bool && v.Words[row]>>1 != 0 {
			malformed()
		}
	}
	if nulls != "" {
		states := v.EditStates()
		for row := range states {
			if nulls[row] != 0 {
				states[row], v.Words[row] = column.IsNull, 0
			}
		}
		v.DropEmptyStates()
	}
	return v
}
