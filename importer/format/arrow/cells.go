package arrow

import (
	"math/big"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/shopspring/decimal"

	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/typed"
)

// cells gives the value in a row of an array. For one that cannot be stored it tells the converter of the flaw.
type cells func(row int) value.Value

var (
	errTime     = fault.New(fault.Import, "the time is not within a day")
	errUnsigned = fault.New(fault.Import, "the integer is beyond the 64-bit signed range")
)

func (c *converter) cells(field arrow.Field, a arrow.Array) cells {
	cell := c.extension(field, a)
	if cell == nil {
		cell = c.scalars(a)
	}
	if cell == nil {
		cell = c.temporals(a)
	}
	if cell == nil {
		cell = c.nested(field, a)
	}
	if len(a.NullBitmapBytes()) == 0 {
		return cell
	}
	return func(row int) value.Value {
		if a.IsNull(row) {
			return value.Nil
		}
		return cell(row)
	}
}

// checked takes an absent value for one that has the flaw.
func (c *converter) checked(v value.Value, flaw *fault.Error) value.Value {
	if v.Kind() == value.Absent {
		c.flaw, c.flawed = flaw, true
	}
	return v
}

// extension returns nil for a type that is read as its storage.
func (c *converter) extension(field arrow.Field, a arrow.Array) cells {
	switch name := extensionOf(field); a := a.(type) {
	case *array.FixedSizeBinary:
		if name == "arrow.uuid" {
			return func(row int) value.Value { return typed.UUID(format.Borrow(a.Value(row))) }
		}
	case *array.Int8:
		if name == "arrow.bool8" {
			return func(row int) value.Value { return value.OfBool(a.Value(row) != 0) }
		}
	case *array.LargeBinary:
		if name == anyValue && c.settings.Decode != nil {
			return func(row int) (v value.Value) {
				c.charge(4 * a.ValueLen(row))
				if err := fault.Try(func() { v = c.settings.Decode(slices.Clone(a.Value(row))) }); err != nil {
					return c.checked(value.Value{}, fault.From(err))
				}
				return v
			}
		}
	}
	return nil
}

func integers[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](values []T) cells {
	return func(row int) value.Value { return value.OfInt(int64(values[row])) }
}

func (c *converter) scalars(a arrow.Array) cells {
	switch a := a.(type) {
	case *array.Null:
		return func(int) value.Value { return value.Nil }
	case *array.Boolean:
		return func(row int) value.Value { return value.OfBool(a.Value(row)) }
	case *array.Int8:
		return integers(a.Values())
	case *array.Int16:
		return integers(a.Values())
	case *array.Int32:
		return integers(a.Values())
	case *array.Int64:
		return integers(a.Values())
	case *array.Uint8:
		return integers(a.Values())
	case *array.Uint16:
		return integers(a.Values())
	case *array.Uint32:
		return integers(a.Values())
	case *array.Uint64:
		return func(row int) value.Value {
			if c.settings.Insert && int64(a.Value(row)) < 0 {
				return c.checked(value.Value{}, errUnsigned)
			}
			return typed.Unsigned(a.Value(row))
		}
	case *array.Float16:
		return func(row int) value.Value { return c.single(typed.Half(a.Value(row).Uint16())) }
	case *array.Float32:
		return func(row int) value.Value { return c.single(a.Value(row)) }
	case *array.Float64:
		return func(row int) value.Value { return value.OfFloat(a.Value(row)) }
	case *array.Decimal32:
		return decimals(a, func(row int) *big.Int { return big.NewInt(int64(a.Value(row))) })
	case *array.Decimal64:
		return decimals(a, func(row int) *big.Int { return big.NewInt(int64(a.Value(row))) })
	case *array.Decimal128:
		return decimals(a, func(row int) *big.Int { return a.Value(row).BigInt() })
	case *array.Decimal256:
		return decimals(a, func(row int) *big.Int { return a.Value(row).BigInt() })
	case interface{ Value(int) string }:
		return func(row int) value.Value {
			text := a.Value(row)
			return c.checked(typed.Text(c.own(unsafe.Slice(unsafe.StringData(text), len(text)))), typed.ErrText)
		}
	case interface{ Value(int) []byte }:
		return func(row int) value.Value { return value.OfText(value.Bytes, c.own(a.Value(row))) }
	}
	return nil
}

