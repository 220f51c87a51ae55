package search

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"arcadedb/core/text"
)

// bare reads a word without quotes, which may be a wildcard or a fuzzy one.
func (p *parser) bare(fields []int) *node {
	written := p.until(endsWord)
	if written == "" {
		p.fail(`a word should stand here; write \ before a sign that is only text`)
	}
	wild := &parser{rest: written}
	prefix := unescaped(wild.until(isWildcard))
	edits := -1.0
	if p.take("~") {
		if edits = min(p.number(2), 2); edits < 1 && edits > 0 { // the older form, a least similarity
			edits = min((1-edits)*float64(utf8.RuneCountInString(prefix)), 2)
		}
	}
	if prefix == "" && wild.rest != "" && !p.settings.LeadingWildcards {
		p.fail("a word may start with * or ? only if the index has allowLeadingWildcard")
	}
	return p.inFields(fields, func(a text.Analyzer) *node {
		switch {
		case wild.rest == "*":
			return p.terms(a.Fold(prefix), func(string) bool { return true })
		case wild.rest != "":
			return p.matching(a.Fold(prefix), wildcardExpression(a.Fold(written)))
		case edits >= 0:
			return p.near(a.Fold(prefix), int(edits))
		}
		return p.loose(a, prefix, p.settings.RequiresAll)
	})
}

func isWildcard(r rune) bool { return r == '*' || r == '?' }

func wildcardExpression(written string) string {
	var expression strings.Builder
	for p := (&parser{rest: written}); p.rest != ""; {
		if expression.WriteString(regexp.QuoteMeta(unescaped(p.until(isWildcard)))); p.take("*") {
			expression.WriteString(".*")
		} else if p.take("?") {
			expression.WriteString(".")
		}
	}
	return expression.String()
}

func (p *parser) terms(prefix string, test func(string) bool) *node {
	p.count()
	return &node{field: anyField, pattern: &pattern{prefix: prefix, test: test}, boost: 1}
}

func (p *parser) matching(prefix, expression string) *node {
	compiled, err := regexp.Compile("^(?s:" + expression + ")$")
	if err != nil {
		p.fail(err.Error())
	}
	return p.terms(prefix, compiled.MatchString)
}

func (p *parser) near(wanted string, edits int) *node {
	length := utf8.RuneCountInString(wanted)
	return p.terms("", func(term string) bool {
		longer := utf8.RuneCountInString(term) - length
		return max(longer, -longer) <= edits && levenshtein.ComputeDistance(term, wanted) <= edits
	})
}

// between reads [a TO b], which has its ends, or {a TO b}.
func (p *parser) between(fields []int) *node {
	withLo := p.take("[") || !p.take("{")
	ends := strings.Fields(unescaped(p.until(func(r rune) bool { return r == ']' || r == '}' })))
	withHi := p.take("]")
	if !withHi && !p.take("}") || len(ends) != 3 || ends[1] != "TO" {
		p.fail("a range is written [a TO b]")
	}
	return p.inFields(fields, func(a text.Analyzer) *node {
		lo, hi := a.Fold(ends[0]), a.Fold(ends[2])
		return p.terms("", func(term string) bool {
			return (lo == "*" || term > lo || withLo && term == lo) && (hi == "*" || term < hi || withHi && term == hi)
		})
	})
}
