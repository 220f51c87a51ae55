package typed

import (
	"fmt"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/shopspring/decimal"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

const (
	microsPerDay = 86_400_000_000
	// The years 1 to 9999 are those that Python has dates for.
	firstDay, lastDay = -719_162, 2_932_896
	// MostScale bounds a decimal's scale, since arithmetic writes every digit out.
	MostScale = 1000
)

// The reasons for which a function here returns an absent value.
var (
	ErrYear = fault.New(fault.Import, "the date is not within the years 1 to 9999")
	ErrText = fault.New(fault.Import, "the text is not valid UTF-8")
)

// Unsigned keeps a number of more than 63 bits exact, as a decimal.
func Unsigned(n uint64) value.Value {
	if int64(n) < 0 {
		return value.OfDecimal(decimal.NewFromUint64(n))
	}
	return value.OfInt(int64(n))
}

// Date returns the date so many days after 1970 began.
func Date(days int64) value.Value {
	if days < firstDay || days > lastDay {
		return value.Value{}
	}
	return value.OfWord(value.Date, days)
}

// InYears reports whether so many microseconds since 1970 are within the years 1 to 9999.
func InYears(micros int64) bool {
	return micros >= firstDay*microsPerDay && micros < (lastDay+1)*microsPerDay
}

// Text returns a string that is valid UTF-8.
func Text(text string) value.Value {
	if !utf8.ValidString(text) {
		return value.Value{}
	}
	return value.OfString(text)
}

// UUID spells sixteen bytes.
func UUID(id string) value.Value {
	return value.OfString(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]))
}

// Map turns the keys of some pairs into text. Of two equal keys the last holds.
func Map(pairs int, pair func(i int) (key, item value.Value)) value.Value {
	entries, places := make([]value.Entry, 0, pairs), make(map[string]int, pairs)
	for i := range pairs {
		key, item := pair(i)
		if at, known := places[key.String()]; known {
			entries[at].Value = item
		} else {
			places[key.String()], entries = len(entries), append(entries, value.Entry{Key: key.String(), Value: item})
		}
	}
	return value.OfMap(entries)
}

// Half widens a 16-bit float. arrow-go's own conversion is wrong for the subnormal ones.
func Half(bits uint16) float32 {
	const exponent, sign = 0x7c00, 0x8000
	if bits&exponent != 0 {
		return float16.FromBits(bits).Float32()
	}
	magnitude := float32(bits&^sign) / (1 << 24)
	if bits&sign != 0 {
		return -magnitude
	}
	return magnitude
}
