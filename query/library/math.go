package library

import (
	"math"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func mathFunctions() []*functions.Function {
	onFloat := func(name, description string, fn func(float64) float64) *functions.Function {
		return function(name+"(x NUMBER) FLOAT", description, func(_ *env, a []val) val { return value.OfFloat(fn(a[0].Float())) })
	}
	limit := func(signature, description string, v val) *functions.Function {
		return function(signature, description, func(*env, []val) val { return v })
	}
	parsing := func(signature, description, conversion string) *functions.Function {
		convert := standard(conversion)
		return function(signature, description, func(e *env, a []val) val {
			return convert.Call(e, []val{str(strings.ReplaceAll(a[0].Text(), ",", ""))})
		})
	}
	return []*functions.Function{
		onFloat("math.sinh", "Gives the hyperbolic sine.", math.Sinh),
		onFloat("math.cosh", "Gives the hyperbolic cosine.", math.Cosh),
		onFloat("math.tanh", "Gives the hyperbolic tangent.", math.Tanh),
		onFloat("math.sigmoid", "Gives the logistic function, from 0 to 1.", sigmoid),
		onFloat("math.sigmoidPrime", "Gives the slope of the logistic function.", func(x float64) float64 { return sigmoid(x) * (1 - sigmoid(x)) }),
		limit("math.maxLong() INTEGER", "Gives the greatest integer.", value.OfInt(int64(math.MaxInt64))),
		limit("math.minLong() INTEGER", "Gives the least integer.", value.OfInt(int64(math.MinInt64))),
		limit("math.maxInt() INTEGER", "Gives the greatest integer of 32 bits.", value.OfInt(math.MaxInt32)),
		limit("math.minInt() INTEGER", "Gives the least integer of 32 bits.", value.OfInt(math.MinInt32)),
		limit("math.maxDouble() FLOAT", "Gives the greatest finite float.", value.OfFloat(math.MaxFloat64)),
		limit("math.minDouble() FLOAT", "Gives the least float above zero.", value.OfFloat(math.SmallestNonzeroFloat64)),
		alias("math.round", "Rounds as Cypher's round() does.", standard("round")),
		function(`number.format(number NUMBER, pattern STRING="#,##0.###") STRING`, "Writes a number by a pattern of Java's DecimalFormat.", formatNumber),
		parsing("number.parseInt(text STRING) INTEGER", "Reads an integer that may have commas, or gives null.", "toInteger"),
		parsing("number.parseFloat(text STRING) FLOAT", "Reads a float that may have commas, or gives null.", "toFloat"),
	}
}

// standard returns one of Cypher's own functions.
func standard(name string) *functions.Function {
	return functions.Cypher.Functions[strings.ToLower(name)]
}
