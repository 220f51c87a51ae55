package importer_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/klauspost/compress/gzip"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/exporter"
)

func (b base) export(ctx context.Context, path string, o exporter.Options) (stats exporter.Stats, err error) {
	err = b.Update(b.t.Context(), func(tx *core.Tx) { stats = exporter.Database(ctx, tx, path, o) })
	return stats, err
}

var asParquet = exporter.Options{Format: "parquet"}

// comesBack checks the formats that keep everything.
func (b base) comesBack() {
	b.t.Helper()
	want := b.contents()
	for name, o := range map[string]exporter.Options{"a.jsonl.tgz": {}, "a.jsonl": {}, "folder": asParquet} {
		other, _ := b.copyOf(name, o)
		equal(b.t, other.contents(), want)
	}
}

// copyOf exports a database and imports it into a new one, where every type has another bucket.
func (b base) copyOf(name string, o exporter.Options) (base, exporter.Stats) {
	path, other := filepath.Join(b.t.TempDir(), "new", name), newBase(b.t)
	stats, err := b.export(b.t.Context(), path, o)
	must(b.t, err)
	other.update(func(tx *core.Tx) { tx.DropType(tx.CreateType("Gone", catalog.Document)) })
	report := other.ok(other.database("file://" + path))
	equal(b.t, [3]int64{report.CreatedDocuments, report.CreatedVertices, report.CreatedEdges}, [3]int64{stats.Documents, stats.Vertices, stats.Edges})
	return other, stats
}

// contents spells out the schema and every record exactly, with the property "n" of a record in place of its RID.
func (b base) contents() string {
	var lines []string
	must(b.t, b.Read(func(view *core.View) {
		for t := range view.Catalog().Types() {
			properties, err := json.Marshal(t.Properties)
			must(b.t, err)
			line := fmt.Sprint(t.Name, t.Kind, len(t.Lineage), string(properties))
			for _, ix := range t.Indexes {
				line += fmt.Sprint(ix.Name, ix.Kind, ix.Unique, ix.Properties)
			}
			lines = append(lines, line)
			view.Each(t, func(rids []int64) {
				for _, rid := range rids {
					cells := []string{t.Name}
					for _, field := range view.Row(value.RID(rid)) {
						if field.Name != value.TypeColumn {
							cells = append(cells, field.Name.String()+"="+spell(view, field.Value))
						}
					}
					lines = append(lines, strings.Join(slices.Sorted(slices.Values(cells)), " "))
				}
			})
		}
	}))
	return strings.Join(slices.Sorted(slices.Values(lines)), "\n")
}

func spell(view *core.View, v value.Value) string {
	text := fmt.Sprint(uint8(v.Kind()), ":")
	for _, item := range v.List() {
		text += spell(view, item) + ","
	}
	for _, entry := range v.Map() {
		text += entry.Key + ":" + spell(view, entry.Value) + ","
	}
	switch v.Kind() {
	case value.List, value.Map:
		return text + "."
	case value.Link:
		return text + view.Get(v.RID(), value.NameOf("n")).String()
	}
	return text + v.String()
}

func row(cells map[string]value.Value) (r value.Row) {
	for name, v := range cells {
		r = r.With(value.NameOf(name), v)
	}
	return r
}

