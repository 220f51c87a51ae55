package csv

import (
	"bytes"
	"regexp"
	"slices"

	"arcadedb/importer/source"
)

// sepLine is how Excel is told a file's delimiter.
var sepLine = regexp.MustCompile(`^"?(?i:sep)=([^\r\n])"?(?:\r\n?|\n)`)

// padded returns a copy of some text as the dialect's methods need it.
func padded(text []byte) []byte {
	return append(append(make([]byte, 0, len(text)+1+source.Padding), text...), '\n')
}

func isComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//"))
}

// sniff returns the file's dialect. Its delimiter is the one that was set, or named by the file, or fits its start best.
func sniff(head []byte, s *Settings) *dialect {
	with := func(delimiter string) *dialect { return newDialect(delimiter, s.Quote, !s.KeepSpaces) }
	if s.Delimiter != "" {
		return with(s.Delimiter)
	}
	if named := sepLine.FindSubmatch(head); named != nil {
		return with(string(named[1]))
	}
	head = padded(head)
	best, bestScore := with(","), 0.0
	for _, delimiter := range []string{",", "\t", ";", "|"} {
		d := with(delimiter)
		if score := d.score(head, max(s.Skip, 0)); score > bestScore {
			best, bestScore = d, score
		}
	}
	return best
}

// score is higher the more rows are as wide as the header, and then the wider that is. It is 0 for one column.
func (d *dialect) score(head []byte, skip int) float64 {
	const sample = 50
	var widths []int
	for at := 0; at < len(head) && len(widths)-sample < skip; {
		cells, next, flags := d.row(head, at)
		width := len(cells)
		if flags&trailed != 0 {
			width = 1
		}
		if d.blankRow(head, at) < 0 && (len(widths) > 0 || !isComment(head[at:])) {
			widths = append(widths, width)
		}
		at = next
	}
	if len(widths) == 0 {
		return 0
	}
	widths = widths[min(skip, len(widths)-1):]
	if widths[0] == 1 { // perhaps a title, if the rest agree on a width
		if rest := widths[len(widths)/2:]; len(widths) > 2 && rest[0] > 1 && slices.Min(rest) == slices.Max(rest) {
			return 0.5
		}
		return 0
	}
	fitting := 0
	for _, width := range widths {
		if width == widths[0] {
			fitting++
		}
	}
	return 1 + float64(fitting)/float64(len(widths)) - 1/float64(sample*widths[0])
}
