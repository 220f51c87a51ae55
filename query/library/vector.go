package library

import (
	"math"
	"slices"
	"strings"

	"arcadedb/core/value"
	"arcadedb/core/vector"
	"arcadedb/query/functions"
)

// Vectors are computed with in single precision, as they are stored.

func floatsOf(v val) []float32 {
	floats, ok := v.Floats()
	if !ok {
		functions.Mismatch("a list of numbers", v)
	}
	return floats
}

func pairOf(a, b val) (x, y []float32) {
	if x, y = floatsOf(a), floatsOf(b); len(x) != len(y) {
		invalid("the vectors have %d and %d dimensions", len(x), len(y))
	}
	return x, y
}

func single(f float64) val { return value.OfFloat(float64(float32(f))) }

func mapFloats(floats []float32, fn func(i int, f float32) float32) val {
	results := make([]float32, len(floats))
	for i, f := range floats {
		results[i] = fn(i, f)
	}
	return value.OfFloats(results)
}

func sumOf(floats []float32, fn func(f float64) float64) (sum float64) {
	for _, f := range floats {
		sum += fn(float64(f))
	}
	return sum
}

func magnitude(v []float32) float64 {
	return math.Sqrt(sumOf(v, func(f float64) float64 { return f * f }))
}

func variance(v []float32) float64 {
	mean := sumOf(v, func(f float64) float64 { return f }) / float64(len(v))
	return sumOf(v, func(f float64) float64 { return (f - mean) * (f - mean) }) / float64(len(v))
}

func euclidean(x, y []float32) float64 { return math.Sqrt(float64(vector.SquaredDistance(x, y))) }

func cosine(x, y []float32) float64 {
	norms := float64(vector.Dot(x, x)) * float64(vector.Dot(y, y))
	if norms == 0 {
		return 0
	}
	return max(-1, min(float64(vector.Dot(x, y))/math.Sqrt(norms), 1))
}

func manhattan(x, y []float32) (sum float64) {
	for i := range x {
		sum += math.Abs(float64(x[i] - y[i]))
	}
	return sum
}

func measuring(name, description string, measure func(v []float32) float64) *functions.Function {
	return function("vector."+name+"(vector LIST) FLOAT", description, func(_ *env, a []val) val { return single(measure(floatsOf(a[0]))) })
}

func measuringTwo(name, description string, measure func(x, y []float32) float64) *functions.Function {
	return function("vector."+name+"(a LIST, b LIST) FLOAT", description, func(_ *env, a []val) val { return single(measure(pairOf(a[0], a[1]))) })
}

// elementWise defines arithmetic on two vectors, or on one and a number.
func elementWise(name, description string, op func(x, y float32) float32) *functions.Function {
	return function("vector."+name+"(a ANY, b ANY) LIST", description, func(_ *env, a []val) val {
		if a[1].Kind().IsNumber() {
			return mapFloats(floatsOf(a[0]), func(_ int, x float32) float32 { return op(x, float32(a[1].Float())) })
		} else if a[0].Kind().IsNumber() {
			return mapFloats(floatsOf(a[1]), func(_ int, y float32) float32 { return op(float32(a[0].Float()), y) })
		}
		x, y := pairOf(a[0], a[1])
		return mapFloats(x, func(i int, f float32) float32 { return op(f, y[i]) })
	})
}

func containing(name, description string, test func(item val) bool) *functions.Function {
	return function("vector."+name+"(vector LIST) BOOLEAN", description, func(_ *env, a []val) val { return value.OfBool(slices.ContainsFunc(a[0].List(), test)) })
}

// camelCase returns the older name of vector.addOne, which is vectorAddOne.
func camelCase(name string) string {
	_, rest, _ := strings.Cut(name, ".")
	return "vector" + strings.ToUpper(rest[:1]) + rest[1:]
}

func vectorFunctions() (all []*functions.Function) {
	for _, f := range slices.Concat(denseFunctions(), quantizingFunctions(), scoringFunctions()) {
		all = append(all, f, alias(camelCase(f.Name), "Is "+f.Name+".", f))
	}
	return all
}

