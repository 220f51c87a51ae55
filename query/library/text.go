package library

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"math"
	"math/big"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func onText(name, description string, fn func(string) string) *functions.Function {
	return function(name+"(text STRING) STRING", description, func(_ *env, a []val) val {
		text := fn(a[0].Text())
		functions.CheckSize(len(text))
		return str(text)
	})
}

func textFunctions() []*functions.Function {
	return []*functions.Function{
		onText("text.capitalize", "Puts the first letter in upper case.", initials(unicode.ToTitle, false)),
		onText("text.capitalizeAll", "Puts the first letter of each word in upper case.", initials(unicode.ToTitle, true)),
		onText("text.decapitalize", "Puts the first letter in lower case.", initials(unicode.ToLower, false)),
		onText("text.decapitalizeAll", "Puts the first letter of each word in lower case.", initials(unicode.ToLower, true)),
		onText("text.swapCase", "Exchanges upper and lower case.", swapCase),
		onText("text.camelCase", "Joins the words likeThis.", func(text string) string { return initials(unicode.ToLower, false)(upperCamel(text)) }),
		onText("text.upperCamelCase", "Joins the words LikeThis.", upperCamel),
		onText("text.snakeCase", "Joins the words like_this.", joinWords("_", strings.ToLower)),
		onText("apoc.text.snakeCase", "Joins the words like-this.", joinWords("-", strings.ToLower)),
		onText("text.toUpperCase", "Joins the words LIKE_THIS.", joinWords("_", strings.ToUpper)),
		onText("text.clean", "Keeps only letters and digits, in lower case and without accents.", clean),
		onText("text.urlencode", "Escapes text for the query of a URL.", url.QueryEscape),
		onText("text.urldecode", "Undoes the escapes of a URL.", func(text string) string { return decoded(url.QueryUnescape(text)) }),
		onText("text.base64Encode", "Encodes text as Base64.", toBase64(base64.StdEncoding)),
		onText("text.base64UrlEncode", "Encodes text as Base64 that is safe in a URL.", toBase64(base64.URLEncoding)),
		onText("text.base64Decode", "Decodes Base64 to text.", fromBase64(base64.RawStdEncoding)),
		onText("text.base64UrlDecode", "Decodes the Base64 of a URL to text.", fromBase64(base64.RawURLEncoding)),
		function("text.compareCleaned(a STRING, b STRING) BOOLEAN", "Tells whether two texts are equal after text.clean.",
			func(_ *env, a []val) val { return value.OfBool(clean(a[0].Text()) == clean(a[1].Text())) }),
		function(`text.slug(text STRING, delimiter STRING="-") STRING`, "Joins the words in lower case and without accents, for a URL.",
			func(_ *env, a []val) val { return slug(strings.ToLower(unaccented(a[0].Text())), a[1].Text()) }),
		function(`apoc.text.slug(text STRING, delimiter STRING="-") STRING`, "Joins the words as they are, for a URL.",
			func(_ *env, a []val) val { return slug(a[0].Text(), a[1].Text()) }),
		function("text.byteCount(text STRING) INTEGER", "Counts the bytes of text in UTF-8.",
			func(_ *env, a []val) val { return value.OfInt(len(a[0].Text())) }),
		function("text.charAt(text STRING, index INTEGER) STRING", "Gives the character at an index.",
			func(_ *env, a []val) val { return charAt(a, func(r rune) val { return str(string(r)) }) }),
		function("apoc.text.charAt(text STRING, index INTEGER) INTEGER", "Gives the code of the character at an index.",
			func(_ *env, a []val) val { return charAt(a, value.OfInt[rune]) }),
		function("text.code(of ANY) ANY", "Gives the code of a character, or the character of a code.", characterCode),
		function("text.hexValue(of ANY) STRING", "Writes an integer, or the characters of a text, in hexadecimal.", hexValue),
		function("apoc.text.hexValue(number INTEGER) STRING", "Writes an integer as 4, 8 or 16 hexadecimal digits.", paddedHex),
		function("text.indexOf(text STRING, part STRING, from INTEGER=0, to INTEGER=-1) INTEGER", "Finds where a part first starts, or gives -1.", indexOf),
		function("text.join(items LIST, delimiter STRING?) STRING", "Joins items, with a delimiter between them.", func(_ *env, a []val) val {
			parts := make([]string, len(a[0].List()))
			for i, item := range a[0].List() {
				if !item.IsNull() {
					parts[i] = item.String()
				}
			}
			return join(parts, a[1].Text())
		}),
		function(`text.lpad(text ANY, width INTEGER, filler STRING=" ") STRING`, "Fills text up to a width, on the left.",
			func(_ *env, a []val) val { return str(padding(a) + a[0].String()) }),
		function(`text.rpad(text ANY, width INTEGER, filler STRING=" ") STRING`, "Fills text up to a width, on the right.",
			func(_ *env, a []val) val { return str(a[0].String() + padding(a)) }),
		function("text.repeat(text STRING, times INTEGER) STRING", "Repeats text.",
			func(_ *env, a []val) val { return str(repeat(a[0].Text(), functions.CountOf(a[1]))) }),
		volatile(function(`text.random(length INTEGER, characters STRING="A-Za-z0-9") STRING`,
			"Draws unpredictable text from some characters and ranges.", randomText)),
		function("text.format(format STRING, ...) STRING", "Fills in a printf format, from the further arguments or a list of them.", formatText),
	}
}

func initials(change func(rune) rune, ofAll bool) func(string) string {
	return func(text string) string {
		starts := true
		return strings.Map(func(r rune) rune {
			if starts {
				r = change(r)
			}
			starts = ofAll && unicode.IsSpace(r)
			return r
		}, text)
	}
}

