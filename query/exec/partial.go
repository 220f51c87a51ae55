package exec

import (
	"cmp"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/sizes"
	"arcadedb/core/task"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

// partial is one thread's share of an aggregation.
type partial struct {
	worker
	keys         int
	exprs        []*expr // the keys, and then the arguments
	vectors      []*column.Vector
	arguments    []*argument
	accumulators []accumulator
	table        groupTable
	sizes        *counts // the rows of each group, if anything counts
	memory       reservation
}

// argument is an expression that one or more aggregates take.
type argument struct {
	source       *plan.Expr
	spreads      bool
	column       int // in the partial's vectors, or -1 for count(*)
	accumulators []accumulator
	nulls        []*countOf
	rows         []int32
	present      column.Vector
	groups       groups
	ends         []int32
}

func newPartial(n *plan.Aggregation, w worker) *partial {
	p := &partial{worker: w, keys: len(n.Keys)}
	for _, key := range n.Keys {
		p.exprs = append(p.exprs, w.f.compile(key.Expr))
		p.exprs[len(p.exprs)-1].coding = column.AllCodes
	}
	for _, item := range n.Aggregates {
		var source *plan.Expr
		if len(item.Expr.Args) > 0 {
			source = item.Expr.Args[0]
		}
		var second *expr
		if source != nil && source.Function == functions.Pair && source.Args[1].IsGiven() {
			source, second = source.Args[0], w.f.compile(source.Args[1])
		}
		at := slices.IndexFunc(p.arguments, func(a *argument) bool {
			return a.spreads == item.Expr.Spreads && (a.source == source || a.source != nil && source != nil && a.source.Same(source))
		})
		if at < 0 {
			at, p.arguments = len(p.arguments), append(p.arguments, &argument{source: source, spreads: item.Expr.Spreads, column: -1})
			if source != nil {
				p.arguments[at].column, p.exprs = len(p.exprs), append(p.exprs, w.f.compile(source))
			}
		}
		if item.Expr.Aggregate == functions.Count && !item.Expr.Distinct {
			p.sizes = cmp.Or(p.sizes, &counts{})
			count := &countOf{rows: p.sizes}
			p.accumulators, p.arguments[at].nulls = append(p.accumulators, count), append(p.arguments[at].nulls, count)
			continue
		}
		a := newAccumulator(item.Expr, second)
		p.accumulators, p.arguments[at].accumulators = append(p.accumulators, a), append(p.arguments[at].accumulators, a)
	}
	p.vectors = make([]*column.Vector, len(p.exprs))
	return p
}

func (p *partial) reset(unique int) {
	p.table.reset(p.keys, unique)
	for _, a := range p.accumulators {
		a.resize(0)
	}
	p.grow()
}

// load evaluates the keys and arguments of the input's next batch, and returns its rows.
func (p *partial) load() int {
	n := p.rows.next()
	for i := 0; n > 0 && i < len(p.exprs); i++ {
		if p.vectors[i] = p.exprs[i].evalCoded(n); i >= p.keys {
			p.vectors[i].Decode()
		}
	}
	return n
}

func (p *partial) add(n int) {
	g := p.table.assign(p.vectors[:p.keys], n, true)
	if p.grow(); p.sizes != nil {
		p.sizes.add(g)
	}
	for _, a := range p.arguments {
		if a.column >= 0 {
			a.accumulate(g, p.vectors[a.column])
		}
	}
}

func (p *partial) grow() {
	for _, a := range p.accumulators {
		a.resize(p.table.count)
	}
}

func (p *partial) size() int {
	bytes := p.table.size()
	for _, a := range p.accumulators {
		bytes += a.size()
	}
	return bytes
}

func (a *argument) accumulate(g *groups, v *column.Vector) {
	if a.spreads && slices.ContainsFunc(v.Values, func(x value.Value) bool { return x.Kind() == value.List }) {
		if g, v = a.spread(g, v); v.Len() == 0 {
			return
		}
	}
	if len(v.States) > 0 {
		for _, count := range a.nulls {
			count.add(g, v)
		}
		if len(a.accumulators) == 0 {
			return
		}
		if g, v = a.withoutNulls(g, v); v.Len() == 0 {
			return
		}
	}
	for _, accumulator := range a.accumulators {
		accumulator.add(g, v)
	}
}

// spread returns a row for each item of a list, and none for a null.
func (a *argument) spread(g *groups, v *column.Vector) (*groups, *column.Vector) {
	var items []value.Value
	a.groups.ids, a.groups.ends, a.groups.known = a.groups.ids[:0], nil, -1
	a.present.Clear()
	g.each(func(id int32, row int) {
		items = functions.Spread(items[:0], v.At(row))
		for _, item := range items {
			a.groups.ids = append(a.groups.ids, id)
			a.present.Append(item)
		}
		for _, count := range a.nulls {
			count.nulls.of = extended(count.nulls.of, len(count.rows.of), 0)
			count.nulls.of[id] += int64(1 - len(items))
		}
	})
	return &a.groups, &a.present
}

func (a *argument) withoutNulls(g *groups, v *column.Vector) (*groups, *column.Vector) {
	rows, kept, start := resize(a.rows, v.Len()), int64(0), int32(0)
	keep := func(from, to int32) {
		for i, state := range v.States[from:to] {
			rows[kept], kept = from+int32(i), kept+bit(state == column.HasValue)
		}
	}
	a.groups, a.ends = groups{ids: a.groups.ids[:0], known: -1}, a.ends[:0]
	for i, end := range g.ends {
		before := kept
		if keep(start, end); kept > before {
			a.groups.ids, a.ends = append(a.groups.ids, g.ids[i]), append(a.ends, int32(kept))
		}
		a.groups.ends, start = a.ends, end
	}
	if g.ends == nil {
		keep(0, int32(v.Len()))
		a.groups.ids = resize(a.groups.ids, int(kept))
		for i, row := range rows[:kept] {
			a.groups.ids[i] = g.ids[row]
		}
	}
	values := *v
	values.States, a.rows = nil, rows
	a.present.Take(&values, rows[:kept])
	return &a.groups, &a.present
}

// merge takes the groups of a partial that saw later rows. If it is the last, the table need not find its keys again.
func (p *partial) merge(other *partial, last bool) {
	threads := min(p.f.Tx.DB().Threads(), other.table.count/sizes.Batch+1)
	to := p.table.absorb(&other.table, last, threads, p.f.checkInterrupt)
	p.grow()
	task.Each(threads, len(p.accumulators)+1, func(_, i int) {
		if i < len(p.accumulators) {
			p.accumulators[i].merge(other.accumulators[i], to)
		} else if p.sizes != nil {
			p.sizes.merge(other.sizes, to)
		}
	})
}
