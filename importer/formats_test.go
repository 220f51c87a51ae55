package importer_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"arcadedb/core"
	"arcadedb/core/catalog"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/importer"
)

func named(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func counters(r *importer.Report) string {
	return fmt.Sprintf("d%d v%d e%d skipped%d+%d errors%d", r.CreatedDocuments, r.CreatedVertices, r.CreatedEdges,
		r.SkippedRecords, r.SkippedEdges, r.Errors)
}

const (
	apocNode = `{"type":"node","id":"{n}","labels":["P"],"properties":{"n":{n}}}` + "\n"
	apocEdge = `{"id":"{n}","type":"relationship","label":"K","start":{"id":"{n}"},"end":{"id":"1"}}` + "\n"
)

func TestFormatsAreRecognisedAndMapped(t *testing.T) {
	for _, c := range []struct{ name, content, typeName, want string }{
		{"lines", "# top\n" + `{"a":1,"b":{"c":[1.5,null]}}` + "\r\n\r\n" + `{"a":123456789012345678901,"\u00e9":"\ud83d\ude00\n"}`,
			"Document", `a=1 b={c: [1.5, null]}; a=123456789012345678901 é="😀\n"`},
		{"array", "[\n {\"a\": true},\n {\n\"a\": \"]\"}\n]", "Document", `a=true; a="]"`},
		{"arrays", "[\"a\",\"b\"]\n[1,\"x\"]\n[2]\n", "Document", `a=1 b="x"; a=2 b=null`},
		{"array of arrays", `[["a"],[1],[2]]`, "Document", `a=1; a=2`},
		{"wrapped", `{"users":[{"a":1},{"a":2}]}`, "Document", `a=1; a=2`},
		{"object", `{"users":[{"a":1}],"n":1}`, "Document", `users=[{a: 1}] n=1`},
		{"id and label", `{"id":1,"label":"x"}`, "Document", `id=1 label="x"`},
		{"empty array", "[]", "Document", ""},
		{"xml", `<!DOCTYPE l [<!ENTITY e "x&amp;y">]><l><i n="1" z="007"><t>&e;</t><t><![CDATA[<]]></t></i><!-- c --><i n="2.5"><m k="v">w</m></i></l>`,
			"Document", `n=1.0 z="007" t=[x&y, <]; n=2.5 m={k: v, text: w}`},
		{"latin-1", "<?xml version='1.0' encoding='ISO-8859-1'?><l><i>\xe9</i></l>", "Document", `i="é"`},
		{"quads", "<a:s>  <a:p> \"x\"@en <a:g> .\r\n<a:s> <a:p> _:b\r\n", "Relationship",
			`(id="a:s")->(id="\"x\"@en") label="a:p" graph="a:g"; (id="a:s")->(id="_:b") label="a:p"`},
		{"turtle", "@prefix : <a:> .\n:s :p :o ;\n :q 'x', 'a:o' .", "Relationship",
			`(id="a:s")->(id="a:o") label="a:p"; (id="a:s")->(id="x") label="a:q"; (id="a:s")->(id="\"a:o\"") label="a:q"`},
		{"graphml", `<graphml><key id="w" for="edge" attr.type="int"><default>3</default></key><graph><edge source="a" target="b"/>` +
			`<node id="a"><graph><node id="b"/></graph></node></graph></graphml>`, "Relationship", `(id="a")->(id="b") w=3`},
		{"graphson", `{"id":1,"label":"P","outE":{"K":[{"id":3,"inV":1,"properties":{"w":{"@type":"g:Double","@value":1}}}]},` +
			`"properties":{"m":[{"id":1,"value":1},{"id":2,"value":2}]}}`, "K", `(m=[1, 2] id=1)->(m=[1, 2] id=1) w=1.0`},
		{"neo4j", `{"type":"node","id":"7","labels":["B","A"],"properties":{"id":"own"}}`, "A", `id="own"`},
		{"orientdb", `{"info":{"exporter-version":12},"schema":{"classes":[{"name":"V","cluster-ids":[9]},{"name":"E"},{"name":"OUser"}]},` +
			`"records":[{"@rid":"#5:0","@class":"OUser"},,{"@rid":"#9:0","@class":"V","out_":["#9:0"],"d":82800000,"@fieldTypes":"out_=g,d=a"}]}`,
			"E", `(d=1970-01-02)->(d=1970-01-02)`},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBase(t)
			b.ok(b.database(named(t, "data", c.content)))
			equal(t, b.records(c.typeName), c.want)
		})
	}
}

