// Package exec runs plans, a batch of rows at a time.
//
// Each operator pulls from the one beneath it. A batch is not an object: the operators of one pipeline share a frame
// with a vector for each slot, and next fills it and returns the number of rows. Pulling lets a result be left off
// between batches with no goroutine behind it. A pipeline that starts at a large scan is built again for each thread.
//
// Invariants:
//  1. next sets every slot that is wanted from the operator, since those above may have replaced them.
//  2. A vector stays valid until the next call to the operator that made it, and only that operator changes it.
//  3. Rows come in the same order at any number of threads, but for groups that did not fit in memory.
//  4. Records travel as RIDs. A property is read where an expression asks for it, and so as late as can be.
package exec

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/progress"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// Inputs is what one execution is given.
type Inputs struct {
	Tx         *core.Tx
	Literals   []value.Value
	Positional []value.Value
	Named      []value.Entry
	Globals    []value.Entry // the variables of the database
	Library    *functions.Library
	Host       functions.Host
}

// Program is a statement's operators. It runs once at a time, and can run again without being built again.
type Program struct {
	run   run
	frame *frame
	root  operator
	ahead *barrier // holds root's rows, in a run that computes them all first
	rows  operator // one of the two
	// unknown has the statement's mentions that were not found under checkedIn.
	unknown   []plan.Mention
	checkedIn *catalog.Catalog
}

// run is the state that all threads of an execution share.
type run struct {
	Inputs
	ctx                    context.Context
	view                   *core.View
	epoch                  uint64 // tells a cached value of this execution from one of the last
	statement              *plan.Statement
	tallies                sync.Map // of *tally, by plan.Node
	reserved, everReserved atomic.Int64
	shared                 sync.Map // of *sharedResult, by *plan.Expr
	scratch                scratchFile
	clock                  functions.Clock
	files                  []string                       // those that rows have come from; see originIn
	created                *[][2]int64                    // RIDs and their origins; see noteOrigins
	stage                  atomic.Pointer[progress.Stage] // of the scan that drives the statement
	warnings
	outside
}

// frame is the slots of one pipeline.
type frame struct {
	*run
	vectors     []*column.Vector
	env         functions.Env
	scans       map[*plan.Scan]*scan
	expansions  map[*plan.Expand]*expand
	encoder     column.Encoder
	vetoed      []int32 // rows of the batch that is being written
	speculating bool

	// These are for building: the start that the next pipeline takes, the origin slots of the outer rows and of the
	// input of the node that is being built, and the depth within an expression.
	nextStart           *start
	outerOrigin, origin plan.Slot
	compiling           int
	shown               *shownProperty // while an expression is compiled to find that in a slot
}

type operator interface {
	// open starts the operator's rows from the beginning.
	open()
	// next fills the frame with more rows and returns how many, or 0 at the end.
	next() int
}

// Compile builds a statement's operators.
func Compile(s *plan.Statement) *Program {
	p := &Program{run: run{statement: s}}
	p.frame = p.run.newFrame()
	p.root = p.frame.build(s.Root, s.Output.Slots())
	p.ahead = p.frame.newBarrier(p.root, s.Output.Slots(), writer{})
	return p
}

func (r *run) newFrame() *frame {
	f := &frame{run: r, vectors: make([]*column.Vector, len(r.statement.Names)+1), scans: map[*plan.Scan]*scan{},
		expansions: map[*plan.Expand]*expand{}}
	f.env.Spare = func() int64 { return r.Tx.DB().Budget().Spare() }
	f.env.Warn, f.env.Strict, f.env.Clock = f.warn, r.statement.Strict, &r.clock
	return f
}

// Start begins an execution, on what the transaction sees now.
func (p *Program) Start(inputs Inputs) {
	p.run.Inputs, p.run.view = inputs, inputs.Tx.View()
	p.run.epoch++
	p.run.files, p.run.given, p.run.unread = nil, nil, nil
	p.run.clock.Reset(inputs.Tx.Clock())
	if len(p.run.statement.Mentions) > 0 {
		p.checkMentions()
	}
	p.ahead.open()
	p.rows = p.root
}

// RunAhead computes every row now, so that nothing is left to fail or to write when they are read.
func (p *Program) RunAhead(ctx context.Context) {
	p.run.ctx, p.rows = ctx, p.ahead
	defer p.run.closeAll()
	p.ahead.fill()
}

// EndAhead makes the rows that an interrupted RunAhead has computed all that there are.
func (p *Program) EndAhead() { p.ahead.done = true }

// Next computes more rows and returns how many, or 0 at the end.
func (p *Program) Next(ctx context.Context) int {
	p.run.ctx = ctx
	p.run.stage.Load().Show(ctx)
	return p.rows.next()
}

// Vector returns a slot of the rows that Next gave, until it is called again.
func (p *Program) Vector(slot plan.Slot) *column.Vector { return p.frame.vectors[slot] }

// View returns the database as the rows so far see it.
func (p *Program) View() *core.View { return p.run.view }

