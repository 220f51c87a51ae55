package folder

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	json "github.com/goccy/go-json"
	"github.com/klauspost/compress/zstd"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/dump"
	"arcadedb/importer/format/jsonvalue"
	"arcadedb/importer/format/parquet"
	"arcadedb/importer/load"
	"arcadedb/importer/pipeline"
	"arcadedb/importer/restore"
	"arcadedb/importer/source"
)

// Restore loads the folder at a local path. It is for load.Run to call.
//
// The folder is first turned into the JSONL export that it stands for, in a compressed scratch file. So schemas, RIDs
// and links are restored by one piece of code, and a damaged file is found before anything is stored.
func Restore(l *load.Loader, path string) {
	tables := readManifest(path).Tables
	header, err := os.ReadFile(filepath.Join(path, schemaFile))
	fault.Check(err)
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(l.Threads),
		zstd.WithWindowSize(frameBytes))
	fault.Check(err)
	scratch, err := os.CreateTemp(l.Tx.DB().ScratchDir(), "import-*.tmp")
	fault.Check(err)
	defer func() { _, _ = scratch.Close(), os.Remove(scratch.Name()) }() // nothing in it is needed any more
	_, err = scratch.Write(packer.EncodeAll(header, nil))
	fault.Check(err)
	for _, t := range tables {
		transcribe(l.Job, transcript{Table: t, path: filepath.Join(path, t.File), packer: packer, out: scratch})
	}
	text := source.File{Path: scratch.Name()}.Open()
	defer text.Close()
	_ = os.Remove(scratch.Name()) // so that a crash leaves nothing, where an open file can go
	restore.Run(l, text)
}

const frameBytes = 256 << 10

// transcript is a sink that writes the rows of one file as lines.
type transcript struct {
	Table
	path         string
	packer       *zstd.Encoder // EncodeAll starts no goroutine, and may be called from many
	out          io.Writer
	memory       *pipeline.Memory
	frame        dump.Frame
	first        int // the column of the first property
	text, packed []byte
}

func transcribe(job format.Job, t transcript) {
	table := parquet.Open(source.File{Path: t.path})
	if t.first = 1; t.Kind == catalog.Edge {
		t.first = 3
	}
	header := table.Header()
	extra := len(header) - t.first - len(t.Properties)
	if table.Rows() != t.Rows || extra != 0 && (extra != 1 || header[len(header)-1] != Kinds) {
		fault.Raise(fault.Import, "%s does not have the rows and columns that %s lists; was it changed after the export?", t.path, tablesFile)
	}
	columns := make([]format.Column, len(header))
	for i, name := range header {
		columns[i].Name = value.NameOf(name)
	}
	job.Memory = &pipeline.Memory{Budget: job.Memory.Budget}
	defer job.Memory.Release()
	t.frame, t.memory = dump.NewFrame(t.Type, t.Kind), job.Memory
	job.NewSink = func() format.Sink {
		own := t
		return &own
	}
	table.Read(&job, columns)
}

func (t *transcript) Prepare(b *format.Batch) {
	before := cap(t.text) + cap(t.packed)
	t.text, t.packed = t.text[:0], t.packed[:0]
	for row := range b.Rows {
		if t.appendLine(b, row); len(t.text) >= frameBytes || row == b.Rows-1 {
			t.text, t.packed = t.text[:0], t.packer.EncodeAll(t.text, t.packed)
		}
	}
	t.memory.Reserve(cap(t.text)+cap(t.packed)-before, "restoring a Parquet export")
}

func (t *transcript) Store(b *format.Batch) {
	if len(b.Rejects) > 0 {
		panic(format.Locate(t.path, b.FirstLine+int64(b.Rejects[0].Line), b.Rejects[0].Column, b.Rejects[0].Cause))
	}
	_, err := t.out.Write(t.packed)
	fault.Check(err)
}

func (t *transcript) appendLine(b *format.Batch, row int) {
	var stored value.Value
	if at := t.first + len(t.Properties); at < len(b.Columns) && !b.Columns[at].IsNull(row) {
		var err error
		stored, err = jsonvalue.Parse([]byte(b.Columns[at].At(row).Text()))
		t.require(err == nil, Kinds, "JSON")
	}
	var hints []value.Entry
	text := t.frame.Begin(t.text)
	for i, p := range t.Properties {
		v, hint := b.Columns[t.first+i].At(row), stored.Get(p.Name)
		if v.IsNull() && !p.Nulls && hint.Text() != NullHint {
			continue
		}
		var implied value.Value
		switch text = dump.AppendKey(text, p.Name); {
		case v.IsNull():
			text, hint = append(text, "null"...), value.Value{}
		case p.JSON:
			t.require(json.Valid([]byte(v.Text())), p.Name, "JSON")
			text = append(text, strings.ReplaceAll(v.Text(), "\n", " ")...)
		case p.Link:
			text, implied = dump.AppendValue(text, value.OfLink(t.rid(v, p.Name)), dump.Shape{})
		default:
			text, implied = dump.AppendValue(text, v, dump.Shape{})
		}
		if hint.IsNull() {
			hint = implied
		}
		if !hint.IsNull() {
			hints = append(hints, value.Entry{Key: p.Name, Value: hint})
		}
	}
	var rids [3]value.RID
	for i := range t.first {
		rids[i] = t.rid(b.Columns[i].At(row), b.Names[i].String())
	}
	t.text = t.frame.End(text, rids[0], rids[1], rids[2], hints)
}

func (t *transcript) rid(v value.Value, column string) value.RID {
	rid, ok := v.AsRID()
	t.require(ok, column, "a RID")
	return rid
}

func (t *transcript) require(ok bool, column, what string) {
	if !ok {
		fault.Raise(fault.Import, "%s has a value in the column %q that is not %s", t.path, column, what)
	}
}