func TestABadRecordIsLocatedOrSkipped(t *testing.T) {
	for _, c := range []struct{ name, content, message, skipping string }{
		{"a.jsonl", "{\"a\":1}\n\n{\"a\":\n{\"a\":3}\n", "line 3: this is not valid JSON", "d2 v0 e0 skipped0+0 errors1"},
		{"b.jsonl", "{\"a\"\n{\"a\":1}\n", "line 1", "d1 v0 e0 skipped0+0 errors1"},
		{"c.jsonl", "{\"a\":1}\n{\"a\":1,\"a\":2}\n", `line 2: the record has "a" twice`, "d1 v0 e0 skipped0+0 errors1"},
		{"d.jsonl", "{}\n{\"a\":" + strings.Repeat("[", 100_000) + "\n", "line 2: a value is nested", "d1 v0 e0 skipped0+0 errors1"},
		{"a.json", "[{\"a\":1},\n7]", "line 2", "d1 v0 e0 skipped0+0 errors1"},
		{"a.xml", "<l>\n<i>1</i>\n<i>&x;</i>\n<i><a></b></i></l>", "line 3", "d1 v0 e0 skipped0+0 errors2"},
		{"a.nt", "<a:s> <a:p> <a:o> .\n<a:s> <a:p> .\n", "line 2", "d0 v2 e1 skipped0+0 errors1"},
		{"a.ttl", "<a:s> <a:p>\n x:y .\n<a:s> <a:p> <a:o> .", `line 2: the prefix "x"`, "d0 v2 e1 skipped0+0 errors1"},
		{"a.graphml", "<graphml><key id='n' attr.type='int'/><graph><node id='a'/>\n<node id='b'><data key='n'>x</data></node>" +
			"<edge source='a' target='b'/></graph></graphml>", "line 2", "d0 v1 e0 skipped0+1 errors1"},
		{"apoc", repeat(2, apocNode) + repeat(1, apocNode), "line 3: the id 1 is taken", "d0 v2 e0 skipped0+0 errors1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, path := newBase(t), named(t, c.name, c.content)
			_, err := b.database(path)
			mentions(t, err, c.name, c.message)
			equal(t, counters(b.ok(b.database(path, "onRowError", "skip"))), c.skipping)
		})
	}
}

func TestADamagedFileFailsEvenWhenSkipping(t *testing.T) {
	for content, message := range map[string]string{
		`[{"a":1},{"a":2}`:                   "cut short",
		"<l><i>1</i><i>2":                    "cut short",
		"{\n\"a\":1\n}\n{\n\"a\":[\n}\n{\n}": "line 4",
		"<l><i>1</i>":                        "cut short",
		"{\"a\":\"\xff\"}\n":                 "line 1: the text is not valid UTF-8",
	} {
		_, err := newBase(t).database(named(t, "data", content), "onRowError", "skip")
		mentions(t, err, message)
	}
}

