// Package source turns the location of a file into blocks of UTF-8 text that hold whole records.
package source

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"arcadedb/core/fault"
)

// Path returns the local path of a location, which is a path already or a file:// URL.
func Path(location string) string {
	scheme, path, isURL := strings.Cut(location, "://")
	if !isURL || strings.ContainsAny(scheme, `/\`) {
		return location
	}
	if !strings.EqualFold(scheme, "file") { // the rest may hold a password, so it stays out of the message
		fault.Raise(fault.Unsupported, "%s:// URLs are not supported; give a path or a file:// URL", scheme)
	}
	if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" {
		path = rest // file:///C:/data
	}
	// URLs are as often pasted together from a path as properly escaped.
	if _, err := os.Stat(path); err != nil {
		if unescaped, err := url.PathUnescape(path); err == nil {
			return unescaped
		}
	}
	return path
}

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
