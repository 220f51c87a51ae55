package functions

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"arcadedb/core/value"
	"arcadedb/query/code"
)

// SQLText is a value's text as ArcadeDB has it, which is Java's: 1.0E7, {a=1}, and times as in CypherText.
func SQLText(v value.Value) string {
	switch kind := v.Kind(); {
	case kind == value.String || kind == value.Bytes:
		return strings.ToValidUTF8(v.Text(), "\uFFFD")
	case kind.IsFloat():
		return floatText(v)
	case kind == value.List:
		return "[" + joined(v.List(), ", ") + "]"
	case kind == value.Map:
		parts := make([]string, len(v.Map()))
		for i, entry := range v.Map() {
			parts[i] = entry.Key + "=" + SQLText(entry.Value)
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return CypherText(v)
}

func joined(items []value.Value, separator string) string {
	var text strings.Builder
	for i, item := range items {
		if i > 0 {
			text.WriteString(separator)
		}
		text.WriteString(SQLText(item))
		CheckSize(text.Len())
	}
	return text.String()
}

func floatText(v value.Value) string {
	if size := math.Abs(v.Float()); !v.IsFinite() || size == 0 || size >= 1e-3 && size < 1e7 {
		return v.String()
	}
	bits := 64
	if v.Kind() == value.Float32 {
		bits = 32
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(v.Float(), 'E', -1, bits), "E")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	return digits + "E" + strconv.Itoa(Checked(strconv.Atoi(exponent)))
}

// directive is literal text, and then a conversion unless verb is empty.
type directive struct {
	literal, written, flags, verb string
	argument, width, precision    int // precision is -1 if none is given
}

func parseFormat(format string) (all []directive) {
	from, next, last := 0, 0, 0
	for _, at := range Regexp(`(?s)%(?:(\d{1,4})\$)?([-#+ 0,(<]*)(\d{0,5})(?:\.(\d{1,3}))?([tT]?.?)`).FindAllStringSubmatchIndex(format, -1) {
		part := func(i int) string { return format[max(at[2*i], 0):max(at[2*i+1], 0)] }
		number := func(i, otherwise int) int {
			if n, err := strconv.Atoi(part(i)); err == nil {
				return n
			}
			return otherwise
		}
		d := directive{format[from:at[0]], part(0), part(2), part(5), number(1, -1), number(3, 0), number(4, -1)}
		switch from = at[1]; {
		case d.verb == "%":
			d = directive{literal: d.literal + "%"}
		case d.verb == "n":
			d = directive{literal: d.literal + "\n"}
		case d.verb == "":
			d.refuse()
		case strings.Contains(d.flags, "<"):
			d.argument = last
		case d.argument < 0:
			next++
			d.argument = next
		}
		if all = append(all, d); d.verb != "" {
			last = d.argument
		}
	}
	return append(all, directive{literal: format[from:]})
}

func (d *directive) refuse() {
	code.InvalidArgumentValue.Raise("%s is not a conversion that a format has: s, S, b, c, d, x, X, o, f, e, E, g, t and n", d.written)
}

func (d *directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

// Format is Java's String.format.
func Format(format string, args []value.Value) value.Value {
	var text strings.Builder
	for _, d := range recentFormats.get(format, parseFormat) {
		if text.WriteString(d.literal); d.verb == "" {
			continue
		} else if d.argument < 1 || d.argument > len(args) {
			code.InvalidArgumentValue.Raise("the format has no argument for %s", d.written)
		}
		converted := d.convert(args[d.argument-1])
		if padding := strings.Repeat(" ", max(0, d.width-utf8.RuneCountInString(converted))); d.has("-") {
			converted += padding
		} else {
			converted = padding + converted
		}
		CheckSize(text.Len() + len(converted))
		text.WriteString(converted)
	}
	return value.OfString(text.String())
}

// timeConversions has the date pattern for each letter that may follow %t.
var timeConversions = map[string]string{
	"Y": "yyyy", "y": "yy", "m": "MM", "d": "dd", "e": "d", "j": "DDD", "B": "MMMM", "b": "MMM", "h": "MMM", "A": "EEEE", "a": "EEE",
	"H": "HH", "k": "H", "I": "hh", "l": "h", "M": "mm", "S": "ss", "L": "SSS", "N": "SSSSSSSSS", "z": "Z",
	"F": "yyyy-MM-dd", "D": "MM/dd/yy", "T": "HH:mm:ss", "R": "HH:mm", "r": "hh:mm:ss a",
}

func (d *directive) convert(v value.Value) (text string) {
	switch verb := strings.ToLower(d.verb[:1]); {
	case verb == "b":
		text = strconv.FormatBool(!v.IsNull() && (v.Kind() != value.Bool || v.IsTrue()))
	case verb == "s" || v.IsNull() || verb == "c" && v.Kind() == value.String:
		if text = SQLText(v); d.precision >= 0 && !v.IsNull() {
			text = characters(text, 0, int64(d.precision))
		}
	case verb == "c":
		text = string(rune(min(CountOf(v), utf8.MaxRune+1)))
	case verb == "t" && timeConversions[d.verb[1:]] != "":
		text = datePattern(timeConversions[d.verb[1:]]).Format(MomentOf(Coerce(v, value.DateTime)))
	default:
		text = d.signed(d.digits(verb, v))
	}
	if d.verb[0] < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

func (d *directive) digits(verb string, v value.Value) string {
	places := d.precision
	if places < 0 {
		places = 6
	}
	switch verb {
	case "d":
		return strconv.FormatInt(IntOf(v), 10)
	case "x", "o":
		if d.has("#") {
			verb = "#" + verb
		}
		return fmt.Sprintf("%"+verb, uint64(IntOf(v)))
	case "f", "e", "g":
		if x := FloatOf(v); !v.IsFinite() {
			return v.String()
		} else if verb != "f" {
			return strconv.FormatFloat(x, verb[0], places, 64)
		}
		return v.Decimal().StringFixed(int32(places)) // which rounds a half up, as Java does
	}
	d.refuse()
	return ""
}

// signed applies the flags for a number's sign, groups and leading zeros.
func (d *directive) signed(number string) string {
	var before, after string
	number, negative := strings.CutPrefix(number, "-")
	switch {
	case negative && d.has("("):
		before, after = "(", ")"
	case negative:
		before = "-"
	case d.has("+"):
		before = "+"
	case d.has(" "):
		before = " "
	}
	if d.has(",") {
		rest := strings.TrimLeft(number, "0123456789")
		number = Grouped(number[:len(number)-len(rest)], 3) + rest
	}
	if d.has("0") && !d.has("-") {
		before += strings.Repeat("0", max(0, d.width-len(before)-len(number)-len(after)))
	}
	return before + number + after
}

// Grouped puts a comma before each group of digits.
func Grouped(digits string, size int) string {
	var text strings.Builder
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%size == 0 {
			text.WriteByte(',')
		}
		text.WriteByte(digits[i])
	}
	return text.String()
}
