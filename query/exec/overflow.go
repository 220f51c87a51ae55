package exec

import (
	"arcadedb/core/column"
	"arcadedb/core/sizes"
)

// When a grouping runs out of memory it keeps the groups that it has, and sends the rows of any others to
// partitions in the scratch file, by hash. Each partition is then grouped in turn, and may overflow in its turn.

const (
	partitionBits = 4
	partitions    = 1 << partitionBits
)

// partition is rows that have been set aside: their keys, and then the aggregates' arguments.
type partition struct {
	spool
	level   int // how often they have been partitioned
	pending []column.Vector
	rows    int
	bytes   int
}

func (p *partition) flush(f *frame) {
	if p.rows > 0 {
		p.write(f, p.pending, p.rows)
	}
	for i := range p.pending {
		p.pending[i].Clear()
	}
	p.rows, p.bytes = 0, 0
}

// overflow splits batches between a full table and its partitions.
type overflow struct {
	parts [partitions]*partition
	rows  [partitions][]int32
	known []int32
	kept  []column.Vector
	taken column.Vector
}

func newOverflow(columns, level int) *overflow {
	o := &overflow{kept: make([]column.Vector, columns)}
	for i := range o.parts {
		o.parts[i] = &partition{level: level + 1, pending: make([]column.Vector, columns)}
	}
	return o
}

// divide sets aside the rows whose keys the table lacks. It leaves the others in vectors, and returns how many.
func (o *overflow) divide(f *frame, table *groupTable, vectors []*column.Vector, n int) int {
	o.known = o.known[:0]
	seed := uint64(2*o.parts[0].level + 1) // rows that shared a partition must spread over the next ones
	table.find(vectors[:len(table.keys)], n, func(row int, hash uint64, found bool) {
		if found {
			o.known = append(o.known, int32(row))
			return
		}
		hash = (hash ^ hash>>32) * seed
		part := (hash ^ hash>>29) * column.Fibonacci >> (64 - partitionBits)
		o.rows[part] = append(o.rows[part], int32(row))
	})
	for at, part := range o.parts {
		for i := 0; len(o.rows[at]) > 0 && i < len(vectors); i++ {
			o.taken.Take(vectors[i], o.rows[at])
			part.pending[i].AppendRange(&o.taken, 0, o.taken.Len())
			part.bytes += o.taken.Size(0, o.taken.Len())
		}
		const pendingBytes = 256 << 10
		if part.rows, o.rows[at] = part.rows+len(o.rows[at]), o.rows[at][:0]; part.rows >= sizes.Batch || part.bytes > pendingBytes {
			part.flush(f)
		}
	}
	for i, v := range vectors {
		o.kept[i].Take(v, o.known)
		vectors[i] = &o.kept[i]
	}
	return len(o.known)
}

// finish appends the partitions that have rows.
func (o *overflow) finish(f *frame, waiting []*partition) []*partition {
	for _, part := range o.parts {
		if part.flush(f); len(part.batches) > 0 {
			waiting = append(waiting, part)
		}
	}
	return waiting
}
