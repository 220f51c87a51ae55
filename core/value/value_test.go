package value

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"testing"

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

// ranks lists values in rising order; those of one rank are equal.
var ranks = [][]Value{
	{{}, Nil},
	{OfMap([]Entry{{"a", OfInt(1)}, {"b", Nil}}), OfMap([]Entry{{"b", Nil}, {"a", OfFloat(1)}})},
	{OfLink(NewRID(1, 9)), OfRecord(NewRID(1, 9))},
	{OfList(nil)}, {OfList([]Value{OfInt(1)}), OfList([]Value{decimalOf("1.0")})},
	{timeOf("2024-02-29"), timeOf("2024-02-29 00:00:00"), timeOf("2024-02-29T01:00:00+01:00")},
	{timeOf("2024-02-29T00:00:00.000001")},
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