func swapCase(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, text)
}

func separates(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }

// joinWords rewrites each word. A word ends at what is no letter or digit, and before a capital that follows none.
func joinWords(delimiter string, rewrite func(string) string) func(string) string {
	return func(text string) string {
		var joined strings.Builder
		add := func(word string) {
			if joined.Len() > 0 {
				joined.WriteString(delimiter)
			}
			joined.WriteString(rewrite(word))
		}
		for field := range strings.FieldsFuncSeq(text, separates) {
			start, afterCapital := 0, true
			for i, r := range field {
				if unicode.IsUpper(r) && !afterCapital {
					add(field[start:i])
					start = i
				}
				afterCapital = unicode.IsUpper(r)
			}
			add(field[start:])
		}
		return joined.String()
	}
}

func upperCamel(text string) string {
	return joinWords("", func(word string) string { return initials(unicode.ToTitle, false)(strings.ToLower(word)) })(text)
}

func without(unwanted func(rune) bool, text string) string {
	return strings.Map(func(r rune) rune {
		if unwanted(r) {
			return -1
		}
		return r
	}, text)
}

func unaccented(text string) string {
	return norm.NFC.String(without(func(r rune) bool { return r >= '\u0300' && r <= '\u036f' }, norm.NFD.String(text)))
}

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")

func clean(text string) string {
	return without(separates, unaccented(umlauts.Replace(strings.ToLower(text))))
}

func slug(text, delimiter string) val {
	return join(strings.FieldsFunc(text, func(r rune) bool { return separates(r) && r != '_' }), delimiter)
}

func join(parts []string, delimiter string) val {
	size := len(parts) * len(delimiter)
	for _, part := range parts {
		size += len(part)
	}
	functions.CheckSize(size)
	return str(strings.Join(parts, delimiter))
}

// decoded returns the result of a decoder, which must be text.
func decoded[T string | []byte](data T, err error) string {
	if err != nil {
		invalid("the text cannot be decoded: %v", err)
	} else if !utf8.ValidString(string(data)) {
		invalid("what was decoded is not text in UTF-8")
	}
	return string(data)
}

func toBase64(encoding *base64.Encoding) func(string) string {
	return func(text string) string { return encoding.EncodeToString([]byte(text)) }
}

func fromBase64(unpadded *base64.Encoding) func(string) string {
	return func(text string) string { return decoded(unpadded.DecodeString(strings.TrimRight(text, "="))) }
}

func charAt(a []val, as func(rune) val) val {
	r, size := utf8.DecodeRuneInString(a[0].Text()[functions.ByteOffset(a[0].Text(), max(a[1].Word(), 0)):])
	if size == 0 || a[1].Word() < 0 {
		return value.Nil
	}
	return as(r)
}

func characterCode(_ *env, a []val) val {
	if a[0].Kind() == value.String {
		return charAt([]val{a[0], value.OfInt(0)}, value.OfInt[rune])
	} else if n := functions.IntOf(a[0]); n >= 0 && n <= unicode.MaxRune && utf8.ValidRune(rune(n)) {
		return str(string(rune(n)))
	}
	return value.Nil
}

func hexValue(_ *env, a []val) val {
	if a[0].Kind() != value.String {
		return str(fmt.Sprintf("%x", uint64(functions.IntOf(a[0]))))
	}
	functions.CheckSize(4 * len(a[0].Text()))
	var digits []byte
	for _, unit := range utf16.Encode([]rune(a[0].Text())) {
		digits = fmt.Appendf(digits, "%04x", unit)
	}
	return str(string(digits))
}

func paddedHex(_ *env, a []val) val {
	n, width := uint64(a[0].Word()), 4
	if n > math.MaxUint32 {
		width = 16
	} else if n > math.MaxUint16 {
		width = 8
	}
	return str(fmt.Sprintf("%0*X", width, n))
}

func indexOf(_ *env, a []val) val {
	text := a[0].Text()
	if a[3].Word() >= 0 {
		text = text[:functions.ByteOffset(text, a[3].Word())]
	}
	from := functions.ByteOffset(text, max(a[2].Word(), 0))
	at := strings.Index(text[from:], a[1].Text())
	if at >= 0 {
		at = utf8.RuneCountInString(text[:from+at])
	}
	return value.OfInt(at)
}

func repeat(text string, times int64) string {
	n := int(min(times, sizes.MaxValueBytes+1))
	functions.CheckSize(n * len(text))
	return strings.Repeat(text, n)
}

func padding(a []val) string {
	filler := a[2].Text()
	return repeat(filler[:functions.ByteOffset(filler, 1)], max(0, max(0, a[1].Word())-int64(utf8.RuneCountInString(a[0].String()))))
}

func randomText(e *env, a []val) val {
	var alphabet []rune
	for i, spec := 0, []rune(a[1].Text()); i < len(spec); i++ {
		first, last := spec[i], spec[i]
		if i+2 < len(spec) && spec[i+1] == '-' {
			last, i = spec[i+2], i+2
		}
		for checkItems(e, len(alphabet)); first <= last; first++ {
			alphabet = append(alphabet, first)
		}
	}
	if len(alphabet) == 0 {
		invalid("%s holds no characters to draw from", a[1].Quoted())
	}
	length, choices := functions.CountOf(a[0]), big.NewInt(int64(len(alphabet)))
	functions.CheckSize(int(length) * utf8.UTFMax)
	var text strings.Builder
	for range length {
		fault.Check(e.Context.Err())
		at, err := rand.Int(rand.Reader, choices)
		fault.Check(err)
		text.WriteRune(alphabet[at.Int64()])
	}
	return str(text.String())
}