func TestEntitiesAreBoundedAndNeverFetched(t *testing.T) {
	definitions := `<!ENTITY e0 "ha">`
	for i := range 12 {
		definitions += fmt.Sprintf(`<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	_, err := newBase(t).database(named(t, "a.xml", "<!DOCTYPE l ["+definitions+"]><l><i>&e12;</i></l>"))
	mentions(t, err, "too much text")
	other := named(t, "other.txt", "text")
	_, err = newBase(t).database(named(t, "a.xml", `<!DOCTYPE l [<!ENTITY e SYSTEM "file://`+other+`">]><l><i>&e;</i></l>`))
	mentions(t, err, "never fetched")
}

func TestLateNamesAndKindsCount(t *testing.T) {
	const n = 30 * sizes.Batch
	b := newBase(t)
	b.ok(b.database(named(t, "a.jsonl", repeat(n, "{\"a\":{n}}\n")+`{"late":1}`), "documentType", "J"))
	equal(t, b.records("J"), repeat(n, "a={n}; ")+"late=1")
	b.ok(b.database(named(t, "a.xml", "<l>"+repeat(n, "<i a='{n}'/>")+"<i a='x'/></l>"), "documentType", "X"))
	equal(t, b.records("X"), repeat(n, `a="{n}"; `)+`a="x"`)
	_, err := b.database(named(t, "a.json", "["+repeat(n, "{\"a\":{n}},\n")+"x]"))
	mentions(t, err, fmt.Sprint("line ", n+1))
}

func TestEdgesMayComeBeforeTheirVertices(t *testing.T) {
	const n = 40_000
	path := named(t, "apoc", repeat(n, apocEdge)+repeat(n, apocNode))
	for _, options := range []core.Options{{Threads: 3}, {Threads: 1, MemoryLimit: 32 << 20}} { // too little to hold them
		b := newBaseWith(t, options)
		equal(t, counters(b.ok(b.database(path))), "d0 v40000 e40000 skipped0+0 errors0")
		equal(t, b.records("K")+"; ", repeat(n, "(n={n} id={n})->(n=1 id=1); "))
	}
}

func TestLimitsAndSkipsHoldForEveryReader(t *testing.T) {
	array, triples := named(t, "a.json", "["+repeat(9, `{"a":{n}},`)+"{}]"), named(t, "a.nt", repeat(9, "<a:s> <a:p> <a:{n}> .\n"))
	b := newBase(t)
	equal(t, b.ok(b.database(array, "parsingLimitBytes", "20")).CreatedDocuments, 2)
	equal(t, b.ok(b.database(array, "parsingLimitEntries", "3")).CreatedDocuments, 3)
	equal(t, counters(b.ok(b.database(triples, "documentsSkipEntries", "2"))), "d0 v8 e7 skipped2+0 errors0")
	equal(t, counters(b.ok(b.database(triples))), "d0 v2 e9 skipped0+0 errors0")
	equal(t, b.ok(b.database(named(t, "apoc", repeat(9, apocNode)), "parsingLimitEntries", "4")).CreatedVertices, 4)
	_, err := b.database(named(t, "apoc", repeat(9, apocNode)), "propertiesInclude", "n")
	mentions(t, err, "propertiesInclude does not apply")
}

func TestMappingMergesVerticesAndKeepsEdgesDistinct(t *testing.T) {
	const person = `"@cat":"v","@type":"P","@id":"id","@idType":"long","@strategy":"merge"`
	mapping := `{"staff":[{` + person + `,"x":"@ignore","boss":{"@cat":"e","@type":"Under","@cardinality":"no-duplicates",` +
		`"@in":{` + person + `,"id":"<../boss>"}}}]}`
	path := named(t, "a.json", `{"n":3,"staff":[{"id":1,"boss":"2","x":0},`+"\n"+`{"id":3,"boss":"none"},{"id":2,"name":"b"}]}`)
	b := newBase(t)
	_, err := b.database(path, "mapping", mapping)
	mentions(t, err, "line 2", "none")
	equal(t, counters(b.ok(b.database(path, "mapping", mapping, "onRowError", "skip"))), "d0 v2 e1 skipped0+0 errors1")
	equal(t, counters(b.ok(b.database(path, "mapping", mapping, "onRowError", "skip"))), "d0 v0 e0 skipped1+0 errors1")
	equal(t, b.records("Under"), `(id=1)->(id=2 name="b")`)
	_, err = b.database(path, "mapping", `{"staff":[{"@typ":"P"}]}`)
	mentions(t, err, `did you mean "@type"`)
	_, err = b.database(path, "mapping", `{"stuff":[]}`)
	mentions(t, err, "staff")
}

func TestRecordsAndLinesSurviveTheCutsBetweenPieces(t *testing.T) {
	const n = 12 * sizes.Batch
	for name, c := range map[string]struct{ top, record, bad, bottom string }{
		"a.json":    {"[", "{\"a\":\r\n\"}é\\\"{n}\"},\r\n", "7", "]"},
		"a.jsonl":   {"", "{\"a\":\"é{n}\"}\r\n\r\n", "7", ""},
		"a.xml":     {"<l>", "<i a='>é'>\r\n<!-- <i> --><b>{n}</b></i>\r\n", "<i>&</i>", "</l>"},
		"a.ttl":     {"PREFIX : <a:> ", ":s :p '''é. \r\n{n}''' . # it's. \r\n", "x:y :p :o .", ""},
		"a.graphml": {"<graphml><graph>", "<node id='é{n}'>\r\n</node>\r\n", "<node/>", "</graph></graphml>"},
		"apoc":      {`{"nodes":{`, `"{n}":` + "\r\n" + apocNode + ",", `"x":{}`, "}}"},
	} {
		b := newBase(t)
		r := b.ok(b.database(named(t, name, c.top+repeat(n, c.record)+c.bad+c.bottom), "onRowError", "skip"))
		equal(t, cmp.Or(r.CreatedEdges, r.CreatedVertices, r.CreatedDocuments), n)
		equal(t, r.Errors, 1)
		mentions(t, r.Warnings, fmt.Sprintf("%s line %d:", name, 2*n+1))
	}
}

// Records that are laid out alike are read in runs. The same records, with spaces that make each unlike the last, are not.
func TestJSONRecordsInRunsLoadAsTheyDoSingly(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	odd := []string{"null", "-0", "-0.0", "0", "007", "1.", "1e3", "2.5", "3", "-3", "-", "3000000000", "-2147483648", "1234567890123456",
		"12345678901234567", "0.1234567890123456", "NaN", "-Infinity", "true", `"12"`, `"a\u00e9"`, `"open`, "[1,", "[1,\n2]", `{"k":[1]}`, ""}
	for _, layout := range [][3]string{{"", "\n", ""}, {"", "\r\n\r\n", ""}, {"[", ",\n", "]"}} {
		for _, declared := range []bool{false, true} {
			var alike, unlike []string
			for i := range 3000 {
				cells := []string{fmt.Sprint(i - 99), fmt.Sprint(float64(i-500) / 8), fmt.Sprint(i, ".1"), fmt.Sprintf(`"t%d"`, i)}
				if cell := odd[random.IntN(len(odd))]; i > 9 && random.IntN(20) == 0 && (layout[0] == "" || !strings.ContainsAny(cell, `"[`)) {
					cells[random.IntN(len(cells))] = cell
				}
				record := fmt.Sprintf(`"i":%s,"x": %s,"a_name_of_more_than_16_bytes":%s,"t":%s}`, cells[0], cells[1], cells[2], cells[3])
				alike, unlike = append(alike, "{"+record), append(unlike, "{"+strings.Repeat(" ", i%2)+record)
			}
			load := func(records []string) string {
				b := newBase(t)
				if declared {
					b.declare("D", catalog.Document, catalog.Property{Name: "i", Type: value.TypeInteger},
						catalog.Property{Name: "x", Type: value.TypeDouble}, catalog.Property{Name: "a_name_of_more_than_16_bytes", Type: value.TypeFloat})
				}
				path := named(t, "data.json", layout[0]+strings.Join(records, layout[1])+layout[2])
				report, err := b.load(func(tx *core.Tx) *importer.Report {
					return importer.Documents(t.Context(), tx, path, "D", importer.ParseOptions(settings("onRowError", "skip")))
				})
				must(t, err)
				return strings.ReplaceAll(fmt.Sprint(*report), path, "") + b.records("D")
			}
			got := load(alike)
			equal(t, got, load(unlike))
			mentions(t, got, `t="t2999"`, "not valid JSON")
		}
	}
}
