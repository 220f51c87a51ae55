package query

import (
	"context"
	"errors"
	"slices"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/exec"
	"arcadedb/query/plan"
)

// Result is a statement's rows, read a page at a time. It sees the database as the statement did, whatever is
// written later, until it ends or is closed. It is for one goroutine at a time.
type Result struct {
	statement *Statement
	tx        *core.Tx
	run       *execution // nil at the end
	columns   []value.Name
	of        string
	lease     *lease // only in a nested session
	counters  core.Counters
	warnings  []string
	profile   string
	deep      bool // its statement runs inside more than one other
	returned  bool // by a script's RETURN
}

// Page is some rows of a result, valid until the next call on it. A row lacks the columns in which it is absent.
type Page struct {
	column.Batch
	// Records, if not nil, holds the record that each row stands for, or something else where it stands for none.
	Records *column.Vector
	// Elements is Records if the rows are those records' properties, and otherwise nil.
	Elements *column.Vector
	// View is where to read the records that the rows refer to.
	View *core.View
}

// execution is a step's operators and buffers, kept from one run to the next.
type execution struct {
	step    *step
	program *exec.Program
	slots   plan.Slots
	names   []value.Name // of the step's columns
	hidden  []value.Name
	large   bool // its buffers may be

	page     Page
	row      value.Row
	found    []value.Name
	elements []*column.Vector
	nulls    []column.Vector
}

func newExecution(s *step) *execution {
	e := &execution{step: s, slots: s.Output.Slots(), nulls: make([]column.Vector, len(s.Output.Columns))}
	for _, c := range s.Output.Columns {
		e.names = append(e.names, value.NameOf(c.Name))
	}
	for _, name := range s.Output.Hidden {
		e.hidden = append(e.hidden, value.NameOf(name))
	}
	e.program = exec.Compile(s.Statement)
	return e
}

func (r *Result) start(s *step, inputs *exec.Inputs) {
	r.Close()
	if s.Control == plan.Explain {
		s = describing(exec.Explain(s.Statement, inputs.Tx.Catalog(), inputs.Literals))
	}
	r.run = s.takeExecution()
	r.tx, r.columns, r.of = inputs.Tx, r.run.names, s.Output.Type
	r.tx.Retain()
	r.run.program.Start(*inputs)
}

// describing returns the step whose one row is the text of a plan.
func describing(text string) *step {
	tree := value.OfMap([]value.Entry{{Key: "prettyPrint", Value: value.OfString(text)}})
	return &step{Statement: &plan.Statement{
		Root:   &plan.Project{Items: []plan.Item{{Slot: 1, Expr: plan.Constant(value.OfString(text))}, {Slot: 2, Expr: plan.Constant(tree)}}},
		Names:  make([]string, 3),
		Output: plan.Output{Columns: []plan.OutputColumn{{Name: "executionPlanAsString", Slot: 1}, {Name: "executionPlan", Slot: 2}}},
	}}
}

func (r *Result) drain(ctx context.Context) { r.run.program.RunAhead(ctx) }

// drainWithin is drain for a step with a timeout.
func (r *Result) drainWithin(ctx context.Context, s *step) {
	limited, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	switch err := fault.Try(func() { r.drain(limited) }); {
	case !errors.Is(err, fault.Timeout) || ctx.Err() != nil:
		fault.Check(err)
	case s.Partial:
		r.run.program.EndAhead()
	default:
		fault.Raise(fault.Timeout, "the statement did not end within its TIMEOUT of %d ms", s.Timeout.Milliseconds())
	}
}

func (r *Result) assigned() value.Value {
	r.run.program.Next(context.Background())
	return r.run.program.Vector(r.run.step.Output.Element).At(0)
}

// Columns returns the names of the columns that the statement selects. The slice must not be changed.
func (r *Result) Columns() []value.Name { return r.columns }

// Type returns the name of the type whose records the rows are, or "" if they are not known to be of one.
func (r *Result) Type() string { return r.of }

func (r *Result) count(tx *core.Tx, before core.Counters) {
	for i, n := range tx.Counters().Since(before) {
		r.counters[i] += n
	}
}

// Counters returns what the statement has written.
func (r *Result) Counters() *core.Counters { return &r.counters }

// Profile returns what each operator of a PROFILE statement did, and "" for any other statement.
func (r *Result) Profile() string { return r.profile }

// Warnings returns those that have come since it was last called. Any page may bring more.
func (r *Result) Warnings() (fresh []string) {
	if fresh, r.warnings = r.warnings, nil; r.run != nil {
		fresh = append(fresh, r.run.program.Warnings()...)
	}
	return fresh
}

// fail closes the result, and gives its error a place, and the warnings, which often tell the cause.
func (r *Result) fail(err error) error {
	if r.Close(); r.deep { // or a recursion would show its place once for each level
		unplaced := *fault.From(err)
		unplaced.At, err = 0, &unplaced
	}
	return withWarnings(r.statement.locate(err), r.Warnings())
}

func withWarnings(err error, warnings []string) error {
	if len(warnings) == 0 {
		return err
	}
	const most = 5
	told := *fault.From(err)
	for _, warning := range warnings[max(0, len(warnings)-most):] {
		told.Message += "\nwarning: " + warning
	}
	return &told
}

// Close ends the result and lets go of its snapshot. It may be called more than once.
func (r *Result) Close() {
	if r.run == nil {
		return
	}
	r.warnings = append(r.warnings, r.run.program.Warnings()...)
	r.run.page.View = nil
	r.run.step.keep(r.run, r.run.program.Stop())
	if r.lease != nil {
		r.lease.pin.Release()
		r.lease.closed.Store(true)
	}
	r.tx.Release()
	r.run, r.tx = nil, nil
}

