package library

import (
	"math"
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func someFloats(v val) []float32 {
	floats := floatsOf(v)
	if len(floats) == 0 {
		invalid("the list of numbers may not be empty")
	}
	return floats
}

func scoringFunctions() []*functions.Function {
	return []*functions.Function{
		function("vector.hybridScore(a NUMBER, b NUMBER, share NUMBER) FLOAT", "Averages two scores, with a share from 0 to 1 for the first.", func(_ *env, a []val) val {
			share := a[2].Float()
			if share < 0 || share > 1 {
				invalid("the share must be from 0 to 1, but is %s", a[2].Quoted())
			}
			return single(share*a[0].Float() + (1-share)*a[1].Float())
		}),
		function("vector.multiScore(scores LIST, method STRING, weights LIST=null) FLOAT", "Gives the MAX, MIN, AVG or WEIGHTED average of scores.", multiScore),
		function("vector.rrfScore(ranks ANY?, ...) FLOAT", "Adds up 1 / (k + rank). k is 60, unless a last argument {k: n} sets it.", reciprocalRanks),
		function("vector.normalizeScores(scores LIST) LIST", "Spreads scores over 0 to 1; equal ones become 0.5.", func(_ *env, a []val) val {
			scores := someFloats(a[0])
			least, most := slices.Min(scores), slices.Max(scores)
			return mapFloats(scores, func(_ int, f float32) float32 {
				if least == most {
					return 0.5
				}
				return (f - least) / (most - least)
			})
		}),
		function("vector.scoreTransform(score NUMBER, method STRING) FLOAT", "Applies LINEAR, SIGMOID, TANH, LOG (or LN) or EXP.", func(_ *env, a []val) val {
			switch score := a[0].Float(); choose(a[1], "LINEAR", "SIGMOID", "TANH", "LOG", "LN", "EXP") {
			case "LINEAR":
				return single(score)
			case "SIGMOID":
				return single(1 / (1 + math.Exp(-score)))
			case "TANH":
				return single(math.Tanh(score))
			case "EXP":
				return single(math.Exp(score))
			default:
				if score <= 0 {
					invalid("the logarithm needs a positive score, but got %s", a[0].Quoted())
				}
				return single(math.Log(score))
			}
		}),
	}
}

func multiScore(_ *env, a []val) val {
	scores, same := someFloats(a[0]), func(f float64) float64 { return f }
	switch choose(a[1], "MAX", "MIN", "AVG", "WEIGHTED") {
	case "MAX":
		return single(float64(slices.Max(scores)))
	case "MIN":
		return single(float64(slices.Min(scores)))
	case "AVG":
		return single(sumOf(scores, same) / float64(len(scores)))
	}
	_, weights := pairOf(a[0], a[2])
	total := 0.0
	for i, weight := range weights {
		total += float64(weight) * float64(scores[i])
	}
	if sumOf(weights, same) == 0 {
		invalid("the weights add up to 0")
	}
	return single(total / sumOf(weights, same))
}

func reciprocalRanks(_ *env, a []val) val {
	k, sum := 60.0, 0.0
	if options := a[len(a)-1]; options.Kind() == value.Map {
		k, a = functions.FloatOf(options.Get("k")), a[:len(a)-1]
	}
	for _, ranks := range a {
		for _, rank := range functions.Items(ranks) {
			if rank.IsNull() { // it is not in that ranking
				continue
			} else if functions.FloatOf(rank) <= 0 || k < 0 {
				invalid("ranks count from 1 and k from 0, but the rank is %s and k is %v", rank.Quoted(), k)
			}
			sum += 1 / (k + rank.Float())
		}
	}
	return single(sum)
}

// A quantized vector is a map: {quantized, min, max} with a signed byte for each element, or {bits, median} with 0 or 1.

func quantizingFunctions() []*functions.Function {
	return []*functions.Function{
		function("vector.quantizeInt8(vector LIST) MAP", "Rounds to 256 levels, as {quantized, min, max}.", func(_ *env, a []val) val {
			floats := someFloats(a[0])
			least, most, levels := slices.Min(floats), slices.Max(floats), make([]val, len(floats))
			if span := float64(most) - float64(least); math.IsNaN(span - span) {
				invalid("a vector to quantize must be finite")
			}
			for i, f := range floats {
				if levels[i] = value.OfInt(0); most > least {
					levels[i] = value.OfInt(int(math.Round((float64(f)-float64(least))/(float64(most)-float64(least))*255)) - 128)
				}
			}
			return object().put("quantized", value.OfList(levels)).put("min", single(float64(least))).put("max", single(float64(most))).done()
		}),
		function("vector.dequantizeInt8(quantized ANY, min NUMBER=null, max NUMBER=null) LIST", "Undoes that, given its result or its three parts.", func(_ *env, a []val) val {
			if a[0].Kind() == value.Map {
				return dequantized(a[0])
			}
			return dequantized(object().put("quantized", a[0]).put("min", a[1]).put("max", a[2]).done())
		}),
		function("vector.quantizeBinary(vector LIST) MAP", "Marks the elements from the median up, as {bits, median}.", func(_ *env, a []val) val {
			floats := someFloats(a[0])
			sorted, bits := slices.Sorted(slices.Values(floats)), make([]val, len(floats))
			middle := (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
			for i, f := range floats {
				if bits[i] = value.OfInt(0); f >= middle {
					bits[i] = value.OfInt(1)
				}
			}
			return object().put("bits", value.OfList(bits)).put("median", single(float64(middle))).done()
		}),
		function("vector.dequantizeBinary(quantized MAP, low NUMBER=-1, high NUMBER=1) LIST", "Gives one of two values for each bit.", func(_ *env, a []val) val {
			return mapFloats(floatsOf(a[0].Get("bits")), func(_ int, bit float32) float32 {
				return float32(map[bool]val{false: a[1], true: a[2]}[bit != 0].Float())
			})
		}),
		function("vector.approxDistance(a ANY, b ANY, mode STRING=null) FLOAT",
			"Gives the Euclidean distance of two vectors of levels, or the share of bits that differ.", approximateDistance),
	}
}

func dequantized(v val) val {
	if v.Kind() != value.Map {
		return v
	}
	least, most := float32(functions.FloatOf(v.Get("min"))), float32(functions.FloatOf(v.Get("max")))
	return mapFloats(floatsOf(v.Get("quantized")), func(_ int, level float32) float32 { return least + float32((level+128)/255*(most-least)) })
}

func approximateDistance(_ *env, a []val) val {
	if a[2].IsNull() && a[0].Get("bits").IsNull() || !a[2].IsNull() && choose(a[2], "INT8", "BINARY") == "INT8" {
		return single(euclidean(pairOf(dequantized(a[0]), dequantized(a[1]))))
	}
	x, y := pairOf(a[0].Get("bits"), a[1].Get("bits"))
	return single(manhattan(x, y) / float64(max(len(x), 1)))
}
