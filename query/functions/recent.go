package functions

import (
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"arcadedb/core/chrono"
	"arcadedb/query/code"
)

// recent spares compiling a text for each row, wherever it stands among a function's arguments.
type recent[T any] [64]atomic.Pointer[compiledText[T]]

type compiledText[T any] struct {
	text     string
	compiled T
}

func (r *recent[T]) get(text string, compile func(string) T) T {
	const longest = 4096
	if len(text) > longest {
		return compile(text)
	}
	slot := &r[xxh3.HashString(text)%uint64(len(r))]
	known := slot.Load()
	if known == nil || known.text != text {
		text = strings.Clone(text) // or it would keep its whole chunk alive
		known = &compiledText[T]{text, compile(text)}
		slot.Store(known)
	}
	return known.compiled
}

var (
	recentRegexps  recent[*regexp.Regexp]
	recentPatterns recent[*chrono.Pattern]
	recentFormats  recent[[]directive]
)

// Regexp returns a compiled regular expression, or raises an error.
func Regexp(pattern string) *regexp.Regexp {
	return recentRegexps.get(pattern, func(pattern string) *regexp.Regexp {
		compiled, err := regexp.Compile(withPOSIXClasses(pattern))
		if err != nil {
			code.InvalidArgumentValue.Raise("%q is not a valid regular expression: %v", pattern, err)
		}
		return compiled
	})
}

var posixClasses = []string{"Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl", "XDigit", "Space"}

// withPOSIXClasses rewrites Java's \p{Alpha} and its kin as RE2 spells them.
func withPOSIXClasses(pattern string) string {
	if !strings.Contains(pattern, "{") {
		return pattern
	}
	var rewritten strings.Builder
	for rest, inClass := pattern, false; rest != ""; {
		piece := rest[:1]
		if piece == `\` {
			piece = rest[:min(2, len(rest))]
		}
		rest, inClass = rest[len(piece):], piece == "[" || inClass && piece != "]"
		for i := 0; (piece == `\p` || piece == `\P`) && i < len(posixClasses); i++ {
			if after, found := strings.CutPrefix(rest, "{"+posixClasses[i]+"}"); found {
				piece, rest = map[string]string{`\p`: "[:", `\P`: "[:^"}[piece]+strings.ToLower(posixClasses[i])+":]", after
				if !inClass {
					piece = "[" + piece + "]"
				}
			}
		}
		rewritten.WriteString(piece)
	}
	return rewritten.String()
}

func datePattern(text string) *chrono.Pattern {
	return recentPatterns.get(text, func(text string) *chrono.Pattern { return Checked(chrono.NewPattern(text)) })
}
