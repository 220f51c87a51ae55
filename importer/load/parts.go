package load

import (
	"slices"

	"arcadedb/core/column"
	"arcadedb/importer/format"
)

// Part is one file of a table.
type Part struct {
	Path string
	format.Table
}

// Parts is a table in several files. They may order their columns differently, and lack some.
type Parts []Part

// Header implements format.Table.
func (p Parts) Header() []string {
	header, _ := p.union()
	return header
}

// union returns the names of all columns, and where each part's are among them.
func (p Parts) union() (header []string, places [][]int) {
	for _, part := range p {
		own, earlier := part.Header(), len(header)
		at := make([]int, len(own))
		for i, name := range own {
			at[i] = findName(header[:earlier], name)
			if at[i] < 0 || findName(own, header[at[i]]) != i { // two names of one part may differ only in case
				at[i], header = len(header), append(header, name)
			}
		}
		places = append(places, at)
	}
	return header, places
}

// Read implements format.Table.
func (p Parts) Read(job *format.Job, columns []format.Column) bool {
	return p.readEach(job, columns, new(string))
}

// readEach keeps path at the file being read. It reads them all even if one asks to be read again, for their types.
func (p Parts) readEach(job *format.Job, columns []format.Column, path *string) bool {
	_, places := p.union()
	newSink, done := job.NewSink, true
	defer func() { job.NewSink = newSink }()
	for i, part := range p {
		if len(places[i]) == 0 {
			continue
		}
		own := make([]format.Column, len(places[i]))
		var read []int
		for j, at := range places[i] {
			if own[j] = columns[at]; !own[j].Omit {
				read = append(read, at)
			}
		}
		job.NewSink = func() format.Sink { return &alignedSink{Sink: newSink(), columns: columns, read: read} }
		if !done {
			job.NewSink = func() format.Sink { return discard{} }
		}
		*path = part.Path
		done = part.Read(job, own) && done
	}
	return done
}

// alignedSink gives a part's batches the columns of the whole table.
type alignedSink struct {
	format.Sink
	columns []format.Column
	read    []int // the places, among columns, of those in the part's batches
	aligned format.Batch
}

func (s *alignedSink) Prepare(b *format.Batch) {
	s.aligned = *b
	a := &s.aligned
	a.Names, a.Columns = nil, nil
	for at, c := range s.columns {
		switch own := slices.Index(s.read, at); {
		case own >= 0:
			a.Names, a.Columns = append(a.Names, c.Name), append(a.Columns, b.Columns[own])
		case !c.Omit:
			lacking := &column.Vector{}
			lacking.AppendMissing(column.IsAbsent, b.Rows)
			a.Names, a.Columns = append(a.Names, c.Name), append(a.Columns, lacking)
		}
	}
	a.Names, a.Columns = append(a.Names, b.Names[len(s.read):]...), append(a.Columns, b.Columns[len(s.read):]...)
	s.Sink.Prepare(a)
}

func (s *alignedSink) Store(b *format.Batch) {
	s.aligned.FirstLine = b.FirstLine
	s.Sink.Store(&s.aligned)
}
