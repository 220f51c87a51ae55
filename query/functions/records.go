package functions

import (
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/index"
	"arcadedb/core/value"
)

// Property returns a record's or map's property, and for a list that of each item.
func Property(env *Env, v value.Value, name value.Name) value.Value {
	switch v.Kind() {
	case value.Record, value.Link:
		return env.View.Get(v.RID(), name)
	case value.Map:
		return v.Get(name.String())
	case value.List:
		if !env.Strict {
			return Mapped(v.List(), func(item value.Value) value.Value { return Property(env, item, name).OrNull() })
		}
	}
	if v.Kind().IsTemporal() {
		return component(env, v, name.String())
	} else if env.Strict && !v.IsNull() {
		Mismatch("a map, node or relationship to read "+name.String()+" of", v)
	}
	return value.Value{}
}

// Entries returns the properties of a record or the entries of a map.
func Entries(env *Env, v value.Value) []value.Entry {
	if v.Kind().IsRID() {
		return env.View.Row(v.RID()).Properties()
	} else if v.Kind() != value.Map {
		Mismatch("a map or a record", v)
	}
	return v.Map()
}

// RIDOf returns the RID where one is required: that of a record, of text that spells one, or of a row that has one.
func RIDOf(v value.Value) value.RID {
	if entries := v.Map(); len(entries) == 1 {
		v = entries[0].Value
	} else if !v.Get("@rid").IsNull() {
		v = v.Get("@rid")
	}
	rid, ok := v.AsRID()
	if !ok {
		Mismatch("a record or a RID", v)
	}
	return rid
}

// attribute defines a function of a record, which maps over a list and reads a row's column of the same name.
func attribute(name string, fn func(env *Env, rid value.RID) value.Value) *Function {
	var of func(env *Env, v value.Value) value.Value
	of = func(env *Env, v value.Value) value.Value {
		switch {
		case v.Kind().IsRID():
			return fn(env, v.RID())
		case v.Kind() == value.List:
			return Mapped(v.List(), func(item value.Value) value.Value { return of(env, item) })
		}
		return v.Get(name).OrNull()
	}
	return Reading(name, 1, 1, func(env *Env, args []value.Value) value.Value { return of(env, args[0]) })
}

func ofType(name string, fn func(env *Env, t *catalog.Type) value.Value) *Function {
	return byType(attribute(name, func(env *Env, rid value.RID) value.Value {
		if t := env.View.TypeOf(rid); t != nil {
			return fn(env, t)
		}
		return value.Nil
	}))
}

func byType(f *Function) *Function {
	f.ByType = true
	return f
}

func end(name string, column value.Name, kind value.Kind) *Function {
	f := attribute(name, func(env *Env, rid value.RID) value.Value {
		if link := env.View.Get(rid, column); !link.IsNull() {
			return value.OfWord(kind, link.Word())
		}
		return value.Nil
	})
	f.End, f.EndKind = column, kind
	return f
}

// Functions of a record that planners and kernels know.
var (
	Identity  = attribute("@rid", func(_ *Env, rid value.RID) value.Value { return value.OfLink(rid) })
	TypeName  = ofType("@type", func(_ *Env, t *catalog.Type) value.Value { return value.OfString(t.Name) })
	Source    = end("outV", value.OutColumn, value.Record)
	Target    = end("inV", value.InColumn, value.Record)
	ID        = Unary("id", func(v value.Value) value.Value { return value.OfInt(RIDOf(v)) })
	ElementID = Unary("elementId", func(v value.Value) value.Value { return value.OfString(RIDOf(v).String()) })
	// Followed turns a link, or those in a list, into records, as expand() does. A link to no record is left out.
	Followed = Reading("follow", 1, 1, func(env *Env, args []value.Value) value.Value {
		items := Items(args[0])
		if !slices.ContainsFunc(items, func(item value.Value) bool { return item.Kind() == value.Link }) {
			return args[0]
		}
		var followed []value.Value
		for _, item := range items {
			if item.Kind() != value.Link {
				followed = append(followed, item)
			} else if env.View.Exists(item.RID()) {
				followed = append(followed, value.OfRecord(item.RID()))
			}
		}
		return value.OfList(followed)
	})
	// Records turns RIDs, as a statement's target names them, into a list of the records that exist.
	Records = &Function{Name: "records", Least: 1, Most: 1, Call: func(env *Env, args []value.Value) value.Value {
		var records []value.Value
		for _, item := range Items(args[0]) {
			if item.Kind() == value.Map {
				records = append(records, item)
			} else if rid := RIDOf(item); env.View.Exists(rid) {
				records = append(records, value.OfRecord(rid))
			}
		}
		return value.OfList(records)
	}}
)

