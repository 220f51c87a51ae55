// Package mapping loads JSON by ArcadeDB's setting mapping, which turns nested objects into vertices and edges.
//
// The JSON is parsed in parallel. Its records are stored one by one, since each may find or change an earlier one.
package mapping

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/jsonvalue"
	"arcadedb/importer/format/scan"
	"arcadedb/importer/load"
	"arcadedb/importer/source"
)

// parsed is the records of one piece.
type parsed struct {
	values []value.Value
	lines  []int32
	faults []*fault.Error
}

// Load loads a file. The mapping is a rule for each of its records, or has rules by the names of its object's members,
// "*" standing for any. It may be given as JSON text. types has the type of each kind of record that is given none.
func Load(l *load.Loader, file source.File, mapping value.Value, types map[catalog.Kind]string) {
	if mapping.Kind() == value.String {
		var err error
		if mapping, err = jsonvalue.Parse([]byte(mapping.Text())); err != nil {
			refuse("%s", fault.From(err).Message)
		}
	}
	s := jsonvalue.Stream{Buffer: scan.Open(file, l.Memory)}
	defer s.Close()
	w := &writer{Loader: l, types: types, keys: map[keyOwner]map[string]value.RID{}, pairs: map[catalog.TypeID]map[[2]value.RID]bool{}}
	if mapping.Kind() != value.Map || slices.ContainsFunc(mapping.Map(), func(e value.Entry) bool { return strings.HasPrefix(e.Key, "@") }) {
		w.loadAll(topRule(mapping), s.Records())
		return
	}
	rules := map[string]*rule{}
	for _, member := range mapping.Map() {
		rules[member.Key] = topRule(member.Value)
	}
	if rules["*"] != nil && s.Peek("") != '{' {
		w.loadAll(rules["*"], s.Records())
	} else if s.Peek("") != 0 {
		w.loadMembers(s, rules)
	}
}

func topRule(v value.Value) *rule {
	r := parseRule(v)
	if r.kind == catalog.Edge {
		refuse("an edge must be inside the rule of the vertex that it starts from")
	}
	if r.kind == "" {
		r.kind = catalog.Document
	}
	return r
}

func (w *writer) loadMembers(s jsonvalue.Stream, rules map[string]*rule) {
	var unused []string
	used := false
	for s.Peek("") != 0 {
		s.Enter('{')
		for name, ok := s.Name(); ok && w.Room() > w.stored; name, ok = s.Name() {
			r, c := cmp.Or(rules[name], rules["*"]), s.Peek("")
			switch line := s.Line; {
			case r == nil || c != '[' && c != '{':
				if s.Pass(); !used && len(unused) < 100 {
					unused = append(unused, name)
				}
				continue
			case c == '{':
				w.loadOne(r, s.Value(), line, nil)
			default:
				ended := false
				if w.loadAll(r, s.Elements(func() { ended = true })); !ended { // by a limit
					return
				}
			}
			used = true
		}
		if w.Room() <= w.stored {
			return
		}
	}
	if !used {
		s.Fail("the mapping names none of the file's members that hold records; it has %s", value.OfStrings(unused).Quoted())
	}
}

func (w *writer) loadAll(r *rule, records jsonvalue.Records) {
	var full atomic.Bool
	reading := scan.Reading[*parsed]{Next: func(p *scan.Piece) bool { return !full.Load() && records.Next(p) }}
	reading.NewParser = func() func(*scan.Piece, *parsed) {
		var d jsonvalue.Decoder
		return func(piece *scan.Piece, found *parsed) {
			var v value.Value
			*found = parsed{}
			d.Each(piece, records.Lined, func() { v = d.Value(value.Absent) }, func(line int32, cause *fault.Error) {
				found.values, found.lines, found.faults = append(found.values, v), append(found.lines, line), append(found.faults, cause)
			})
		}
	}
	reading.Run(&w.Job, func() (*parsed, func(*scan.Piece), func(*scan.Piece)) {
		found := &parsed{}
		return found, func(*scan.Piece) {}, func(p *scan.Piece) {
			for i := 0; i < len(found.values) && w.stored < w.Room(); i++ {
				w.loadOne(r, found.values[i], p.FirstLine+int64(found.lines[i]), found.faults[i])
			}
			full.Store(w.stored >= w.Room())
		}
	})
}

// loadOne stores all that comes of one record of the file, or nothing.
func (w *writer) loadOne(r *rule, v value.Value, line int64, cause *fault.Error) {
	report, skipped := w.Report, w.Skipped
	w.undo = w.undo[:0]
	if cause == nil && v.Kind() != value.Map {
		cause = fault.New(fault.Import, "a JSON object was expected, not %s", v.Quoted())
	}
	if cause == nil {
		err := w.Tx.Run(w.Context, func() { w.record(r, &scope{Value: v}) })
		if err == nil {
			w.stored++
			return
		}
		if cause = fault.From(err); cause.Kind != fault.DuplicateKey {
			cause = scan.RowFault(err)
		}
	}
	for _, undo := range slices.Backward(w.undo) {
		undo()
	}
	w.Report, w.Skipped = report, skipped
	w.Settle(&format.Batch{FirstLine: line, Rejects: []format.Reject{{Cause: cause}}})
}
