package index

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"arcadedb/core/column"
	"arcadedb/core/value"
)

// Place is where a vertex's entries are in an adjacency run: Len of them from Lo in a page on, through later pages if need be.
type Place struct {
	Page, Lo int32
	Len      int
}

// directory finds a vertex among a run's keys without a search, for two bits a vertex.
type directory struct {
	shelves []shelf // one for each bucket
	keys    []int32 // of each page
	// continues says that a page's first key is the last of the page before. It has one more, which is false.
	continues []bool
}

type shelf struct {
	base   int64
	blocks []block
}

// block says which of 64 vertices in a row are keys, and where the first of those is.
type block struct {
	present   uint64
	page, key int32
}

// lazyDirectory is made once searching has cost about as much as making it will.
type lazyDirectory struct {
	sought atomic.Int64
	making sync.Mutex
	made   atomic.Pointer[directory]
}

// directoryFor returns nil if the next look-ups should search.
func (r *Run) directoryFor(lookups int) *directory {
	const entriesPerSearch = 64
	lazy := &r.directory
	if lazy.made.Load() == nil {
		if lookups == 1 || lazy.sought.Add(int64(lookups))*entriesPerSearch < int64(r.Len) {
			return nil
		}
		lazy.making.Lock()
		defer lazy.making.Unlock()
		if lazy.made.Load() == nil {
			lazy.made.Store(r.newDirectory())
		}
	}
	if d := lazy.made.Load(); len(d.shelves) > 0 {
		return d
	}
	return nil
}

// newDirectory returns an empty one for keys that lie too far apart.
func (r *Run) newDirectory() *directory {
	d, spare := &directory{continues: make([]bool, len(r.Pages)+1)}, int64(r.Len+1<<10)
	var words []int64
	var s *shelf
	for number, page := range r.Pages {
		chunk := page.words.Chunk()
		words = append(words[:0], make([]int64, chunk.Rows)...)
		chunk.Items.Unpack(words, 0, 0)
		d.keys, d.continues[number] = append(d.keys, int32(len(words))), number > 0 && r.Pages[number-1].Last == page.First
		for key, word := range words {
			if s == nil || value.RID(word^s.base).Bucket() != 0 {
				d.shelves = append(d.shelves, shelf{base: word &^ 63})
				s = &d.shelves[len(d.shelves)-1]
			}
			at := (word - s.base) >> 6
			if missing := at + 1 - int64(len(s.blocks)); missing > 0 {
				if spare -= missing; spare < 0 {
					return &directory{}
				}
				s.blocks = append(s.blocks, make([]block, missing)...)
				s.blocks[at] = block{page: int32(number), key: int32(key)}
			}
			s.blocks[at].present |= 1 << (word & 63)
		}
	}
	return d
}

func (d *directory) shelfOf(vertex int64) shelf {
	for _, s := range d.shelves {
		if value.RID(vertex^s.base).Bucket() == 0 {
			return s
		}
	}
	return shelf{base: vertex}
}

// Locate finds each vertex in an adjacency run.
func (r *Run) Locate(places []Place, vertices []int64) {
	d := r.directoryFor(len(vertices))
	if d == nil {
		r.search(places, vertices)
		return
	}
	places = places[:len(vertices)]
	s, current, keys := d.shelves[0], int32(-1), d.keys
	var ends *column.Packed
	for i, vertex := range vertices {
		if value.RID(vertex^s.base).Bucket() != 0 {
			s = d.shelfOf(vertex)
		}
		at := uint64(vertex-s.base) >> 6
		if at >= uint64(len(s.blocks)) || s.blocks[at].present == 0 {
			places[i] = Place{}
			continue
		}
		// A vertex that is no key is taken for the block's first and then given no entries, which saves a wrong guess of a branch.
		b := &s.blocks[at]
		present := -int(b.present >> (vertex & 63) & 1)
		page, key := b.page, b.key+int32(bits.OnesCount64(b.present&(1<<(vertex&63)-1))&present)
		for key >= keys[page] {
			if key, page = key-keys[page], page+1; d.continues[page] {
				key++
			}
		}
		if page != current {
			current, ends = page, &r.Pages[page].ends.Chunk().Items
		}
		lo, hi := ends.Pair(int(key))
		for next := page + 1; key == keys[page]-1 && d.continues[next]; next++ {
			if hi += r.Pages[next].ends.Chunk().Items.At(0); keys[next] > 1 {
				break
			}
		}
		places[i] = Place{page, int32(lo), int(hi-lo) & present}
	}
}

func (r *Run) search(places []Place, vertices []int64) {
	for i, vertex := range vertices {
		keys, place := Exactly(Key{Word: vertex}), Place{}
		for at := r.firstPage(&keys); at < len(r.Pages) && r.Pages[at].First.Word <= vertex; at++ {
			if first, end := r.Pages[at].findKeys(&keys); first < end {
				lo, hi := r.Pages[at].ends.Chunk().Items.Pair(first)
				if place.Len == 0 {
					place.Page, place.Lo = int32(at), int32(lo)
				}
				place.Len += int(hi - lo)
			}
		}
		places[i] = place
	}
}