func denseFunctions() []*functions.Function {
	times := elementWise("multiply", "Multiplies element by element.", func(x, y float32) float32 { return x * y })
	length, blocks := measuring("magnitude", "Gives the Euclidean length.", magnitude), measuringTwo("l1Distance", "Adds up the absolute differences.", manhattan)
	clip := function("vector.clip(vector LIST, least NUMBER, most NUMBER) LIST", "Brings each element into a range.", func(_ *env, a []val) val {
		least, most := float32(a[1].Float()), float32(a[2].Float())
		if least > most {
			invalid("vector.clip() needs the lower bound first")
		}
		return mapFloats(floatsOf(a[0]), func(_ int, f float32) float32 { return max(least, min(f, most)) })
	})
	return []*functions.Function{
		elementWise("add", "Adds element by element.", func(x, y float32) float32 { return x + y }),
		elementWise("subtract", "Subtracts element by element.", func(x, y float32) float32 { return x - y }),
		times, alias("vector.scale", "Multiplies each element by a number.", times), clip, alias("vector.clamp", clip.Description, clip),
		length, alias("vector.l2Norm", length.Description, length), blocks, alias("vector.manhattanDistance", blocks.Description, blocks),
		measuring("l1Norm", "Adds up the absolute values.", func(v []float32) float64 { return sumOf(v, math.Abs) }),
		measuring("lInfNorm", "Gives the greatest absolute value.", func(v []float32) (most float64) {
			for _, f := range v {
				most = max(most, math.Abs(float64(f)))
			}
			return most
		}),
		measuring("variance", "Gives the variance of the elements.", variance),
		measuring("stdDev", "Gives the standard deviation of the elements.", func(v []float32) float64 { return math.Sqrt(variance(v)) }),
		measuringTwo("dotProduct", "Gives the inner product.", func(x, y []float32) float64 { return float64(vector.Dot(x, y)) }),
		measuringTwo("cosineSimilarity", "Gives the cosine of the angle, or 0 if either has no length.", cosine),
		measuringTwo("l2Distance", "Gives the Euclidean distance.", euclidean),
		containing("hasNull", "Tells whether an element is null.", val.IsNull),
		containing("hasNaN", "Tells whether an element is NaN or null.", func(v val) bool { return v.IsNull() || v.Kind().IsFloat() && math.IsNaN(v.Float()) }),
		containing("hasInf", "Tells whether an element is infinite in single precision.", func(v val) bool {
			return v.Kind().IsNumber() && math.Abs(v.Float()) > math.MaxFloat32
		}),
		function("vector.dimension(vector LIST?) INTEGER", "Counts the elements; null has none.", func(_ *env, a []val) val { return value.OfInt(a[0].Word()) }),
		function("vector.normalize(vector LIST) LIST", "Scales to a length of 1, unless it has none.", func(_ *env, a []val) val {
			floats := floatsOf(a[0])
			length := float32(magnitude(floats))
			if length == 0 {
				length = 1
			}
			return mapFloats(floats, func(_ int, f float32) float32 { return f / length })
		}),
		function("vector.isNormalized(vector LIST, tolerance NUMBER=0.001) BOOLEAN", "Tells whether the length is about 1.", func(_ *env, a []val) val {
			return value.OfBool(math.Abs(magnitude(floatsOf(a[0]))-1) <= a[1].Float())
		}),
		function(`vector.sparsity(vector LIST, threshold NUMBER=0.00034527, mode STRING="FRACTION") NUMBER`,
			"Gives the FRACTION of elements below a threshold, the count of the others (L0), or their geometric mean (GMEAN).", sparsity),
		function(`vector.toString(vector LIST, layout STRING="COMPACT") STRING`, "Writes it as the method asString does.", func(e *env, a []val) val {
			return functions.SQL.Methods["asstring"].Call(e, []val{value.OfFloats(floatsOf(a[0])), a[1]})
		}),
	}
}

func sparsity(_ *env, a []val) val {
	floats, small := floatsOf(a[0]), 0
	for _, f := range floats {
		if max(f, -f) < float32(a[1].Float()) {
			small++
		}
	}
	switch choose(a[2], "FRACTION", "L0", "GMEAN") {
	case "L0":
		return value.OfInt(len(floats) - small)
	case "GMEAN":
		return single(math.Exp(sumOf(floats, func(f float64) float64 { return math.Log(math.Abs(f)) }) / float64(len(floats))))
	}
	return single(float64(small) / float64(max(len(floats), 1)))
}

// choose returns which of some upper-case words an argument is.
func choose(word val, words ...string) string {
	chosen := strings.ToUpper(word.Text())
	if !slices.Contains(words, chosen) {
		invalid("expected one of %s, but got %s", strings.Join(words, ", "), word.Quoted())
	}
	return chosen
}

func vectorAggregates() (all []*functions.Aggregate) {
	add := func(x, y float64) float64 { return x + y }
	for name, op := range map[string]func(x, y float64) float64{"vector.sum": add, "vector.avg": add, "vector.min": math.Min, "vector.max": math.Max} {
		reduce := func(vectors []val) val {
			if len(vectors) == 0 {
				return value.Nil
			}
			first := floatsOf(vectors[0])
			totals, divisor := make([]float64, len(first)), 1.0
			for row, v := range vectors {
				_, floats := pairOf(value.OfFloats(first), v)
				for i, f := range floats {
					if totals[i] = op(totals[i], float64(f)); row == 0 {
						totals[i] = float64(f)
					}
				}
			}
			if name == "vector.avg" {
				divisor = float64(len(vectors))
			}
			return mapFloats(first, func(i int, _ float32) float32 { return float32(totals[i] / divisor) })
		}
		all = append(all, &functions.Aggregate{Name: name, Reduce: reduce}, &functions.Aggregate{Name: camelCase(name), Reduce: reduce})
	}
	return all
}
