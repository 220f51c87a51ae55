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

// And sets out, which may be a, to where two sets of truths both hold.
func And(out, a, b []int64) {
	a, b = a[:len(out)], b[:len(out)]
	done := 0
	if wide && len(out) >= 8 {
		andEights(&out[0], &a[0], &b[0], len(out)/8)
		done = len(out) &^ 7
	}
	for i := done; i < len(out); i++ {
		out[i] = a[i] & b[i]
	}
}

// CountOnes returns how many of some truths hold.
func CountOnes(truths []int64) int {
	var sums [4]int64
	if wide && len(truths) >= 8 {
		sumEights(&sums, &truths[0], len(truths)/8)
		truths = truths[len(truths)&^7:]
	}
	count := sums[0] + sums[1] + sums[2] + sums[3]
	for _, truth := range truths {
		count += truth
	}
	return int(count)
}
