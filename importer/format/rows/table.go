// Package rows makes a table of a file whose records name their own cells, as those of JSON and XML do.
//
// The header is taken from the first records. If a later one has a new name, or changes the kind of a column of texts,
// the rest of the file is read only to learn from it, and Read asks to be called again with the new header.
package rows

import (
	"slices"

	"arcadedb/core/chrono"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/source"
)

// Settings hold for any format.
type Settings struct {
	TimePattern              *chrono.Pattern // tried before ISO 8601
	MaxCellBytes, MaxColumns int
	// Skip is how many records at the top to leave out.
	Skip int
	// Thorough takes the header from all records, for a caller who names columns or cannot start again.
	Thorough bool
	// Names is the header of a format that always has the same.
	Names []string
	// NoComments says that a first line which starts with # is a record.
	NoComments bool
}

// Reading is one way through a file.
type Reading = scan.Reading[*Builder]

// Table implements format.Table.
type Table struct {
	file     source.File
	settings Settings
	start    func(*scan.Buffer) Reading
	names    []string
	found    map[string]shapes
}

// Open reads the start of a file. start is called for each reading of it.
func Open(file source.File, settings Settings, job *format.Job, start func(*scan.Buffer) Reading) *Table {
	const sampleBytes = source.BlockBytes / 2
	t := &Table{file: file, settings: settings, start: start, found: map[string]shapes{}}
	for _, name := range settings.Names {
		t.names, t.found[name] = append(t.names, name), 0
	}
	if t.names != nil {
		return t
	}
	buffer := scan.Open(file, job.Memory)
	defer buffer.Close()
	reading, sampled := start(buffer), 0
	next := reading.Next
	reading.Next = func(p *scan.Piece) bool {
		if sampled >= sampleBytes && !settings.Thorough || !next(p) {
			return false
		}
		sampled += len(p.Text)
		return true
	}
	reading.Run(job, func() (*Builder, func(*scan.Piece), func(*scan.Piece)) {
		b := NewBuilder(&t.settings, job.Memory)
		return b, func(*scan.Piece) { b.Clear() }, func(*scan.Piece) { t.learn(b) }
	})
	if len(t.names) == 0 && sampled > 0 { // without a column, nobody would ask for the records or their faults
		t.names, t.found["value"] = []string{"value"}, 0
	}
	return t
}

// Header implements format.Table.
func (t *Table) Header() []string { return t.names }

func (t *Table) learn(b *Builder) {
	for _, f := range b.fields {
		known, ok := t.found[f.heading]
		if !ok {
			t.names = append(t.names, f.heading)
		}
		t.found[f.heading] = known | f.found
	}
}

// kinds returns the kind of each column's texts. Keys of one number have one kind.
func (t *Table) kinds(columns []format.Column) (kinds []value.Kind) {
	for i, c := range columns {
		found := t.found[t.names[i]]
		for j := 0; c.Key != 0 && j < len(columns); j++ {
			if columns[j].Key == c.Key {
				found |= t.found[t.names[j]]
			}
		}
		if c.Key != 0 && found.kind() != value.Int {
			found = words
		}
		kinds = append(kinds, found.kind())
	}
	return kinds
}

// Read implements format.Table.
func (t *Table) Read(job *format.Job, columns []format.Column) bool {
	open := scan.Open
	if t.settings.NoComments {
		open = scan.OpenWhole
	}
	buffer := open(t.file, job.Memory)
	defer buffer.Close()
	reading, headings, kinds := t.start(buffer), t.names, t.kinds(columns)
	job.Skipped += reading.Skipped
	void, skip := false, t.settings.Skip
	if skip > 0 { // so that a batch knows, before it is prepared, whether it is among the first
		reading.Serial = true
	}
	reading.Run(job, func() (*Builder, func(*scan.Piece), func(*scan.Piece)) {
		b, sink := NewBuilder(&t.settings, job.Memory), job.NewSink()
		for i, c := range columns {
			b.add(headings[i], c).kind = kinds[i]
		}
		var batch *format.Batch
		prepare := func(p *scan.Piece) {
			if batch = b.Batch(p.FirstLine); t.settings.Skip > 0 {
				dropped := dropFirst(batch, skip)
				skip, job.Skipped = skip-dropped, job.Skipped+int64(dropped)
			}
			sink.Prepare(batch)
		}
		return b, prepare, func(*scan.Piece) {
			t.learn(b)
			if void = void || len(t.names) > len(columns) || !slices.Equal(kinds, t.kinds(columns)); !void {
				sink.Store(batch)
			}
			b.Clear()
		}
	})
	return !void
}

// dropFirst removes up to n records, good or bad, and returns how many.
func dropFirst(b *format.Batch, n int) (dropped int) {
	var good []int
	for ; dropped < n && len(good) < b.Rows+len(b.Rejects); dropped++ {
		if len(b.Rejects) > 0 && (len(good) == b.Rows || b.Rejects[0].Line < b.Lines[len(good)]) {
			b.Rejects = b.Rejects[1:]
		} else {
			good = append(good, len(good))
		}
	}
	b.Drop(good)
	return dropped
}
