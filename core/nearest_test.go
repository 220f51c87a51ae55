package core

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/core/vector"
)

const testDimensions = 40

var embedding = value.NameOf("embedding")

// space is a type with a vector index, and what it should hold.
type space struct {
	*testing.T
	db       *DB
	random   *rand.Rand
	settings *vector.Settings
	vectors  map[value.RID][]float32
}

func newSpace(t *testing.T, options Options, settings vector.Settings) *space {
	db, err := Create(t.TempDir(), options)
	must(t, err)
	db.SetSync(false)
	settings.Dimensions = testDimensions
	s := &space{t, db, rand.New(rand.NewPCG(5, 6)), settings.Complete(), map[value.RID][]float32{}}
	t.Cleanup(func() { must(t, s.db.Close()) })
	update(t, db, func(tx *Tx) {
		tx.CreateIndex(tx.CreateType("P", catalog.Document),
			catalog.IndexDef{Name: "near", Kind: catalog.Vector, Properties: []string{"embedding"}, Vector: &settings})
	})
	return s
}

// point returns a vector in one of twenty clusters.
func (s *space) point() []float32 {
	centre, v := rand.New(rand.NewPCG(s.random.Uint64N(20), 0)), make([]float32, testDimensions)
	for i := range v {
		v[i] = float32(centre.NormFloat64() + s.random.NormFloat64()/2)
	}
	return v
}

func withVector(v []float32) value.Row { return value.Row{{Name: embedding, Value: value.OfFloats(v)}} }

func (s *space) insert(tx *Tx, n int, point func() []float32) {
	for range n {
		v := point()
		s.vectors[tx.Insert(tx.Catalog().Named("P"), withVector(v))] = v
	}
}

func (s *space) rids() []value.RID { return slices.Sorted(maps.Keys(s.vectors)) }

// churn deletes a tenth of the records, moves a tenth, and updates a tenth without moving them.
func (s *space) churn(tx *Tx) {
	for _, rid := range s.rids() {
		switch s.random.IntN(10) {
		case 0:
			tx.Delete(rid)
			delete(s.vectors, rid)
		case 1:
			s.vectors[rid] = s.point()
			tx.Update(rid, withVector(s.vectors[rid]))
		case 2:
			tx.Update(rid, cell(noteName, 1))
		}
	}
}

func (s *space) verify(view *View, when string) {
	s.Helper()
	const k, queries = 10, 4
	found, all := 0, s.rids()
	for _, every := range []int{0, 1, 2, 50} {
		q := VectorQuery{Index: view.Catalog().Index("near"), Type: view.Catalog().Named("P"), K: k, EfSearch: 40}
		allowed := all
		if every > 0 {
			allowed = slices.DeleteFunc(slices.Clone(all), func(rid value.RID) bool { return int(rid)%every != 0 })
			q.Among = allowed
		}
		for range queries {
			query := s.point()
			q.Vector = value.OfFloats(query)
			measure, hits := s.settings.DistanceFrom(query), view.Nearest(context.Background(), q)
			var exact []float32
			for _, rid := range allowed {
				exact = append(exact, measure(s.vectors[rid]))
			}
			if slices.Sort(exact); len(hits) != k || !slices.IsSortedFunc(hits, func(a, b vector.Hit) int { return cmp.Compare(a.Distance, b.Distance) }) {
				s.Fatalf("%s: want %d hits in order, got %v", when, k, hits)
			}
			for i, hit := range hits {
				if !slices.Contains(allowed, hit.RID) || hit.Distance != measure(s.vectors[hit.RID]) || slices.Contains(hits[:i], hit) {
					s.Fatalf("%s: %v is stale, repeated or filtered out", when, hit)
				} else if hit.Distance <= exact[k-1] {
					found++
				}
			}
		}
	}
	if recall := float64(found) / (4 * k * queries); recall < 0.95 {
		s.Errorf("%s: the recall is %.3f", when, recall)
	}
}

func (s *space) verifyStored(when string) {
	s.Helper()
	must(s, s.db.Read(func(view *View) {
		s.verify(view, when)
		view.Check(context.Background())
	}))
}

func TestNearestFollowsChanges(t *testing.T) {
	for name, c := range map[string]struct {
		options  Options
		settings vector.Settings
	}{
		"cosine":       {Options{}, vector.Settings{Quantization: "INT8"}},
		"product":      {Options{}, vector.Settings{Similarity: vector.DotProduct}},
		"small memory": {Options{MemoryLimit: 16 << 20}, vector.Settings{Similarity: vector.Euclidean, Quantization: "INT8", MaxConnections: 512}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSpace(t, c.options, c.settings)
			update(t, s.db, func(tx *Tx) { s.insert(tx, 700+2*sizes.LinkedNodes, s.point) })
			must(t, s.db.Checkpoint())
			s.verifyStored("after the first checkpoint")
			for range 2 {
				must(t, s.db.Read(func(snapshot *View) {
					before := *s
					before.vectors = maps.Clone(s.vectors)
					update(t, s.db, func(tx *Tx) {
						s.churn(tx)
						s.insert(tx, 100, s.point)
						s.verify(tx.View(), "inside the transaction")
					})
					killed := crash(t, s.db)
					must(t, s.db.Checkpoint())
					before.verify(snapshot, "in an older snapshot")
					must(t, killed.Read(func(view *View) { s.verify(view, "after a crash") }))
					must(t, killed.Close())
				}))
				must(t, s.db.Close())
				var err error
				s.db, err = Open(s.db.path, c.options)
				must(t, err)
				s.verifyStored("after reopening")
			}
		})
	}
}

func TestNearestAmongEqualVectors(t *testing.T) {
	s := newSpace(t, Options{}, vector.Settings{Quantization: "INT8"})
	var few [][]float32
	for range 30 {
		few = append(few, s.point())
	}
	update(t, s.db, func(tx *Tx) {
		s.insert(tx, 700+sizes.LinkedNodes, func() []float32 { return few[s.random.IntN(len(few))] })
		s.insert(tx, 300, s.point)
		tx.RebuildIndex("near")
	})
	s.verifyStored("with many copies")
}

func TestBadVectorsAreRefused(t *testing.T) {
	s := newSpace(t, Options{}, vector.Settings{})
	update(t, s.db, func(tx *Tx) { s.insert(tx, 1, s.point) })
	for _, bad := range [][]float32{s.point()[1:], append(s.point()[1:], float32(math.NaN())), append(s.point()[1:], math.MaxFloat32)} {
		for route, write := range map[string]func(tx *Tx){
			"insert": func(tx *Tx) { tx.Insert(tx.Catalog().Named("P"), withVector(bad)) },
			"update": func(tx *Tx) { tx.Update(s.rids()[0], withVector(bad)) },
		} {
			if err := s.db.Update(context.Background(), write); !errors.Is(err, fault.Validation) {
				t.Errorf("%s of %v gave %v", route, bad, err)
			}
		}
	}
}
