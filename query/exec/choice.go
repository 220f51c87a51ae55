package exec

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/plan"
)

// choice is CASE. Its arguments are each condition and its result, and last the result where none holds.
func (f *frame) choice(e *plan.Expr, args []*expr) func(int) *column.Vector {
	var out, gathered column.Vector
	var open, passing, chosen, places []int32
	part, eager := f.subsetFor(e), newBlend(e, args)
	return func(n int) *column.Vector {
		if n >= fewRows && eager != nil {
			if blended := f.speculate(eager.eval, n); blended != nil {
				return blended
			}
		}
		open, places = sequence(open, n), resize(places, n)
		gathered.Clear()
		for i := 0; len(open) > 0; i += 2 {
			result := args[len(args)-1]
			if i == len(args)-1 {
				chosen, open = append(chosen[:0], open...), open[:0]
			} else {
				passing = trueRows(passing, truths(part.eval(args[i], open, n), e.At))
				chosen, result = resize(chosen, len(passing)), args[i+1]
				for j, at := range passing {
					chosen[j], open[at] = open[at], -1
				}
				open = notNegative(open)
			}
			for j, row := range chosen {
				places[row] = int32(gathered.Len() + j)
			}
			if len(chosen) > 0 {
				gathered.AppendRange(part.eval(result, chosen, n), 0, len(chosen))
			}
		}
		out.Take(&gathered, places)
		return &out
	}
}

// notNegative removes the other numbers, in place and without a branch.
func notNegative(numbers []int32) []int32 {
	kept := int32(0)
	for _, number := range numbers {
		numbers[kept] = number
		kept += number>>31 + 1
	}
	return numbers[:kept]
}

// blend is a CASE whose parts are cheap, and are all worked out for every row. If its results are constants, it gives codes.
type blend struct {
	args      []*expr
	results   []*expr
	constant  bool
	choices   *column.Vector // the constant results
	choicesIn uint64
	words     []int64
	out       column.Vector
}

// newBlend returns nil for a CASE that is not cheap.
func newBlend(e *plan.Expr, args []*expr) *blend {
	const mostArguments = 17
	b := &blend{args: args}
	for i, arg := range e.Args {
		if isResult := i%2 == 1 || i == len(args)-1; isResult && isPlain(arg) {
			b.results = append(b.results, args[i])
		} else if isResult || !isCheap(arg) || len(args) > mostArguments {
			return nil
		}
	}
	b.constant = !slices.ContainsFunc(b.results, func(result *expr) bool { return result.scalar == nil })
	return b
}

// eval returns nil where the kinds do not allow it.
func (b *blend) eval(n int) *column.Vector {
	b.words = resize(b.words, n)
	words, kind := b.words, value.Absent
	for i, result := range slices.Backward(b.results) {
		var chosen []int64
		if !b.constant {
			v := result.eval(n)
			if !v.Kind.IsWord() || len(v.States) > 0 || kind != value.Absent && v.Kind != kind {
				return nil
			}
			chosen, kind = v.Words[:n], v.Kind
		}
		if i < len(b.results)-1 {
			holds := b.args[2*i].eval(n)
			if holds.Kind != value.Bool {
				return nil
			}
			overlay(words, chosen, int64(i), holds)
		} else if copy(words, chosen); b.constant {
			column.FillSequence(words, int64(i), 0)
		}
	}
	if !b.constant {
		b.out.Adopt(kind, words)
		return &b.out
	}
	if f := b.results[0].f; b.choicesIn != f.epoch {
		b.choices = &column.Vector{}
		for _, result := range b.results {
			b.choices.Append(result.constant())
		}
		b.choicesIn = f.epoch
	}
	b.out.AdoptCodes(b.choices, words)
	return &b.out
}

// overlay sets the words for which a condition holds to those chosen, or for nil to a code.
func overlay(words, chosen []int64, code int64, holds *column.Vector) {
	truths := holds.Words[:len(words)]
	switch {
	case len(holds.States) > 0:
		for i, state := range holds.States {
			if chosen != nil {
				code = chosen[i]
			}
			words[i] ^= (words[i] ^ code) & -(truths[i] & bit(state == column.HasValue))
		}
	case chosen == nil:
		for i, truth := range truths {
			words[i] ^= (words[i] ^ code) & -truth
		}
	default:
		for i, word := range chosen[:len(words)] {
			words[i] ^= (words[i] ^ word) & -truths[i]
		}
	}
}
