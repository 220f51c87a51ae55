package load

import (
	"encoding/csv"
	"io"
	"os"
	"strconv"
	"strings"

	"arcadedb/core/fault"
)

// Ledger is what the files of one import have in common. The zero Ledger has no file of rejects.
type Ledger struct {
	// Committed counts the records that a failure no longer undoes.
	Committed int64

	file    *os.File
	rejects *csv.Writer
}

const rejectsHeader = "file,line,column,reason\n"

// ListRejectsIn has every reject written to a CSV file. It replaces an earlier import's, and no other file.
func (g *Ledger) ListRejectsIn(path string) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666) //nolint:gosec // the user's umask decides
	fault.Check(err)
	start := make([]byte, len(rejectsHeader))
	if n, _ := file.ReadAt(start, 0); n > 0 && string(start) != rejectsHeader {
		_ = file.Close() // nothing was written
		fault.Raise(fault.Argument, "rejectsFile would overwrite %s, which is not a file of rejects", path)
	}
	g.file, g.rejects = file, csv.NewWriter(file)
	g.rewind(0)
	fault.Check(g.rejects.Write(strings.Split(strings.TrimSpace(rejectsHeader), ",")))
}

func (g *Ledger) write(r Reject) {
	if g.rejects != nil {
		fault.Check(g.rejects.Write([]string{r.File, strconv.FormatInt(r.Line, 10), r.Column, r.Reason}))
	}
}

// mark writes out the rejects so far, and returns where they end.
func (g *Ledger) mark() int64 {
	if g.rejects == nil {
		return 0
	}
	g.rejects.Flush()
	fault.Check(g.rejects.Error())
	at, err := g.file.Seek(0, io.SeekCurrent)
	fault.Check(err)
	return at
}

// rewind takes back the rejects after a mark, which another reading will find again.
func (g *Ledger) rewind(mark int64) {
	if g.mark(); g.rejects != nil {
		fault.Check(g.file.Truncate(mark))
		_, err := g.file.Seek(mark, io.SeekStart)
		fault.Check(err)
	}
}

// Close ends the file of rejects, if there is one.
func (g *Ledger) Close() error {
	if g.file == nil {
		return nil
	}
	flushed := fault.Try(func() { g.mark() })
	if err := g.file.Close(); flushed == nil {
		return err
	}
	return flushed
}
