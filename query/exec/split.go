package exec

import (
	"slices"
	"sync/atomic"

	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// split begins a scan that has no input, and returns its work in pieces, in order. If each record leads to much
// more work, the pieces are smaller than a row group. It returns none, and the scan goes on alone, if there is little.
func (o *scan) split(heavy bool) (pieces []work) {
	o.advance()
	for _, hint := range o.hints {
		hint.load(1)
	}
	if o.begin(); o.top.slicing || len(o.work.ranges) == 0 && len(o.work.listed) <= 1 {
		return nil
	}
	for _, r := range o.work.ranges {
		rows := o.view.Rows(&o.cursor.Rows, value.RID(r.lo).Bucket())
		for lo := r.lo; lo < r.hi; lo = nextGroup(lo) {
			if rows.MayHold(lo, o.bounds) {
				pieces = append(pieces, work{ranges: []ridRange{{lo, min(nextGroup(lo), r.hi)}}})
			}
		}
	}
	const fewGroups, heavyPiece = 8, 64
	if heavy && len(pieces) > 0 && len(pieces) < fewGroups {
		for o.rids = o.rids[:0]; o.begun; {
			o.fill()
		}
		o.listed, o.gauge.given = append(o.listed[:0], o.rids...), 0
		o.work, o.begun, o.row, pieces = work{listed: o.listed}, true, 0, nil
	}
	size := sizes.GroupRows
	if heavy && o.node.Costly {
		size = min(len(o.work.listed)/heavyPiece+1, heavyPiece)
	} else if heavy {
		size = heavyPiece
	}
	for listed := range slices.Chunk(o.work.listed, size) {
		pieces = append(pieces, work{listed: listed})
	}
	if len(pieces) < 2 {
		return nil
	}
	o.gauge.skipAllBut(pieces)
	return pieces
}

// assign makes a scan, just opened, give some pieces of the work that another has split.
func (o *scan) assign(from *scan, pieces []work) {
	o.resolve()
	o.bounds = append(o.bounds[:0], from.bounds...)
	o.gauge.stage = from.gauge.stage
	o.takeOn(pieces)
}

func (o *scan) takeOn(pieces []work) {
	o.work = work{}
	for _, piece := range pieces {
		o.work.listed, o.work.ranges = append(o.work.listed, piece.listed...), append(o.work.ranges, piece.ranges...)
	}
	o.rows, o.row, o.begun, o.assigned = 1, 0, len(pieces) > 0, true
}

// workQueue hands out pieces a few at a time. They differ in the work that they lead to, so this keeps all threads busy.
type workQueue struct {
	pieces []work
	each   int
	taken  atomic.Int64
}

func newWorkQueue(pieces []work, threads int) *workQueue {
	const turnsPerThread = 16
	return &workQueue{pieces: pieces, each: max(len(pieces)/(turnsPerThread*threads), 1)}
}

// next returns no pieces at the end, or for the nil queue.
func (q *workQueue) next() []work {
	if q == nil {
		return nil
	}
	end := int(q.taken.Add(int64(q.each)))
	return q.pieces[min(end-q.each, len(q.pieces)):min(end, len(q.pieces))]
}

// assignQueue is assign for whichever pieces the scan is first to take.
func (o *scan) assignQueue(from *scan, queue *workQueue) {
	o.assign(from, nil)
	o.queue = queue
}
