package syntax

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/code"
)

// skipDigits also skips an underscore between two digits.
func skipDigits(text string, i int) int {
	for from := i; isDigit(text, i) || i > from && isDigit(text, i+1) && text[i] == '_'; {
		i++
	}
	return i
}

func (s *scanner) scanNumber(rest string) {
	end := skipDigits(rest, 0)
	whole := end
	if end < len(rest) && rest[end] == '.' && isDigit(rest, end+1) {
		end = skipDigits(rest, end+1)
	}
	if end+1 < len(rest) && rest[end]|0x20 == 'e' {
		if digits := end + 1 + strings.Count(rest[end+1:end+2], "-") + strings.Count(rest[end+1:end+2], "+"); isDigit(rest, digits) {
			end = skipDigits(rest, digits)
		}
	}
	length, digits := end+wordLength(rest[end:]), strings.ReplaceAll(rest[:end], "_", "")
	v, ok := value.ParseNumber(digits)
	cause := code.FloatingPointOverflow
	switch suffix := strings.ToLower(rest[end:length]); {
	case digits == "0" && (strings.HasPrefix(suffix, "x") || strings.HasPrefix(suffix, "o")):
		v, ok, cause = s.integer(rest[:length], 0)
	case suffix == "f" || suffix == "d":
		v = value.OfFloat(v.Float())
	case suffix != "" && (suffix != "l" || end != whole):
		if ok, cause = false, code.InvalidNumberLiteral; strings.HasPrefix(rest[length:], ":") { // meant as a name
			cause = code.UnexpectedSyntax
		}
	case s.dialect.Cypher && end == whole:
		v, ok, cause = s.integer(digits, 10)
	case !s.dialect.Cypher && v.Kind() != value.Int && (end == whole || significantDigits(digits) > 17): // a float would lose digits
		v, ok = value.ParseDecimal(digits)
	}
	if !ok {
		s.failAs(cause, "%s is not a number that can be represented", value.OfString(rest[:length]).Quoted())
	}
	s.emitLiteral(length, v)
}

// integer reads one of 64 bits. The digits of the least do not fit without its minus, so they are a decimal till then.
func (s *scanner) integer(digits string, base int) (_ value.Value, ok bool, _ code.Code) {
	n, err := strconv.ParseUint(digits, base, 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return value.Nil, false, code.InvalidNumberLiteral
	case n == -math.MinInt64 && len(s.Tokens) > 0 && s.Tokens[len(s.Tokens)-1].Value == "-":
		return value.OfDecimal(value.OfInt(int64(n)).Decimal().Neg()), true, code.IntegerOverflow
	}
	return value.OfInt(int64(n)), n <= math.MaxInt64, code.IntegerOverflow
}

func significantDigits(number string) int {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return len(strings.Trim(strings.Replace(mantissa, ".", "", 1), "0"))
}
