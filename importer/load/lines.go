package load

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/pipeline"
)

// lineMap remembers the line of every record added, since the engine finds some faults only at the very end.
type lineMap struct {
	memory *pipeline.Memory
	spans  []lineSpan
}

// lineSpan is one batch. Where each row is one line, as is usual, it takes no memory for the rows.
type lineSpan struct {
	path  string
	first value.RID
	rows  int
	line  int64
	steps []byte // else the distance from each row to the next, as varints
}

const spanBytes = 144 // with room for the slice's growth

func (m *lineMap) add(path string, first value.RID, b *format.Batch) {
	span := lineSpan{path: path, first: first, rows: b.Rows, line: b.FirstLine + int64(b.Lines[0])}
	for row := 1; row < b.Rows; row++ {
		if b.Lines[row] != b.Lines[row-1]+1 {
			span.steps = make([]byte, 0, b.Rows)
			break
		}
	}
	for row := 1; span.steps != nil && row < b.Rows; row++ {
		span.steps = binary.AppendUvarint(span.steps, uint64(b.Lines[row]-b.Lines[row-1]))
	}
	m.memory.Reserve(spanBytes+cap(span.steps), "keeping track of a file's lines")
	m.spans = append(m.spans, span)
}

// forget drops the lines of the records so far, which can no longer be at fault.
func (m *lineMap) forget() {
	for _, span := range m.spans {
		m.memory.Reserve(-spanBytes-cap(span.steps), "")
	}
	m.spans = nil
}

// place returns line 0 for a record that is not from the files.
func (m *lineMap) place(rid value.RID) (path string, line int64) {
	for _, span := range m.spans {
		row := int64(rid - span.first)
		if row < 0 || row >= int64(span.rows) {
			continue
		}
		if span.steps == nil {
			return span.path, span.line + row
		}
		for ; row > 0; row-- {
			step, n := binary.Uvarint(span.steps)
			span.line, span.steps = span.line+int64(step), span.steps[n:]
		}
		return span.path, span.line
	}
	return "", 0
}

var recordMention = regexp.MustCompile(`record (#\d+:\d+)`)

// blame restates an error about a record in terms of lines. The records are gone, so their RIDs would not help.
func (m *lineMap) blame(cause *fault.Error) *fault.Error {
	culprit, other := value.RID(cause.RID), value.NoRID
	if mention := recordMention.FindStringSubmatch(cause.Message); mention != nil {
		other, _ = value.ParseRID(mention[1])
	}
	path, line := m.place(culprit)
	otherPath, otherLine := m.place(other)
	holder := fmt.Sprint("record ", other)
	switch {
	case line == 0 && (otherLine == 0 || cause.Kind != fault.DuplicateKey):
		return cause
	case line == 0: // the engine blames the later of two records, but it is the earlier one that a row updated
		path, line, holder = otherPath, otherLine, fmt.Sprint("record ", culprit)
	case otherPath == path:
		holder = format.Line(path, otherLine)
	case otherLine != 0:
		holder = fmt.Sprint(otherPath, " line ", otherLine)
	}
	message := strings.Replace(cause.Message, fmt.Sprint("record ", other), holder, 1)
	return format.Locate(path, line, "", fault.New(cause.Kind, "%s", message))
}
