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
	first value.RID
	rows  int
	line  int64
	steps []byte // else the distance from each row to the next, as varints
}

func (m *lineMap) add(first value.RID, b *format.Batch) {
	const spanBytes = 128 // with room for the slice's growth
	span := lineSpan{first: first, rows: b.Rows, line: b.FirstLine + int64(b.Lines[0])}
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

// line returns 0 for a record that is not from the file.
func (m *lineMap) line(rid value.RID) int64 {
	for _, span := range m.spans {
		row := int64(rid - span.first)
		if row < 0 || row >= int64(span.rows) {
			continue
		}
		if span.steps == nil {
			return span.line + row
		}
		for ; row > 0; row-- {
			step, n := binary.Uvarint(span.steps)
			span.line, span.steps = span.line+int64(step), span.steps[n:]
		}
		return span.line
	}
	return 0
}

var recordMention = regexp.MustCompile(`record #\d+:\d+`)

// blame restates an error about a record in terms of lines. The records are gone, so their RIDs would not help.
func (m *lineMap) blame(path string, cause *fault.Error) *fault.Error {
	line := m.line(value.RID(cause.RID))
	if line == 0 {
		return cause
	}
	message := recordMention.ReplaceAllStringFunc(cause.Message, func(mention string) string {
		if rid, _ := value.ParseRID(strings.TrimPrefix(mention, "record ")); m.line(rid) != 0 {
			return fmt.Sprint("line ", m.line(rid))
		}
		return mention
	})
	return format.Locate(path, line, "", fault.New(cause.Kind, "%s", message))
}
