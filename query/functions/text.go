package functions

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"arcadedb/core/value"
)

// OnText defines a function from a string to a string.
func OnText(name string, fn func(string) string) *Function {
	return Unary(name, func(v value.Value) value.Value { return value.OfString(fn(TextOf(v))) })
}

func characterCount(text string) int {
	if ascii.ValidString(text) {
		return len(text)
	}
	return utf8.RuneCountInString(text)
}

// ByteOffset returns where the character at an index begins, or the end of the text.
func ByteOffset(text string, index int64) int {
	if index >= int64(len(text)) {
		return len(text)
	}
	for offset := range text {
		if index--; index < 0 {
			return offset
		}
	}
	return len(text)
}

// characters returns the text from one character up to another, both clamped to it.
func characters(text string, from, to int64) string {
	text = text[:ByteOffset(text, to)]
	return text[ByteOffset(text, from):]
}

func replaced(text, from, to string) value.Value {
	CheckSize(len(text) + strings.Count(text, from)*(len(to)-len(from)))
	return value.OfString(strings.ReplaceAll(text, from, to))
}

// CountOf returns a whole number that is not negative, or raises an error.
func CountOf(v value.Value) int64 {
	n := IntOf(v)
	if n < 0 {
		Mismatch("a number that is not negative", v)
	}
	return min(n, 1<<40) // so that sums of two cannot overflow
}

// substring is Cypher's, whose third argument is a length.
var substring = Strict("substring", 2, 3, func(args []value.Value) value.Value {
	from, to := CountOf(args[1]), int64(len(args[0].Text()))
	if len(args) == 3 {
		to = from + CountOf(args[2])
	}
	return value.OfString(characters(TextOf(args[0]), from, to))
})

var (
	upper = OnText("toUpper", strings.ToUpper)
	lower = OnText("toLower", toLower)
)

func textFunctions() []*Function {
	return []*Function{
		OnText("trim", strings.TrimSpace),
		Strict("left", 2, 2, func(args []value.Value) value.Value {
			return value.OfString(characters(TextOf(args[0]), 0, CountOf(args[1])))
		}),
		Strict("right", 2, 2, func(args []value.Value) value.Value {
			end := size(args[0]).Word()
			return value.OfString(characters(TextOf(args[0]), end-CountOf(args[1]), end))
		}),
		Strict("replace", 3, 3, func(args []value.Value) value.Value {
			return replaced(TextOf(args[0]), TextOf(args[1]), TextOf(args[2]))
		}),
		Strict("split", 2, 2, func(args []value.Value) value.Value {
			return value.OfStrings(strings.Split(TextOf(args[0]), TextOf(args[1])))
		}),
	}
}

// converting drops the fraction of a number that is to be an integer. It gives null for what does not convert if lenient, as in Cypher, and otherwise an error.
func converting(to value.DataType, lenient bool) func(value.Value) value.Value {
	converter := to.Converter("")
	return func(v value.Value) value.Value {
		source := v
		if converter.Kind == value.Int {
			if source = Coerce(v, value.Int); source.Kind().IsFloat() {
				source = value.OfFloat(math.Trunc(source.Float()))
			} else if source.Kind() == value.Decimal {
				source = value.OfDecimal(source.Decimal().Truncate(0))
			} else if v.Kind().IsTime() {
				source = value.OfInt(v.Micros() / 1000)
			}
		}
		converted, ok := converter.Convert(source)
		if !ok && !lenient {
			Mismatch("something that converts to "+string(to), v)
		} else if !ok {
			return value.Nil
		}
		return converted
	}
}
