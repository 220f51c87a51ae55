package parquet

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"time"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/shopspring/decimal"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/typed"
)

// scalarType says how a column's physical values become the engine's. Without a function they are taken as they are.
// A function returns an absent value for one that cannot be stored, and flaw then says why.
type scalarType struct {
	kind      value.Kind
	fromWord  func(*leaf, int64) value.Value
	fromBytes func(*leaf, string) value.Value
	flaw      *fault.Error
}

var nanosPerUnit = map[schema.TimeUnitType]int64{schema.TimeUnitMillis: 1e6, schema.TimeUnitMicros: 1e3, schema.TimeUnitNanos: 1}

func scalarOf(n *schema.PrimitiveNode) scalarType {
	switch n.PhysicalType() {
	case pq.Types.Boolean:
		return scalarType{kind: value.Bool}
	case pq.Types.Float:
		return scalarType{kind: value.Float32}
	case pq.Types.Double:
		return scalarType{kind: value.Float}
	case pq.Types.Int32, pq.Types.Int64:
		return integerOf(n)
	case pq.Types.Int96:
		return scalarType{kind: value.DateTime, flaw: typed.ErrYear, fromBytes: julianTime}
	}
	return binaryOf(n)
}

func integerOf(n *schema.PrimitiveNode) scalarType {
	switch logical := n.LogicalType().(type) {
	case schema.IntLogicalType:
		if logical.IsSigned() {
			break
		} else if n.PhysicalType() == pq.Types.Int32 {
			return scalarType{kind: value.Int, fromWord: func(_ *leaf, word int64) value.Value { return value.OfInt(int64(uint32(word))) }}
		}
		return scalarType{kind: value.Int, fromWord: func(_ *leaf, word int64) value.Value { return typed.Unsigned(uint64(word)) }}
	case schema.DecimalLogicalType:
		exponent := exponentOf(logical)
		return scalarType{kind: value.Decimal, fromWord: func(_ *leaf, word int64) value.Value {
			return value.OfDecimal(decimal.New(word, exponent))
		}}
	case schema.DateLogicalType:
		return scalarType{kind: value.Date, flaw: typed.ErrYear, fromWord: func(_ *leaf, days int64) value.Value { return typed.Date(days) }}
	case schema.TimeLogicalType:
		unit := nanosPerUnit[logical.TimeUnit()]
		return scalarType{kind: value.String, fromWord: func(_ *leaf, word int64) value.Value {
			return value.OfString(time.Unix(0, word*unit).UTC().Format("15:04:05.999999999"))
		}}
	case schema.TimestampLogicalType:
		return timestampOf(nanosPerUnit[logical.TimeUnit()], logical.IsAdjustedToUTC())
	}
	return scalarType{kind: value.Int}
}

func exponentOf(logical schema.DecimalLogicalType) int32 {
	if scale := logical.Scale(); scale < -typed.MostScale || scale > typed.MostScale {
		panic(fmt.Errorf("a decimal has the scale %d", scale))
	}
	return -logical.Scale()
}

func timestampOf(unit int64, zoned bool) scalarType {
	return scalarType{kind: value.DateTime, flaw: typed.ErrYear, fromWord: func(l *leaf, word int64) value.Value {
		const bound = 1 << 52 // milliseconds that are far out of range, and do not yet overflow
		switch unit {
		case 1:
			word = l.micros(word)
		case 1e6:
			word = min(max(word, -bound), bound) * 1000
		}
		switch {
		case !typed.InYears(word):
			return value.Value{}
		case zoned:
			return value.OfZoned(word, 0)
		}
		return value.OfWord(value.DateTime, word)
	}}
}

// micros rounds down, and notes when that loses something.
func (l *leaf) micros(nanos int64) int64 {
	rest := nanos % 1000
	if rest != 0 && !l.cutNanos.Load() {
		l.cutNanos.Store(true)
	}
	return nanos/1000 + rest>>63
}

// julianTime reads the timestamps of Spark, Hive and Impala: the nanoseconds of the day, then the Julian day.
func julianTime(l *leaf, data string) value.Value {
	const epoch = 2_440_588
	day := typed.Date(int64(binary.LittleEndian.Uint32([]byte(data[8:]))) - epoch)
	if day.IsNull() {
		return day
	}
	return value.OfWord(value.DateTime, day.Micros()+l.micros(int64(binary.LittleEndian.Uint64([]byte(data)))))
}

func binaryOf(n *schema.PrimitiveNode) scalarType {
	switch logical := n.LogicalType().(type) {
	case schema.StringLogicalType, schema.EnumLogicalType, schema.JSONLogicalType:
		return scalarType{kind: value.String, flaw: typed.ErrText}
	case schema.DecimalLogicalType:
		exponent := exponentOf(logical)
		return scalarType{kind: value.Decimal, fromBytes: func(_ *leaf, data string) value.Value {
			return value.OfDecimal(decimal.NewFromBigInt(twosComplement(data), exponent))
		}}
	case schema.UUIDLogicalType:
		return scalarType{kind: value.String, fromBytes: func(_ *leaf, id string) value.Value { return typed.UUID(id) }}
	case schema.Float16LogicalType:
		return scalarType{kind: value.Float32, fromBytes: func(_ *leaf, data string) value.Value {
			return value.OfFloat32(typed.Half(binary.LittleEndian.Uint16([]byte(data))))
		}}
	case schema.IntervalLogicalType:
		return scalarType{kind: value.Map, fromBytes: interval}
	}
	return scalarType{kind: value.Bytes, fromBytes: func(_ *leaf, data string) value.Value { return value.OfText(value.Bytes, data) }}
}

func twosComplement(data string) *big.Int {
	n := new(big.Int).SetBytes([]byte(data))
	if data != "" && data[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return n
}

func interval(_ *leaf, data string) value.Value {
	parts := []value.Entry{{Key: "months"}, {Key: "days"}, {Key: "milliseconds"}}
	for i := range parts {
		parts[i].Value = value.OfInt(int64(binary.LittleEndian.Uint32([]byte(data[4*i:]))))
	}
	return value.OfMap(parts)
}
