package vector

import (
	"context"
	"slices"
	"sync"

	"arcadedb/core/fault"
	"arcadedb/core/progress"
	"arcadedb/core/task"
)

// linker is one thread's share of linking a graph.
type linker struct {
	walker
	chosen  [][]candidate // by layer
	crowded []candidate
}

// link connects the nodes from one on, to each other and to those before.
func (n *nodes) link(ctx context.Context, from, threads int) {
	highest := int32(from)
	for id := highest; int(id) < n.count; id++ {
		n.header(n.at(id)).upper = int32(len(n.upper))
		n.upper = append(n.upper, make([]int32, levelOf(id)*n.upperInts())...)
		if levelOf(id) > levelOf(highest) {
			highest = id
		}
	}
	locks, linkers := make([]sync.Mutex, n.count), make([]*linker, max(threads, 1))
	for i := range linkers {
		linkers[i] = &linker{walker: walker{nodes: n, locks: locks}}
	}
	// The highest goes first, so that the entry stands still while the threads run.
	if n.entry != unlinked {
		linkers[0].insert(highest)
	}
	if n.entry == unlinked || levelOf(highest) > levelOf(n.entry) {
		n.entry = highest
	}
	stage := progress.Begin(ctx, "indexing", "vectors", int64(n.count-from))
	task.Each(threads, n.count-from, func(worker, i int) {
		stage.Advance(1)
		if fault.Check(ctx.Err()); from+i != int(highest) {
			linkers[worker].insert(int32(from + i))
		}
	})
}

// insert gives a node all its own links before any leads to it, so that no walk meets a dead end.
func (k *linker) insert(id int32) {
	top := min(levelOf(id), levelOf(k.entry))
	k.target = k.at(id)
	k.descend(top)
	for len(k.chosen) <= top {
		k.chosen = append(k.chosen, nil)
	}
	for level := top; level >= 0; level-- {
		k.explore(level, max(k.BeamWidth, k.degree/2))
		k.chosen[level] = k.spread(append(k.chosen[level][:0], k.beam...), k.degree/2)
		k.links(id, level).set(k.chosen[level])
	}
	for level, chosen := range k.chosen[:top+1] {
		for _, c := range chosen {
			k.connect(c.id, candidate{c.distance, id}, level)
		}
	}
}

func (l links) set(to []candidate) {
	l[0] = int32(len(to))
	for i, c := range to {
		l[1+i] = c.id
	}
}

// spread keeps, in place, the nearest candidates that lie in different directions: those that are no nearer to one
// already kept than to the node itself. Of many equal vectors it keeps one, or they would link only to each other.
func (k *linker) spread(nearestFirst []candidate, most int) []candidate {
	kept := nearestFirst[:0]
	for _, c := range nearestFirst {
		node := k.at(c.id)
		if !slices.ContainsFunc(kept, func(known candidate) bool {
			other := k.at(known.id)
			return k.distance(node, other) < c.distance || k.header(node).hash == k.header(other).hash
		}) {
			if kept = append(kept, c); len(kept) == most {
				break
			}
		}
	}
	return kept
}

func (k *linker) connect(from int32, to candidate, level int) {
	k.locks[from].Lock()
	defer k.locks[from].Unlock()
	l := k.links(from, level)
	if int(l[0]) < len(l)-1 {
		l[0]++
		l[l[0]] = to.id
		return
	}
	k.crowded = append(k.crowded[:0], to)
	for _, id := range l.ids() {
		k.crowded = append(k.crowded, candidate{k.distance(k.at(from), k.at(id)), id})
	}
	slices.SortFunc(k.crowded, nearer)
	l.set(k.spread(k.crowded, len(l)-1))
}
