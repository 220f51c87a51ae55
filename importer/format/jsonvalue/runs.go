package jsonvalue

import (
	"encoding/binary"
	"math"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/source"
)

// Columns takes the values of records that have the names of the one before them.
type Columns interface {
	// Lanes returns one for each member of the record that has just been read, or none.
	Lanes() []*format.Lane
	// AddLanes takes a record from those for each line.
	AddLanes(lines []int32)
}

// Runs reads records that differ from the one before them only in their values, straight into columns. It stops at the
// first that is in any way unusual, and leaves that to Record.
type Runs struct {
	Columns Columns
	Layout  Layout

	steps []step
	tail  literal // from a record's last value to the next record
	lines [format.LaneRows]int32
	rows  int
	at    int // the start of the record after those rows
	// After a run of no records, the next is tried only after so many more, and each time twice as many.
	wait, waited int
}

type step struct {
	lead literal
	lane *format.Lane
}

// literal is a text, with its first bytes as words.
type literal struct {
	text        string
	words, mask [2]uint64
}

func newLiteral(text string) (l literal) {
	l.text = text
	for i := range min(len(text), 16) {
		l.words[i/8] |= uint64(text[i]) << (i % 8 * 8)
		l.mask[i/8] |= 0xff << (i % 8 * 8)
	}
	return l
}

// starts compares the first sixteen bytes, which the text must have, and goesOn the rest.
func (l *literal) starts(text []byte) bool {
	head := (*[16]byte)(text)
	return (binary.LittleEndian.Uint64(head[:8])^l.words[0])&l.mask[0]|(binary.LittleEndian.Uint64(head[8:])^l.words[1])&l.mask[1] == 0
}

func (l *literal) goesOn(text []byte) bool {
	return len(l.text) <= 16 || string(text[16:len(l.text)]) == l.text[16:]
}

// read takes the records from start on, whose forerunner's last value ended at last. It returns where it has stopped.
func (r *Runs) read(d *Decoder, p *scan.Piece, lined bool, last, start int) int {
	const longestWait = 64
	if r.waited++; r.waited <= r.wait {
		return start
	}
	lanes := r.Columns.Lanes()
	if len(lanes) == 0 || len(lanes) > len(r.Layout) {
		return start
	}
	r.steps, r.tail, r.at = r.steps[:0], newLiteral(format.Borrow(p.Text[last:start])), start
	for i, lane := range lanes {
		r.steps = append(r.steps, step{newLiteral(r.Layout[i].text), lane})
	}
	for r.rows = len(r.lines); r.rows == len(r.lines); {
		for _, lane := range lanes {
			lane.Others = lane.Others[:0]
		}
		r.rows = 0
		_ = fault.Try(func() { r.fill(d, p, lined) }) // Record meets the fault again, and knows what to do about it
		if r.rows > 0 {
			r.Columns.AddLanes(r.lines[:r.rows])
		}
	}
	if r.waited, r.wait = 0, min(2*r.wait+1, longestWait); r.at > start {
		r.wait = 0
	}
	return r.at
}

func (r *Runs) fill(d *Decoder, p *scan.Piece, lined bool) {
	text, at, steps := p.Text, r.at, r.steps
	line, linesEach := p.LineAt(at), int32(source.Lines([]byte(r.tail.text)))
	for row := range r.lines {
		end := 0 // of the text that the record's values may take, once one needs to know
		for i := range steps {
			s := &steps[i]
			if len(text)-at <= len(s.lead.text)+numberRoom || !s.lead.starts(text[at:]) || !s.lead.goesOn(text[at:]) {
				return
			}
			at += len(s.lead.text)
			lane := s.lane
			if lane.Kind.IsNumber() {
				first := at
				if text[at] == '-' {
					first++
				}
				n, length, decimals := plainNumber((*[numberRoom]byte)(text[first:]))
				if lane.Kind == value.Int && length > 0 && decimals == 0 && n <= lane.Largest {
					if lane.Words[row] = int64(n); first > at {
						lane.Words[row] = -int64(n)
					}
					at = first + length
					continue
				} else if lane.Kind.IsFloat() && length > 0 && (decimals > 0 || lane.Declared) {
					x := quotient(n, decimals, first > at && (n > 0 || decimals > 0))
					if lane.Kind == value.Float32 {
						x = float64(float32(x))
					}
					lane.Words[row], at = int64(math.Float64bits(x)), first+length
					continue
				}
			}
			if end == 0 && lined {
				end = at + recordLength(text[at:], true, d.onlyLF)
			} else if end == 0 {
				end = len(text)
			}
			if at = d.other(lane, row, text[:end], at); at == 0 {
				return
			}
		}
		if len(text)-at < len(r.tail.text)+16 || !r.tail.starts(text[at:]) || !r.tail.goesOn(text[at:]) {
			return
		}
		if !lined {
			line = p.LineAt(r.at)
		}
		at += len(r.tail.text)
		r.lines[row], r.rows, r.at, line = line, row+1, at, line+linesEach
	}
}

// other reads any value into a lane, and returns where it ends, or 0 if it does not fit.
func (d *Decoder) other(lane *format.Lane, row int, text []byte, at int) int {
	d.Reset(text)
	d.at, d.depth = at, 1
	v, fits := lane.Fit(d.Value(value.Absent))
	if !fits {
		return 0
	}
	lane.Others = append(lane.Others, format.Cell{Row: row, Value: v})
	return d.at
}
