package exec

import (
	"arcadedb/core/memory"
	"arcadedb/core/wire"
)

// arena holds copies of texts side by side. Those are quicker to read at random than the originals, each of which
// would also keep a whole chunk, or the block of a file, in memory.
type arena struct{ block []byte }

// adopt replaces texts with their copies.
func (a *arena) adopt(texts []string) {
	const largestBlock = 4 * memory.HugePage
	block := a.block
	for i, text := range texts {
		if len(text) > cap(block)-len(block) {
			block = memory.Make[byte](max(len(text), min(2*cap(block)+64, largestBlock)))[:0]
		}
		block = append(block, text...)
		texts[i] = wire.Text(block[len(block)-len(text):])
	}
	a.block = block
}
