package importer_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/importer"
)

// fuzzFormat requires that any text is loaded or refused, and never meets a bug.
func fuzzFormat(f *testing.F, options []string, seeds ...string) {
	db, err := core.Create(f.TempDir(), core.Options{Threads: 2})
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = db.Close() })
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "data")
	f.Fuzz(func(t *testing.T, text []byte) {
		must(t, os.WriteFile(path, text, 0o600))
		tx := db.Begin()
		defer tx.Rollback()
		err := tx.Run(t.Context(), func() { importer.Database(t.Context(), tx, path, settings(append(options, "onRowError", "skip")...)) })
		if errors.Is(err, fault.Internal) {
			t.Fatal(err)
		}
	})
}

func FuzzJSON(f *testing.F) {
	fuzzFormat(f, []string{"fileType", "json"}, "{\"a\":1}\n{\"b\":[{}]}\r\n", `[["a","b"],[1,2]]`, `{"k":[{"a":"]"},{}]}`)
}

func FuzzMapping(f *testing.F) {
	fuzzFormat(f, []string{"fileType", "json", "mapping",
		`{"*":[{"@cat":"v","@type":"<t>","@id":"id","e":[{"@cat":"e","@in":"to","to":{"@cat":"v","@id":"id"}}]}]}`},
		`{"k":[{"t":"T","id":1,"e":[{"to":{"id":2}}]}],"o":{"t":"U"}}`)
}

func FuzzXML(f *testing.F) {
	fuzzFormat(f, []string{"fileType", "xml"},
		`<?xml version="1.0"?><!DOCTYPE l [<!ENTITY e "&#65;">]><l><!-- c --><i a='1' x:b="&e;"><c><![CDATA[<]]></c><c/>t</i></l>`)
}

func FuzzGraphML(f *testing.F) {
	fuzzFormat(f, []string{"fileType", "graphml"}, `<graphml><key id="k" attr.type="int"><default>1</default></key><graph>`+
		`<node id="a" labels=":A:B"><data key="k">2</data><graph><node id="b"/></graph></node><edge source="a" target="b"/></graph></graphml>`)
}

func FuzzGraphSON(f *testing.F) {
	fuzzFormat(f, []string{"fileType", "graphson"}, `{"@class":"c","id":["java.lang.Long",1],"label":"P","outE":{"K":[{"inV":1}]},`+
		`"properties":{"m":[{"value":{"@type":"g:Map","@value":[1,2]}}]}}`)
}

func FuzzNeo4j(f *testing.F) {
	fuzzFormat(f, []string{"fileType", "neo4j"}, repeat(1, apocNode+apocEdge),
		`{"nodes":{"1":`+repeat(1, apocNode)+`},"rels":[`+repeat(1, apocEdge)+`]}`)
}

func FuzzOrientDB(f *testing.F) {
	fuzzFormat(f, []string{"fileType", "orientdb"}, `{"schema":{"classes":[{"name":"V","cluster-ids":[9]},{"name":"P","super-class":"V",`+
		`"properties":[{"name":"n","type":"LONG"}]}]},"records":[{"@rid":"#9:0","@class":"P","out_K":["#9:0"],"l":"#9:0","@fieldTypes":"l=x"}],`+
		`"indexes":[{"type":"UNIQUE","definition":{"stream":{"className":"P","field":"n"}}}]}`)
}
