// Package json reads JSON and JSONL as a table.
package json

import (
	"regexp"
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/jsonvalue"
	"arcadedb/importer/format/rows"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/source"
)

// Settings say where a file's records are.
type Settings struct {
	rows.Settings
	// Key names the member of the file's one object that has them.
	Key string
	// Lined says that the file is JSONL, so that a single line is a record too.
	Lined bool
}

// Open reads the start of a file.
func Open(file source.File, settings Settings, job *format.Job) format.Table {
	if settings.Key == "" && !settings.Lined {
		settings.Key = wrapper(file, job)
	}
	return rows.Open(file, settings.Settings, job, func(buffer *scan.Buffer) rows.Reading {
		s := jsonvalue.Stream{Buffer: buffer}
		records := s.Under(settings.Key)
		header := readHeader(s)
		reading := rows.Reading{Next: records.Next, NewParser: func() func(*scan.Piece, *rows.Builder) {
			return (&parser{header: header, lined: records.Lined}).parse
		}}
		if header != nil {
			reading.Skipped = 1
		}
		return reading
	})
}

var wrapped = regexp.MustCompile(`^\{\s*"[^"]+"\s*:\s*\[\s*\{`)

// wrapper returns the name in a file that is nothing but {"name": [{…}, …]}, or else "".
func wrapper(file source.File, job *format.Job) (name string) {
	s := jsonvalue.Stream{Buffer: scan.Open(file, job.Memory)}
	defer s.Close()
	if !wrapped.Match(s.Rest) {
		return ""
	}
	only := false
	_ = fault.Try(func() { // the reading that follows meets the same fault, and knows what to do about it
		s.Enter('{')
		name, _ = s.Name()
		s.Pass()
		only = s.Leave('}') && s.Peek("") == 0
	})
	if !only {
		return ""
	}
	return name
}

// readHeader reads the first record if it is an array.
func readHeader(s jsonvalue.Stream) []string {
	if s.Peek("") != '[' {
		return nil
	}
	header := []string{}
	for _, name := range s.Value().List() {
		if name.Text() == "" || slices.Contains(header, name.Text()) {
			s.Fail("where records are arrays the first is the header, and needs a different name in each place, not %s", name.Quoted())
		}
		header = append(header, name.Text())
	}
	return header
}

type parser struct {
	jsonvalue.Decoder
	header []string
	lined  bool
	runs   jsonvalue.Runs
}

func (p *parser) parse(piece *scan.Piece, b *rows.Builder) {
	if p.header != nil {
		p.Each(piece, p.lined, func() { p.readArray(b) }, b.Done)
		return
	}
	set := func(name string) { b.Set(name, p.Value(value.Absent)) }
	p.runs.Columns, p.runs.Layout, p.Runs = b, p.runs.Layout[:0], &p.runs
	p.Each(piece, p.lined, func() { p.Record(&p.runs.Layout, set) }, b.Done)
}

func (p *parser) readArray(b *rows.Builder) {
	n := 0
	p.Items(func() {
		if n == len(p.header) {
			fault.Raise(fault.Import, "the row has more values than the header's %d", n)
		}
		b.Set(p.header[n], p.Value(value.Absent))
		n++
	})
	for _, name := range p.header[n:] {
		b.Set(name, value.Nil)
	}
}
