package exec

import "slices"

const lineBits = 40

// originIn returns the origin of a file's line 0; a row's origin is that plus its line.
func (r *run) originIn(path string) int64 {
	if !slices.Contains(r.files, path) {
		r.files = append(r.files, path)
	}
	return int64(slices.Index(r.files, path)) << lineBits
}
