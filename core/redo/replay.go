package redo

import (
	"encoding/binary"
	"os"

	"arcadedb/core/fault"
	"arcadedb/core/wire"
)

// Replay calls apply with each record in dir that follows commit after, in order. It changes no file, so it is safe
// to repeat. A torn record ends the last file: its commit never returned.
func Replay(dir string, after uint64, apply func(commit uint64, payload []byte)) {
	for _, file := range listFiles(dir) {
		data, err := os.ReadFile(file.path)
		fault.Check(err)
		for {
			commit, payload, ok := parseRecord(data)
			if !ok {
				break
			}
			if commit > after+1 {
				fault.Raise(fault.Corruption, "the redo log is damaged: %s goes on at commit %d, but commit %d is missing",
					file.path, commit, after+1)
			}
			if commit > after {
				apply(commit, payload)
				after = commit
			}
			data = data[HeaderBytes+len(payload):]
		}
	}
}

func parseRecord(data []byte) (commit uint64, payload []byte, ok bool) {
	if len(data) < HeaderBytes {
		return 0, nil, false
	}
	length := binary.LittleEndian.Uint64(data[4:])
	if length == 0 || length > uint64(len(data)-HeaderBytes) {
		return 0, nil, false
	}
	record := data[:HeaderBytes+length]
	return binary.LittleEndian.Uint64(record[12:]), record[HeaderBytes:], wire.Checksum(record[4:]) == binary.LittleEndian.Uint32(record)
}
