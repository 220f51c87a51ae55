package source

import (
	"errors"
	"io"
	"math"
	"os"
	"sync"

	"arcadedb/core/fault"
)

// spool lets a stream be read any number of times. It copies to a scratch file only as much as has been asked for,
// so a look at the start of a large download does not wait for the rest.
type spool struct {
	mu     sync.Mutex
	stream io.ReadCloser
	file   *os.File
	size   int64
	ended  error // io.EOF once the whole stream is copied
	buffer []byte
}

// newSpool takes the stream over. dir is "" for the system's temporary folder.
func newSpool(stream io.ReadCloser, dir string) *spool {
	file, err := os.CreateTemp(dir, "import-*.tmp")
	if err != nil {
		_ = stream.Close()
		fault.Check(err)
	}
	_ = os.Remove(file.Name()) // so that a crash leaves nothing; where an open file cannot go, Close removes it
	return &spool{stream: stream, file: file, buffer: make([]byte, 4*headBytes)}
}

// reach copies until the spool has some number of bytes. If it has fewer, the error says why.
func (s *spool) reach(size int64) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.size < size && s.ended == nil {
		var n int
		n, s.ended = s.stream.Read(s.buffer)
		if _, err := s.file.WriteAt(s.buffer[:n], s.size); err != nil {
			n, s.ended = 0, fault.From(err)
		}
		s.size += int64(n)
	}
	if s.size >= size {
		return size, nil
	}
	return s.size, s.ended
}

func (s *spool) ReadAt(p []byte, at int64) (int, error) {
	size, short := s.reach(at + int64(len(p)))
	n, err := s.file.ReadAt(p[:max(size-at, 0)], at)
	if err == nil {
		err = short
	}
	return n, err
}

func (s *spool) length() (int64, error) {
	size, err := s.reach(math.MaxInt64)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return size, err
}

func (s *spool) Close() error {
	_ = s.stream.Close() // it was only read
	defer func() { _ = os.Remove(s.file.Name()) }()
	return s.file.Close()
}
