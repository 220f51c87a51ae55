package csv

import (
	"math"
	"strconv"
	"strings"

	"arcadedb/core/value"
)

// exactDigits is how many decimal digits a float64 always holds.
const exactDigits = 15

// evidence is the set of the shapes that a column's cells have had. It only grows, and decides the column's kind.
type evidence uint8

const (
	sawEmpty   evidence = 1 << iota // ""
	sawInt                          // one that a float64 holds exactly
	sawLongInt                      // one that it may not
	sawFloat
	sawLoose // 3e10 or NaN, which are as likely a code or a word, unless floats stand beside them
	sawBool
	sawText

	sawNumber = sawInt | sawLongInt | sawFloat | sawLoose
)

// kind returns the narrowest kind that changes no value. It is Absent while every cell has been empty.
func (e evidence) kind() value.Kind {
	switch shapes := e &^ sawEmpty; {
	case e == 0:
		return value.Absent
	case shapes == sawBool:
		return value.Bool
	case shapes != 0 && shapes&^(sawInt|sawLongInt) == 0:
		return value.Int
	case shapes&sawFloat != 0 && shapes&^(sawInt|sawFloat|sawLoose) == 0:
		return value.Float
	}
	return value.String
}

// classify returns the shape of a cell and its word: that of an Int, a Float or a Bool. point is the decimal separator.
func classify(text string, point byte) (evidence, int64) {
	if text == "" {
		return sawEmpty, 0
	}
	digits := strings.TrimPrefix(text, "-")
	whole := countDigits(digits)
	switch {
	case whole == 0 && (digits == "" || digits[0] != point):
		return classifyWord(text)
	case whole > 1 && digits[0] == '0':
		return sawText, 0
	case whole < len(digits) || text == "-0":
		return classifyFloat(text, digits[:whole], digits[whole:], point)
	}
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
		return sawText, 0
	case n > 1<<53 || n < -1<<53:
		return sawLongInt, n
	}
	return sawInt, n
}

func countDigits(text string) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

func classifyWord(text string) (evidence, int64) {
	switch text {
	case "true", "True", "TRUE":
		return sawBool, 1
	case "false", "False", "FALSE":
		return sawBool, 0
	case "NaN", "nan":
		return sawLoose, value.OfFloat(math.NaN()).Word()
	case "Infinity", "Inf", "inf":
		return sawLoose, value.OfFloat(math.Inf(1)).Word()
	case "-Infinity", "-Inf", "-inf":
		return sawLoose, value.OfFloat(math.Inf(-1)).Word()
	}
	return sawText, 0
}

// classifyFloat takes a cell, its digits before the point, and what follows them.
func classifyFloat(text, whole, rest string, point byte) (evidence, int64) {
	shape, fraction := sawFloat, ""
	switch {
	case rest != "" && rest[0] == point:
		fraction = rest[1 : 1+countDigits(rest[1:])]
		if rest = rest[1+len(fraction):]; fraction == "" {
			return sawText, 0
		}
		if point != '.' {
			text = strings.Replace(text, string(point), ".", 1)
		}
	case !strings.ContainsAny(rest, "+-"):
		shape = sawLoose
	}
	if rest != "" && (rest[0]|0x20 != 'e' || strings.Contains(rest, "_")) {
		return sawText, 0
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || !holds(f, whole, fraction) {
		return sawText, 0
	}
	return shape, value.OfFloat(f).Word()
}

// holds reports whether a float has kept the digits that it was read from, as far as a printed float64 has any.
func holds(f float64, whole, fraction string) bool {
	const printedDigits = 17
	if f != 0 && len(whole)+len(fraction) <= printedDigits {
		return true
	}
	digits := strings.Trim(whole+fraction, "0")
	if f == 0 || len(digits) <= printedDigits {
		return f != 0 || digits == ""
	}
	printed := strconv.FormatFloat(math.Abs(f), 'e', len(digits)-1, 64)
	return printed[0] == digits[0] && printed[2:len(digits)+1] == digits[1:]
}