// advance computes more rows and returns how many. At the end, or on an error, it closes the result.
func (r *Result) advance(ctx context.Context, then func(rows int)) (rows int, err error) {
	if r.run == nil {
		return 0, nil
	}
	defer func() {
		if err != nil {
			err = r.fail(err)
		} else if rows == 0 {
			r.Close()
		}
	}()
	defer fault.Catch(&err)
	if r.lease != nil && r.lease.revoked.Load() != nil {
		return 0, r.lease.revoked.Load()
	}
	if rows = r.run.program.Next(ctx); len(r.run.slots) == 0 {
		return 0, nil
	} else if rows > 0 && then != nil {
		then(rows)
	}
	return rows, nil
}

// Next returns more rows, or nil at the end.
func (r *Result) Next(ctx context.Context) (*Page, error) {
	if rows, err := r.advance(ctx, func(rows int) { r.run.fill(rows) }); rows == 0 || err != nil {
		return nil, err
	}
	return &r.run.page, nil
}

// EachRecord gives fn the record that each remaining row is, and uses up the rows without reading their properties.
func (r *Result) EachRecord(ctx context.Context, fn func(*core.View, value.RID)) (err error) {
	for rows := 1; rows > 0 && err == nil; {
		rows, err = r.advance(ctx, func(rows int) {
			slot := r.run.step.Output.Element
			for row := 0; row < rows && slot != 0; row++ {
				if v := r.run.program.Vector(slot).At(row); v.Kind() == value.Record {
					fn(r.run.program.View(), v.RID())
				}
			}
		})
	}
	return err
}

// Count returns the number of rows that are left, and uses them up without reading their properties.
func (r *Result) Count(ctx context.Context) (total int, err error) {
	for rows := 1; rows > 0 && err == nil; total += rows {
		rows, err = r.advance(ctx, nil)
	}
	return total, err
}

// All returns the rows that are left, each as a map.
func (r *Result) All(ctx context.Context) (rows []value.Value, err error) {
	for {
		page, err := r.Next(ctx)
		if page == nil {
			return rows, err
		}
		for i := range page.Rows {
			rows = append(rows, value.OfMap(page.Row(nil, i).Properties()))
		}
	}
}

var valueColumn, ridColumn = value.NameOf("value"), value.NameOf("@rid")

func (e *execution) fill(rows int) {
	output, p := &e.step.Output, &e.page
	*p = Page{Batch: column.Batch{Rows: rows, Names: p.Names[:0], Columns: p.Columns[:0]}, View: e.program.View()}
	if output.Element != 0 {
		p.Records = e.program.Vector(output.Element)
		p.Elements = p.Records
		e.spread(p.Records)
	} else if output.Record != 0 {
		p.Records = e.program.Vector(output.Record)
	}
	for i, c := range output.Columns {
		v := e.program.Vector(c.Slot)
		if slices.Contains(v.States, column.IsAbsent) { // a selected column is in every row
			e.nulls[i].Clear()
			e.nulls[i].AppendRange(v, 0, rows)
			v = &e.nulls[i]
			for j, state := range v.States {
				v.States[j] = min(state, column.IsNull)
			}
		}
		if at := slices.Index(p.Names, e.names[i]); at >= 0 {
			p.Columns[at] = v
		} else {
			p.Names, p.Columns = append(p.Names, e.names[i]), append(p.Columns, v)
		}
		if e.names[i] == ridColumn && p.Records == nil {
			p.Records = v
		}
	}
}

// spread adds a column for each property that the elements have.
func (e *execution) spread(elements *column.Vector) {
	p := &e.page
	if elements.Kind == value.Record && len(elements.States) == 0 && p.Rows == 1 { // found once, and not for each cell
		e.row = p.View.AppendRow(e.row[:0], value.RID(elements.Words[0]))
		for _, field := range e.row {
			if !field.Name.IsHidden() && !slices.Contains(e.hidden, field.Name) {
				e.addColumn(field.Name).Append(field.Value)
			}
		}
		return
	} else if elements.Kind == value.Record && len(elements.States) == 0 {
		e.found = p.View.Names(e.found[:0], elements.Words)
		for _, name := range e.found {
			if !name.IsHidden() && !slices.Contains(e.hidden, name) {
				p.View.GatherVector(e.addColumn(name), elements, name)
			}
		}
		return
	}
	columns := map[value.Name]*column.Vector{}
	for row := range p.Rows {
		element := elements.At(row)
		entries := element.Map()
		if element.Kind() == value.Record {
			entries = p.View.Row(element.RID()).Properties()
		} else if element.Kind() != value.Map {
			entries = []value.Entry{{Key: valueColumn.String(), Value: element.OrNull()}}
		}
		for _, entry := range entries {
			name := value.NameOf(entry.Key)
			if columns[name] == nil && !slices.Contains(e.hidden, name) {
				columns[name] = e.addColumn(name)
			}
			if v := columns[name]; v != nil {
				v.AppendMissing(column.IsAbsent, row-v.Len())
				v.Append(entry.Value)
			}
		}
	}
	for _, v := range p.Columns {
		v.AppendMissing(column.IsAbsent, p.Rows-v.Len())
	}
}

func (e *execution) addColumn(name value.Name) *column.Vector {
	if len(e.page.Columns) == len(e.elements) {
		e.elements = append(e.elements, &column.Vector{})
	}
	v := e.elements[len(e.page.Columns)]
	v.Clear()
	e.page.Names, e.page.Columns = append(e.page.Names, name), append(e.page.Columns, v)
	return v
}
