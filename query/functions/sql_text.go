package functions

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// method defines one that is null for a null receiver, and sees its other arguments as they are.
func method(name string, least, most int, fn func(env *Env, of value.Value, args []value.Value) value.Value) *Function {
	if most >= 0 {
		most++
	}
	return &Function{Name: name, Least: least + 1, Most: most, Call: func(env *Env, args []value.Value) value.Value {
		if args[0].IsNull() {
			return value.Nil
		}
		return fn(env, args[0], args[1:])
	}}
}

// textOf is SQLText, with no work for a string.
func textOf(v value.Value) string {
	if v.Kind() == value.String {
		return v.Text()
	}
	return SQLText(v)
}

// textMethod defines a method of any value's text, which is null if an argument is.
func textMethod(name string, least, most int, fn func(text string, args []value.Value) value.Value) *Function {
	return Strict(name, least+1, most+1, func(args []value.Value) value.Value { return fn(textOf(args[0]), args[1:]) })
}

func rewriting(name string, fn func(string) string) *Function {
	return textMethod(name, 0, 0, func(text string, _ []value.Value) value.Value { return value.OfString(fn(text)) })
}

// affixing defines a method of two texts, to which a null argument is empty.
func affixing(name string, most int, fn func(text, affix string) string) *Function {
	return method(name, 1, most, func(_ *Env, of value.Value, args []value.Value) value.Value {
		text := textOf(of)
		for _, arg := range args {
			if !arg.IsNull() {
				text = fn(text, textOf(arg))
				CheckSize(len(text))
			}
		}
		return value.OfString(text)
	})
}

// position reads a number or its text as a place or a length, without its fraction.
func position(v value.Value) int64 {
	const far = 1 << 40 // so that sums of two cannot overflow
	if v.Kind() != value.Int {
		v = value.OfFloat(max(-far, min(math.Trunc(FloatOf(Coerce(v, value.Int))), far)))
	}
	return max(-far, min(IntOf(v), far))
}

func positionOr(args []value.Value, at int, otherwise int64) int64 {
	if at < len(args) {
		return position(args[at])
	}
	return otherwise
}

func sqlTextMethods() []*Function {
	return []*Function{
		rewriting("trim", strings.TrimSpace), rewriting("capitalize", capitalized),
		rewriting("toLowerCase", recased(toLower, cases.Lower)), rewriting("toUpperCase", recased(strings.ToUpper, cases.Upper)),
		affixing("append", -1, func(text, more string) string { return text + more }),
		affixing("prefix", 1, func(text, more string) string { return more + text }),
		affixing("trimPrefix", 1, strings.TrimPrefix), affixing("trimSuffix", 1, strings.TrimSuffix),
		NullAware("length", 1, 1, func(args []value.Value) value.Value {
			if args[0].IsNull() {
				return value.OfInt(0)
			}
			return value.OfInt(characterCount(textOf(args[0])))
		}),
		textMethod("left", 1, 1, func(text string, args []value.Value) value.Value {
			return value.OfString(characters(text, 0, position(args[0])))
		}),
		textMethod("right", 1, 1, func(text string, args []value.Value) value.Value {
			end := int64(utf8.RuneCountInString(text))
			return value.OfString(characters(text, end-position(args[0]), end))
		}),
		textMethod("substring", 1, 2, func(text string, args []value.Value) value.Value {
			return value.OfString(characters(text, position(args[0]), positionOr(args, 1, int64(len(text)))))
		}),
		textMethod("charAt", 1, 1, func(text string, args []value.Value) value.Value {
			if found := characters(text, position(args[0]), position(args[0])+1); found != "" {
				return value.OfString(found)
			}
			return value.Nil
		}),
		textMethod("indexOf", 1, 2, func(text string, args []value.Value) value.Value {
			from := ByteOffset(text, positionOr(args, 1, 0))
			return characterAt(text, from, strings.Index(text[from:], textOf(args[0])))
		}),
		textMethod("lastIndexOf", 1, 2, func(text string, args []value.Value) value.Value {
			part, last := textOf(args[0]), positionOr(args, 1, int64(len(text)))
			if last < 0 {
				return value.OfInt(-1)
			}
			return characterAt(text, 0, strings.LastIndex(text[:min(len(text), ByteOffset(text, last)+len(part))], part))
		}),
		textMethod("replace", 2, 2, func(text string, args []value.Value) value.Value {
			return replaced(text, textOf(args[0]), textOf(args[1]))
		}),
		method("split", 1, 1, splitText).growing(),
		textMethod("normalize", 0, 2, withoutMarks),
		textMethod("hash", 0, 1, digest),
		method("format", 1, 2, formatted),
	}
}

// recased spares text in ASCII the full rules, by which ß is SS.
func recased(simple func(string) string, full func(language.Tag, ...cases.Option) cases.Caser) func(string) string {
	return func(text string) string {
		if utf8.RuneCountInString(text) == len(text) {
			return simple(text)
		}
		return full(language.Und).String(text)
	}
}

func capitalized(text string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		continues := inWord
		if inWord = unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_'; continues {
			return unicode.ToLower(r)
		}
		return unicode.ToTitle(r)
	}, text)
}

