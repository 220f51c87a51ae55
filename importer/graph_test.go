package importer_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer"
)

var origin, target = importer.End{Type: "V", Column: "a", Property: "id"}, importer.End{Type: "V", Column: "b", Property: "id"}

func (b base) keyOf(typeName string) (described string) {
	must(b.t, b.Read(func(view *core.View) {
		t := view.Catalog().Named(typeName)
		for _, ix := range t.AllIndexes {
			described += fmt.Sprint(ix.Name, " ", t.Rule(ix.Spec.Columns[0]).Type, " ", ix.Kind, " ", ix.Unique)
		}
	}))
	return described
}

func TestAKeyIsDeclaredAndUnique(t *testing.T) {
	b := newBase(t)
	for _, rows := range []int{3, manyRows} { // through the log, and straight to chunks
		_, err := b.vertices("id,x\n"+repeat(rows, "k{n},\"\n\"\n")+"k2,\n", "V", "id")
		mentions(t, err, fmt.Sprint("data.csv line ", 2*rows+2, ":"), `id="k2"`, "line 4 has it")
		equal(t, errors.Is(err, fault.DuplicateKey), true)
	}
	_, err := b.vertices("id,x\n1,1\n,2\n", "V", "id")
	mentions(t, err, "line 3", `column "id"`, "empty")
	_, err = b.vertices("id,x\n", "V", "idd")
	mentions(t, err, `did you mean "id"`)

	equal(t, b.ok(b.vertices("ID,x\n1,a\n2,b\n1,c\n", "V", "id", "onRowError", "skip")).Errors, 1)
	equal(t, b.keyOf("V"), "V[id] LONG HASH true")
	_, err = b.vertices("id\n3\n2\n", "V", "id")
	mentions(t, err, "line 3", "id=2")
	equal(t, b.ok(b.vertices("id,x\n2,d\n3,e\n3,f\n", "V", "id", "onRowError", "skip")).Errors, 2)
	equal(t, b.records("V"), `id=1 x="a"; id=2 x="b"; id=3 x="e"`)
}

func TestMissingEnds(t *testing.T) {
	b := newBase(t)
	b.ok(b.vertices("id\n1\n2\n", "V", "id"))
	_, err := b.edges("a,b\n1,2\n2,9\n8,1\n", origin, target, "error")
	mentions(t, err, "line 3", `column "b"`, "no V has id=9", "on_missing")
	_, err = b.edges("a,b\n1,\n", origin, target, "create")
	mentions(t, err, "line 2", "empty")
	_, err = b.edges("a,b\n", origin, target, "ignore")
	mentions(t, err, "on_missing must be")

	report := b.ok(b.edges("a,w,b\n1,5,2\n2,6,9\nx,7,1\n,8,1\n002,9,1\n", origin, target, "skip"))
	equal(t, b.records("E"), "(id=1)->(id=2) w=5; (id=2)->(id=1) w=9")
	equal(t, [3]int64{report.SkippedEdges, report.Errors, report.ParsedRecords()}, [3]int64{3, 0, 6})
	mentions(t, report.Warnings, "missing end: 3")
}

// The keys are dense, sparse, text, and integers that turn out late to be text. A few are stored, so that the index
// is asked at first; the model says which vertices are created, and in what order.
func TestCreatedEndsAgainstAModel(t *testing.T) {
	for name, c := range map[string]struct {
		key    func(n int) string
		stored int
		last   string
	}{
		"dense":  {func(n int) string { return fmt.Sprint(n) }, 500, "1"},
		"sparse": {func(n int) string { return fmt.Sprint(int64(n-900) * 1e12) }, 500, "1"},
		"text":   {func(n int) string { return fmt.Sprint("key ", n) }, 500, "1"},
		"late":   {func(n int) string { return fmt.Sprint(n) }, 0, "007"},
	} {
		t.Run(name, func(t *testing.T) {
			b, random, seen := newBase(t), rand.New(rand.NewPCG(1, 2)), map[string]bool{}
			var stored, file, vertices, edges []string
			shown := func(key string) string {
				text := "id=" + key
				if name == "text" || name == "late" {
					text = fmt.Sprintf("id=%q", key)
				}
				if !seen[key] {
					seen[key], vertices = true, append(vertices, text)
				}
				return text
			}
			for n := range c.stored {
				stored = append(stored, c.key(3*n))
				shown(stored[n])
			}
			for n := range manyRows + 1 {
				from, to := c.key(n/5), c.key(random.IntN(manyRows/4))
				if n == manyRows {
					to = c.last
				}
				file, edges = append(file, from+","+to), append(edges, "("+shown(from)+")->("+shown(to)+")")
			}
			b.ok(b.vertices("id\n"+strings.Join(stored, "\n"), "V", "id"))
			report := b.ok(b.edges("a,b\n"+strings.Join(file, "\n"), origin, target, "create"))
			equal(t, b.records("V"), strings.Join(vertices, "; "))
			equal(t, b.records("E"), strings.Join(edges, "; "))
			equal(t, [2]int64{report.CreatedVertices, report.ParsedRecords()}, [2]int64{int64(len(vertices) - c.stored), manyRows + 2})
			mentions(t, b.keyOf("V"), "HASH true")
		})
	}
}

func TestEndsOfDifferentTypes(t *testing.T) {
	b := newBase(t)
	b.ok(b.vertices("code\n7\nx\n", "Text", "")) // not declared, and not indexed
	number, text := importer.End{Type: "Number", Column: "n"}, importer.End{Type: "Text", Column: "code"}
	b.ok(b.edges("n,code\n7,7\n", number, text, "create"))
	b.ok(b.edges("n\n7\n", number, importer.End{Type: "Text", Column: "n", Property: "code"}, "error"))
	equal(t, b.records("E"), `(n=7)->(code="7"); (n=7)->(code="7")`)
	equal(t, b.keyOf("Number")+", "+b.keyOf("Text"), "Number[n] LONG HASH true, Text[code] STRING HASH true")

	b.declare("Number", catalog.Vertex, catalog.Property{Name: "must", Type: value.TypeLong})
	b.update(func(tx *core.Tx) {
		tx.Redeclare(tx.Catalog().Named("Number"), "must", catalog.Property{Name: "must", Type: value.TypeLong, Mandatory: true})
	})
	_, err := b.edges("n,code\n7,x\n8,x\n", number, text, "create")
	mentions(t, err, "line 3", "mandatory")
}

func TestImportDatabaseBuildsAGraphFromTwoFiles(t *testing.T) {
	b := newBase(t)
	graph := []string{"vertexType", "Stop", "typeIdProperty", "id", "edgeType", "Link", "edgeFromField", "src", "edgeToField", "dst"}
	report := b.ok(b.database("", append(graph, "vertices", "file://"+write(t, "8;quay\nk9;mill\n5000000000;ford\nk9;dam\n"),
		"verticesHeader", "id;name", "edges", write(t, "src,dst\n8,5000000000\n8,3\n"), "commitEvery", "2", "wal", "false")...))
	equal(t, b.records("Link"), `(id="8" name="quay")->(id="5000000000" name="ford")`)
	equal(t, value.OfMap(report.Entries()[:7]).String(), "{parsedRecords: 7, createdDocuments: 0, createdVertices: 4, "+
		"createdEdges: 1, skippedRecords: 1, skippedEdges: 1, errors: 0}")
	_, err := b.database(write(t, "src,dst\n8,k9\n"), graph...)
	mentions(t, err, "line 2", `more than one Stop has id="k9"`)
}
