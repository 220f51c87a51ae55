package source

import (
	"context"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/progress"
)

// entryMark comes between the location of a zip archive and the name of a file in it.
const entryMark = ":::"

// Access says what the imports of one database may reach.
type Access struct {
	// AllowLocalURLs lets a URL reach addresses that are not public.
	AllowLocalURLs bool
	// ClassPath has the folders that classpath:// looks in.
	ClassPath []string
	// ImportDir, if not "", is where relative paths and file URLs are looked for first.
	ImportDir string
}

type accessKey struct{}

// WithAccess returns a context whose imports have some access. It is no setting, so a statement cannot widen it.
func WithAccess(ctx context.Context, access Access) context.Context {
	return context.WithValue(ctx, accessKey{}, access)
}

// Scope finds the files of one import. They can be read until it is closed.
type Scope struct {
	ctx     context.Context
	scratch string
	access  Access
	network network
	spools  []*spool
	stage   *progress.Stage
}

// NewScope returns a scope with the context's access. scratchDir takes the copies of what cannot be read twice.
func NewScope(ctx context.Context, scratchDir string) *Scope {
	access, _ := ctx.Value(accessKey{}).(Access)
	return &Scope{ctx: ctx, scratch: scratchDir, access: access}
}

// Close deletes the copies.
func (s *Scope) Close() {
	s.stage.End()
	for _, copied := range s.spools {
		_ = copied.Close() // it is scratch
	}
	s.spools = nil
}

// Expand returns the locations that a pattern such as part-*.csv matches, in the order of their names.
// Any other location, and that of a file whose name only looks like a pattern, stands for itself.
func Expand(location string) []string {
	if kind := scheme(location); kind != "" && kind != "file" {
		return []string{location}
	}
	pattern, entry := cutEntry(location)
	if pattern = Path(pattern); exists(pattern) || !strings.ContainsAny(pattern, "*?[") {
		return []string{location}
	}
	matches, _ := filepath.Glob(pattern) // a malformed pattern matches nothing
	matches = slices.DeleteFunc(matches, func(match string) bool {
		info, err := os.Stat(match)
		hidden := strings.HasPrefix(filepath.Base(match), ".") && !strings.HasPrefix(filepath.Base(pattern), ".")
		return hidden || err == nil && info.IsDir()
	})
	if len(matches) == 0 {
		fault.Raise(fault.Import, "no file matches %s", pattern)
	}
	for i := range matches {
		matches[i] = withEntry(matches[i], entry)
	}
	return matches
}

// Locate returns the file at a path, or at a file, http, https or classpath URL. Any may end in ":::" and an entry.
func (s *Scope) Locate(location string) File {
	location, entry := cutEntry(location)
	f := File{entry: entry, scratch: s.scratch}
	switch kind := scheme(location); kind {
	case "http", "https":
		for _, earlier := range s.spools { // a server would hang up on a download that waits for its turn
			_, _ = earlier.length() // its reader meets any failure again
		}
		body := s.download(location)
		f.Path, f.spooled, f.gauge = Redact(location), newSpool(body, s.scratch), s.newGauge(body.size)
	case "classpath":
		f.Path = s.onClassPath(location[len(kind+"://"):])
	case "", "file":
		f.Path = s.localPath(location)
		if info, err := os.Stat(f.Path); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
			f.spooled = newSpool(openPipe(s.ctx, f.Path), s.scratch)
		}
	default:
		fault.Raise(fault.Unsupported, "%s:// URLs are not supported; give a path, or a file, http, https or classpath URL", kind)
	}
	if f.gauge == nil {
		f.gauge = s.newGauge(sizeOf(f.Path))
	}
	if f.Path = withEntry(f.Path, entry); f.spooled != nil {
		s.spools = append(s.spools, f.spooled)
	}
	return f
}

// localPath prefers the import folder's file. If there is none anywhere, that is also the one to miss.
func (s *Scope) localPath(location string) string {
	path := Path(location)
	if s.access.ImportDir == "" || scheme(location) == "" && filepath.IsAbs(path) {
		return path
	}
	inside := ""
	for _, name := range []string{cutFileScheme(location), path} { // as written, and unescaped
		if name = filepath.FromSlash(strings.TrimLeft(name, "/")); filepath.IsLocal(name) {
			if inside = filepath.Join(s.access.ImportDir, name); exists(inside) {
				return inside
			}
		}
	}
	if inside == "" || exists(path) || !exists(filepath.Dir(inside)) && exists(filepath.Dir(path)) {
		return path
	}
	return inside
}

// cutFileScheme returns what follows file:// or file: in a location, or else all of it.
func cutFileScheme(location string) string {
	if scheme(location) != "file" {
		return location
	}
	return strings.TrimPrefix(location[len("file:"):], "//")
}

func (s *Scope) onClassPath(name string) string {
	name = filepath.FromSlash(strings.TrimLeft(name, "/"))
	for _, folder := range s.access.ClassPath {
		if path := filepath.Join(folder, name); filepath.IsLocal(name) && exists(path) {
			return path
		}
	}
	panic(fault.New(fault.Import, "classpath://%s is in none of the folders of sys.path", name))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func cutEntry(location string) (archive, entry string) {
	if at := strings.LastIndex(location, entryMark); at >= 0 && !exists(location) {
		return location[:at], location[at+len(entryMark):]
	}
	return location, ""
}

func withEntry(archive, entry string) string {
	if entry == "" {
		return archive
	}
	return archive + entryMark + entry
}

// scheme returns that of a URL in lower case, and "" for a path.
func scheme(location string) string {
	if strings.HasPrefix(location, "file:/") { // Java writes one slash
		return "file"
	}
	if name, _, isURL := strings.Cut(location, "://"); isURL && !strings.ContainsAny(name, `/\`) {
		return strings.ToLower(name)
	}
	return ""
}

// Redact returns a location without what may be secret in a URL: the user, the password and the query.
// It goes by the text, since a URL with an odd character in its password does not parse.
func Redact(location string) string {
	kind := scheme(location)
	if kind == "" || kind == "file" || kind == "classpath" {
		return location
	}
	location, entry := cutEntry(location)
	rest := location[len(kind+"://"):]
	if parsed, err := url.Parse(location); err == nil {
		rest = parsed.Host + parsed.EscapedPath()
	} else {
		rest, _, _ = strings.Cut(rest[strings.LastIndex(rest, "@")+1:], "?")
	}
	return withEntry(kind+"://"+rest, entry)
}

// Path returns the local path of a location, which is a path already or a file:// URL.
func Path(location string) string {
	kind := scheme(location)
	if kind == "" {
		return location
	}
	if kind != "file" { // the rest may hold a password, so it stays out of the message
		fault.Raise(fault.Unsupported, "%s:// URLs are not supported; give a path or a file:// URL", kind)
	}
	path := cutFileScheme(location)
	if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" {
		path = rest // file:///C:/data
	}
	// URLs are as often pasted together from a path as properly escaped.
	if unescaped, err := url.PathUnescape(path); err == nil && !exists(path) {
		return unescaped
	}
	return path
}
