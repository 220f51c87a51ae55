package exporter

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"arcadedb/core/disk"
	"arcadedb/core/fault"
)

// output is a file of pieces that are compressed apart, on any thread. Each ends on a byte boundary and refers to no
// other, so end to end they are one deflate stream, and the file is one gzip member, which every reader takes.
type output struct {
	file     io.Writer
	plain    bool
	checksum uint32
	length   uint32 // of the text, wrapping as gzip has it
	own      piece
}

// piece is some text and its compressed form. Its buffers are reused.
type piece struct {
	text       []byte
	packed     bytes.Buffer
	compressor *flate.Writer
}

const (
	gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff" // deflate, with no name or time
	lastBlock  = "\x03\x00"                                 // an empty one, marked as final
)

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func namesGzip(path string) bool { return hasExtension(path, ".gz", ".tgz") }

func alreadyExists(path string) *fault.Error {
	return fault.New(fault.Storage, "%s already exists; pass overwrite=True to replace it", path)
}

func writeFile(path string, overwrite, packed bool, fill func(*output)) {
	err := disk.Publish(path, overwrite, func(file io.Writer) {
		out := &output{file: file, plain: !packed}
		if !out.plain {
			out.put([]byte(gzipHeader))
		}
		if fill(out); !out.plain {
			out.put(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32([]byte(lastBlock), out.checksum), out.length))
		}
	})
	if errors.Is(err, fs.ErrExist) {
		panic(alreadyExists(path))
	}
	fault.Check(err)
}

// pack compresses a piece. Any goroutine may call it.
func (o *output) pack(p *piece) {
	if p.packed.Reset(); o.plain || len(p.text) == 0 {
		return
	}
	var err error
	if p.compressor == nil {
		p.compressor, err = flate.NewWriter(&p.packed, flate.BestSpeed)
		fault.Check(err)
	}
	p.compressor.Reset(&p.packed)
	_, err = p.compressor.Write(p.text)
	fault.Check(errors.Join(err, p.compressor.Flush()))
}

// write adds a piece that has been packed.
func (o *output) write(p *piece) {
	if o.plain {
		o.put(p.text)
		return
	}
	o.checksum, o.length = crc32.Update(o.checksum, crc32.IEEETable, p.text), o.length+uint32(len(p.text))
	o.put(p.packed.Bytes())
}

// add packs and writes some text.
func (o *output) add(text []byte) {
	o.own.text = text
	o.pack(&o.own)
	o.write(&o.own)
}

func (o *output) put(data []byte) {
	if len(data) > 0 {
		_, err := o.file.Write(data)
		fault.Check(err)
	}
}