func sampleValues() []value.Value {
	parsed := func(v value.Value, _ bool) value.Value { return v }
	values := []value.Value{value.Nil, {}, value.OfBool(true), value.OfInt(int64(math.MinInt64)), value.OfInt(int64(1<<62 + 1)),
		value.OfFloat(1), value.OfFloat(math.Copysign(0, -1)), value.OfFloat(1e300), value.OfFloat(math.Nextafter(0.3, 1)),
		value.OfFloat(math.NaN()), value.OfFloat(math.Inf(-1)), value.OfFloat32(4.1), value.OfFloat32(float32(math.Inf(1))),
		value.OfString(""), value.OfString("NaN"), value.OfString("#1:0"), value.OfString("a\"\\\n\x00 東京 \U0001F600"),
		value.OfText(value.Bytes, "\x00\xff"), value.OfText(value.Bytes, ""), value.OfList(nil), value.OfMap(nil),
		parsed(value.ParseDecimal("1.50")), parsed(value.ParseDecimal("123456789012345678901234567890")),
		parsed(value.ParseTime("0001-01-01")), parsed(value.ParseTime("2031-05-06")), parsed(value.ParseTime("1969-12-31T23:59:59.999")),
		parsed(value.ParseTime("1969-12-31T23:59:59.999999")), parsed(value.ParseTime("2031-05-06T07:08:09.000001-03:30")),
		value.OfMap([]value.Entry{{Key: "p", Value: value.OfMap(nil)}, {Key: "t", Value: value.OfString("Note")}})}
	for kind, numbers := range [][]int64{value.FineDateTime: {-1 << 54, 1}, value.FineZoned: {-1, 999_999_999, -3600}, value.LocalTime: {1},
		value.ZonedTime: {86_399e9, 7201}, value.Duration: {-14, math.MaxInt64, -1, 5}} {
		if numbers != nil {
			values = append(values, parsed(value.OfParts(value.Kind(kind), value.Parts{Numbers: numbers})))
		}
	}
	values = append(values, parsed(value.ParseTime("2031-10-26T02:30+01:00[Europe/Paris]")), value.OfWord(value.Date, 365e9))
	list := value.OfList(slices.Clone(values[2:]))
	return append(values, list, value.OfMap([]value.Entry{{Key: "z", Value: list}, {Key: "a", Value: values[11]}}))
}

func TestEveryValueComesBackInEveryTypeThatTakesIt(t *testing.T) {
	b := newBase(t)
	b.update(func(tx *core.Tx) {
		note := tx.CreateType("Note", catalog.Document)
		for _, name := range value.DataTypeNames() {
			if name != string(value.TypeLink) {
				tx.CreateProperty(note, catalog.Property{Name: name, Type: value.DataType(name)})
				tx.CreateProperty(note, catalog.Property{Name: "of " + name, Type: value.TypeList, Of: value.DataType(name)})
			}
			tx.CreateProperty(note, catalog.Property{Name: "map of " + name, Type: value.TypeMap, Of: value.DataType(name)})
		}
		tx.CreateType("Part", catalog.Document)
		note = tx.Catalog().Named("Note")
		for _, v := range sampleValues() {
			part := value.OfMap([]value.Entry{{Key: "k", Value: v}, {Key: core.EmbeddedType, Value: value.OfString("Part")}})
			cells := map[string]value.Value{"free": v, string(value.TypeEmbedded): part}
			for _, rule := range note.Rules {
				for _, shaped := range []value.Value{v, value.OfList([]value.Value{v}), value.OfMap([]value.Entry{{Key: "k", Value: v}})} {
					if _, fits := rule.Convert(shaped); fits && rule.Type != value.TypeEmbedded {
						cells[rule.Name] = shaped
					}
				}
			}
			tx.Insert(note, row(cells))
		}
	})
	b.comesBack()
}

func TestEveryValueComesBackInAColumnOfItsOwnKind(t *testing.T) {
	b := newBase(t)
	b.update(func(tx *core.Tx) {
		far, _ := value.ParseDecimal("-1e50")
		small, _ := value.ParseDecimal("-0.001")
		byKind := map[value.Kind]*catalog.Type{}
		for i, v := range append(sampleValues(), value.OfWord(value.Date, 4_000_000), value.OfZoned(5, 0), far, small) {
			if byKind[v.Kind()] == nil {
				byKind[v.Kind()] = tx.CreateType(fmt.Sprint("kind/", uint8(v.Kind())), catalog.Document)
			}
			tx.Insert(byKind[v.Kind()], row(map[string]value.Value{"all": v, "@kinds": v, "a.b": v, fmt.Sprint("only", i): v}))
			tx.Insert(byKind[v.Kind()], row(map[string]value.Value{"all": value.Nil, "@kinds": value.Nil}))
			tx.Insert(byKind[v.Kind()], row(map[string]value.Value{"all": value.Nil}))
		}
		tx.CreateType("KIND 2", catalog.Edge) // its file would have another's name
	})
	b.comesBack()
}

