// Package source turns the location of a file into its bytes, or into blocks of UTF-8 text that hold whole records.
//
// A [Scope] finds files, and keeps what it has downloaded until it is closed. A [File] with only a Path is a local one.
package source

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"arcadedb/core/fault"
)

// File is a file that can be read any number of times.
type File struct {
	// Path names the file in messages. For a URL it lacks the credentials and the query.
	Path string
	// Encoding is a name such as "windows-1252", or "" for UTF-8. A byte-order mark overrides it.
	Encoding string
	// Limit, unless it is 0, ends the text with the last whole record within so many bytes.
	Limit int64

	entry   string // of a zip archive, or "" for the first; Path ends in it
	spooled *spool // nil for a regular file
	scratch string
	gauge   *gauge // nil outside a Scope
}

// stored is a file's bytes as they are kept, before any unpacking.
type stored interface {
	io.ReaderAt
	length() (int64, error)
}

type localFile struct{ *os.File }

func (f localFile) length() (int64, error) { return f.Seek(0, io.SeekEnd) }

// Stream is one reading of a file's unpacked bytes.
type Stream struct {
	*bufio.Reader
	path    string
	name    string // of the file, or of its entry in an archive
	stored  stored
	packed  bool
	closers []io.Closer
}

// Stream starts a reading of the bytes, unpacked but not decoded, which the caller must close.
func (f File) Stream() *Stream {
	s := &Stream{path: f.Path, name: f.Path, stored: f.spooled}
	if f.spooled == nil {
		file := openFile(strings.TrimSuffix(f.Path, entryMark+f.entry))
		s.stored, s.closers = localFile{file}, []io.Closer{file}
	}
	s.stored = f.gauge.restart(s.stored)
	if err := fault.Try(func() { s.unpack(f.entry) }); err != nil {
		s.Close()
		fault.Check(err)
	}
	return s
}

func (s *Stream) unpack(entry string) {
	s.Reader = bufio.NewReaderSize(io.NewSectionReader(s.stored, 0, math.MaxInt64), headBytes)
	if s.startsWith("PK\x03\x04") || s.startsWith("PK\x05\x06") {
		s.readFrom(s.openEntry(entry))
	} else if entry != "" {
		fault.Raise(fault.Import, "%s names an entry, but the file is not a zip archive", s.path)
	}
	switch {
	case s.startsWith("\x1f\x8b"):
		s.readFrom(gzip.NewReader(s.Reader))
	case s.startsWith("\x28\xb5\x2f\xfd"), s.startsWith("\x50\x2a\x4d\x18"): // pzstd starts with a frame to skip
		decoder, err := zstd.NewReader(s.Reader, zstd.WithDecoderConcurrency(1)) // which starts no goroutine
		s.check(err)
		s.readFrom(decoder.IOReadCloser(), nil)
	}
}

func (s *Stream) readFrom(unpacked io.ReadCloser, err error) {
	s.check(err)
	s.Reader, s.packed, s.closers = bufio.NewReaderSize(unpacked, headBytes), true, append(s.closers, unpacked)
}

func (s *Stream) openEntry(name string) (io.ReadCloser, error) {
	size, err := s.stored.length()
	s.check(err)
	archive, err := zip.NewReader(s.stored, size)
	if !errors.Is(err, zip.ErrInsecurePath) { // nothing is written under an entry's name
		s.check(err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	var names []string
	for _, entry := range archive.File {
		if name == "" && entry.Name == "[Content_Types].xml" {
			fault.Raise(fault.Unsupported, "%s looks like an Excel workbook, which cannot be imported; save it as CSV", s.path)
		}
		if !entry.FileInfo().IsDir() && !strings.HasPrefix(entry.Name, "__MACOSX/") && path.Base(entry.Name) != ".DS_Store" {
			names = append(names, entry.Name)
		}
	}
	at := slices.IndexFunc(names, func(known string) bool { return known == name || name == "" })
	if at < 0 {
		const shown = 20
		fault.Raise(fault.Import, "%s: the archive has no such file, only %q%s", s.path, names[:min(shown, len(names))],
			fault.Suggest(name, names))
	}
	s.name = names[at]
	return archive.File[slices.IndexFunc(archive.File, func(entry *zip.File) bool { return entry.Name == s.name })].Open()
}

func (s *Stream) startsWith(prefix string) bool {
	start, err := s.Peek(len(prefix))
	s.check(err)
	return bytes.Equal(start, []byte(prefix))
}

// check raises the error of a read, unless that only reached the end.
func (s *Stream) check(err error) {
	var known *fault.Error
	switch {
	case errors.As(err, &known):
		panic(known)
	case err != nil && !errors.Is(err, io.EOF):
		fault.Raise(fault.Import, "%s is damaged, cut short or unreadable: %v", s.path, err)
	}
}

// Extension returns the end of the name of the file or its entry, in lower case, before any that packing added.
func (s *Stream) Extension() string {
	name := strings.ToLower(s.name)
	for _, packing := range []string{".gz", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, packing)
	}
	return strings.TrimPrefix(filepath.Ext(name), ".")
}

// Close ends the reading.
func (s *Stream) Close() {
	for _, closer := range slices.Backward(s.closers) {
		_ = closer.Close() // nothing was written
	}
	s.closers = nil
}

// Random is random access to a file's unpacked bytes. Any number of goroutines may call ReadAt.
type Random struct {
	*io.SectionReader
	stream *Stream
}

// Random opens the bytes for reading in any order, after copying them to a scratch file if they are packed.
// The caller must close them.
func (f File) Random() *Random {
	s := f.Stream()
	var size int64
	if err := fault.Try(func() {
		if s.packed {
			copied := newSpool(io.NopCloser(s.Reader), f.scratch)
			s.stored, s.closers = copied, append(s.closers, copied)
		}
		var err error
		size, err = s.stored.length()
		s.check(err)
	}); err != nil {
		s.Close()
		fault.Check(err)
	}
	return &Random{io.NewSectionReader(s.stored, 0, size), s}
}

// Close ends the access.
func (r *Random) Close() { r.stream.Close() }

// openFile opens only regular files, since a reader may have to start again.
func openFile(path string) *os.File {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		fault.Raise(fault.Import, "the file %s does not exist%s", path, fault.Suggest(filepath.Base(path), neighbours(path)))
	}
	if err == nil && !info.Mode().IsRegular() {
		fault.Raise(fault.Import, "%s is a folder, a pipe or a device, not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		fault.Raise(fault.Import, "%v", err)
	}
	return file
}

func neighbours(path string) (names []string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // they only serve a hint
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
