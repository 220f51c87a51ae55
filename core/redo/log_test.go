package redo

import (
	"errors"
	"os"
	"slices"
	"testing"

	"arcadedb/core/fault"
)

// written returns a folder with commits 1 and 2 in one file, and 3 and 4 in the next.
func written(t testing.TB) (dir string, files []logFile) {
	dir = t.TempDir()
	log := New(dir)
	for commit := uint64(1); commit <= 4; commit++ {
		if log.Append(commit, append(make([]byte, HeaderBytes), byte(commit))); commit%2 == 0 {
			log.Rotate()
		}
	}
	return dir, listFiles(dir)
}

func replayed(dir string, after uint64) (payloads []byte, err error) {
	err = fault.Try(func() { Replay(dir, after, func(_ uint64, payload []byte) { payloads = append(payloads, payload...) }) })
	return payloads, err
}

func TestReplayEndsAtATornRecordAndRefusesAGap(t *testing.T) {
	const recordBytes = HeaderBytes + 1
	dir, files := written(t)
	if got, err := replayed(dir, 1); err != nil || !slices.Equal(got, []byte{2, 3, 4}) {
		t.Fatalf("got %v, %v", got, err)
	}
	truncate := func(file logFile, size int64) {
		if err := os.Truncate(file.path, size); err != nil {
			t.Fatal(err)
		}
	}
	for cut := int64(2*recordBytes - 1); cut >= recordBytes; cut-- {
		truncate(files[1], cut)
		if got, err := replayed(dir, 0); err != nil || !slices.Equal(got, []byte{1, 2, 3}) {
			t.Fatalf("cut at %d, it replays %v, %v", cut, got, err)
		}
	}
	truncate(files[0], recordBytes)
	if _, err := replayed(dir, 0); !errors.Is(err, fault.Corruption) {
		t.Fatalf("a missing commit gave %v", err)
	}
}

func FuzzRecord(f *testing.F) {
	_, files := written(f)
	data, _ := os.ReadFile(files[0].path)
	f.Add(data[:64], 5)
	f.Fuzz(func(t *testing.T, data []byte, bit int) {
		if _, payload, ok := parseRecord(data); ok {
			at := uint(bit) % uint(8*(HeaderBytes+len(payload)))
			data = slices.Clone(data)
			data[at/8] ^= 1 << (at % 8)
			if _, _, ok := parseRecord(data); ok {
				t.Fatalf("a record passes with bit %d changed", at)
			}
		}
	})
}
