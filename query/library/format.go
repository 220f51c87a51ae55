package library

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// formatText is Java's String.format, for the conversions of text, numbers and booleans.
func formatText(_ *env, a []val) val {
	args, next, size := a[1:], 0, 0
	if len(args) > 0 && args[0].Kind() == value.List {
		args = args[0].List()
	}
	directive := compile(`(?s)%(?:(\d{1,4})\$)?([-#+ 0,]*)(\d{0,5})(\.\d{1,3})?(.?)`)
	return str(directive.ReplaceAllStringFunc(a[0].Text(), func(written string) string {
		parts := directive.FindStringSubmatch(written)
		at, err := strconv.Atoi(parts[1])
		switch {
		case parts[5] == "%":
			return "%"
		case parts[5] == "n":
			return "\n"
		case err != nil:
			next++
			at = next
		}
		if at < 1 || at > len(args) {
			invalid("the format has no argument for %s", written)
		}
		text := formatOne(args[at-1], parts[2], parts[3], parts[4], parts[5])
		size += len(text)
		functions.CheckSize(size)
		return text
	}))
}

func formatOne(v val, flags, width, precision, verb string) string {
	var operand any
	switch {
	case verb == "b":
		operand, verb = !v.IsNull() && (v.Kind() != value.Bool || v.IsTrue()), "t"
	case verb == "S":
		operand, verb = strings.ToUpper(v.String()), "s"
	case verb == "s" || v.IsNull():
		operand, verb = v.String(), "s"
	case verb == "d":
		operand = functions.IntOf(v)
	case verb == "x" || verb == "X" || verb == "o":
		operand = uint64(functions.IntOf(v))
	case verb == "f" || verb == "e" || verb == "E" || verb == "g":
		if operand = functions.FloatOf(v); verb == "f" && v.IsFinite() { // Java rounds a half up, and Go to even
			places, err := strconv.Atoi(strings.TrimPrefix(precision, "."))
			if err == nil {
				operand = v.Decimal().Round(int32(places)).InexactFloat64()
			}
		}
	default:
		invalid("%%%s is not a conversion that text.format() has: s, S, b, d, x, X, o, f, e, E, g and n", verb)
	}
	if !strings.Contains(flags, ",") {
		return fmt.Sprintf("%"+flags+width+precision+verb, operand)
	}
	flags = strings.ReplaceAll(flags, ",", "")
	text := fmt.Sprintf("%"+flags+precision+verb, operand)
	digits := compile(`\d*\d|$`).FindStringIndex(text)
	return fmt.Sprintf("%"+flags+width+"s", text[:digits[0]]+grouped(text[digits[0]:digits[1]], 3)+text[digits[1]:])
}

func grouped(digits string, size int) string {
	var text strings.Builder
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%size == 0 {
			text.WriteByte(',')
		}
		text.WriteByte(digits[i])
	}
	return text.String()
}

// formatNumber is Java's DecimalFormat, without exponents, in the root locale.
func formatNumber(_ *env, a []val) val {
	const longest, affix = 1000, `((?:'[^']*'|[^#0,.;'])*)`
	parts := compile(`^` + affix + `([#0,]*)(?:\.(0*)(#*))?` + affix + `(?:(;)` + affix + `[#0,.]*` + affix + `)?$`).FindStringSubmatch(a[1].Text())
	if parts == nil || len(parts[0]) > longest {
		invalid("%s is not a pattern such as #,##0.00 or 0.#%%", a[1].Quoted())
	} else if !a[0].IsFinite() {
		return str(a[0].String())
	}
	prefix, whole, least, most, suffix := parts[1], parts[2], len(parts[3]), len(parts[3])+len(parts[4]), parts[5]
	n := a[0].Decimal()
	if a[0].Kind().IsFloat() && math.Abs(a[0].Float()) < 1<<53 { // a tie is one only if the float is exactly that
		n = decimal.NewFromFloatWithExponent(a[0].Float(), -1074)
		if short := a[0].Decimal(); -int(short.Exponent()) <= most {
			n = short
		}
	}
	if strings.Contains(compile(`'[^']*'`).ReplaceAllString(prefix+suffix, ""), "%") {
		n = n.Shift(2)
	}
	if n.IsNegative() && parts[6] != "" {
		prefix, suffix = parts[7], parts[8]
	} else if n.IsNegative() {
		prefix = "-" + prefix
	}
	digits, fraction, _ := strings.Cut(n.Abs().StringFixedBank(int32(most)), ".")
	fraction = fraction[:max(least, len(strings.TrimRight(fraction, "0")))]
	if digits == "0" && least > 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(0, strings.Count(whole, "0")-len(digits))) + digits
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 && comma < len(whole)-1 {
		digits = grouped(digits, len(whole)-1-comma)
	}
	unquote := strings.NewReplacer("''", "'", "'", "").Replace
	return str(unquote(prefix) + strings.TrimSuffix(digits+"."+fraction, ".") + unquote(suffix))
}
