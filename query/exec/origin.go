package exec

import (
	"fmt"
	"slices"
	"strings"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/query/plan"
)

// A row from a file carries its origin, the file and the line, for as long as it is one row, so that errors can name it.

const lineBits = 40

// originIn returns the origin of a file's line 0; a row's origin is that plus its line.
func (r *run) originIn(path string) int64 {
	if !slices.Contains(r.files, path) {
		r.files = append(r.files, path)
	}
	return int64(slices.Index(r.files, path)) << lineBits
}

// originOf returns the slot that has the origins of a plan's rows, or 0.
func (f *frame) originOf(n plan.Node) plan.Slot {
	for ; n != nil && f.statement.Calls; n = *n.Input() {
		switch n := n.(type) {
		case *plan.LoadCSV:
			return n.Origin
		case *plan.Aggregation, *plan.Count, *plan.Union:
			return 0
		}
	}
	return f.outerOrigin
}

func (r *run) withOrigin(err *fault.Error, origin int64) *fault.Error {
	path := r.files[origin>>lineBits]
	if !fault.IsAboutData(err) || strings.HasPrefix(err.Message, path+" line") {
		return err
	}
	placed := *err
	placed.Message = fmt.Sprintf("%s line %d: %s", path, origin&(1<<lineBits-1), err.Message)
	return &placed
}

// noteOrigins keeps those of new records, since one that lacks a required property is found only when the statement ends.
func (r *run) noteOrigins(rids, origins []int64) {
	if r.Tx.Blame == nil || r.created == nil {
		created := new([][2]int64)
		r.created, r.Tx.Blame = created, func(err *fault.Error) *fault.Error {
			if at := slices.IndexFunc(*created, func(record [2]int64) bool { return record[0] == err.RID }); at >= 0 {
				return r.withOrigin(err, (*created)[at][1])
			}
			return err
		}
	}
	for i, rid := range rids {
		*r.created = append(*r.created, [2]int64{rid, origins[i]})
	}
}

// blameRow, when deferred, names the origin of the frame's row that an error was raised at.
func (f *frame) blameRow(origin plan.Slot, row *int) {
	if origin == 0 {
		return
	}
	cause := recover()
	if err, ok := cause.(*fault.Error); ok && *row < f.vectors[origin].Len() {
		cause = f.withOrigin(err, f.vectors[origin].Words[*row])
	}
	if cause != nil {
		panic(cause)
	}
}

// located makes an expression that fails find the row, by trying each alone.
func (f *frame) located(e *plan.Expr, vector func(int) *column.Vector) func(int) *column.Vector {
	origin, single := f.origin, f.carry(plan.Uses(e))
	return func(n int) (out *column.Vector) {
		origins := f.vectors[origin]
		single.save()
		err := fault.Try(func() { out = vector(n) })
		if err == nil {
			return out
		}
		if failure := fault.From(err); n == 1 {
			panic(f.withOrigin(failure, origins.Words[0]))
		} else if e.Varies() && fault.IsAboutData(err) { // it may not run twice
			placed := *f.withOrigin(failure, origins.Words[0])
			placed.Message = strings.Replace(placed.Message, ": "+failure.Message, fmt.Sprintf(", or one of the next %d rows: %s", n-1, failure.Message), 1)
			panic(&placed)
		}
		for row := 0; row < n && fault.IsAboutData(err); row++ {
			single.take([]int32{int32(row)})
			if alone := fault.Try(func() { vector(1) }); alone != nil {
				panic(f.withOrigin(fault.From(alone), origins.Words[row]))
			}
		}
		panic(err)
	}
}
