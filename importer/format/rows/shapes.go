package rows

import (
	"strconv"
	"strings"

	"arcadedb/core/value"
)

// shapes is the set of the looks that a column's texts have had.
type shapes uint8

const (
	blank shapes = 1 << iota
	short        // an integer that a float holds
	long
	fraction
	truth
	words
)

func (s shapes) kind() value.Kind {
	switch s &^= blank; {
	case s == truth:
		return value.Bool
	case s != 0 && s&^(short|long) == 0:
		return value.Int
	case s != 0 && s&^(short|fraction) == 0:
		return value.Float
	}
	return value.String
}

// readAs returns the shape of a text and, if that fits the kind, its value. A key is an integer or else text.
func readAs(kind value.Kind, text string, key bool) (shapes, value.Value) {
	shape, v := read(text)
	if key && shape&(fraction|truth) != 0 {
		shape = words
	}
	switch {
	case kind == value.String:
		v = value.OfString(text)
	case kind == value.Float && shape == short:
		v = value.OfFloat(v.Float())
	}
	return shape, v
}

// read takes for a number only what is written plainly, and kept to its last digit.
func read(text string) (shapes, value.Value) {
	const exactDigits, printedDigits = 15, 17
	switch text {
	case "":
		return blank, value.Nil
	case "true", "false", "True", "False":
		return truth, value.OfBool(text[0]|0x20 == 't')
	}
	digits, point := strings.TrimPrefix(text, "-"), -1
	for i := range len(digits) {
		if digits[i] == '.' && point < 0 && i > 0 && i < len(digits)-1 {
			point = i
		} else if digits[i]-'0' > 9 {
			return words, value.Nil
		}
	}
	switch {
	case digits == "" || text == "-0" || digits[0] == '0' && len(digits) > 1 && point != 1:
	case point < 0:
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && len(digits) <= exactDigits {
			return short, value.OfInt(n)
		} else if err == nil {
			return long, value.OfInt(n)
		}
	case significantDigits(digits) <= printedDigits:
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return fraction, value.OfFloat(f)
		}
	}
	return words, value.Nil
}

func significantDigits(number string) int {
	number = strings.TrimLeft(number, "0.")
	return len(number) - strings.Count(number, ".")
}
