package exec

import (
	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/sizes"
)

// fewRows is the size of a batch below which tables and codes cost more to set up than they save.
const fewRows = sizes.Batch / 64

// codeMap remembers a number for each code that it has met.
type codeMap struct {
	dictionary     *column.Vector // that the codes are of, if any
	known          []int32        // each plus one
	unknown, fresh []int32        // the rows of new codes, and the first of each
	picked         []int32
	items          column.Vector
}

// suits reports whether a vector has codes, and enough rows to pay for a start on their dictionary.
func (m *codeMap) suits(v *column.Vector) bool {
	const clearedPerRow = 64
	return v.Dictionary != nil && (v.Dictionary == m.dictionary || v.Dictionary.Len() <= clearedPerRow*v.Len())
}

// use turns to the dictionary of a vector, and reports whether that is another.
func (m *codeMap) use(v *column.Vector) (changed bool) {
	if changed = m.dictionary != v.Dictionary; changed {
		m.dictionary, m.known = v.Dictionary, m.known[:0]
	}
	m.known = extended(m.known, v.Dictionary.Len(), 0)
	return changed
}

// valuesAt returns some rows of a vector that may not be decoded.
func (m *codeMap) valuesAt(v *column.Vector, rows []int32) *column.Vector {
	m.picked = resize(m.picked, len(rows))
	for i, row := range rows {
		m.picked[i] = int32(v.Codes[row])
	}
	m.items.Take(v.Dictionary, m.picked)
	return &m.items
}

// translate fills out with the number of each code. It asks resolve for those of the new ones, by their first rows.
func translate[T int32 | int64](m *codeMap, out []T, codes []int64, resolve func(rows []int32) []int32) {
	known, signs := m.known, int32(0)
	out = out[:len(codes)]
	for i, code := range codes {
		number := known[code] - 1
		out[i], signs = T(number), signs|number
	}
	if signs >= 0 {
		return
	}
	m.fresh, m.unknown = m.fresh[:0], m.unknown[:0]
	for row, number := range out {
		if number >= 0 {
			continue
		} else if m.unknown = append(m.unknown, int32(row)); known[codes[row]] == 0 {
			known[codes[row]], m.fresh = -1, append(m.fresh, int32(row))
		}
	}
	for _, row := range m.fresh { // in case resolve raises
		known[codes[row]] = 0
	}
	for i, number := range resolve(m.fresh) {
		known[codes[m.fresh[i]]] = number + 1
	}
	for _, row := range m.unknown {
		out[row] = T(known[codes[row]] - 1)
	}
}

// perDistinct returns apply, which reads an argument that is loaded, as something that loads it too. While that has
// codes, apply sees each distinct value once, when a row first has it, and the results have codes in their turn.
func (f *frame) perDistinct(arg *expr, apply func(n int) *column.Vector) func(int) *column.Vector {
	var memo *distinctResults
	return func(n int) *column.Vector {
		v := arg.vector(n)
		if v.Dictionary != nil && memo == nil {
			memo = &distinctResults{}
		}
		if arg.loaded = v; memo == nil || !memo.suits(v) {
			v.Decode()
			return apply(n)
		}
		return memo.of(f, arg, apply)
	}
}

type distinctResults struct {
	codeMap
	results *column.Vector
	bytes   int
	// The results hold for the constants of one execution, on one view.
	epoch  uint64
	view   *core.View
	codes  []int64
	places []int32
	out    column.Vector
}

func (d *distinctResults) of(f *frame, arg *expr, apply func(n int) *column.Vector) *column.Vector {
	const mostBytes = 1 << 20
	v := arg.loaded
	if d.epoch != f.epoch || d.view != f.view || d.bytes > mostBytes {
		d.dictionary, d.epoch, d.view = nil, f.epoch, f.view
	}
	if d.use(v) {
		d.results, d.bytes = &column.Vector{}, 0
	}
	d.codes = resize(d.codes, v.Len())
	translate(&d.codeMap, d.codes, v.Codes, func(rows []int32) []int32 {
		arg.loaded = d.valuesAt(v, rows)
		fresh := apply(len(rows))
		d.places = resize(d.places, len(rows))
		for i := range d.places {
			d.places[i] = int32(d.results.Len() + i)
		}
		d.results.AppendRange(fresh, 0, len(rows))
		arg.loaded, d.bytes = v, d.bytes+fresh.Size(0, len(rows))
		return d.places
	})
	d.out.AdoptCodes(d.results, d.codes)
	return &d.out
}
