package index

import (
	"fmt"
	"testing"

	"arcadedb/core/value"
)

// Keys that share a hash are still told apart, but by reading their rows.
func TestSerialKeysHashApart(t *testing.T) {
	spec := Spec{Columns: make([]value.Name, 1), Hashed: true}
	for _, pattern := range []string{"%d", "k%d", "key %d", "user-%d", "a long prefix %d", "%d@example.org"} {
		seen := map[Key]int{}
		for i := range 200_000 {
			key, _ := spec.KeyOf([]value.Value{value.OfString(fmt.Sprintf(pattern, i))})
			if earlier, taken := seen[key]; taken {
				t.Fatalf("%q gives %d and %d one key", pattern, earlier, i)
			}
			seen[key] = i
		}
	}
}
