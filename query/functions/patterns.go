package functions

import (
	"encoding/binary"
	"math/bits"
	"regexp"
	"strings"
	"unsafe"

	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// textTest defines an operator that tests a string against a pattern. It is null unless both are strings.
func textTest(name string, compile func(pattern string) func(string) bool) *Function {
	f := Prepared(name, func(pattern value.Value) func(value.Value) value.Value {
		matches := compile(pattern.Text())
		return func(v value.Value) value.Value {
			if v.Kind() != value.String || pattern.Kind() != value.String {
				return value.Nil
			}
			return value.OfBool(matches(v.Text()))
		}
	})
	f.Matcher = compile
	return f
}

// startingWith turns most texts away by their first eight bytes, with no call. Were it inlined, it would make them.
//
//go:noinline
func startingWith(part string) func(string) bool {
	start, mask := eightAt(part+"        ", 0), ^uint64(0)>>(64-8*min(len(part), 8))
	return func(text string) bool {
		return (len(text) < 8 || (eightAt(text, 0)^start)&mask == 0) && strings.HasPrefix(text, part)
	}
}

func endingWith(part string) func(string) bool {
	return func(text string) bool { return strings.HasSuffix(text, part) }
}

func wholeMatch(pattern string) func(string) bool {
	compiled, err := regexp.Compile("^(?:" + withPOSIXClasses(pattern) + ")$")
	if err != nil {
		fault.Raise(fault.Query, "%q is not a valid regular expression: %v", pattern, err)
	}
	return compiled.MatchString
}

// like compiles a pattern in which % is any text, ? is any one character, and a backslash makes the next literal.
func like(pattern string) func(string) bool {
	var expression strings.Builder
	parts, anyCharacter, escaped := []string{""}, false, false
	for i, r := range pattern {
		switch {
		case !escaped && r == '\\' && strings.ContainsAny(pattern[i+1:min(i+2, len(pattern))], `%?\`):
			escaped = true
		case !escaped && r == '%':
			expression.WriteString(".*")
			parts = append(parts, "")
		case !escaped && r == '?':
			expression.WriteString(".")
			parts, anyCharacter = append(parts, ""), true
		default:
			expression.WriteString(regexp.QuoteMeta(string(r)))
			parts[len(parts)-1], escaped = parts[len(parts)-1]+string(r), false
		}
	}
	hasParts := inTurn(parts)
	if !anyCharacter {
		return hasParts
	}
	matches := wholeMatch("(?s)" + expression.String())
	return func(text string) bool { return hasParts(text) && matches(text) }
}

// inTurn returns the test for a text that is the parts, with anything between them.
func inTurn(parts []string) func(string) bool {
	prefix, suffix := parts[0], parts[len(parts)-1]
	switch {
	case len(parts) == 1:
		return func(text string) bool { return text == prefix }
	case len(parts) == 2 && suffix == "":
		return startingWith(prefix)
	case len(parts) == 3 && prefix == "" && suffix == "":
		return containing(parts[1])
	}
	var inside []*needle
	for _, part := range parts[1 : len(parts)-1] {
		inside = append(inside, newNeedle(part))
	}
	return func(text string) bool {
		text, matches := strings.CutPrefix(text, prefix)
		for i := 0; matches && i < len(inside); i++ {
			at := inside[i].index(text)
			if matches = at >= 0; matches {
				text = text[at+len(inside[i].text):]
			}
		}
		return matches && strings.HasSuffix(text, suffix)
	}
}

func likeIgnoringCase(pattern string) func(string) bool {
	matches := like(strings.ToLower(pattern))
	return func(text string) bool { return matches(toLower(text)) }
}

// toLower is strings.ToLower, which goes a byte at a time also where there is nothing to change.
func toLower(text string) string {
	if len(text) < 8 {
		return strings.ToLower(text)
	}
	var changing uint64
	for at := 0; at < len(text); at += 8 {
		word := eightAt(text, min(at, len(text)-8))
		changing |= word | (word+everyByte*(0x80-'A'))&^(word+everyByte*(0x7f-'Z'))
	}
	if changing&(everyByte<<7) == 0 {
		return text
	}
	return strings.ToLower(text)
}

// eightAt returns eight bytes of a text, which must have them.
func eightAt(text string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), at))[:])
}

// needle is a text to search short texts for, of which strings.Index would try one place at a time.
type needle struct {
	text string
	// first, middle and last have those bytes of the text eight times.
	first, middle, last uint64
}

const everyByte = 0x0101010101010101

func newNeedle(text string) *needle {
	if text == "" {
		return &needle{}
	}
	return &needle{text, everyByte * uint64(text[0]), everyByte * uint64(text[len(text)/2]), everyByte * uint64(text[len(text)-1])}
}

// index is strings.Index. It tries eight places at a time, by three of their bytes.
func (n *needle) index(text string) int {
	const longText = 512 // from which the library's worst case matters
	size := len(n.text)
	end := len(text) - size - 7 // where the last eight places begin
	if size < 2 || end < 0 || len(text) > longText {
		return strings.Index(text, n.text)
	}
	for at := 0; ; at = min(at+8, end) {
		differing := (eightAt(text, at) ^ n.first) | (eightAt(text, at+size>>1) ^ n.middle) | (eightAt(text, at+size-1) ^ n.last)
		for zeros := (differing - everyByte) &^ differing & (everyByte << 7); zeros != 0; zeros &= zeros - 1 {
			if found := at + bits.TrailingZeros64(zeros)>>3; text[found:found+size] == n.text {
				return found
			}
		}
		if at == end {
			return -1
		}
	}
}

//go:noinline
func containing(part string) func(string) bool {
	n := newNeedle(part)
	return func(text string) bool { return n.index(text) >= 0 }
}
