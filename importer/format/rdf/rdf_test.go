package rdf

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"arcadedb/core/fault"
	"arcadedb/core/memory"
	"arcadedb/importer/format"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/source"
)

type collector struct{ found []statement }

func (*collector) Prepare(*format.Batch) {}

func (c *collector) Store(b *format.Batch) {
	for _, reject := range b.Rejects {
		panic(reject.Cause)
	}
	for row := range b.Rows {
		cell := func(i int) string { return b.Columns[i].At(row).Text() }
		c.found = append(c.found, statement{cell(0), cell(1), cell(2), cell(3)})
	}
}

func read(t *testing.T, text []byte, syntax Syntax, base string) ([]statement, error) {
	file, sink := source.File{Path: path.Join(t.TempDir(), "data")}, &collector{}
	if err := os.WriteFile(file.Path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	job := &format.Job{Context: t.Context(), Threads: 1, Memory: &pipeline.Memory{Budget: memory.NewBudget(1 << 30)},
		NewSink: func() format.Sink { return sink }}
	settings := Settings{Syntax: syntax, Base: base}
	settings.MaxCellBytes = 1 << 20
	err := fault.Try(func() { Open(file, settings, job).Read(job, make([]format.Column, 4)) })
	return sink.found, err
}

// canonical names each blank node by what surrounds it, so that isomorphic graphs come out the same.
func canonical(graph []statement) (lines []string) {
	colours := map[string]uint64{}
	show := func(term string) string {
		if strings.HasPrefix(term, "_:") {
			return fmt.Sprint("_:", colours[term])
		}
		return term
	}
	for range 8 {
		next := map[string]uint64{}
		lines = nil
		for _, s := range graph {
			line := show(s.subject) + " " + s.predicate + " " + show(s.object)
			next[s.subject] += xxh3.HashString("from " + line)
			next[s.object] += xxh3.HashString("to " + line)
			lines = append(lines, line)
		}
		colours = next
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func unpack(t *testing.T, suite string) map[string][]byte {
	packed, err := os.Open("../../../../shared/formats/rdf/" + suite + ".tar.gz")
	if err != nil {
		t.Skip("the W3C suites are not beside the repository")
	}
	defer func() { _ = packed.Close() }()
	unzipped, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	files, archive := map[string][]byte{}, tar.NewReader(unzipped)
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		files[path.Base(header.Name)], _ = io.ReadAll(archive)
	}
	return files
}

func TestW3CSuites(t *testing.T) {
	for suite, syntax := range map[string]Syntax{"rdf-n-triples": Triples, "rdf-n-quads": Quads, "rdf-turtle": Turtle} {
		files := unpack(t, suite)
		var cases []struct{ Name, Type, Action, Result string }
		if err := json.Unmarshal(files["index.json"], &cases); err != nil || len(cases) < 70 {
			t.Fatal(suite, len(cases), err)
		}
		for _, c := range cases {
			base := "https://w3c.github.io/rdf-tests/rdf/rdf11/" + suite + "/" + c.Action
			got, err := read(t, files[c.Action], syntax, base)
			if (err != nil) != strings.Contains(c.Type, "Negative") || err != nil && fault.From(err).Kind == fault.Internal {
				t.Errorf("%s %s: %v", c.Type, c.Name, err)
			}
			if guessed, _ := read(t, files[c.Action], Unknown, base); err == nil && !slices.Equal(canonical(got), canonical(guessed)) {
				t.Errorf("%s is misread when its syntax is not given", c.Name)
			}
			if c.Result == "" {
				continue
			}
			if want, _ := read(t, files[c.Result], Triples, ""); !slices.Equal(canonical(got), canonical(want)) {
				t.Errorf("%s:\ngot  %q\nwant %q", c.Name, got, want)
			}
		}
	}
}

func FuzzStatements(f *testing.F) {
	f.Add([]byte("@prefix : <a:> . :s :p [ :q (1 2.5e3 true) ], '''x'''@en-GB ; a <../o> ."))
	f.Add([]byte("_:b <a:p> \"\\u00e9\"^^<a:t> <a:g> . # c\r\n"))
	f.Add([]byte("\v\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, syntax := range []Syntax{Unknown, Quads, Turtle} {
			if _, err := read(t, text, syntax, "a://b/c"); err != nil && fault.From(err).Kind == fault.Internal {
				t.Fatal(err)
			}
		}
	})
}
