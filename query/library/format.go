package library

import (
	"math"
	"strings"

	"github.com/shopspring/decimal"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// formatText takes the arguments of its format one by one, or in a list.
func formatText(_ *env, a []val) val {
	if len(a) > 1 && a[1].Kind() == value.List {
		return functions.Format(a[0].Text(), a[1].List())
	}
	return functions.Format(a[0].Text(), a[1:])
}

// formatNumber is Java's DecimalFormat, without exponents, in the root locale.
func formatNumber(_ *env, a []val) val {
	const longest, affix = 1000, `((?:'[^']*'|[^#0,.;'])*)`
	parts := functions.Regexp(`^` + affix + `([#0,]*)(?:\.(0*)(#*))?` + affix + `(?:(;)` + affix + `[#0,.]*` + affix + `)?$`).FindStringSubmatch(a[1].Text())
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
	if strings.Contains(functions.Regexp(`'[^']*'`).ReplaceAllString(prefix+suffix, ""), "%") {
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
		digits = functions.Grouped(digits, len(whole)-1-comma)
	}
	unquote := strings.NewReplacer("''", "'", "'", "").Replace
	return str(unquote(prefix) + strings.TrimSuffix(digits+"."+fraction, ".") + unquote(suffix))
}