// characterAt returns the number of the character that a search from some byte found, or -1.
func characterAt(text string, from, found int) value.Value {
	if found < 0 {
		return value.OfInt(-1)
	}
	return value.OfInt(utf8.RuneCountInString(text[:from+found]))
}

func splitText(env *Env, of value.Value, args []value.Value) value.Value {
	if args[0].IsNull() {
		return of
	}
	text, delimiter := textOf(of), textOf(args[0])
	if len(text) > 1<<10 {
		env.CheckItems(strings.Count(text, delimiter))
	}
	parts := strings.Split(text, delimiter)
	for text != "" && len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return value.OfStrings(parts)
}

func withoutMarks(text string, args []value.Value) value.Value {
	form := value.OfString("NFD")
	if len(args) > 0 {
		form = args[0]
	}
	if text = normalize([]value.Value{value.OfString(text), form}).Text(); len(args) == 2 {
		return value.OfString(Regexp(TextOf(args[1])).ReplaceAllLiteralString(text, ""))
	}
	return value.OfString(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f { // the block of combining diacritical marks
			return -1
		}
		return r
	}, text))
}

var digests = map[string]func() hash.Hash{
	"MD5": md5.New, "SHA": sha1.New, "SHA1": sha1.New, "SHA-1": sha1.New, "SHA-224": sha256.New224, "SHA-256": sha256.New,
	"SHA256": sha256.New, "SHA-384": sha512.New384, "SHA-512": sha512.New, "SHA512": sha512.New,
	"SHA-512/224": sha512.New512_224, "SHA-512/256": sha512.New512_256,
	"SHA3-224": func() hash.Hash { return sha3.New224() }, "SHA3-256": func() hash.Hash { return sha3.New256() },
	"SHA3-384": func() hash.Hash { return sha3.New384() }, "SHA3-512": func() hash.Hash { return sha3.New512() },
}

func digest(text string, args []value.Value) value.Value {
	start := sha256.New
	if len(args) == 1 {
		start = chosen(digests, strings.ToUpper(TextOf(args[0])), "hash algorithm")
	}
	h := start()
	_, _ = io.WriteString(h, text) // a hash cannot fail
	return value.OfString(strings.ToUpper(hex.EncodeToString(h.Sum(nil))))
}

// chosen returns the choice of a name, or raises an error that lists them all.
func chosen[T any](choices map[string]T, name, what string) T {
	choice, known := choices[name]
	if !known {
		fault.Raise(fault.Query, "there is no %s %.80q, only %s", what, name, strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
	}
	return choice
}

// formatted writes times by a date pattern, and anything else as Format does.
func formatted(env *Env, of value.Value, args []value.Value) value.Value {
	switch items := of.List(); {
	case args[0].IsNull():
		return value.Nil
	case len(items) > 0 && !slices.ContainsFunc(items, func(item value.Value) bool { return !item.Kind().IsTime() }):
		return Mapped(items, func(item value.Value) value.Value { return formatted(env, item, args) })
	case of.Kind().Form() == 0:
		return Format(TextOf(args[0]), []value.Value{of})
	}
	m := of.Moment()
	if len(args) == 2 && !args[1].IsNull() {
		m = inZone(m, ZoneOf(args[1]))
	}
	return value.OfString(PatternOf(args[0]).Format(m))
}

var encodings = map[string]*base64.Encoding{"base64": base64.StdEncoding, "base64url": base64.RawURLEncoding}

func encodingOf(v value.Value) *base64.Encoding {
	return chosen(encodings, strings.ToLower(TextOf(v)), "encoding")
}

func sqlTextFunctions() []*Function {
	return []*Function{
		method("format", 0, -1, func(_ *Env, format value.Value, args []value.Value) value.Value { return Format(textOf(format), args) }),
		NullAware("strcmpci", 2, 2, func(args []value.Value) value.Value {
			a, b := args[0], args[1]
			if a.Kind() != value.String || b.Kind() != value.String { // what is not text comes first
				return value.OfInt(value.Order(value.OfBool(a.Kind() == value.String), value.OfBool(b.Kind() == value.String)))
			}
			return value.OfInt(strings.Compare(strings.ToLower(a.Text()), strings.ToLower(b.Text())))
		}),
		Reading("encode", 2, 2, func(env *Env, args []value.Value) value.Value {
			if kind := args[0].Kind(); kind != value.String && kind != value.Bytes {
				return env.noResult("encode() takes text or binary data", args[0])
			}
			CheckSize(len(args[0].Text()) / 3 * 4)
			return value.OfString(encodingOf(args[1]).EncodeToString([]byte(args[0].Text())))
		}),
		Strict("decode", 2, 2, func(args []value.Value) value.Value {
			encoding := base64.RawURLEncoding
			if encodingOf(args[1]) == base64.StdEncoding {
				encoding = base64.RawStdEncoding
			}
			data, err := encoding.DecodeString(strings.TrimRight(TextOf(args[0]), "="))
			if err != nil {
				Mismatch("text in "+args[1].Text(), args[0])
			}
			return value.OfText(value.Bytes, string(data))
		}),
	}
}
