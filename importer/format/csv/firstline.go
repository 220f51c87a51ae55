package csv

import "bytes"

// FirstLine is the first line of a file that is not blank, for a caller whose headers have a grammar of their own.
type FirstLine struct {
	// Text is "" if there is no such line.
	Text   string
	Number int64
	// Skip is the setting that leaves the line out, and Delimiter what a sep= line above it names.
	Skip      int
	Delimiter string
}

// FirstLineOf reads the start of a file.
func FirstLineOf(head []byte) (first FirstLine) {
	if named := sepLine.FindSubmatch(head); named != nil {
		first.Delimiter, first.Number, head = string(named[1]), 1, head[len(named[0]):]
	}
	for len(head) > 0 {
		line := head
		if at := bytes.IndexAny(head, "\r\n"); at >= 0 {
			line = head[:at]
		}
		head = bytes.TrimPrefix(bytes.TrimPrefix(head[len(line):], []byte("\r")), []byte("\n"))
		if first.Number, first.Skip = first.Number+1, first.Skip+1; len(bytes.Trim(line, " \t,;|")) > 0 {
			first.Text = string(line)
			break
		}
	}
	return first
}
