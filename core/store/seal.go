package store

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"arcadedb/core/disk"
	"arcadedb/core/fault"
)

// A store that was closed cleanly has a seal: the name, size and checksum of each of Badger's files. It is checked
// before Badger sees them, because Badger answers damage by ending the process, or by quietly going back in time.
// Of the value logs but the last only the header is summed: Badger does not parse those, and each chunk has its own.
const sealFile = "SEAL"

// IsSealed reports whether the store in dir was closed cleanly.
func IsSealed(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, sealFile))
	return err == nil
}

func isBadgers(name string) bool {
	ext := filepath.Ext(name)
	return ext == ".sst" || ext == ".vlog" || ext == ".mem" || name == "MANIFEST" || name == "KEYREGISTRY" || name == "DISCARD"
}

func describeFiles(dir string) (seal []byte) {
	const logHeaderBytes = 20
	entries, err := os.ReadDir(dir)
	fault.Check(err)
	lastLog := ""
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".vlog" {
			lastLog = entry.Name()
		}
	}
	for _, entry := range entries {
		if !isBadgers(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		fault.Check(err)
		summed := info.Size()
		if filepath.Ext(entry.Name()) == ".vlog" && entry.Name() != lastLog {
			summed = min(summed, logHeaderBytes)
		}
		seal = fmt.Appendf(seal, "%s %d %08x\n", entry.Name(), info.Size(), checksumOf(filepath.Join(dir, entry.Name()), summed))
	}
	return seal
}

func checksumOf(path string, size int64) uint32 {
	file, err := os.Open(path)
	fault.Check(err)
	sum := crc32.NewIEEE()
	_, err = io.CopyN(sum, file, size)
	fault.Check(errors.Join(err, file.Close()))
	return sum.Sum32()
}

func writeSeal(dir string) error {
	return fault.Try(func() { fault.Check(disk.WriteFile(filepath.Join(dir, sealFile), describeFiles(dir))) })
}

func checkSeal(dir string) {
	sealed, err := os.ReadFile(filepath.Join(dir, sealFile))
	fault.Check(err)
	found := describeFiles(dir)
	if bytes.Equal(sealed, found) {
		return
	}
	culprit := []byte(sealFile)
	for _, pair := range [][2][]byte{{sealed, found}, {found, sealed}} {
		for line := range bytes.Lines(pair[0]) {
			if name, _, _ := bytes.Cut(line, []byte{' '}); isBadgers(string(name)) && !bytes.Contains(pair[1], line) {
				culprit = name
			}
		}
	}
	fault.Raise(fault.Corruption, "%q in %s is damaged, missing or not as it was left; restore the database from a backup", culprit, dir)
}

func breakSeal(dir string) {
	fault.Check(os.Remove(filepath.Join(dir, sealFile)))
	fault.Check(disk.SyncDir(dir))
}
