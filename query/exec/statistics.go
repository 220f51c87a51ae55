package exec

import (
	"math/rand/v2"
	"slices"

	"arcadedb/core/column"
	"arcadedb/core/memory"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// dispersions keeps what a variance is made of, by the updates of Welford and of Chan, which do not cancel.
type dispersions struct {
	aggregate *functions.Aggregate
	of        []dispersion
	scratch   []float64
	items     []value.Value
}

type dispersion struct{ n, mean, squares float64 }

func (d *dispersion) add(x float64) {
	d.n++
	off := x - d.mean
	d.mean += off / d.n
	d.squares += off * (x - d.mean)
}

func (d *dispersion) join(other dispersion) {
	if d.n == 0 {
		*d = other
	} else if other.n > 0 {
		n, off := d.n+other.n, other.mean-d.mean
		*d = dispersion{n, d.mean + off*other.n/n, d.squares + other.squares + off*off*(d.n*other.n/n)}
	}
}

func (a *dispersions) resize(n int) { a.of = extended(a.of, n, dispersion{}) }

func (a *dispersions) size() int { return 36 * len(a.of) }

func (a *dispersions) add(g *groups, v *column.Vector) {
	if !isPlainNumber(v.Kind) {
		g.each(func(id int32, row int) {
			if a.items = append(a.items[:0], v.At(row)); a.aggregate.OfItems {
				a.items = functions.Spread(a.items[:0], v.At(row))
			}
			for _, item := range a.items {
				a.of[id].add(functions.FloatOf(item))
			}
		})
		return
	}
	values, start := asFloats(v, &a.scratch), int32(0)
	for i, end := range g.ends {
		mean, squares := functions.Dispersion(values[start:end])
		a.of[g.ids[i]].join(dispersion{float64(end - start), mean, squares})
		start = end
	}
	if g.ends == nil {
		memory.Prefetch(a.of, g.ids)
		for i, id := range g.ids[:len(values)] {
			a.of[id].add(values[i])
		}
	}
}

func (a *dispersions) merge(other accumulator, to []int32) {
	for i, id := range to {
		a.of[id].join(other.(*dispersions).of[i])
	}
}

func (a *dispersions) results(out *column.Vector, lo, hi int) {
	appendEach(out, lo, hi, func(id int) value.Value {
		if a.of[id].n == 0 {
			return a.aggregate.Reduce(nil)
		}
		return value.OfFloat(a.aggregate.OfSquares(int(a.of[id].n), a.of[id].squares))
	})
}

// ranks gives numbers of one kind by their place in order, and sorts only as much as that takes.
type ranks struct {
	kind  value.Kind
	keys  []int64 // as its ordering has them
	walls []int   // rising places, such that no key before one is greater than a key from it on
}

func (r *ranks) reset(kind value.Kind, keys []int64) {
	r.kind, r.keys, r.walls = kind, keys, append(r.walls[:0], 0, len(keys))
}

func (r *ranks) Len() int { return len(r.keys) }

func (r *ranks) At(place int) value.Value {
	const few = 12
	for {
		next, _ := slices.BinarySearch(r.walls, place+1)
		lo := r.walls[next-1]
		keys := r.keys[lo:r.walls[next]]
		if len(keys) <= few {
			slices.Sort(keys)
			break
		}
		pivot := keys[rand.IntN(len(keys))]
		below := moveBelow(keys, pivot, 0)
		if below == 0 {
			if below = moveBelow(keys, pivot, 1); place < lo+below {
				break // all those are the pivot
			}
		}
		r.walls = slices.Insert(r.walls, next, lo+below)
	}
	return value.OfWord(r.kind, orderingOf(r.kind, false).word(r.keys[place]))
}

// moveBelow moves the keys under a pivot to the front, with those that equal it if orEqual is 1, and counts them.
func moveBelow(keys []int64, pivot, orEqual int64) (n int) {
	for i, key := range keys {
		keys[i], keys[n] = keys[n], key
		n += int(bit(key < pivot) | bit(key == pivot)&orEqual)
	}
	return n
}
