package index

import (
	"math"
	"slices"
)

// Frontier finds how far a range must go, from one of its ends, to hold a number of keys.
type Frontier struct {
	Range      Range
	Descending bool
	Wanted     int
	nearest    []Key
	full       bool // no key beyond nearest[Wanted-1] matters
}

func (f *Frontier) compare(a, b Key) int {
	if f.Descending {
		return b.Compare(a)
	}
	return a.Compare(b)
}

func (f *Frontier) offer(key Key) {
	if f.full && f.compare(key, f.nearest[f.Wanted-1]) >= 0 {
		return
	}
	if f.nearest = append(f.nearest, key); len(f.nearest) >= 2*f.Wanted {
		f.trim()
	}
}

func (f *Frontier) trim() {
	slices.SortFunc(f.nearest, f.compare)
	f.nearest, f.full = f.nearest[:min(len(f.nearest), f.Wanted)], len(f.nearest) >= f.Wanted
}

// AddRun takes in the nearest keys of a run.
func (f *Frontier) AddRun(r *Run) {
	spans, left := r.Find(nil, &f.Range), f.Wanted
	if f.Descending {
		slices.Reverse(spans)
	}
	for i := 0; i < len(spans) && left > 0; i++ {
		first, end := spans[i].Page.findKeys(&f.Range)
		if f.Descending {
			first = max(first, end-left)
		} else {
			end = min(end, first+left)
		}
		spans[i].Page.eachKey(first, end, func(key Key, _ int) { f.offer(key) })
		left -= end - first
	}
}

// AddTail takes in the keys of a tail. Keys tend to rise, so it starts from the end that is likely the nearer.
func (f *Frontier) AddTail(t *Tail) {
	for i := range t.entries {
		if f.Descending {
			i = len(t.entries) - 1 - i
		}
		if key := t.entries[i].key; f.Range.Holds(key) {
			f.offer(key)
		}
	}
}

// Cut returns the near part of the range, and leaves the frontier with the rest, if there is more. Unless byRest,
// keys of one word stay together.
func (f *Frontier) Cut(byRest bool) (near Range, more bool) {
	f.trim()
	keys, full := f.nearest, f.full
	if near, f.nearest, f.full = f.Range, keys[:0], false; !full {
		return near, false
	}
	edge := keys[f.Wanted-1]
	if !byRest {
		edge.Rest = ""
	}
	switch {
	case f.Descending:
		near.Lo, f.Range.Hi, f.Range.Open, f.Range.short = edge, edge, false, true
	case byRest:
		near.Hi, near.Open, f.Range.Lo = edge, false, Key{edge.Word, edge.Rest + "\x00"}
	case edge.Word == math.MaxInt64:
		return near, false
	default:
		near.Hi, near.Open, f.Range.Lo = edge, true, Key{Word: edge.Word + 1}
	}
	return near, true
}
