package importer_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/sizes"
	"arcadedb/importer"
)

// model is what loading rows by key should leave: the keys in order of first appearance, each with a number.
type model struct {
	order   []string
	numbers map[string]int
}

func (m *model) load(mode, key string, n int) (created bool) {
	_, known := m.numbers[key]
	if !known {
		m.order = append(m.order, key)
	}
	if !known || mode != "skip" {
		m.numbers[key] = n
	}
	return !known
}

func (m *model) String() string {
	lines := make([]string, len(m.order))
	for i, key := range m.order {
		lines[i] = fmt.Sprint(key, " n=", m.numbers[key])
	}
	return strings.Join(lines, "; ")
}

// The files repeat their own keys and each other's, and are large and small, so every way of finding a key is taken.
func TestLoadingAgainAgreesWithAModel(t *testing.T) {
	const many = 3*sizes.BulkRows + 1000
	end := func(column string) importer.End { return importer.End{Type: "V", Column: column, Property: "id"} }
	for _, mode := range []string{"skip", "update", "replace"} {
		for _, every := range []int{0, many / 3} {
			b, random := newBaseWith(t, core.Options{Threads: 3, MemoryLimit: 32 << 20}), rand.New(rand.NewPCG(1, 2))
			records, edges := &model{numbers: map[string]int{}}, &model{numbers: map[string]int{}}
			for _, rows := range []int{many, 5, many} {
				text, newRecords, newEdges := []byte("id,b,n\n"), 0, 0
				for range rows {
					id, other, n := random.IntN(many)>>(random.IntN(2)*20), random.IntN(600), random.IntN(3)
					text = fmt.Appendf(text, "%d,%d,%d\n", id, other, n)
					if records.load(mode, fmt.Sprint("id=", id), n) {
						newRecords++
					}
					if edges.load(mode, fmt.Sprintf("(id=%d)->(id=%d)", id, other), n) {
						newEdges++
					}
				}
				path, common := write(t, string(text)), []string{"onExisting", mode, "commitEvery", fmt.Sprint(every), "propertiesInclude", "n"}
				b.update(func(tx *core.Tx) {
					o := importer.ParseOptions(settings(common...))
					report := importer.Vertices(t.Context(), tx, path, "R", "id", o)
					report.Add(importer.Edges(t.Context(), tx, path, "E", end("id"), end("b"), "create", o))
					equal(t, report.CreatedVertices-report.ImpliedVertices, int64(newRecords))
					equal(t, report.CreatedEdges, int64(newEdges))
					equal(t, report.ParsedRecords(), int64(2*rows+2))
				})
				equal(t, b.records("R"), records.String())
				equal(t, b.records("E"), edges.String())
			}
		}
	}
}
