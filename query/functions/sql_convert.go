package functions

import (
	"math"
	"slices"
	"strings"

	"arcadedb/core"
	"arcadedb/core/value"
	"arcadedb/importer/format/jsonvalue"
)

// NumberMethods has the data type that each of the methods that convert to a number gives.
var NumberMethods = map[string]value.DataType{
	"asByte": value.TypeByte, "asShort": value.TypeShort, "asInteger": value.TypeInteger, "asLong": value.TypeLong,
	"asFloat": value.TypeFloat, "asDouble": value.TypeDouble, "asDecimal": value.TypeDecimal,
}

func sqlConversions() (all []*Function) {
	for name, to := range NumberMethods {
		convert := converting(to, false)
		all = append(all, Unary(name, func(v value.Value) value.Value {
			if v.Kind() == value.String {
				if v = value.OfString(strings.TrimSpace(v.Text())); v.Text() == "" {
					return value.Nil
				} else if hasFraction(v, to) {
					Mismatch("the text of a whole number", v)
				}
			}
			return convert(v)
		}))
	}
	return append(all,
		Unary("asBoolean", func(v value.Value) value.Value {
			return value.OfBool(v.IsTrue() || v.Kind().IsNumber() && v.Float() != 0 || strings.EqualFold(strings.TrimSpace(v.Text()), "true"))
		}),
		method("asString", 0, 1, asString),
		NullAware("asList", 1, 1, func(args []value.Value) value.Value { return value.OfList(Items(args[0])) }),
		NullAware("asSet", 1, 1, func(args []value.Value) value.Value { return setOf(Items(args[0])) }),
		&Function{Name: "asMap", Least: 1, Most: 1, Call: asMap},
		method("asJSON", 0, 1, asJSON), method("toJSON", 0, 1, asJSON),
		method("asVector", 0, 0, asVector),
		Reading("asRID", 1, 1, func(env *Env, args []value.Value) value.Value {
			if rid, ok := args[0].AsRID(); ok {
				return value.OfLink(rid)
			}
			return env.noResult("asRID() takes a record or text such as #12:3", args[0])
		}),
		Reading("asRecord", 1, 1, func(env *Env, args []value.Value) value.Value {
			rid, ok := args[0].AsRID()
			if !ok {
				return env.noResult("asRecord() takes a RID or text such as #12:3", args[0])
			} else if !env.View.Exists(rid) {
				Mismatch("the RID of a record that exists", args[0])
			}
			return value.OfRecord(rid)
		}),
		Unary("asCypherRID", func(v value.Value) value.Value {
			if v.Kind().IsNumber() {
				return v
			}
			return value.OfInt(RIDOf(v))
		}),
		Reading("convert", 2, 2, convert),
		Unary("type", func(v value.Value) value.Value { return typeName(dataTypeOf(v)) }),
	)
}

// hasFraction reports whether text would lose a part as a value of an integer type.
func hasFraction(v value.Value, to value.DataType) bool {
	if !strings.Contains(v.Text(), ".") || to.Converter("").Kind != value.Int {
		return false
	}
	_, whole := Coerce(v, value.Int).AsInt()
	return !whole
}

func dataTypeOf(v value.Value) value.DataType {
	if v.Kind() == value.Int && v.Word() >= math.MinInt32 && v.Word() <= math.MaxInt32 {
		return value.TypeInteger
	} else if !v.Get(core.EmbeddedType).IsNull() {
		return value.TypeEmbedded
	}
	return value.DataTypeOf(v.Kind())
}

func typeName(t value.DataType) value.Value {
	if t == "" {
		return value.Nil
	}
	return value.OfString(string(t))
}

// PropertyType is type() of a property, given its record and name: an integer does not know its width, but a schema may.
var PropertyType = Reading("type", 2, 2, func(env *Env, args []value.Value) value.Value {
	name := value.NameOf(args[1].Text())
	v := Property(env, args[0], name)
	if v.Kind() == value.Int && args[0].Kind().IsRID() {
		if rule := env.View.TypeOf(args[0].RID()).Rule(name); rule != nil && rule.Kind == value.Int {
			return typeName(rule.Type)
		}
	}
	return typeName(dataTypeOf(v))
})

