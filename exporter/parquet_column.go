package exporter

import (
	"math/big"
	"math/bits"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/dump"
	"arcadedb/importer/format/dump/folder"
)

// parquetColumn is how one property is written.
type parquetColumn struct {
	heading string
	name    value.Name
	kind    value.Kind // column.Mixed for JSON
	shape   dump.Shape
	scale   int32
	// nulls says that no record lacks the property. Otherwise one that has it, as null, needs a hint: hintsNulls.
	nulls, hintsNulls bool
}

// Most readers take decimals of up to 128 bits.
const decimalDigits, decimalBytes = 38, 16

func planColumn(p *surveyed, rule *catalog.Rule, rows int64) *parquetColumn {
	c := &parquetColumn{name: p.name, kind: value.Kind(bits.TrailingZeros32(p.kinds)), shape: dump.ShapeOf(rule), scale: p.scale,
		nulls: p.values+p.nulls == rows}
	if c.hintsNulls = !c.nulls && p.nulls > 0; p.kinds == 0 {
		if c.kind = value.String; rule != nil {
			c.kind = rule.Kind
		}
	}
	if bits.OnesCount32(p.kinds) > 1 || c.kind >= value.List || p.oddYear || p.whole+p.scale > decimalDigits {
		c.kind = column.Mixed
	}
	return c
}

func (c *parquetColumn) mayHint() bool {
	return c.hintsNulls || c.kind == column.Mixed || c.kind == value.Zoned || c.kind == value.Decimal
}

func (c *parquetColumn) node() schema.Node {
	var logical schema.LogicalType = schema.NoLogicalType{}
	physical, length := pq.Types.ByteArray, -1
	switch c.kind {
	case value.Bool:
		physical = pq.Types.Boolean
	case value.Int:
		physical = pq.Types.Int64
	case value.Float:
		physical = pq.Types.Double
	case value.Float32:
		physical = pq.Types.Float
	case value.Date:
		physical, logical = pq.Types.Int32, schema.DateLogicalType{}
	case value.DateTime, value.Zoned:
		physical, logical = pq.Types.Int64, schema.NewTimestampLogicalType(c.kind == value.Zoned, schema.TimeUnitMicros)
	case value.Decimal:
		physical, logical, length = pq.Types.FixedLenByteArray, schema.NewDecimalLogicalType(decimalDigits, c.scale), decimalBytes
	case value.String, value.Link:
		logical = schema.StringLogicalType{}
	case column.Mixed:
		logical = schema.JSONLogicalType{}
	}
	return checked(schema.NewPrimitiveNodeLogical(c.heading, pq.Repetitions.Optional, logical, physical, length, -1))
}

// parquetCells is the buffers in which a part of a column goes to the library.
type parquetCells struct {
	levels []int16
	values []value.Value // those that are not null
	rows   []int         // of the values
	text   []byte
}

// write adds cells to a column, and to each row's hints what the column does not say.
func (p *parquetCells) write(to file.ColumnChunkWriter, c *parquetColumn, cells *column.Vector, hints [][]value.Entry) {
	hint := func(row int, v value.Value) {
		if !v.IsNull() {
			hints[row] = append(hints[row], value.Entry{Key: c.name.String(), Value: v})
		}
	}
	p.levels, p.values, p.rows = p.levels[:0], p.values[:0], p.rows[:0]
	for row := range cells.Len() {
		v := cells.At(row)
		if v.IsNull() {
			if p.levels = append(p.levels, 0); c.hintsNulls && v.Kind() == value.Null {
				hint(row, value.OfString(folder.NullHint))
			}
			continue
		}
		p.levels, p.values, p.rows = append(p.levels, 1), append(p.values, v), append(p.rows, row)
		if c.kind == value.Zoned && v.Offset() != 0 || c.kind == value.Decimal && v.Decimal().Exponent() != -c.scale {
			hint(row, value.OfString(dump.HintOf(v)))
		}
	}
	switch to := to.(type) {
	case *file.BooleanColumnChunkWriter:
		send(p, to.WriteBatch, func(_ int, v value.Value) bool { return v.IsTrue() })
	case *file.Int32ColumnChunkWriter:
		send(p, to.WriteBatch, func(_ int, v value.Value) int32 { return int32(v.Word()) })
	case *file.Int64ColumnChunkWriter:
		send(p, to.WriteBatch, func(_ int, v value.Value) int64 { return v.Word() })
	case *file.Float32ColumnChunkWriter:
		send(p, to.WriteBatch, func(_ int, v value.Value) float32 { return float32(v.Float()) })
	case *file.Float64ColumnChunkWriter:
		send(p, to.WriteBatch, func(_ int, v value.Value) float64 { return v.Float() })
	case *file.FixedLenByteArrayColumnChunkWriter:
		send(p, to.WriteBatch, func(_ int, v value.Value) pq.FixedLenByteArray {
			return twosComplement(v.Decimal().Shift(c.scale).BigInt())
		})
	case *file.ByteArrayColumnChunkWriter:
		p.text = make([]byte, 0, len(p.text)+1) // never reused, since the library's statistics may point into it
		send(p, to.WriteBatch, func(row int, v value.Value) pq.ByteArray {
			from := len(p.text)
			switch c.kind {
			case column.Mixed:
				var lost value.Value
				p.text, lost = dump.AppendValue(p.text, v, c.shape)
				hint(row, lost)
			case value.Link:
				p.text = v.RID().Append(p.text)
			default:
				p.text = append(p.text, v.Text()...)
			}
			return p.text[from:]
		})
	}
}

func send[T any](p *parquetCells, write func([]T, []int16, []int16) (int64, error), convert func(int, value.Value) T) {
	converted := make([]T, len(p.values))
	for i, v := range p.values {
		converted[i] = convert(p.rows[i], v)
	}
	_, err := write(converted, p.levels, nil)
	fault.Check(err)
}

var decimalRange = new(big.Int).Lsh(big.NewInt(1), 8*decimalBytes)

func twosComplement(n *big.Int) []byte {
	return n.Mod(n, decimalRange).FillBytes(make([]byte, decimalBytes))
}
