package table

import (
	"iter"
	"maps"
	"slices"
	"sync"

	"arcadedb/core/column"
	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/store"
	"arcadedb/core/value"
	"arcadedb/core/wire"
)

// Frozen is an immutable layer of rows in chunks, with its index runs. The nil Frozen is empty.
type Frozen struct {
	groups  []group
	runs    map[index.ID][]*index.Run // oldest first
	live    int
	shadows bool // whether any group has a shadow

	adjacencyStrain, segmentStrain strain

	reversing sync.Mutex
	reversed  []*index.Run // see Runs
	surveying sync.Once
	kinds     map[value.Name]value.Kind // see EachKind
	farEnds   [2]lazyEnds               // of each side
}

type group struct {
	segments []*segment // oldest first
	shadow   bitmap     // the rows of lower layers that this one replaces or deletes
	carried  bitmap     // those of them that it has only copied, with a segment whose other rows changed
}

func (g *group) written() bitmap { return g.shadow.minus(g.carried) }

var noGroup group

func (f *Frozen) group(number int) *group {
	if number < len(f.groups) {
		return &f.groups[number]
	}
	return &noGroup
}

// end returns a position past those of all the rows.
func (f *Frozen) end() (end int64) {
	for number := len(f.groups) - 1; number >= 0 && end == 0; number-- {
		for _, s := range f.groups[number].segments {
			end = max(end, int64(number)<<sizes.GroupShift+int64(s.hi))
		}
	}
	return end
}

// editGroup returns a group of a Frozen that is still being made.
func (f *Frozen) editGroup(number int) *group {
	if missing := number + 1 - len(f.groups); missing > 0 {
		f.groups = append(f.groups, make([]group, missing)...)
	}
	return &f.groups[number]
}

func (f *Frozen) addSegment(number int, s *segment) {
	g := f.editGroup(number)
	g.segments = append(slices.Clip(g.segments), s)
	f.live += s.live
}

func (f *Frozen) clone() *Frozen {
	c := &Frozen{runs: map[index.ID][]*index.Run{}}
	if f != nil {
		c.groups, c.live, c.shadows = slices.Clone(f.groups), f.live, f.shadows
		maps.Copy(c.runs, f.runs)
	}
	return c
}

// Stack returns one layer that reads as upper does on top of lower. It writes nothing.
func Stack(lower, upper *Frozen) *Frozen {
	if upper == nil {
		return lower
	}
	f := lower.clone()
	for number, above := range upper.groups {
		if above.shadow != nil {
			g := f.editGroup(number)
			below := g.segments
			written := g.written().union(above.written())
			g.segments, g.shadow, f.shadows = nil, g.shadow.union(above.shadow), true
			g.carried = g.shadow.minus(written)
			for _, s := range below {
				f.live -= s.live
				if s = s.without(above.shadow); s.live > 0 {
					f.addSegment(number, s)
				}
			}
		}
		for _, s := range above.segments {
			f.addSegment(number, s)
		}
	}
	for id, runs := range upper.runs {
		f.runs[id] = slices.Concat(f.runs[id], runs)
	}
	return f
}

// WithRun returns the layer with one run in place of those it has for an index. The run may cover lower layers too.
func (f *Frozen) WithRun(id index.ID, run *index.Run) *Frozen {
	c := f.clone()
	c.runs[id] = []*index.Run{run}
	return c
}

func (f *Frozen) entries(id index.ID) (n int) {
	for _, run := range f.runs[id] {
		n += run.Len
	}
	return n
}

// Shadowed yields the positions of lower layers that this one replaces or deletes.
func (f *Frozen) Shadowed() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for number := 0; f != nil && number < len(f.groups); number++ {
			for offset := range f.groups[number].written().offsets() {
				if !yield(int64(number)<<sizes.GroupShift + int64(offset)) {
					return
				}
			}
		}
	}
}

// Mark calls mark with each of the layer's chunks.
func (f *Frozen) Mark(mark func(*store.Ref)) {
	if f == nil {
		return
	}
	for _, g := range f.groups {
		for _, s := range g.segments {
			for _, c := range s.columns {
				mark(c.ref)
			}
		}
	}
	for _, runs := range f.runs {
		for _, run := range runs {
			run.Mark(mark)
		}
	}
}

// Append appends a bottom layer's form in the manifest: its segments by group, then its runs by index.
func (f *Frozen) Append(dst []byte) []byte {
	if f == nil {
		f = &Frozen{}
	}
	dst = wire.AppendInt(dst, len(f.groups))
	for _, g := range f.groups {
		dst = wire.AppendInt(dst, len(g.segments))
		for _, s := range g.segments {
			dst = wire.AppendInt(wire.AppendInt(wire.AppendInt(dst, s.lo), s.hi), s.bytes)
			dst = wire.AppendInt(s.dead.append(s.stored.append(dst)), len(s.columns))
			for _, c := range s.columns {
				dst = c.stats.Append(c.ref.Append(wire.AppendText(dst, c.name.String())))
			}
		}
	}
	dst = wire.AppendInt(dst, len(f.runs))
	for _, id := range slices.Sorted(maps.Keys(f.runs)) {
		dst = wire.AppendInt(wire.AppendInt(dst, id), len(f.runs[id]))
		for _, run := range f.runs[id] {
			dst = run.Append(dst)
		}
	}
	return dst
}

// ReadFrozen decodes what Frozen.Append wrote.
func ReadFrozen(r *wire.Reader, chunks *store.Store) *Frozen {
	f := &Frozen{runs: map[index.ID][]*index.Run{}}
	for number := range r.Count() {
		for range r.Count() {
			s := &segment{lo: int(r.Int()), hi: int(r.Int()), bytes: int(r.Int()), stored: readBitmap(r), dead: readBitmap(r)}
			for range r.Count() {
				s.columns = append(s.columns, segmentColumn{
					name: value.NameOf(wire.Text(r.Bytes())), ref: chunks.ReadRef(r),
					stats: column.ReadStats(r),
				})
			}
			f.addSegment(number, s.derive())
		}
	}
	for range r.Count() {
		id := index.ID(r.Int())
		for range r.Count() {
			f.runs[id] = append(f.runs[id], index.ReadRun(r, chunks))
		}
	}
	return f
}

// Shadows reports whether the layer replaces or deletes a position of those beneath it.
func (f *Frozen) Shadows(position int64) bool {
	return f != nil && f.group(groupOf(position)).shadow.has(offsetOf(position)) && !f.Carries(position)
}

// Carries reports whether the layer has an unchanged copy of a position of those beneath it.
func (f *Frozen) Carries(position int64) bool {
	return f != nil && f.group(groupOf(position)).carried.has(offsetOf(position))
}

// Deleting returns a layer that also deletes the rows with some RIDs. It changes f, which is nil or came from here.
func (f *Frozen) Deleting(rids []int64) *Frozen {
	if f == nil {
		f = f.clone()
	}
	f.shadow(rids)
	return f
}

func (f *Frozen) shadow(rids []int64) {
	for _, rid := range rids {
		position := value.RID(rid).Position()
		f.editGroup(groupOf(position)).shadow.add(offsetOf(position))
		f.shadows = true
	}
}
