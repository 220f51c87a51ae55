package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/clipperhouse/uax29/v2/words"
)

func TestTerms(t *testing.T) {
	for _, c := range []struct {
		analyzer   Analyzer
		text, want string
	}{
		{Standard, "Sci-Fi|Drama, it's 3.14 U.S.A. a_b", "sci fi drama it's 3.14 u.s.a a_b"},
		{Standard, "STRASSE Straße cafe\u0301 İzmir 東京", "strasse strasse café izmir 東 京"},
		{english, "The dog's running in circles", "dog run circl"},
		{"german", "Häuser", "haus"},
		{simple, "R2-D2", "r d"},
		{whitespace, "R2-D2\tgo\x00es", "R2-D2 goes"},
		{keyword, "New York", "New York"},
	} {
		var terms []string
		c.analyzer.Words(c.text, func(word string) {
			if term := c.analyzer.Term(word); term != "" {
				terms = append(terms, term)
			}
		})
		if got := strings.Join(terms, " "); got != c.want {
			t.Errorf("%s makes %q of %q, not %q", c.analyzer, got, c.text, c.want)
		}
	}
}

func TestTheShortcutCutsAsTheSegmenterDoes(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("aZ19é東  \n.,'_-:@[`{/")
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(10) {
			text.WriteRune(alphabet[random.IntN(len(alphabet))])
		}
		var got, want []string
		Standard.Words(text.String(), func(word string) { got = append(got, word) })
		for segments := words.FromString(text.String()); segments.Next(); {
			if strings.ContainsFunc(segments.Value(), makesWord) {
				want = append(want, segments.Value())
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q is cut into %q, not %q", text.String(), got, want)
		}
	}
}
