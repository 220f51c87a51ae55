package value

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"testing"

	"arcadedb/core/chrono"
	"arcadedb/core/fault"
	"arcadedb/core/wire"
)

func decimalOf(text string) Value {
	v, _ := ParseDecimal(text)
	return v
}

func timeOf(text string) Value {
	v, _ := ParseTime(text)
	return v
}

func momentOf(text string) Value {
	form := chrono.DateTime
	if text[2] == ':' {
		form = chrono.Time
	}
	m, err := chrono.Parse(text, form)
	fault.Check(err)
	return OfMoment(m)
}

func durationOf(text string) Value {
	d, err := chrono.ParseDuration(text)
	fault.Check(err)
	return OfDuration(d)
}

// ranks lists values in rising order; those of one rank are equal.
var ranks = [][]Value{
	{{}, Nil},
	{OfMap([]Entry{{"a", OfInt(1)}, {"b", Nil}}), OfMap([]Entry{{"b", Nil}, {"a", OfFloat(1)}})},
	{OfLink(NewRID(1, 9)), OfRecord(NewRID(1, 9))},
	{OfList(nil)}, {OfList([]Value{OfInt(1)}), OfList([]Value{decimalOf("1.0")})},
	{momentOf("-999999999-01-01"), momentOf("-999999999-01-01T00:00")}, {momentOf("-400000-01-01")},
	{momentOf("1969-12-31T23:59:59.999999")}, {momentOf("1969-12-31T23:59:59.999999001Z")},
	{timeOf("2024-02-29"), timeOf("2024-02-29 00:00:00"), timeOf("2024-02-29T01:00:00+01:00"), momentOf("2024-02-29T09:00[Asia/Tokyo]")},
	{momentOf("2024-02-29T00:00:00.000000001"), momentOf("2024-02-29T01:00:00.000000001+01:00")},
	{timeOf("2024-02-29T00:00:00.000001")},
	{momentOf("+400000-01-01T00:00Z"), momentOf("+400000-01-01")}, {momentOf("+999999999-12-31T23:59:59.999999999")},
	{momentOf("00:30+01:00")}, {momentOf("10:00+01:00"), momentOf("09:00Z")}, {momentOf("00:00")}, {momentOf("00:00:00.000000001")},
	{durationOf("PT-0.5S")}, {durationOf("PT0S")}, {durationOf("PT24H")}, {durationOf("P1D")}, {durationOf("P30D")},
	{durationOf("P1M")}, {durationOf("P31D")}, {durationOf("P1Y"), durationOf("P12M")}, {durationOf("PT9223372036854775807S")},
	{durationOf("P9223372036854775807M")},
	{OfString("")}, {OfString("a")}, {OfText(Bytes, "a")}, {OfBool(false)}, {OfBool(true)},
	{OfFloat(math.Inf(-1))}, {OfInt(math.MinInt64), OfFloat(math.MinInt64)},
	{OfInt(0), OfFloat(0), OfFloat(math.Copysign(0, -1))},
	{OfFloat(0.5), OfFloat32(0.5), decimalOf("0.50")}, {decimalOf("0.50000000000000000001")},
	{OfInt(1 << 53), OfFloat(1 << 53)}, {OfInt(1<<53 + 1)}, {OfInt(math.MaxInt64)}, {OfFloat(1 << 63)},
	{OfFloat(math.Inf(1))}, {OfFloat(math.NaN()), OfFloat(-math.NaN())},
}

func TestOrderKeysAndHashesAgree(t *testing.T) {
	for i, left := range ranks {
		for j, right := range ranks {
			for _, a := range left {
				for _, b := range right {
					sameKey := bytes.Equal(AppendKey(nil, a), AppendKey(nil, b))
					if Order(a, b) != cmp.Compare(i, j) || Equal(a, b) != (i == j) || sameKey != (i == j) || i == j && Hash(a) != Hash(b) {
						t.Errorf("the %s %v and the %s %v: order %d, same key %t", a.Kind(), a, b.Kind(), b, Order(a, b), sameKey)
					}
				}
			}
		}
	}
}

func TestConversionChangesNoMeaning(t *testing.T) {
	const refused = ""
	for _, c := range []struct {
		from Value
		to   DataType
		want string
	}{
		{OfFloat(2), TypeInteger, "2"}, {OfFloat(2.7), TypeInteger, refused}, {OfInt(1 << 31), TypeInteger, refused},
		{OfInt(128), TypeByte, refused}, {OfFloat(1 << 63), TypeLong, refused}, {OfFloat(math.NaN()), TypeLong, refused},
		{OfString(" 9223372036854775807 "), TypeLong, "9223372036854775807"}, {OfString("1.00000000000000000001"), TypeLong, refused},
		{OfString("x"), TypeLong, refused}, {OfBool(true), TypeLong, refused},
		{OfFloat(4.1), TypeFloat, "4.1"}, {OfFloat(1e300), TypeFloat, refused}, {OfString("0x10"), TypeDouble, refused},
		{OfString("1.50"), TypeDecimal, "1.50"}, {OfString("1e999999999"), TypeDecimal, refused},
		{OfString("2024-02"), TypeDate, refused}, {OfString("20240229"), TypeDate, refused}, {OfString("2024-W09-4"), TypeDate, refused},
		{OfString("2024-02-29 10"), TypeDateTime, refused}, {momentOf("10:00"), TypeDateTime, refused},
		{OfString("2024-02-29 10:00:00.1234567891"), TypeDateTime, "2024-02-29T10:00:00.123456"},
		{momentOf("2024-02-29T00:00[Asia/Tokyo]"), TypeDate, "2024-02-29"}, {momentOf("2024-02-29T00:00:00.000000001"), TypeDate, refused},
		{momentOf("+999999999-12-31"), TypeDateTime, "+999999999-12-31T00:00:00"},
		{OfString("2023-02-30"), TypeDate, refused}, {OfString("2024-02-29"), TypeDate, "2024-02-29"},
		{timeOf("2024-02-29 10:00:00"), TypeDate, refused}, {OfString("1969-12-31"), TypeDate, "1969-12-31"},
		{OfString("2024-02-29 10:00:00+05:30"), TypeDateTime, "2024-02-29T10:00:00+05:30"},
		{OfString("TRUE"), TypeBoolean, "true"}, {OfInt(2), TypeBoolean, refused},
		{OfString("#3:4"), TypeLink, "#3:4"}, {OfString("3:4"), TypeLink, refused}, {OfList(nil), TypeString, refused},
	} {
		converter, got := c.to.Converter(""), refused
		if v, ok := converter.Convert(c.from); ok {
			got = v.String()
		}
		if got != c.want {
			t.Errorf("%v as %s is %q, want %q", c.from, c.to, got, c.want)
		}
	}
}

func FuzzCodec(f *testing.F) {
	for _, rank := range ranks {
		for _, v := range rank {
			f.Add(Append(nil, v))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var v Value
		if err := fault.Try(func() { v = Read(&wire.Reader{Data: data}) }); errors.Is(err, fault.Internal) {
			t.Fatal(err)
		}
		if again := Read(&wire.Reader{Data: Append(nil, v)}); again.Kind() != v.Kind() || Order(again, v) != 0 {
			t.Fatalf("%v came back as %v", v, again)
		}
	})
}
