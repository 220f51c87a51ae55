package xml

import (
	"regexp"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/source"
)

// step is a part of a path: an element's name or *, and perhaps a test of an attribute.
type step struct {
	name, attr, wanted string
	anyDepth           bool
}

func parsePath(path string) (steps []step) {
	part := regexp.MustCompile(`^(//?)(\*|[\pL_][\pL\d_.:-]*)(?:\[@([\pL\d_.:-]+) *= *(?:'([^']*)'|"([^"]*)")\])?`)
	rest := strings.TrimSuffix(path, "/")
	if rest == "" {
		rest = "/*"
	} else if rest[0] != '/' {
		rest = "/" + rest
	}
	for rest != "" {
		m := part.FindStringSubmatch(rest)
		if m == nil {
			fault.Raise(fault.Unsupported, "the XML path %q is not supported; it may have names, *, // and [@name='value'], as in /posts/row", path)
		}
		steps, rest = append(steps, step{local(m[2]), local(m[3]), m[4] + m[5], m[1] == "//"}), rest[len(m[0]):]
	}
	return steps
}

func (s step) takesName(name string) bool { return s.name == "*" || s.name == name }

func (s step) takes(e *Element) bool {
	return s.takesName(e.Name) && (s.attr == "" || e.Attr(s.attr).Kind() == value.String && e.Attr(s.attr).Text() == s.wanted)
}

// selection gathers what a path selects.
type selection struct {
	*Stream
	job     *format.Job
	simple  bool
	deliver func([]value.Value)
	found   []value.Value
	names   map[string]string // so that all maps share them
}

// ReadValues delivers, in batches, the elements that a path such as /posts/row selects, or the root for "". Each is a
// map of its attributes, _type, _text and _children; simple names the last after the element, as in _posts.
// Only the selected elements are in memory whole, or the root's children where the path does not name each level.
func ReadValues(file source.File, path string, simple bool, job *format.Job, deliver func([]value.Value)) {
	steps, buffer := parsePath(path), scan.Open(Decoded(file), job.Memory)
	defer buffer.Close()
	s := &selection{Stream: startAtRoot(buffer), job: job, simple: simple, deliver: deliver, names: map[string]string{}}
	if len(s.Rest) == 0 {
		return
	}
	root, first := s.upcomingName(), steps[0]
	switch {
	case !first.anyDepth && !first.takesName(root):
		s.Fail("the path starts with %s, but the root element is %s", first.name, root)
	case first.anyDepth && !first.takesName(root):
		s.Enter()
		s.walk(steps, s.Upcoming(), 1)
	default:
		s.walk(steps, root, 0)
	}
}

// walk selects among the elements to come. name is that of the first, and no step stands for the outermost passed.
func (s *selection) walk(steps []step, name string, passed int) {
	var piece scan.Piece
	parser, reserved := s.NewParser(), 0
	for ; name != ""; name = s.Upcoming() {
		rest := steps[s.Depth()-passed:]
		if len(rest) > 1 && !rest[0].anyDepth && rest[0].attr == "" && rest[0].takesName(name) {
			s.Enter()
			continue
		}
		whole := wholeElements
		if len(rest) > 1 && !rest[0].anyDepth || s.Depth() == 0 { // the next may be one to enter
			whole = length
		}
		s.Cut(&piece, whole)
		const swelling = 6 // from text to a tree and its values
		if need := swelling * len(piece.Text); need > reserved {
			s.job.Memory.Reserve(need-reserved, "reading an XML element (a path such as '/posts/row' reads its children one by one)")
			reserved = need
		}
		piece.Check()
		parser.Each(&piece, func(e *Element) { s.pick(e, rest) }, func(line int32, cause *fault.Error) {
			s.flush()
			piece.FailAtLine(line, cause)
		})
		s.flush()
	}
}

func (s *selection) flush() {
	if fault.Check(s.job.Context.Err()); len(s.found) > 0 {
		s.deliver(s.found)
		s.found = nil
	}
}

func (s *selection) pick(e *Element, steps []step) {
	taken := steps[0].takes(e)
	if taken && len(steps) == 1 {
		s.found = append(s.found, s.valueOf(e))
	}
	for _, child := range e.Children {
		if taken && len(steps) > 1 {
			s.pick(child, steps[1:])
		}
		if steps[0].anyDepth && (!taken || len(steps) == 1 || !steps[1].anyDepth) { // or it has been searched just now
			s.pick(child, steps)
		}
	}
}

func (s *selection) keep(name string) string {
	const most = 1 << 12
	kept, known := s.names[name]
	if !known {
		if kept = strings.Clone(name); len(s.names) < most {
			s.names[kept] = kept
		}
	}
	return kept
}

func (s *selection) valueOf(e *Element) value.Value {
	entries := append(make([]value.Entry, 0, len(e.Attrs)+2), value.Entry{Key: "_type", Value: value.OfString(s.keep(e.Name))})
	for _, a := range e.Attrs {
		entries = value.Put(entries, s.keep(a.Name), value.OfString(a.Value))
	}
	if words := strings.Fields(e.Text); len(words) > 0 {
		entries = value.Put(entries, "_text", value.OfString(strings.Join(words, " ")))
	}
	if len(e.Children) > 0 {
		children, key := make([]value.Value, len(e.Children)), "_children"
		for i, child := range e.Children {
			children[i] = s.valueOf(child)
		}
		if s.simple {
			key = "_" + e.Name
		}
		entries = value.Put(entries, key, value.OfList(children))
	}
	return value.OfMap(entries)
}
