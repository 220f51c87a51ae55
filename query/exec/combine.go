package exec

import (
	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// combine holds one row for each vertex of a run, which is rows that agree in all else. It can give them up at any time,
// so it never spills.
type combine struct {
	carrier
	input  operator
	node   *plan.Combine
	weight *expr
	ended  bool

	held   buffer
	totals []int64
	run    int       // where the current one begins in held
	known  wordTable // of each vertex, its place in rows
	rows   []int32   // in held, or -1
	breaks []bool
	fresh  []int32
	window window
	out    column.Vector
	memory reservation
}

func (f *frame) newCombine(n *plan.Combine, input operator, wanted plan.Slots) operator {
	wanted = wanted.Without(n.Total)
	return &combine{carrier: f.carry(wanted), input: input, node: n, weight: f.compile(n.Weight), held: newBuffer(wanted)}
}

func (o *combine) open() {
	o.input.open()
	o.ended, o.window.at = false, o.held.rows
}

func (o *combine) next() int {
	if o.window.at == o.held.rows {
		o.fill()
	}
	from := o.window.at
	n := o.window.next(o.f, &o.held, sizes.Batch)
	o.out.Adopt(value.Int, o.totals[from:from+n])
	o.f.vectors[o.node.Total] = &o.out
	return n
}

func (o *combine) fill() {
	o.held.clear()
	o.known.reset()
	o.totals, o.rows, o.run, o.window.at = o.totals[:0], o.rows[:0], 0, 0
	for !o.ended && o.run < 8*sizes.Batch && (o.held.rows == 0 || o.f.tryCover(&o.memory, o.held.bytes+48*o.held.rows)) {
		if n := o.input.next(); n == 0 {
			o.ended = true
		} else {
			o.add(n)
		}
	}
}

func (o *combine) add(n int) {
	weights, vertices := o.weight.eval(n).Words[:n], o.f.vectors[o.node.Vertex.Slot].Words[:n]
	o.findBreaks(n)
	o.fresh = o.fresh[:0]
	var wrapped int64 // negative once any total is
	for row, weight := range weights {
		if o.breaks[row] {
			o.run = len(o.totals)
		}
		id := o.known.find(vertices[row])
		if id < 0 {
			id, o.rows = int32(len(o.rows)), append(o.rows, -1)
			o.known.add(vertices[row], id)
		}
		if at := int(o.rows[id]); at >= o.run {
			o.totals[at] += weight
			wrapped |= o.totals[at]
		} else {
			o.rows[id], o.totals, o.fresh = int32(len(o.totals)), append(o.totals, weight), append(o.fresh, int32(row))
		}
	}
	if wrapped < 0 {
		functions.Overflow()
	}
	if len(o.fresh) > 0 {
		o.save()
		o.take(o.fresh)
		o.held.add(o.f, len(o.fresh))
	}
}

// findBreaks marks the rows that are not sure to agree with the one before in all but the vertex.
func (o *combine) findBreaks(n int) {
	o.breaks = extended(o.breaks[:0], n, false)
	for i, slot := range o.slots {
		switch v, held := o.f.vectors[slot], &o.held.vectors[i]; {
		case slot == o.node.Vertex.Slot:
		case !v.Kind.IsWord() || len(v.States) > 0:
			o.breaks = extended(o.breaks[:0], n, true)
		default:
			last := o.held.rows - 1
			if last < 0 || held.Kind != v.Kind || held.IsNull(last) || held.Words[last] != v.Words[0] {
				o.breaks[0] = true
			}
			for row, word := range v.Words[1:n] {
				if word != v.Words[row] {
					o.breaks[row+1] = true
				}
			}
		}
	}
}
