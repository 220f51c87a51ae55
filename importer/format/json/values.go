package json

import (
	"regexp"
	"strconv"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/jsonvalue"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/source"
)

// step is a part of a path: a member's name, an index, or every item.
type step struct {
	name  string
	index int // -1 for every item
}

func parsePath(path string) (steps []step) {
	part := regexp.MustCompile(`^(?:\.?\[\*\]|\.\*|\.?\[(\d{1,9})\]|\.?\[['"]([^'"]+)['"]\]|\.([^.\[\]*()?]+))`)
	rest := "." + path
	if path == "" {
		return nil
	} else if path[0] == '$' {
		rest = path[1:]
	}
	for rest != "" && rest != "." {
		m := part.FindStringSubmatch(rest)
		if m == nil {
			fault.Raise(fault.Unsupported, "the JSON path %q is not supported; it may have names, [0] and [*], as in $.items[*].owner", path)
		}
		index, err := strconv.Atoi(m[1])
		if err != nil {
			index = -1
		}
		steps, rest = append(steps, step{m[2] + m[3], index}), rest[len(m[0]):]
	}
	return steps
}

// selection gathers what a path selects.
type selection struct {
	jsonvalue.Stream
	job      *format.Job
	decoder  jsonvalue.Decoder
	piece    scan.Piece
	deliver  func([]value.Value)
	found    []value.Value
	reserved int
}

// ReadValues delivers, in batches, what a path such as $.items selects of each of a file's values. An array that it
// selects stands for its items. Arrays at the top or under names, and JSON lines, are never in memory whole.
func ReadValues(file source.File, path string, job *format.Job, deliver func([]value.Value)) {
	steps := parsePath(path)
	s := &selection{Stream: jsonvalue.Stream{Buffer: scan.Open(file, job.Memory)}, job: job, deliver: deliver}
	defer s.Close()
	if len(steps) == 0 {
		s.each(s.Records(), func(v value.Value) { s.found = append(s.found, v) })
		return
	}
	for first := true; s.Peek(",") != 0; first = false {
		if s.walk(steps, first); len(s.found) >= source.BlockBytes/1024 {
			s.flush()
		}
	}
	s.flush()
}

func (s *selection) flush() {
	if fault.Check(s.job.Context.Err()); len(s.found) > 0 {
		s.deliver(s.found)
		s.found = nil
	}
}

func (s *selection) each(records jsonvalue.Records, take func(value.Value)) {
	// Values take several times the memory of their text, and one of them may be the whole file.
	const swelling = 4
	var v value.Value
	for ; records.Next(&s.piece); s.flush() {
		if need := swelling * len(s.piece.Text); need > s.reserved {
			s.job.Memory.Reserve(need-s.reserved, "reading a JSON value (a path such as '$.items' reads an array piece by piece)")
			s.reserved = need
		}
		s.piece.Check()
		s.decoder.Each(&s.piece, records.Lined, func() { v = s.decoder.Value(value.Absent) }, func(line int32, cause *fault.Error) {
			if cause != nil {
				s.flush()
				s.piece.FailAtLine(line, cause)
			}
			take(v)
		})
	}
}

// walk follows the path into the next value. required says that a name must be there, as it need not in later records.
func (s *selection) walk(steps []step, required bool) {
	switch c := s.Peek(""); {
	case c == '[' && len(steps) == 0:
		s.each(s.Elements(func() {}), func(v value.Value) { s.found = append(s.found, v) })
	case c == '[' && steps[0].name == "":
		at := 0
		s.each(s.Elements(func() {}), func(v value.Value) {
			if steps[0].index < 0 || steps[0].index == at {
				s.pick(v, steps[1:])
			}
			at++
		})
	case c == '{' && len(steps) > 0 && steps[0].name != "":
		s.walkMembers(steps, required)
	case required && len(steps) > 0 && steps[0].name != "":
		s.Fail("the path asks for the member %q of what is not an object; [*] goes into an array", steps[0].name)
	default:
		s.pick(s.Value(), steps)
	}
}

func (s *selection) walkMembers(steps []step, required bool) {
	var others []string
	found := false
	s.Enter('{')
	for name, ok := s.Name(); ok; name, ok = s.Name() {
		if name == steps[0].name {
			s.walk(steps[1:], required)
			found = true
		} else if s.Pass(); required {
			others = append(others, name)
		}
	}
	if required && !found && s.Peek(",") != '{' {
		s.Fail("the object has no member %q%s", steps[0].name, fault.Suggest(steps[0].name, others))
	}
}

// pick is walk for a value that is in memory.
func (s *selection) pick(v value.Value, steps []step) {
	switch {
	case len(steps) == 0 && v.Kind() == value.List:
		s.found = append(s.found, v.List()...)
	case len(steps) == 0 && v.Kind() != value.Absent:
		s.found = append(s.found, v)
	case len(steps) == 0:
	case steps[0].name != "":
		s.pick(v.Get(steps[0].name), steps[1:])
	case steps[0].index < 0:
		for _, item := range v.List() {
			s.pick(item, steps[1:])
		}
		for _, entry := range v.Map() {
			s.pick(entry.Value, steps[1:])
		}
	case steps[0].index < len(v.List()):
		s.pick(v.List()[steps[0].index], steps[1:])
	}
}
