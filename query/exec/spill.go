package exec

import (
	"os"
	"sync"

	"arcadedb/core/column"
	"arcadedb/core/disk"
	"arcadedb/core/fault"
	"arcadedb/core/wire"
)

// scratchFile is where an execution keeps the rows that do not fit in memory.
type scratchFile struct {
	mu   sync.Mutex
	file *os.File
	done func()
	size int64
}

func (s *scratchFile) append(dir string, data []byte) (offset int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		s.size = 0
		s.file, s.done = disk.Scratch(dir, int64(len(data)))
	} else {
		disk.RequireScratch(dir, int64(len(data)))
	}
	_, err := s.file.WriteAt(data, s.size)
	fault.Check(err)
	s.size += int64(len(data))
	return s.size - int64(len(data))
}

func (s *scratchFile) close() {
	if s.file != nil {
		s.done()
		s.file = nil
	}
}

// spool is batches in the scratch file, to be read back once, in order.
type spool struct{ batches []spooled }

type spooled struct {
	offset     int64
	size, rows int
	sum        uint32
}

// write adds a batch. It may change what the vectors hold for rows without a value.
func (s *spool) write(f *frame, vectors []column.Vector, rows int) {
	f.checkInterrupt()
	var data []byte
	for i := range vectors {
		chunk, _ := f.encoder.Encode(&vectors[i])
		data = wire.AppendText(data, chunk)
	}
	offset := f.scratch.append(f.Tx.DB().ScratchDir(), data)
	s.batches = append(s.batches, spooled{offset, len(data), rows, wire.Checksum(data)})
}

// read puts the next batch in vectors and returns its rows, or 0 at the end. It is not interrupted: the rows of a
// write are read after its commit, when the statement can no longer be undone.
func (s *spool) read(f *frame, vectors []column.Vector) int {
	if len(s.batches) == 0 {
		return 0
	}
	batch := s.batches[0]
	s.batches = s.batches[1:]
	in := wire.Reader{Data: make([]byte, batch.size)}
	_, err := f.scratch.file.ReadAt(in.Data, batch.offset)
	if fault.Check(err); wire.Checksum(in.Data) != batch.sum {
		fault.Raise(fault.Storage, "a temporary file did not read back as it was written")
	}
	for i := range vectors {
		vectors[i].Clear()
		column.ParseChunk(in.Bytes()).AppendRange(&vectors[i], 0, batch.rows)
	}
	return batch.rows
}
