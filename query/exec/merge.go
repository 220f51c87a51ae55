package exec

import (
	"cmp"
	"container/heap"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/query/plan"
)

// merger reads sorted runs from the scratch file as one. A run's batches hold the keys and then the other columns.
// It is a heap of the runs that have rows left.
type merger struct {
	keys []plan.SortKey
	runs []*sortedRun
}

type sortedRun struct {
	spool
	number   int // which breaks ties, since an earlier run has earlier rows
	vectors  []column.Vector
	at, rows int
}

func (m *merger) Len() int { return len(m.runs) }

func (m *merger) Swap(i, j int) { m.runs[i], m.runs[j] = m.runs[j], m.runs[i] }

func (m *merger) Less(i, j int) bool {
	a, b, order := m.runs[i], m.runs[j], 0
	for k := 0; order == 0 && k < len(m.keys); k++ {
		order = compareKeys(&m.keys[k], a.vectors[k].At(a.at), b.vectors[k].At(b.at))
	}
	return cmp.Or(order, a.number-b.number) < 0
}

func (m *merger) Push(run any) { m.runs = append(m.runs, run.(*sortedRun)) }

func (m *merger) Pop() any {
	last := m.runs[len(m.runs)-1]
	m.runs = m.runs[:len(m.runs)-1]
	return last
}

// add writes the given rows, in that order, as one more run.
func (m *merger) add(f *frame, columns []column.Vector, order []int32) {
	run := &sortedRun{number: len(m.runs), vectors: make([]column.Vector, len(columns))}
	// Every run has a batch in memory while they are merged, so wide rows make short batches.
	const batchBytes = 256 << 10
	bytes := 1
	for i := range columns {
		bytes += columns[i].Size(0, columns[i].Len())
	}
	for rows := range slices.Chunk(order, max(1, min(sizes.Batch, len(order)*batchBytes/bytes))) {
		for i := range columns {
			run.vectors[i].Take(&columns[i], rows)
		}
		run.write(f, run.vectors, len(rows))
	}
	clear(run.vectors) // whose strings would keep the rows in memory
	if run.rows = run.read(f, run.vectors); run.rows > 0 {
		heap.Push(m, run)
	}
}

// next fills out with the columns of more rows, and returns how many.
func (m *merger) next(f *frame, out []column.Vector) (n int) {
	f.checkInterrupt()
	for i := range out {
		out[i].Clear()
	}
	for ; n < sizes.Batch && len(m.runs) > 0; n++ {
		run := m.runs[0]
		for i := range out {
			out[i].Append(run.vectors[len(m.keys)+i].At(run.at))
		}
		if run.at++; run.at == run.rows {
			run.at, run.rows = 0, run.read(f, run.vectors)
		}
		if run.rows == 0 {
			heap.Pop(m)
		} else {
			heap.Fix(m, 0)
		}
	}
	return n
}
