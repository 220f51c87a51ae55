package column

// Results are what a comparison gives for a value that is less, the same, greater, and none of those.
type Results = [4]int64

// CompareInts compares as many of the leading values with c as the processor can several at once, and returns how many.
func CompareInts(out, values []int64, c int64, results *Results) int {
	eights := min(len(out), len(values)) / 8
	if !wide || eights == 0 {
		return 0
	}
	compareIntEights(&out[0], &values[0], eights, c, results)
	return 8 * eights
}

// CompareFloats is CompareInts for floats.
func CompareFloats(out []int64, values []float64, c float64, results *Results) int {
	eights := min(len(out), len(values)) / 8
	if !wide || eights == 0 {
		return 0
	}
	compareFloatEights(&out[0], &values[0], eights, c, results)
	return 8 * eights
}