// Attributes holds the @-names of SQL.
var Attributes = Registry{}.with(
	Identity, TypeName, end("@out", value.OutColumn, value.Link), end("@in", value.InColumn, value.Link),
	ofType("@cat", func(_ *Env, t *catalog.Type) value.Value { return value.OfString(string(t.Kind[:1])) }),
	NullAware("@this", 1, 1, func(args []value.Value) value.Value { return args[0] }),
)

// Direction says which edges of a vertex are meant.
type Direction uint8

// The directions. Out and In are also positions in index.Adjacency.
const (
	Out Direction = iota
	In
	Both
)

// Sides returns the adjacency indexes that a direction reads.
func (d Direction) Sides() []index.Spec {
	if d == Both {
		return index.Adjacency
	}
	return index.Adjacency[d : d+1]
}

// Reversed returns the direction as the other end sees it.
func (d Direction) Reversed() Direction { return [...]Direction{In, Out, Both}[d] }

// EdgeBuckets returns the buckets of the named edge types, or of all. A name that is not an edge type has none.
func EdgeBuckets(c *catalog.Catalog, names []string) []int32 {
	if len(names) == 0 {
		return c.EdgeBuckets()
	}
	var buckets []int32
	for _, name := range names {
		if t := c.FindAs(name, catalog.Edge); t != nil && t.Kind == catalog.Edge && len(names) == 1 {
			return t.Buckets
		} else if t != nil && t.Kind == catalog.Edge {
			buckets = append(buckets, t.Buckets...)
		}
	}
	slices.Sort(buckets)
	return slices.Compact(buckets)
}

// TypeNames returns the names in some arguments, each of which is one or a list.
func TypeNames(args []value.Value) (names []string) {
	for _, arg := range args {
		for _, name := range Items(arg) {
			names = append(names, TextOf(name))
		}
	}
	return names
}

// seekEach positions env.cursor on each adjacency list of the vertices in args[0], for the edge types in args[1:].
func seekEach(env *Env, args []value.Value, d Direction, fn func(entries int)) {
	buckets := EdgeBuckets(env.View.Catalog(), TypeNames(args[1:]))
	for _, vertex := range Items(args[0]) {
		fault.Check(env.Context.Err())
		if vertex.IsNull() {
			continue
		}
		keys := index.Exactly(index.Key{Word: int64(RIDOf(vertex))})
		for side := range d.Sides() {
			for _, bucket := range buckets {
				env.View.Rows(&env.cursor.Rows, bucket)
				fn(env.cursor.Seek(&d.Sides()[side], &keys))
			}
		}
	}
}

// Step is one of SQL's graph functions from a vertex.
type Step struct {
	Direction Direction
	ToEdges   bool
	// List gives the edges or neighbours, and Count how many they are.
	List, Count *Function
}

// Steps holds the graph functions by name, in lower case.
var Steps = map[string]*Step{
	"out": step("out", Out, false), "in": step("in", In, false), "both": step("both", Both, false),
	"oute": step("outE", Out, true), "ine": step("inE", In, true), "bothe": step("bothE", Both, true),
}

// StepOf returns the step whose List a function is, or nil.
func StepOf(f *Function) *Step {
	if f == nil || !f.Grows {
		return nil
	} else if s := Steps[strings.ToLower(f.Name)]; s != nil && s.List == f {
		return s
	}
	return nil
}

func step(name string, d Direction, toEdges bool) *Step {
	list := Reading(name, 1, -1, func(env *Env, args []value.Value) value.Value {
		var rids []int64
		seekEach(env, args, d, func(entries int) {
			if int64(len(rids)+entries) > max(env.Spare()/32, 1<<16) {
				fault.Raise(fault.MemoryLimit, "%s() gives a list larger than the memory limit allows; MATCH streams its rows", name)
			} else if toEdges {
				env.cursor.Next(entries, &rids, nil)
			} else {
				env.cursor.Next(entries, nil, &rids)
			}
		})
		records := make([]value.Value, len(rids))
		for i, rid := range rids {
			records[i] = value.OfRecord(value.RID(rid))
		}
		return value.OfList(records)
	})
	count := &Function{Name: name + "Degree", Degree: &d, Least: 1, Most: -1, Call: func(env *Env, args []value.Value) value.Value {
		degree := 0
		if !slices.ContainsFunc(args, value.Value.IsNull) { // which makes the list null
			seekEach(env, args, d, func(int) { degree += env.cursor.Degree() })
		}
		return value.OfInt(degree)
	}}
	return &Step{d, toEdges, list.growing(), count}
}

func graphFunctions() []*Function {
	all := []*Function{Source, Target, Reading("bothV", 1, 1, func(env *Env, args []value.Value) value.Value {
		return value.OfList(slices.Concat(Items(Source.Call(env, args)), Items(Target.Call(env, args))))
	})}
	for _, s := range Steps {
		all = append(all, s.List)
	}
	return all
}
