package table

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"arcadedb/core/index"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
)

// Version is what one write made of a row.
type Version struct {
	Position int64
	// Row is nil for a deletion. It never changes.
	Row value.Row
	// Fresh means that no layer beneath the tail has the position.
	Fresh bool
	depth uint32 // the number of older versions
	stamp uint64
	// leap is some older version, spaced as in a skew-binary list: an old reader of a much-written row takes few steps.
	older, leap *Version
}

func (v *Version) follow(older *Version) {
	v.Fresh, v.depth, v.older, v.leap = older.Fresh, older.depth+1, older, older
	if far := older.leap; far != nil && far.leap != nil && older.depth-far.depth == far.depth-far.leap.depth {
		v.leap = far.leap
	}
}

// Tail is a layer of rows in memory. Each write adds a version with a stamp, and a reader sees those up to its own
// stamp: a commit number in the shared tail, a statement number in a transaction's. One goroutine writes at a time;
// rows are read without locks.
type Tail struct {
	groups  atomic.Pointer[[]*tailGroup]
	shadows atomic.Int64 // versions that change or delete a row, here or beneath
	end     atomic.Int64 // past every position that has been written
	deletes atomic.Bool  // whether any version has deleted a row
	strain  strain
	bytes   int
	slab    []Version

	mu       sync.Mutex
	log      []*Version
	indexes  map[index.ID]*tailIndex
	kinds    map[value.Name]value.Kind // see EachKind
	surveyed int                       // of the log
}

const pageRows = 64

type tailPage struct {
	versions [pageRows]atomic.Pointer[Version]
	written  atomic.Uint64 // a bit for each that is or was not nil
}

// tailGroup has two levels, so that a transaction of one row allocates little.
type tailGroup struct {
	shelves [(groupWords + shelfPages - 1) / shelfPages]atomic.Pointer[tailShelf]
	shadows atomic.Int64 // versions that are not Fresh
}

const shelfPages = 32

type tailShelf [shelfPages]atomic.Pointer[tailPage]

// tailIndex is brought up to date when it is read, so that writes pay nothing for indexes that nobody reads before
// the next checkpoint, and a new index covers the tail with no further work.
type tailIndex struct {
	index.Tail
	covered  int          // of the log
	gaps     bool         // as in an index.Run
	texts    []*index.Run // in place of the Tail, for a full-text index
	farEnds  []Ends       // of an adjacency index
	surveyed int          // of the log, for farEnds
}

func (t *Tail) group(number int) *tailGroup {
	if groups := t.groups.Load(); groups != nil && number < len(*groups) {
		return (*groups)[number]
	}
	return nil
}

func (t *Tail) groupCount() int {
	if groups := t.groups.Load(); groups != nil {
		return len(*groups)
	}
	return 0
}

// page returns the page of offsets 64*i and on, or nil.
func (g *tailGroup) page(i int) *tailPage {
	if g == nil {
		return nil
	}
	if shelf := g.shelves[i/shelfPages].Load(); shelf != nil {
		return shelf[i%shelfPages].Load()
	}
	return nil
}

func (p *tailPage) visible(i int, stamp uint64) *Version {
	v := p.versions[i].Load()
	for v != nil && v.stamp > stamp {
		if v.leap != nil && v.leap.stamp > stamp {
			v = v.leap
		} else {
			v = v.older
		}
	}
	return v
}

// At returns the newest version of a position up to stamp, or nil.
func (t *Tail) At(position int64, stamp uint64) *Version {
	offset := offsetOf(position)
	if page := t.group(groupOf(position)).page(offset / pageRows); page != nil {
		return page.visible(offset%pageRows, stamp)
	}
	return nil
}

func loadOrNew[T any](p *atomic.Pointer[T]) *T {
	if p.Load() == nil {
		p.Store(new(T))
	}
	return p.Load()
}

func (t *Tail) slot(position int64) (*tailGroup, *atomic.Pointer[Version]) {
	number, offset := groupOf(position), offsetOf(position)
	g := t.group(number)
	if g == nil {
		groups := make([]*tailGroup, max(number+1, t.groupCount()))
		if old := t.groups.Load(); old != nil {
			copy(groups, *old)
		}
		g = &tailGroup{}
		groups[number] = g
		t.groups.Store(&groups)
	}
	page := loadOrNew(&loadOrNew(&g.shelves[offset/pageRows/shelfPages])[offset/pageRows%shelfPages])
	page.written.Store(page.written.Load() | 1<<(offset%pageRows))
	return g, &page.versions[offset%pageRows]
}