func TestAFolderReplacesOnlyAnExportAndOnlyWhenAsked(t *testing.T) {
	b, path, again := newBase(t), filepath.Join(t.TempDir(), "out"), exporter.Options{Format: "parquet", Overwrite: true}
	b.ok(b.documents("a\n1\n"))
	_, err := b.export(t.Context(), path, asParquet)
	must(t, err)
	b.ok(b.documents("a\n2\n"))
	_, err = b.export(t.Context(), path, asParquet)
	mentions(t, err, "already exists")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = b.export(cancelled, path, again)
	equal(t, errors.Is(err, fault.Interrupted), true)
	other := newBase(t)
	other.ok(other.database("file://" + path))
	equal(t, other.records("D"), "a=1")

	stats, err := b.export(t.Context(), path, again)
	must(t, err)
	beside, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	equal(t, fmt.Sprint(stats.Documents, len(beside)), "2 1")
	must(t, os.WriteFile(filepath.Join(path, "notes.txt"), nil, 0o600))
	_, err = b.export(t.Context(), path, again)
	mentions(t, err, "notes.txt")

	must(t, os.Truncate(filepath.Join(path, "D.parquet"), 100))
	_, err = other.database("file://" + path)
	mentions(t, err, "D.parquet", "cut short")
	equal(t, other.records("D"), "a=1")
}

func fillGraph(tx *core.Tx, vertices int) {
	random, initial := rand.New(rand.NewPCG(3, 4)), `it's \ "x"`
	person := tx.CreateType("Person", catalog.Vertex)
	actor, knows := tx.CreateType("Actor", catalog.Vertex, person.ID), tx.CreateType("Knows", catalog.Edge)
	city := tx.CreateType("City", catalog.Vertex)
	n := func(i int) value.Row { return row(map[string]value.Value{"n": value.OfInt(i)}) }
	var all []value.RID
	for i := range vertices {
		all = append(all, tx.Insert([]*catalog.Type{person, actor, city}[i%3], n(i)))
	}
	for i := range 2 * vertices {
		all = append(all, tx.InsertEdge(knows, all[random.IntN(vertices)], all[random.IntN(vertices)], n(vertices+i)))
	}
	for i := 0; i < vertices; i += 7 {
		tx.Delete(all[i])
	}
	tx.SetType(all[2], actor)
	all = slices.DeleteFunc(all, func(rid value.RID) bool { return !tx.Live().Exists(rid) })
	link := func() value.Value { return value.OfLink(all[random.IntN(len(all))]) }
	for i := 0; i < len(all); i += 3 {
		tx.Update(all[i], row(map[string]value.Value{"friend": link(), "more": value.OfList([]value.Value{link(), value.OfInt(i)})}))
	}
	for _, p := range []catalog.Property{{Name: "n", Type: value.TypeInteger, NotNull: true, Min: "0", Max: "1000000"},
		{Name: "friend", Type: value.TypeLink, ReadOnly: true},
		{Name: "late", Type: value.TypeString, Mandatory: true, Default: &initial, Regexp: ".*"}} {
		tx.CreateProperty(person, catalog.Property{Name: p.Name, Type: p.Type})
		tx.Redeclare(person, p.Name, p) // as in an export of ArcadeDB's, whose records may be older than their rules
	}
	tx.CreateIndex(tx.Catalog().Named("Person"), catalog.IndexDef{Kind: catalog.Hash, Unique: true, Properties: []string{"n"}})
	tx.CreateIndex(tx.Catalog().Named("Actor"), catalog.IndexDef{Name: "mine", Kind: catalog.Ordered, Properties: []string{"friend", "n"}})
}

func TestAGraphComesBackWithItsSchemaAndLinks(t *testing.T) {
	b := newBase(t)
	b.update(func(tx *core.Tx) { fillGraph(tx, 3*sizes.Batch) })
	b.comesBack()

	part, stats := b.copyOf("a.jsonl.tgz", exporter.Options{Include: []string{"Person", "Knows"}, Exclude: []string{"Actor"}})
	equal(t, part.records("Actor")+part.records("City"), "")
	must(t, b.Read(func(view *core.View) {
		count := func(name string) int64 { return view.Count(view.Catalog().Named(name)) }
		equal(t, [2]int64{stats.Vertices, stats.Edges + stats.SkippedEdges}, [2]int64{count("Person") - count("Actor"), count("Knows")})
	}))
}