// Stop ends an execution. It returns the memory that the operators have had to reserve, and may still hold.
func (p *Program) Stop() (bytes int64) {
	p.run.closeAll()
	p.run.scratch.close()
	if stage := p.run.stage.Load(); stage != nil {
		stage.End()
		p.run.stage.Store(nil)
	}
	if reserved := p.run.reserved.Swap(0); reserved > 0 {
		p.run.Tx.DB().Budget().Release(reserved)
	}
	p.run.Inputs, p.run.view, p.run.ctx, p.frame.env.View, p.frame.env.Context = Inputs{}, nil, nil, nil, nil
	p.frame.env.Host, p.run.created = nil, nil
	return p.run.everReserved.Swap(0)
}

func (f *frame) checkInterrupt() { fault.Check(f.ctx.Err()) }

func (f *frame) environment() *functions.Env {
	f.env.View, f.env.Context, f.env.Host = f.view, f.ctx, f.Host
	return &f.env
}

// build returns the operator of a node, of whose rows the given slots are read.
func (f *frame) build(n plan.Node, wanted plan.Slots) operator {
	if n == nil {
		return f.takeStart()
	}
	if splitsInOrder(n, wanted) {
		return f.newSpread(n, wanted)
	}
	return f.buildSerial(n, wanted, f.build)
}

// buildPipeline is build for one thread's copy of a pipeline, which must not be split further.
func (f *frame) buildPipeline(n plan.Node, wanted plan.Slots) operator {
	if n == nil {
		return f.takeStart()
	}
	return f.buildSerial(n, wanted, f.buildPipeline)
}

func (f *frame) takeStart() *start {
	taken := f.nextStart
	if f.nextStart = nil; taken == nil {
		return &start{rows: 1}
	}
	return taken
}

type builder func(plan.Node, plan.Slots) operator

func (f *frame) buildSerial(n plan.Node, wanted plan.Slots, buildInput builder) operator {
	switch n := n.(type) {
	case *plan.Aggregation:
		return f.profiled(n, f.newAggregation(n, wanted))
	case *plan.Sort:
		return f.profiled(n, f.newSort(n, wanted))
	case *plan.Union:
		return f.profiled(n, f.newUnion(n, wanted))
	}
	return f.profiled(n, f.newOperator(n, f.inputOf(n, wanted, buildInput), wanted))
}

// inputOf builds a node's input, which also gives the origins of its rows if they have any.
func (f *frame) inputOf(n plan.Node, wanted plan.Slots, build builder) operator {
	origin := f.originOf(*n.Input())
	input := build(*n.Input(), plan.NeedsOfInput(n, wanted).With(origin))
	f.origin = origin
	return input
}

func (f *frame) newOperator(n plan.Node, input operator, wanted plan.Slots) operator {
	switch n := n.(type) {
	case *plan.Scan:
		return f.newScan(n, input, wanted)
	case *plan.Ranked:
		return f.newRanked(n, input, wanted)
	case *plan.Expand:
		return f.newExpand(n, input, wanted)
	case *plan.Combine:
		return f.newCombine(n, input, wanted)
	case *plan.Filter:
		return f.newFilter(n, input, wanted)
	case *plan.Project:
		return f.newProject(n, input, wanted)
	case *plan.Unwind:
		return f.newUnwind(n, input, wanted)
	case *plan.Count:
		return f.newCount(n, input, wanted)
	case *plan.Enough:
		return f.newEnough(n, input)
	case *plan.Limit:
		return f.newLimit(n, input, wanted)
	case *plan.Shortest:
		return f.newShortest(n, input, wanted)
	case *plan.Traverse:
		return f.newTraverse(n, input, wanted)
	case *plan.Repeat:
		return f.newRepeat(n, input, wanted)
	case *plan.Apply:
		return f.newApply(n, input, wanted)
	case *plan.Batches:
		return f.newBatches(n, input, wanted)
	case *plan.Merge:
		return f.newMerge(n, input, wanted)
	case *plan.Command:
		return f.newCommand(n, input, wanted)
	case *plan.Yield:
		if n.Procedure.Writes {
			return f.newBarrier(f.newYield(n, input, wanted), wanted, writer{})
		}
		return f.newYield(n, input, wanted)
	case *plan.LoadCSV:
		return f.newLoadCSV(n, input, wanted)
	case *plan.Create:
		return f.newBarrier(input, wanted, f.newCreate(n))
	case *plan.Update:
		return f.newBarrier(input, wanted, f.newUpdate(n))
	case *plan.Delete:
		return f.newBarrier(input, wanted, f.newDelete(n))
	}
	panic(fmt.Sprintf("no operator for %T", n))
}

// blame, when deferred, ties an error that has no place in the statement yet to the given one.
func blame(at int) {
	cause := recover()
	if err, ok := cause.(*fault.Error); ok && err.At == 0 && (err.Kind == fault.Query || err.Kind == fault.Type || err.Kind == fault.Schema) {
		placed := *err
		placed.At, cause = at, &placed
	}
	if cause != nil {
		panic(cause)
	}
}
