package functions

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"arcadedb/core/value"
)

func TestPatternsAgreeWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	draw := func(most int, alphabet ...string) (text string) {
		for range r.IntN(most) {
			text += alphabet[r.IntN(len(alphabet))]
		}
		return text
	}
	for range 20_000 {
		text, part := draw(40, "a", "b", "a", "b", "`", "é"), draw(7, "a", "b")
		if got, want := newNeedle(part).index(text), strings.Index(text, part); got != want {
			t.Fatalf("%q is at %d in %q, not at %d", part, want, text, got)
		}
		pattern := draw(7, "a", "b", "ab", "%", "%", "?")
		if want := regexp.MustCompile("^" + strings.NewReplacer("%", ".*", "?", ".").Replace(pattern) + "$").MatchString(text); like(pattern)(text) != want {
			t.Fatalf("%q LIKE %q is %v", text, pattern, want)
		}
		cased := draw(12, "a", "z", "@", "[", "0") + draw(2, "A", "Z", "É") + draw(12, "a", "{")
		if got := toLower(cased); got != strings.ToLower(cased) {
			t.Fatalf("%q in lower case is not %q", cased, got)
		}
	}
}

func TestRoundingAgreesWithDecimals(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		x := value.OfFloat(float64(r.Int64N(1<<r.IntN(56))*int64(1-2*r.IntN(2))) / math.Pow10(r.IntN(8)))
		places := value.OfInt(r.IntN(20) - 2)
		if got, want := round([]value.Value{x, places}), round([]value.Value{x, places, value.OfString("HALF_UP")}); got.Word() != want.Word() {
			t.Fatalf("round(%s, %s) is %s, not %s", x, places, want, got)
		}
	}
}