// Put adds a version. inserted says that the position had no row before. It returns the bytes that the tail grew by.
func (t *Tail) Put(position int64, row value.Row, inserted bool, stamp uint64) int {
	g, slot := t.slot(position)
	if len(t.slab) == 0 {
		t.slab = make([]Version, min(len(t.log)+1, 128))
	}
	v := &t.slab[0]
	t.slab = t.slab[1:]
	*v = Version{Position: position, Row: row, Fresh: inserted, stamp: stamp}
	if older := slot.Load(); older != nil {
		v.follow(older)
	}
	if !inserted {
		t.shadows.Add(1)
	}
	if row == nil {
		t.deletes.Store(true)
	}
	if !v.Fresh {
		g.shadows.Add(1)
	}
	if slot.Store(v); position >= t.end.Load() {
		t.end.Store(position + 1)
	}
	t.mu.Lock()
	t.log = append(t.log, v)
	t.mu.Unlock()
	size := int(unsafe.Sizeof(*v)) + 16 + row.Size()
	t.bytes += size
	return size
}

// Bytes estimates the tail's memory. Only the writer may call it.
func (t *Tail) Bytes() int { return t.bytes }

// Len returns the number of versions. Only the writer may call it.
func (t *Tail) Len() int { return len(t.log) }

// Truncate takes back the versions after the first n, which no reader may have a stamp to see.
func (t *Tail) Truncate(n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := len(t.log) - 1; i >= n; i-- {
		_, slot := t.slot(t.log[i].Position)
		slot.Store(t.log[i].older)
	}
	t.log, t.surveyed = t.log[:n], min(t.surveyed, n)
	for _, ix := range t.indexes {
		if ix.texts != nil && ix.covered > n {
			ix.texts, ix.covered = nil, 0
		}
		ix.covered, ix.surveyed = min(ix.covered, n), min(ix.surveyed, n)
	}
}

// Changes yields the last version of each position, leaving out rows that were both made and deleted here.
// The tail must have no writer meanwhile.
func (t *Tail) Changes() iter.Seq[*Version] {
	return func(yield func(*Version) bool) {
		rewritten := t.shadows.Load() > 0
		for _, v := range t.log {
			if (v.Row != nil || !v.Fresh) && (!rewritten || t.At(v.Position, Latest) == v) && !yield(v) {
				return
			}
		}
	}
}

// Latest is the stamp that sees every version.
const Latest = ^uint64(0)

// each calls fn with the last version of each position of a group, in rising position.
func (t *Tail) each(number int, fn func(*Version)) {
	g := t.group(number)
	for i := 0; g != nil && i < sizes.GroupRows/pageRows; i++ {
		page := g.page(i)
		for j := 0; page != nil && j < pageRows; j++ {
			if v := page.versions[j].Load(); v != nil {
				fn(v)
			}
		}
	}
}

// find appends the tail's candidates in an index, of any stamp, until dst has more than most.
func (t *Tail) find(dst []index.Hit, spec *index.Spec, keys *index.Range, most int) []index.Hit {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.covering(spec).Find(dst, keys, most)
}

func (t *Tail) indexOf(spec *index.Spec) *tailIndex {
	ix := t.indexes[spec.ID]
	if ix == nil {
		if t.indexes == nil {
			t.indexes = map[index.ID]*tailIndex{}
		}
		ix = &tailIndex{}
		t.indexes[spec.ID] = ix
	}
	return ix
}

// covering returns an index that is up to date. The caller holds t.mu.
func (t *Tail) covering(spec *index.Spec) *tailIndex {
	ix := t.indexOf(spec)
	for _, v := range t.log[ix.covered:] {
		ix.add(spec, v)
	}
	ix.covered = len(t.log)
	return ix
}

func (ix *tailIndex) add(spec *index.Spec, v *Version) {
	var now, before [1]index.Key
	keys, old := spec.AppendKeys(now[:0], v.Row), before[:0]
	if spec.IsAdjacency() {
		if len(keys) > 0 && v.Fresh && v.older == nil {
			ix.Add(keys[0], index.Hit{Position: v.Position, Other: v.Row.Get(spec.OtherEnd()).Word()})
		}
		return
	}
	if ix.gaps = ix.gaps || v.Row != nil && v.Row.Get(spec.Columns[0]).IsNull(); v.older != nil {
		old = spec.AppendKeys(old, v.older.Row)
	}
	for _, key := range keys {
		if _, had := slices.BinarySearchFunc(old, key, index.Key.Compare); !had { // or a row that is updated often would be found as often
			ix.Add(key, index.Hit{Position: v.Position})
		}
	}
}