// vectorLayouts has the opening, the separator and the closing of each way to write a list of numbers.
var vectorLayouts = map[string][3]string{
	"COMPACT": {"[", ", ", "]"}, "PYTHON": {"[", ", ", "]"}, "JULIA": {"[", ", ", "]"}, "NUMPY": {"", ", ", ""},
	"MATLAB": {"[", " ", "]"}, "MATLAB_COLUMN": {"[", "; ", "]"}, "PRETTY": {"[\n  ", ",\n  ", "\n]"},
}

func asString(_ *Env, of value.Value, args []value.Value) value.Value {
	items := of.List()
	if len(items) == 0 || slices.ContainsFunc(items, func(item value.Value) bool { return !item.Kind().IsNumber() }) {
		return value.OfString(textOf(of))
	}
	layout := vectorLayouts["COMPACT"]
	if len(args) == 1 && !args[0].IsNull() {
		layout = chosen(vectorLayouts, strings.ToUpper(TextOf(args[0])), "layout")
	}
	floats := Mapped(items, func(item value.Value) value.Value {
		if item.Kind() == value.Int && value.Equal(item, value.OfFloat(item.Float())) {
			return value.OfFloat(item.Float())
		}
		return item
	})
	return value.OfString(layout[0] + joined(floats.List(), layout[1]) + layout[2])
}

var toSingle = converting(value.TypeFloat, false)

func asVector(env *Env, of value.Value, _ []value.Value) value.Value {
	if of.Kind() == value.String {
		env.CheckItems(len(of.Text()) / 2)
		of = value.OfStrings(strings.FieldsFunc(of.Text(), func(r rune) bool { return strings.ContainsRune("[],; \t\r\n", r) }))
	}
	return Mapped(Items(of), toSingle)
}

func asMap(env *Env, args []value.Value) value.Value {
	switch v := args[0]; {
	case hasKeys(v):
		return value.OfMap(Entries(env, v))
	case v.Kind() == value.List || v.IsNull():
		return MakeMap.Call(env, v.List())
	}
	return env.noResult("asMap() takes a list of keys and values, a map or a record", args[0])
}

func asJSON(env *Env, of value.Value, _ []value.Value) value.Value {
	switch {
	case of.Kind() == value.String:
		env.CheckItems(strings.Count(of.Text(), ","))
		parsed, err := jsonvalue.Parse([]byte(of.Text()))
		if err != nil {
			Mismatch("text in JSON", of)
		}
		return parsed
	case of.Kind() == value.List:
		return Mapped(of.List(), func(item value.Value) value.Value {
			if item.Kind() == value.Record {
				return asJSON(env, item, nil)
			}
			return item
		})
	case hasKeys(of):
		return value.OfMap(described(env, of))
	}
	return env.noResult("asJSON() takes a record, a map, a list or text", of)
}

func convert(env *Env, args []value.Value) value.Value {
	v, to := args[0], value.DataType(strings.ToUpper(TextOf(args[1])))
	converter := to.Converter("")
	switch converter.Kind {
	case value.Absent:
		Mismatch("the name of a data type, such as INTEGER or STRING", args[1])
	case value.String:
		return value.OfString(textOf(v))
	case value.Date, value.DateTime:
		return timeOf(env, v, nil, value.DateTime)
	case value.List:
		v = value.OfList(Items(v))
	case value.Bytes:
		if v.Kind() == value.String {
			return value.OfText(value.Bytes, v.Text())
		}
	case value.Bool:
		if v.Kind().IsNumber() {
			return value.OfBool(v.Float() != 0)
		}
	}
	if converted := converting(to, true)(v); !converted.IsNull() && !hasFraction(v, to) {
		return converted
	}
	return env.noResult("convert() takes something that converts to "+string(to), v)
}
