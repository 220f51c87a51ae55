package exec

import (
	"math"
	"slices"

	"arcadedb/core/sizes"
	"arcadedb/query/plan"
)

// A pattern that starts from a few vertices, or from what an earlier clause gives, has no scan to split. It is run a step at a time until the rows so far, its
// frontier, have enough edges ahead of them, and those rows are then split between the threads.

// feed is the input of an expansion. It gives some held rows first, if there are any.
type feed struct {
	operator
	f      *frame
	own    buffer
	held   *buffer // own, another thread's, or nil
	window window
	end    int
	goesOn bool  // with the operator, after those rows
	ahead  []int // for each of own's rows, the edges of it and of those before it
	memory reservation
}

func (o *feed) open() {
	o.operator.open()
	o.held, o.goesOn = nil, true
}

func (o *feed) next() int {
	if o.held != nil && o.window.at < o.end {
		return o.window.next(o.f, o.held, min(sizes.Batch, o.end-o.window.at))
	} else if o.goesOn {
		return o.operator.next()
	}
	return 0
}

func (o *feed) give(rows *buffer, lo, hi int, goesOn bool) {
	o.held, o.window.at, o.end, o.goesOn = rows, lo, hi, goesOn
}

// holdInput reads an expansion's input ahead, and counts its edges. It reports false if that is too long to hold.
func (o *expand) holdInput() bool {
	const mostRows = 128 * sizes.Batch
	in, edges := &o.feed, 0
	in.own.clear()
	in.ahead = in.ahead[:0]
	o.neighbours.use(o.f.view)
	for in.own.rows < mostRows && o.f.tryCover(&in.memory, 2*in.own.bytes+16*in.own.rows) {
		n := in.operator.next()
		if n == 0 {
			in.give(&in.own, 0, in.own.rows, false)
			return true
		}
		in.own.add(o.f, n)
		o.vertex.load(n)
		for vertices, lists := ridsOf(o.vertex, n, &o.rids, false), o.neighbours.inBulk(); len(vertices) > 0; {
			vertices = vertices[lists.Locate(vertices, math.MaxInt):]
			for _, end := range lists.Starts[1:] {
				in.ahead = append(in.ahead, edges+end)
			}
			edges += lists.Entries()
		}
	}
	in.give(&in.own, 0, in.own.rows, true)
	return false
}

// frontier is the rows that lead into an expansion, and where each thread's share of them begins and ends.
type frontier struct {
	node  *plan.Expand
	rows  *buffer
	walls []int
}

// findFrontier advances a pipeline that has just been opened. If it finds none, the pipeline goes on alone.
func (p *pipeline) findFrontier(f *frame, threads int) (found frontier) {
	const worthwhile, mostToWait = 12 * sizes.Batch, 128 * sizes.Batch
	for i, node := range slices.Backward(p.expansions) {
		o := f.expansions[node]
		if !o.holdInput() || o.feed.own.rows == 0 {
			break
		}
		ahead := o.feed.ahead
		edges := ahead[len(ahead)-1]
		if edges < worthwhile {
			continue
		}
		walls, largest := shares(ahead, min(threads, 2*edges/worthwhile))
		if len(walls) > 2 && (3*largest < 2*edges || i == 0 || edges > mostToWait) { // or the next step may divide more evenly
			return frontier{node, &o.feed.own, walls}
		}
	}
	return frontier{}
}

// shares cuts rows into up to n stretches of about equal work, given its running total. It also returns the largest's.
func shares(ahead []int, n int) (walls []int, largest int) {
	total, done := ahead[len(ahead)-1], 0
	for walls = []int{0}; done < total; n-- {
		from, goal := walls[len(walls)-1], done+(total-done+n-1)/n
		last, _ := slices.BinarySearch(ahead, goal)
		if n > 1 && last > from && ahead[last-1] > done && goal-ahead[last-1] < ahead[last]-goal {
			last--
		}
		walls, largest, done = append(walls, last+1), max(largest, ahead[last]-done), ahead[last]
	}
	walls[len(walls)-1] = len(ahead)
	return walls, largest
}

// assign makes a worker's pipeline give only what its share of the rows leads to.
func (fr frontier) assign(w worker, share int) {
	w.f.expansions[fr.node].feed.give(fr.rows, fr.walls[share], fr.walls[share+1], false)
}