func (c *converter) own(data []byte) string {
	c.charge(len(data))
	return c.arena.Copy(data)
}

func (c *converter) single(f float32) value.Value {
	if c.settings.Insert {
		return value.OfFloat(float64(f))
	}
	return value.OfFloat32(f)
}

func decimals(a arrow.Array, digits func(row int) *big.Int) cells {
	exponent := -a.DataType().(arrow.DecimalType).GetScale()
	return func(row int) value.Value { return value.OfDecimal(decimal.NewFromBigInt(digits(row), exponent)) }
}

// split returns a count of some unit as seconds, and nanoseconds that are not negative.
func split(ticks int64, unit arrow.TimeUnit) (seconds, nanos int64) {
	tick := int64(unit.Multiplier())
	seconds, ticks = chrono.FloorDivide(ticks, chrono.NanosPerSecond/tick)
	return seconds, ticks * tick
}

func (c *converter) temporals(a arrow.Array) cells {
	switch a := a.(type) {
	case *array.Date32:
		return func(row int) value.Value { return c.checked(typed.Date(int64(a.Value(row))), typed.ErrYear) }
	case *array.Date64:
		return func(row int) value.Value {
			days, _ := chrono.FloorDivide(int64(a.Value(row)), 1000*chrono.SecondsPerDay)
			return c.checked(typed.Date(days), typed.ErrYear)
		}
	case *array.Time32:
		return func(row int) value.Value {
			return c.time(split(int64(a.Value(row)), a.DataType().(*arrow.Time32Type).Unit))
		}
	case *array.Time64:
		return func(row int) value.Value {
			return c.time(split(int64(a.Value(row)), a.DataType().(*arrow.Time64Type).Unit))
		}
	case *array.Timestamp:
		return c.timestamps(a)
	case *array.Duration:
		return func(row int) value.Value {
			return elapsed(split(int64(a.Value(row)), a.DataType().(*arrow.DurationType).Unit))
		}
	case *array.MonthInterval:
		return func(row int) value.Value { return interval(int32(a.Value(row)), 0, 0) }
	case *array.DayTimeInterval:
		return func(row int) value.Value { return interval(0, a.Value(row).Days, 1e6*int64(a.Value(row).Milliseconds)) }
	case *array.MonthDayNanoInterval:
		return func(row int) value.Value {
			return interval(a.Value(row).Months, a.Value(row).Days, a.Value(row).Nanoseconds)
		}
	}
	return nil
}

func (c *converter) time(seconds, nanos int64) value.Value {
	if seconds < 0 || seconds >= chrono.SecondsPerDay {
		return c.checked(value.Value{}, errTime)
	}
	return value.OfMoment(chrono.Moment{Form: chrono.LocalTime, Nanos: seconds*chrono.NanosPerSecond + nanos})
}

func (c *converter) timestamps(a *array.Timestamp) cells {
	t, zone, form := a.DataType().(*arrow.TimestampType), chrono.Zone{}, chrono.LocalDateTime
	if t.TimeZone != "" && !c.settings.Insert {
		zone, form = zoneOf(t.TimeZone), chrono.DateTime
	}
	return func(row int) value.Value {
		seconds, nanos := split(int64(a.Value(row)), t.Unit)
		if days, _ := chrono.FloorDivide(seconds, chrono.SecondsPerDay); typed.Date(days).IsNull() {
			return c.checked(value.Value{}, typed.ErrYear)
		}
		moment := chrono.OfInstant(seconds, nanos, zone.At(seconds))
		moment.Form = form
		return value.OfMoment(moment)
	}
}

// elapsed takes out the whole days as a timedelta that is a parameter has them, so that the two are equal.
func elapsed(seconds, nanos int64) value.Value {
	days := seconds / chrono.SecondsPerDay
	if seconds < 0 && nanos > 0 {
		days = (seconds + 1) / chrono.SecondsPerDay
	}
	return value.OfDuration(chrono.Duration{Days: days, Seconds: seconds - days*chrono.SecondsPerDay, Nanos: nanos})
}

func interval(months, days int32, nanos int64) value.Value {
	seconds, nanos := split(nanos, arrow.Nanosecond)
	return value.OfDuration(chrono.Duration{Months: int64(months), Days: int64(days), Seconds: seconds, Nanos: nanos})
}
