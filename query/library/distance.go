package library

import (
	"strings"
	"unicode/utf8"

	"github.com/adrg/strutil/metrics"
	"github.com/agnivade/levenshtein"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// comparing defines a measure of two texts. Most take quadratic time and cannot be interrupted, hence the limit.
func comparing(name, result, description string, measure func(a, b string) val) *functions.Function {
	const longest = 1 << 15
	return function(name+"(a STRING, b STRING) "+result, description, func(_ *env, a []val) val {
		if len(a[0].Text())*len(a[1].Text()) > longest*longest {
			invalid("%s() compares texts of up to about %d bytes each", name, longest)
		}
		return measure(a[0].Text(), a[1].Text())
	})
}

func distanceFunctions() []*functions.Function {
	const counts = "Counts the edits that turn one text into another."
	edits := comparing("text.levenshteinDistance", "INTEGER", counts, func(a, b string) val { return value.OfInt(levenshtein.ComputeDistance(a, b)) })
	return []*functions.Function{
		edits, alias("text.distance", counts, edits),
		comparing("text.levenshteinSimilarity", "FLOAT", "Rates two texts from 0 to 1, by the share of characters that need no edit.", func(a, b string) val {
			length := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b), 1)
			return value.OfFloat(float64(length-levenshtein.ComputeDistance(a, b)) / float64(length))
		}),
		comparing("text.fuzzyMatch", "BOOLEAN", "Tells whether two texts differ by at most two edits, or fewer if the first is short.", func(a, b string) val {
			return value.OfBool(levenshtein.ComputeDistance(a, b) <= min(max(utf8.RuneCountInString(a)-1, 0)/2, 2))
		}),
		comparing("text.hammingDistance", "INTEGER", "Counts the places where two texts of one length differ.", func(a, b string) val {
			if utf8.RuneCountInString(a) != utf8.RuneCountInString(b) {
				invalid("text.hammingDistance() needs two texts of the same length")
			}
			return value.OfInt(metrics.NewHamming().Distance(a, b))
		}),
		comparing("text.jaroWinklerDistance", "FLOAT", "Rates two texts by Jaro-Winkler, with 1 for equal ones.",
			func(a, b string) val { return value.OfFloat(metrics.NewJaroWinkler().Compare(a, b)) }),
		comparing("apoc.text.jaroWinklerDistance", "FLOAT", "Rates two texts by Jaro-Winkler, with 0 for equal ones.",
			func(a, b string) val { return value.OfFloat(1 - metrics.NewJaroWinkler().Compare(a, b)) }),
		comparing("text.sorensenDiceSimilarity", "FLOAT", "Rates two texts from 0 to 1, by the pairs of letters that they share.", func(a, b string) val {
			if strings.EqualFold(a, b) { // a single letter has no pairs
				return value.OfFloat(1)
			}
			return value.OfFloat((&metrics.SorensenDice{NgramSize: 2}).Compare(a, b))
		}),
	}
}
