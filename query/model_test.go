package query

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"arcadedb/core/value"
)

// model is a random graph in plain Go, and the statements that make the same graph in a database.
// Sub extends A, and F extends E.
type model struct {
	*rand.Rand
	vertices, edges []*record
	history         []func(*fixture)
	lastID          int
}

type record struct {
	types      []string // its own first
	properties map[string]value.Value
	from, to   *record
}

func (r *record) is(name string) bool { return name == "" || slices.Contains(r.types, name) }

func (r *record) get(name string) value.Value {
	if r == nil {
		return value.Nil
	}
	return r.properties[name].OrNull()
}

const modelSchema = `
CREATE VERTEX TYPE A; CREATE VERTEX TYPE B; CREATE VERTEX TYPE Sub EXTENDS A;
CREATE EDGE TYPE E; CREATE EDGE TYPE F EXTENDS E; CREATE EDGE TYPE G;
CREATE PROPERTY A.id LONG; CREATE PROPERTY A.i LONG; CREATE PROPERTY A.f DOUBLE; CREATE PROPERTY A.s STRING;
CREATE PROPERTY B.id LONG; CREATE PROPERTY B.i LONG; CREATE PROPERTY B.s STRING;
CREATE PROPERTY E.i LONG; CREATE PROPERTY E.f FLOAT`

const modelIndexes = `
CREATE INDEX ON A (id) UNIQUE; CREATE INDEX ON A (f) NOTUNIQUE; CREATE INDEX ON A (s, i) NOTUNIQUE;
CREATE INDEX ON B (id) UNIQUE_HASH; CREATE INDEX ON B (i) NOTUNIQUE_HASH; CREATE INDEX ON B (s) NOTUNIQUE;
CREATE INDEX ON E (i, f) NOTUNIQUE; CREATE INDEX ON E (f) NOTUNIQUE`

var (
	vertexTypes = [][]string{{"A"}, {"A"}, {"B"}, {"Sub", "A"}}
	edgeTypes   = [][]string{{"E"}, {"E"}, {"G"}, {"F", "E"}}
)

func pick[T any](m *model, items ...T) T { return items[m.IntN(len(items))] }

func (m *model) oneIn(n int) bool { return m.IntN(n) == 0 }

// value returns something for a property. Floats are halves, so that their sums are exact in any order.
func (m *model) value(property string) value.Value {
	switch property {
	case "id":
		return value.OfInt(m.IntN(m.lastID + 1))
	case "run":
		return value.OfInt(m.IntN(m.lastID+1) / 50)
	case "i":
		return value.OfInt(m.IntN(12) - 3)
	case "f":
		if m.oneIn(25) {
			return value.OfFloat(pick(m, math.NaN(), math.Copysign(0, -1), math.Inf(1)))
		}
		return value.OfFloat(float64(m.IntN(16)-4) / 2)
	case "s":
		return value.OfString(pick(m, "", "a", "ab", "a long common start 1", "a long common start 2", "2", "é"))
	}
	return pick(m, m.value("i"), m.value("f"), m.value("s"), value.OfBool(m.oneIn(2)))
}

func (m *model) run(language, text string, args ...value.Value) {
	m.history = append(m.history, func(f *fixture) { f.rows(language, text, args...) })
}

// newRecord leaves a property in gaps null or absent one time in so many.
func (m *model) newRecord(types []string, gaps int) (*record, value.Value) {
	m.lastID++
	entries := []value.Entry{{Key: "id", Value: value.OfInt(m.lastID)}, {Key: "run", Value: value.OfInt(m.lastID / 50)}}
	for _, name := range []string{"i", "f", "s", "mixed"} {
		if !m.oneIn(gaps) {
			entries = append(entries, value.Entry{Key: name, Value: m.value(name)})
		} else if m.oneIn(2) {
			entries = append(entries, value.Entry{Key: name, Value: value.Nil})
		}
	}
	r := &record{types: types, properties: map[string]value.Value{}}
	for _, entry := range entries {
		r.properties[entry.Key] = entry.Value
	}
	return r, value.OfMap(entries)
}

func (m *model) grow(vertices, edges int) {
	gaps := pick(m, 3, 8, 1000) // kernels take other paths where nothing is null
	for range vertices {
		v, content := m.newRecord(pick(m, vertexTypes...), gaps)
		m.vertices = append(m.vertices, v)
		m.run("sql", "CREATE VERTEX "+v.types[0]+" CONTENT ?", content)
	}
	for i := range edges {
		e, content := m.newRecord(pick(m, edgeTypes...), gaps)
		e.from, e.to = pick(m, m.vertices...), pick(m, m.vertices...)
		if i > 0 && m.oneIn(8) { // parallel edges, cycles of two, and loops
			last := m.edges[len(m.edges)-1]
			e.from, e.to = pick(m, last.from, last.to), pick(m, last.from, last.to)
		}
		m.edges = append(m.edges, e)
		m.run("sql", fmt.Sprintf("CREATE EDGE %s FROM (SELECT FROM %s WHERE id = ?) TO (SELECT FROM %s WHERE id = ?) CONTENT ?",
			e.types[0], e.from.types[0], e.to.types[0]), e.from.get("id"), e.to.get("id"), content)
	}
}

func (m *model) change() {
	r := pick(m, pick(m, m.vertices, m.edges)...)
	switch id, name := r.get("id"), pick(m, "i", "f", "s", "mixed"); {
	case m.oneIn(4):
		gone := func(other *record) bool { return other == r || other.from == r || other.to == r }
		m.vertices, m.edges = slices.DeleteFunc(m.vertices, gone), slices.DeleteFunc(m.edges, gone)
		m.run("sql", "DELETE FROM "+r.types[0]+" WHERE id = ?", id)
	case r.from == nil && m.oneIn(2):
		r.types = pick(m, []string{"A"}, []string{"B"}, []string{"Sub", "A"})
		m.run("cypher", "MATCH (v {id: $0}) REMOVE v:A:B:Sub SET v:"+r.types[0], id)
	default:
		r.properties[name] = pick(m, m.value(name), value.Nil)
		m.run("sql", "UPDATE "+r.types[0]+" SET "+name+" = ? WHERE id = ?", r.get(name), id)
	}
}

// newModel returns a graph of which part is checkpointed, part only committed, and part in an open transaction.
func newModel(seed uint64) *model {
	m := &model{Rand: rand.New(rand.NewPCG(seed, 1))}
	for round, size := range []int{300, 40, 20} {
		m.history = append(m.history, (*fixture).Begin)
		m.grow(size, size*3/2)
		for range m.IntN(40) {
			m.change()
		}
		m.history = append(m.history, func(f *fixture) {
			if round < 2 {
				must(f.t, f.Commit())
			}
			if round == 0 {
				must(f.t, f.DB().Checkpoint())
			}
		})
	}
	return m
}
