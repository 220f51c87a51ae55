package library

import (
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/jsonvalue"
	"arcadedb/query/code"
	"arcadedb/query/functions"
)

// Functions and procedures are declared by a signature, such as
//
//	text.lpad(text STRING, width INTEGER, filler STRING=" ") STRING
//	merge.node(labels LIST?, key MAP) node NODE
//
// A default is JSON, and also stands in for null. Any other null argument makes a function null and is an error for a
// procedure, unless a ? lets it through. A last parameter "..." takes any further arguments.

type (
	val = value.Value
	env = functions.Env
)

type parameter struct {
	functions.Field
	nullable bool
}

var typesByName = map[string]functions.Type{
	"ANY": functions.Any, "BOOLEAN": functions.Boolean, "INTEGER": functions.Integer, "FLOAT": functions.Float,
	"NUMBER": functions.Number, "STRING": functions.String, "LIST": functions.List, "MAP": functions.Map, "NODE": functions.Node,
	"RELATIONSHIP": functions.Relationship, "PATH": functions.Path, "PROPERTIES": functions.Map | functions.Entity,
}

func typeNamed(name string) functions.Type {
	t, known := typesByName[name]
	if !known {
		fault.Raise(fault.Internal, "a signature has the unknown type %q", name)
	}
	return t
}

func parseSignature(signature string) (name string, params []parameter, variadic bool, result string) {
	name, rest, _ := strings.Cut(signature, "(")
	rest, result, _ = strings.Cut(rest, ")")
	rest, variadic = strings.CutSuffix(rest, ", ...")
	return name, parseFields(rest), variadic, strings.TrimSpace(result)
}

func parseFields(list string) (params []parameter) {
	if list == "" {
		return nil
	}
	for field := range strings.SplitSeq(list, ", ") {
		var p parameter
		field, fallback, optional := strings.Cut(field, "=")
		if optional {
			var err error
			p.Default, err = jsonvalue.Parse([]byte(fallback))
			fault.Check(err)
		}
		field, p.nullable = strings.CutSuffix(field, "?")
		name, typeName, _ := strings.Cut(field, " ")
		p.Name, p.Type, p.nullable = name, typeNamed(typeName), p.nullable || optional
		params = append(params, p)
	}
	return params
}

func fieldsOf(params []parameter) (fields []functions.Field) {
	for _, p := range params {
		fields = append(fields, p.Field)
	}
	return fields
}

// function defines one whose body gets an argument for each parameter, of its type. A record given for PROPERTIES
// arrives as a map.
func function(signature, description string, body func(e *env, a []val) val) *functions.Function {
	name, params, variadic, result := parseSignature(signature)
	f := &functions.Function{Name: name, Description: description, Params: fieldsOf(params), Gives: typeNamed(result), Most: len(params)}
	for _, p := range params {
		if p.Default.Kind() == value.Absent {
			f.Least++
		}
	}
	if variadic {
		f.Most = -1
	}
	f.Call = func(e *env, given []val) val {
		args := make([]val, max(len(given), len(params)))
		copy(args, given)
		for i := range params {
			switch p, v := &params[i], args[i]; {
			case v.IsNull() && !p.nullable:
				return value.Nil
			case v.IsNull():
				args[i] = p.Default.OrNull()
			case !p.Type.Admits(functions.TypeOf(e, v)):
				code.InvalidArgumentType.Raise("the argument %s of %s() must be of type %s, but is the %s %s", p.Name, name, p.Type, v.Kind(), v.Quoted())
			case v.Kind().IsRID() && p.Type&functions.Map != 0:
				args[i] = value.OfMap(functions.Entries(e, v))
			}
		}
		return body(e, args).OrNull()
	}
	return f
}

func volatile(f *functions.Function) *functions.Function {
	f.Volatile = true
	return f
}

func growing(f *functions.Function) *functions.Function {
	f.Grows = true
	return f
}

// alias gives a function a second name.
func alias(name, description string, f *functions.Function) *functions.Function {
	renamed := *f
	renamed.Name, renamed.Description = name, description
	return &renamed
}

// emit yields a row, with a value for each of the procedure's columns.
type emit func(cells ...val)

// streaming defines a procedure whose body makes its own stream.
func streaming(signature, description string, body func(c *functions.Call, a []val) functions.Rows) *functions.Procedure {
	name, params, _, result := parseSignature(signature)
	p := &functions.Procedure{Name: name, Description: description, Params: fieldsOf(params), Outputs: fieldsOf(parseFields(result))}
	p.Run = func(c *functions.Call, given []val) functions.Rows {
		args := slices.Clone(given)
		for i, param := range params {
			if args[i].IsNull() && !param.nullable {
				invalid("the argument %s of %s may not be null", param.Name, name)
			} else if args[i].IsNull() {
				args[i] = param.Default.OrNull()
			}
		}
		return body(c, args)
	}
	return p
}

// procedure defines one that makes all its rows at once.
func procedure(signature, description string, body func(c *functions.Call, a []val, yield emit)) (p *functions.Procedure) {
	p = streaming(signature, description, func(c *functions.Call, a []val) functions.Rows {
		var rows []val
		body(c, a, func(cells ...val) {
			entries := make([]value.Entry, len(cells))
			for i, cell := range cells {
				entries[i] = value.Entry{Key: p.Outputs[i].Name, Value: cell}
			}
			rows = append(rows, value.OfMap(entries))
		})
		return functions.RowsOf(rows...)
	})
	return p
}

func writing(signature, description string, body func(c *functions.Call, a []val, yield emit)) *functions.Procedure {
	p := procedure(signature, description, body)
	p.Writes = true
	return p
}

func invalid(format string, args ...any) { code.InvalidArgumentValue.Raise(format, args...) }

func checkItems[N int | int64](e *env, items N) { e.CheckItems(int(items)) }

func str(text string) val { return value.OfString(text) }

func list(items ...val) val { return value.OfList(items) }

// texts returns the strings of a list, or one string, or none for null.
func texts(v val) (all []string) {
	for _, item := range functions.Items(v) {
		all = append(all, functions.TextOf(item))
	}
	return all
}

// mapping is a map under construction.
type mapping struct {
	entries []value.Entry
	places  map[string]int
}

func (m *mapping) get(key string) val {
	if at, known := m.places[key]; known {
		return m.entries[at].Value
	}
	return val{}
}

func (m *mapping) put(key string, v val) *mapping {
	if at, known := m.places[key]; known {
		m.entries[at].Value = v.OrNull()
		return m
	} else if m.places == nil {
		m.places = map[string]int{}
	}
	m.places[key], m.entries = len(m.entries), append(m.entries, value.Entry{Key: key, Value: v.OrNull()})
	return m
}

func (m *mapping) putAll(entries []value.Entry) *mapping {
	for _, entry := range entries {
		m.put(entry.Key, entry.Value)
	}
	return m
}

func (m *mapping) done() val { return value.OfMap(m.entries) }

func object() *mapping { return &mapping{} }

// checkKeys refuses an unknown setting, where to ignore it could change a result or what is written.
func checkKeys(config val, known ...string) {
	for _, entry := range config.Map() {
		if !slices.Contains(known, entry.Key) {
			fault.Raise(fault.Unsupported, "there is no setting %s, only %s%s", entry.Key, strings.Join(known, ", "), fault.Suggest(entry.Key, known))
		}
	}
}
