package vector

import "testing"

func TestByteKernelWithoutVNNI(t *testing.T) {
	defer func(had bool) { hasVNNI = had }(hasVNNI)
	hasVNNI = false
	compareByteKernel(t)
}
