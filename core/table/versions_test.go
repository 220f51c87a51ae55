package table

import (
	"testing"

	"arcadedb/core/value"
)

func TestEachStampSeesItsVersionOfAMuchWrittenRow(t *testing.T) {
	const stamps, writesEach = 300, 3
	var tail Tail
	for i := range stamps * writesEach {
		tail.Put(0, value.Row{{Value: value.OfInt(int64(i))}}, i == 0, uint64(1+i/writesEach))
	}
	if tail.At(0, 0) != nil {
		t.Error("a version is seen before it was written")
	}
	for stamp := range int64(stamps) {
		if got, want := tail.At(0, uint64(stamp+1)).Row[0].Value.Word(), (stamp+1)*writesEach-1; got != want {
			t.Errorf("stamp %d sees write %d, and not %d", stamp+1, got, want)
		}
	}
}