func TestAnExportAppearsWholeOrNotAtAll(t *testing.T) {
	b, path := newBase(t), write(t, "precious")
	b.ok(b.documents("a\n" + repeat(100, strings.Repeat("x", 50_000)+"{n}\n"))) // more than one piece holds
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := b.export(t.Context(), path, exporter.Options{})
	mentions(t, err, "already exists")
	_, err = b.export(cancelled, path, exporter.Options{Overwrite: true})
	equal(t, errors.Is(err, fault.Interrupted), true)
	_, err = b.export(t.Context(), path, exporter.Options{Overwrite: true, Include: []string{"d"}})
	mentions(t, err, `did you mean "D"`)
	files, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	text, err := os.ReadFile(path)
	must(t, err)
	equal(t, fmt.Sprint(len(files), string(text)), "1precious")

	_, err = b.export(t.Context(), path, exporter.Options{Overwrite: true})
	must(t, err)
	text, err = os.ReadFile(path)
	must(t, err)
	unpacked, err := gzip.NewReader(strings.NewReader(string(text)))
	must(t, err)
	unpacked.Multistream(false)
	text, err = io.ReadAll(unpacked)
	must(t, err)
	equal(t, strings.Count(string(text), "\n"), 103)
}

const foreignHeader = `{"t":"info","c":{"exporterVersion":1}}
{"t":"schema","c":{"types":{"A":{"type":"v","parents":["V"]},"E":{"type":"e"},"V":{"type":"v","properties":{` +
	`"n":{"type":"INTEGER"},"d":{"type":"DATE"},"t":{"type":"DATETIME","default":"sysdate()"},"m":{"type":"MAP","of":"LINK"},` +
	`"f":{"type":"FLOAT[]"}},"indexes":{"V_0_1":{"type":"HASH","properties":["n"],"unique":true},` +
	`"A_0_2":{"type":"HASH","properties":["n"],"unique":true},"V_0_3":{"type":"LSM_VECTOR","properties":["f"]}}}}}}
`

func TestWhatArcadeDBWrites(t *testing.T) {
	b := newBase(t)
	report := b.ok(b.database(write(t, foreignHeader+
		`{"t":"v","c":{"p":{"n":1,"d":18263,"m":{"to":"#9:4","gone":"#9:5"},"f":[2.1,"NaN"]},"r":"#9:7","t":"V","o":["#2:0"],"i":[]}}
{"t":"v","c":{"p":{"n":2,"d":1577919600000,"t":1577934245678,"e":{"p":{"x":1},"t":"A"}},"r":"#9:4","t":"V"}}
{"t":"e","c":{"p":{},"r":"#7:-1","t":"E","i":"#9:4","o":"#9:7"}}`)))
	equal(t, b.records("E"), "(n=1 d=2020-01-02 m={to: #2:1, gone: #-1:-1} f=[2.1, NaN])->"+
		"(n=2 d=2020-01-02 t=2020-01-02T03:04:05.678 e={x: 1, @type: A})")
	equal(t, b.keyOf("V"), "V[n] INTEGER HASH true")
	mentions(t, report.Warnings, "sysdate()", "LSM_VECTOR", "not in the export")
}

func TestAFaultyRecordFailsOrIsSkippedWithItsEdges(t *testing.T) {
	for properties, message := range map[string]string{`{"n":"north"}`: "does not fit V.n", `{"n":2`: "not valid JSON",
		`{"x":1,"x":2}`: `"x" twice`, `{"x":"` + "\xff" + `"}`: "not valid UTF-8", `{"":1}`: "name of a property",
		`{"x":` + strings.Repeat("[", 600) + strings.Repeat("]", 600) + "}": "nest"} {
		b, path := newBase(t), write(t, foreignHeader+`{"t":"v","c":{"p":{"n":1},"r":"#1:0","t":"V"}}
{"t":"v","c":{"p":`+properties+`,"r":"#1:1","t":"V"}}
{"t":"e","c":{"p":{},"r":"#2:0","t":"E","i":"#1:1","o":"#1:0"}}
{"t":"e","c":{"p":{},"r":"#2:1","t":"E","i":"#1:0","o":"#1:0"}}
`)
		_, err := b.database(path)
		mentions(t, err, "line 4", message)
		report := b.ok(b.database(path, "onRowError", "skip"))
		equal(t, [3]int64{report.Errors, report.SkippedEdges, report.ParsedRecords()}, [3]int64{1, 1, 6})
		equal(t, b.records("E"), "(n=1)->(n=1)")
	}
}

func TestSharedExportOfAnOlderArcadeDB(t *testing.T) {
	b := newBase(t)
	report := b.ok(b.database(shared(t, "formats/arcadedb-export/arcadedb-export.jsonl.tgz")))
	equal(t, [2]int64{report.CreatedVertices, report.CreatedEdges}, [2]int64{500, 10_000})
	equal(t, b.keyOf("Friend"), "Friend[id] INTEGER LSM_TREE true")
}
