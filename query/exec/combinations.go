package exec

import (
	"math/bits"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/sizes"
)

// combinations numbers the values of each key on their own. While all are few, a row's numbers side by side index
// an array of groups. That only remembers what the table has said, so it can be dropped at any time.
type combinations struct {
	codeMap
	values []groupTable // nil once there are too many
	widths []int
	rows   int
	codes  []int64
	taken  []column.Vector
	keys   []*column.Vector
}

func (c *combinations) size() (bytes int) {
	if c == nil {
		return 0
	}
	for i := range c.values {
		bytes += c.values[i].size()
	}
	return bytes + 4*len(c.known)
}

// assignCombinations reports false if the keys have too many values.
func (t *groupTable) assignCombinations(keys []*column.Vector, n int) bool {
	if t.combos == nil {
		t.combos = &combinations{values: make([]groupTable, len(keys)), widths: make([]int, len(keys)), taken: make([]column.Vector, len(keys))}
		for i := range keys {
			t.combos.values[i].reset(1, -1)
			t.combos.keys = append(t.combos.keys, &t.combos.taken[i])
		}
	}
	c := t.combos
	if c.values == nil || !c.encode(keys, n) {
		return false
	}
	t.assignThrough(&c.codeMap, c.codes, func(rows []int32) []*column.Vector {
		for i, v := range keys {
			c.taken[i].Take(v, rows)
		}
		return c.keys
	})
	return true
}

// encode sets codes, and reports whether there is an array for them.
func (c *combinations) encode(keys []*column.Vector, n int) bool {
	const mostCodes, codesPerRow = sizes.Batch << 9, 32
	c.codes, c.rows = resize(c.codes, n), c.rows+n
	codes, total := c.codes, 0
	clear(codes)
	for i := range keys {
		numbers := c.values[i].assign(keys[i:i+1], n, false).ids
		if width := bits.Len(uint(c.values[i].count - 1)); width != c.widths[i] {
			c.widths[i], c.known = width, nil
		}
		for row, number := range numbers[:len(codes)] {
			codes[row] |= int64(number) << (total & 63)
		}
		if total += c.widths[i]; total >= bits.Len(mostCodes) || c.values[i].count > cachedKeys {
			*c = combinations{}
			return false
		}
	}
	if c.known == nil && 1<<total <= codesPerRow*c.rows {
		c.known = memory.Make[int32](1 << total)
	}
	return c.known != nil
}
