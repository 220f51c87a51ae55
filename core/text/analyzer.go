// Package text turns texts into the terms that a full-text index holds, and reads such an index's settings.
package text

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/porter"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
	"github.com/clipperhouse/uax29/v2/words"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"arcadedb/core/fault"
)

// Analyzer is a way to cut a text into words, and to make a term of each. Stored indexes depend on what it gives.
type Analyzer string

// The analyzers that do not stem. The others are named for their languages.
const (
	Standard   Analyzer = "standard"
	simple     Analyzer = "simple"
	whitespace Analyzer = "whitespace"
	keyword    Analyzer = "keyword"
	english    Analyzer = "english"
)

var stemmers = map[Analyzer]func(*snowballstem.Env) bool{
	Standard: nil, simple: nil, whitespace: nil, keyword: nil,
	"arabic": arabic.Stem, "danish": danish.Stem, "dutch": dutch.Stem, english: porter.Stem, "finnish": finnish.Stem,
	"french": french.Stem, "german": german.Stem, "hungarian": hungarian.Stem, "irish": irish.Stem, "italian": italian.Stem,
	"norwegian": norwegian.Stem, "portuguese": portuguese.Stem, "romanian": romanian.Stem, "russian": russian.Stem,
	"spanish": spanish.Stem, "swedish": swedish.Stem, "tamil": tamil.Stem, "turkish": turkish.Stem,
}

// Named returns the analyzer with a name such as "english", or that of Lucene's class for it.
func Named(name string) Analyzer {
	a := Analyzer(strings.TrimSuffix(strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]), "analyzer"))
	if _, known := stemmers[a]; !known {
		fault.Raise(fault.Schema, "there is no analyzer %q, only %s", name, slices.Sorted(maps.Keys(stemmers)))
	}
	return a
}

// longestWord is in bytes. A longer word is known by its start.
const longestWord = 255

// Fold returns a word without the differences of case and of Unicode spelling that the analyzer ignores.
func (a Analyzer) Fold(word string) string {
	switch {
	case a == whitespace || a == keyword:
		return word
	case strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }):
		return norm.NFC.String(cases.Fold().String(strings.ReplaceAll(word, "İ", "i")))
	}
	return strings.ToLower(word)
}

// Words calls fn with each word of a text, as it is written there.
func (a Analyzer) Words(text string, fn func(word string)) {
	switch a {
	case keyword:
		fn(text)
	case whitespace:
		strings.FieldsFuncSeq(text, unicode.IsSpace)(func(word string) bool { fn(word); return true })
	case simple:
		strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) })(func(word string) bool { fn(word); return true })
	default:
		unicodeWords(text, fn)
	}
}

// unicodeWords asks the segmenter only about the stretches between spaces that are more than ASCII letters and digits.
func unicodeWords(text string, fn func(word string)) {
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && (text[at]|0x20-'a' < 26 || text[at]-'0' < 10) {
			at++
		}
		plain := at
		for at < len(text) && text[at] > ' ' {
			at++
		}
		if at == plain || at == plain+1 && text[plain] < utf8.RuneSelf && text[plain] != '_' {
			if plain > start {
				fn(text[start:plain])
			}
			continue
		}
		for segments := words.FromString(text[start:at]); segments.Next(); {
			if strings.ContainsFunc(segments.Value(), makesWord) {
				fn(segments.Value())
			}
		}
	}
}

// makesWord is true of letters, digits and emoji.
func makesWord(r rune) bool {
	const firstPictograph = '☀'
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r >= firstPictograph && r != utf8.RuneError && unicode.Is(unicode.So, r)
}

const englishStopWords = " a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to was will with "

// Term returns what a word is indexed as, which has no zero byte. It is "" for a word that is left out.
func (a Analyzer) Term(word string) string {
	if len(word) > longestWord {
		word = strings.ToValidUTF8(word[:longestWord], "")
	}
	word = a.Fold(strings.ReplaceAll(word, "\x00", ""))
	switch a {
	case english:
		if word = strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s"); strings.Contains(englishStopWords, " "+word+" ") {
			return ""
		}
	case "french", "italian": // an elided article, as in l'eau
		if at := strings.IndexAny(word, "'’"); at > 0 && at <= len("dell") {
			word = strings.TrimLeft(word[at:], "'’")
		}
	}
	if stem := stemmers[a]; stem != nil {
		env := snowballstem.NewEnv(word)
		stem(env)
		return env.Current()
	}
	return word
}
