package exec

import (
	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// subset evaluates expressions on some of the frame's rows only, so that a guarded one cannot fail on the others.
type subset struct{ carrier }

func (f *frame) subsetFor(e *plan.Expr) subset {
	if f.shown != nil {
		return subset{f.carry(plan.Slots{f.shown.slot})}
	}
	return subset{f.carry(plan.Uses(e))}
}

func (s *subset) eval(e *expr, rows []int32, n int) *column.Vector {
	if len(rows) == n {
		return e.eval(n)
	}
	s.save()
	defer s.restore() // also for a speculation, which goes on after a failure
	s.take(rows)
	return e.eval(len(rows))
}

// truths checks that a vector holds conditions.
func truths(v *column.Vector, at int) *column.Vector {
	if v.Kind != value.Bool && v.Kind != value.Absent {
		defer blame(at)
		for i := range v.Len() {
			functions.Truth(v.At(i))
		}
	}
	return v
}

// connective is AND or OR, in three-valued logic. Each operand sees only the rows that are still open.
func (f *frame) connective(e *plan.Expr, args []*expr) func(int) *column.Vector {
	var out column.Vector
	var open []int32
	decisive, part := bit(e.Op == plan.Or), f.subsetFor(e)
	cheap := make([]bool, len(args))
	for i, arg := range e.Args {
		cheap[i] = isCheap(arg)
	}
	return func(n int) *column.Vector {
		results, done := out.Reset(value.Bool, n), 0
		column.FillSequence(results, 1-decisive, 0)
		var pending *column.Vector // an operand that has been evaluated for all rows, and has nulls
		for ; n >= fewRows && done < len(args) && cheap[done] && hasMany(results, 1-decisive); done++ {
			if pending = tryOnAll(args[done], n); pending == nil || len(pending.States) > 0 {
				break
			}
			joinTruths(results, pending.Words, decisive)
			pending = nil
		}
		if done == len(args) {
			return &out
		}
		open = openRows(open, results, decisive)
		for _, arg := range args[done:] {
			if len(open) == 0 {
				break
			} else if pending == nil || len(open) < n {
				pending = truths(part.eval(arg, open, n), e.At)
			}
			v, kept := pending, 0
			plain := v.Kind == value.Bool && len(v.States)+len(out.States) == 0
			if plain {
				kept = settle(results, open, v.Words, decisive)
			}
			for i := 0; !plain && i < len(open); i++ {
				row := open[i]
				switch {
				case v.IsNull(i):
					out.EditStates()[row] = column.IsNull
				case v.Kind == value.Bool && v.Words[i] == decisive || v.Kind != value.Bool && bit(v.At(i).IsTrue()) == decisive:
					if results[row] = decisive; len(out.States) > 0 {
						out.States[row] = column.HasValue
					}
					continue
				}
				open[kept] = row
				kept++
			}
			open, pending = open[:kept], nil
		}
		return &out
	}
}

// joinTruths is AND or OR on truths without a null.
func joinTruths(results, truths []int64, decisive int64) {
	if truths = truths[:len(results)]; decisive == 1 {
		for i, truth := range truths {
			results[i] |= truth
		}
		return
	}
	for i, truth := range truths {
		results[i] &= truth
	}
}

func openRows(rows []int32, results []int64, decisive int64) []int32 {
	rows, n := resize(rows, len(results)), int64(0)
	for i, result := range results {
		rows[n], n = int32(i), n+(result^decisive)
	}
	return rows[:n]
}

// settle gives the open rows their truths, keeps those that are not decided, and returns how many.
func settle(results []int64, open []int32, truths []int64, decisive int64) (kept int) {
	for i, truth := range truths[:len(open)] {
		row := open[i]
		results[row], open[kept] = truth, row
		kept += int(truth ^ decisive)
	}
	return kept
}

// shownProperty is one that has been read into the frame's last slot, which is not the plan's.
type shownProperty struct {
	property *plan.Expr
	slot     plan.Slot
}

// soleProperty returns the property that is all that varies in an expression, and how often it occurs; or else -1.
func soleProperty(e, found *plan.Expr) (_ *plan.Expr, count int) {
	switch {
	case e.Op == plan.Property && e.Args[0].Op == plan.Column && (found == nil || found.Same(e)):
		return e, 1
	case e.IsGiven():
		return found, 0
	case e.Op != plan.And && e.Op != plan.Or && e.Op != plan.Case && (e.Op != plan.Call || e.Function.Volatile || e.Function.Grows):
		return nil, -1
	}
	for _, arg := range e.Args {
		var more int
		if found, more = soleProperty(arg, found); more < 0 {
			return nil, -1
		}
		count += more
	}
	return found, count
}

// readingOnce returns an expression that reads one property several times as one that reads it once, and so is
// worked out once for each of its codes. Few rows, and those of which reading it could fail, take the plain way.
func (f *frame) readingOnce(e *plan.Expr, plain func(int) *column.Vector) func(int) *column.Vector {
	property, count := soleProperty(e, nil)
	if count < 2 || f.shown != nil {
		return plain
	}
	var once func(int) *column.Vector
	name := value.NameOf(property.Name)
	return func(n int) *column.Vector {
		if n < fewRows || !f.vectors[property.Args[0].Slot].Kind.IsRID() || f.view.Catalog().MayWiden(name) {
			return plain(n)
		} else if once == nil {
			f.compiling++ // an error is located by the expression around this
			read, slot := f.compileNode(property), plan.Slot(len(f.vectors)-1)
			f.shown = &shownProperty{property, slot}
			whole := f.compileNode(e)
			f.shown, f.compiling = nil, f.compiling-1
			once = f.perDistinct(read, func(n int) *column.Vector {
				f.vectors[slot] = read.loaded
				return whole.eval(n)
			})
		}
		return once(n)
	}
}
