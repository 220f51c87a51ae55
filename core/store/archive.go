package store

import (
	"encoding/binary"
	"errors"
	"io"

	"arcadedb/core/fault"
	"arcadedb/core/wire"
)

// An archive is a series of chunks, and then the manifest with the ID 0:
//
//	ID u64 | size u64 | checksum of the data u32 | checksum of these three u32 | data
const archiveHeaderBytes = 24

// WriteArchive writes a manifest and the chunks that it refers to, which each calls add with.
func (s *Store) WriteArchive(out io.Writer, manifest []byte, each func(add func(*Ref))) {
	write := func(id int64, data []byte) {
		header := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(id)), uint64(len(data)))
		header = binary.LittleEndian.AppendUint32(header, wire.Checksum(data))
		for _, part := range [][]byte{binary.LittleEndian.AppendUint32(header, wire.Checksum(header)), data} {
			_, err := out.Write(part)
			fault.Check(err)
		}
	}
	each(func(ref *Ref) {
		if ref.id != 0 {
			write(ref.id, s.read(ref))
		}
	})
	write(0, manifest)
}

// ReadArchive fills an empty store from what WriteArchive wrote.
func (s *Store) ReadArchive(in io.Reader) {
	var refs []*Ref
	for size := 0; ; {
		ref := readArchived(in)
		if ref.id != 0 {
			refs, size = append(refs, ref), size+ref.size
			s.stored[ref.id], s.nextID = ref.size, max(s.nextID, ref.id+1)
		}
		if size >= partBytes || ref.id == 0 {
			s.write(refs, dataMargin, nil)
			refs, size = nil, 0
		}
		if ref.id == 0 {
			s.SetManifest(ref.data)
			return
		}
	}
}

func readArchived(in io.Reader) *Ref {
	read := func(data []byte, sum func() uint32, summed int) {
		_, err := io.ReadFull(in, data)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || err == nil && wire.Checksum(data[:summed]) != sum() {
			fault.Raise(fault.Corruption, "the backup is damaged or cut short")
		}
		fault.Check(err)
	}
	header := make([]byte, archiveHeaderBytes)
	read(header, func() uint32 { return binary.LittleEndian.Uint32(header[20:]) }, 20)
	ref := &Ref{id: int64(binary.LittleEndian.Uint64(header)), size: int(binary.LittleEndian.Uint64(header[8:]))}
	ref.data = make([]byte, ref.size)
	read(ref.data, func() uint32 { return binary.LittleEndian.Uint32(header[16:]) }, ref.size)
	return ref
}
