package dump

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format/jsonvalue"
)

var firstLine = regexp.MustCompile(`^\s*\{\s*("t"\s*:\s*"(info|db|schema)"\s*,\s*"c"\s*:|"c"\s*:.*"t"\s*:\s*"info"\s*\})`)

// Recognize reports whether some text starts as an export does.
func Recognize(head []byte) bool { return firstLine.Match(head) }

// Header is what the lines before the records say.
type Header struct {
	// Types has parents before their subtypes.
	Types []Type
	// Warnings name what the schema has and this engine lacks.
	Warnings []string
	// Complete is set by the schema line, which is the last.
	Complete bool
	hinted   bool
}

// Type is the definition of one type.
type Type struct {
	Name        string
	Kind        catalog.Kind
	Parents     []string
	Properties  []catalog.Property
	Indexes     []catalog.IndexDef
	Constraints []catalog.Constraint
	// OneWay says that an edge type stores no incoming adjacency.
	OneWay bool
}

// Read takes in the next line.
func (h *Header) Read(line []byte) {
	v, err := jsonvalue.Parse(line)
	fault.Check(err)
	switch kind, content := v.Get("t").Text(), v.Get("c"); kind {
	case "info":
		h.hinted = !content.Get(hintsKey).IsNull()
	case "db":
	case "schema":
		h.readSchema(content)
	default:
		fault.Raise(fault.Import, "the schema must come before any line of the kind %q", kind)
	}
}

func (h *Header) leaveOut(what string, args ...any) {
	h.Warnings = append(h.Warnings, fmt.Sprintf("not supported, and left out: "+what, args...))
}

func (h *Header) readSchema(schema value.Value) {
	h.Complete = true
	for _, feature := range []string{"triggers", "materializedViews", "continuousAggregates", "functions"} {
		if len(schema.Get(feature).Map()) > 0 {
			h.leaveOut("the schema's %s", feature)
		}
	}
	placed := map[string]bool{}
	waiting := slices.Clone(schema.Get("types").Map())
	for len(waiting) > 0 {
		before := len(waiting)
		waiting = slices.DeleteFunc(waiting, func(entry value.Entry) bool {
			if slices.ContainsFunc(texts(entry.Value.Get("parents")), func(parent string) bool { return !placed[parent] }) {
				return false
			}
			h.readType(entry.Key, entry.Value)
			placed[entry.Key] = true
			return true
		})
		if len(waiting) == before {
			fault.Raise(fault.Import, "type %q extends itself, or a type that the schema lacks", waiting[0].Key)
		}
	}
}

func texts(list value.Value) (all []string) {
	for _, item := range list.List() {
		all = append(all, item.String())
	}
	return all
}

// optional returns any scalar as text, and "" for none.
func optional(v value.Value) string {
	if v.IsNull() {
		return ""
	}
	return v.String()
}

func (h *Header) readType(name string, v value.Value) {
	t := Type{Name: name, Parents: texts(v.Get("parents")), OneWay: v.Get("oneWay").IsTrue()}
	for kind, letter := range kindLetters {
		if v.Get("type").Text() == letter {
			t.Kind = kind
		}
	}
	if t.Kind == "" {
		fault.Raise(fault.Unsupported, "type %q is of the kind %s, and only documents, vertices and edges are supported",
			name, v.Get("type").Quoted())
	}
	if len(v.Get("aliases").List())+len(v.Get("custom").Map()) > 0 {
		h.leaveOut("the aliases and custom values of type %s", name)
	}
	for _, entry := range v.Get("properties").Map() {
		t.Properties = append(t.Properties, h.readProperty(name, entry.Key, entry.Value))
	}
	for _, entry := range v.Get("indexes").Map() { // an index is listed once for each bucket
		ix := catalog.IndexDef{Name: entry.Value.Get("typeIndexName").Text(), Kind: catalog.IndexKind(entry.Value.Get("type").Text()),
			Unique: entry.Value.Get("unique").IsTrue(), Properties: texts(entry.Value.Get("properties")),
			Form: entry.Value.Get("form").Text(), Also: texts(entry.Value.Get("also"))}
		switch {
		case slices.ContainsFunc(t.Indexes, func(known catalog.IndexDef) bool { return known.Name == ix.Name && known.Same(&ix) }):
		case !slices.Contains([]catalog.IndexKind{catalog.Ordered, catalog.Hash, catalog.FullText}, ix.Kind),
			len(ix.Properties) == 0, slices.ContainsFunc(ix.Properties, isComputedKey):
			h.leaveOut("the %s index %s", ix.Kind, catalog.IndexName(name, ix.Properties))
		default:
			t.Indexes = append(t.Indexes, ix)
		}
	}
	constraints, _ := AppendValue(nil, v.Get("constraints"), Shape{})
	if err := json.Unmarshal(constraints, &t.Constraints); err != nil {
		fault.Raise(fault.Import, "the constraints of type %q cannot be read: %v", name, err)
	}
	h.Types = append(h.Types, t)
}

func isComputedKey(name string) bool {
	return name == "@out" || name == "@in" || strings.HasSuffix(name, " by item") ||
		strings.HasSuffix(name, " by key") || strings.HasSuffix(name, " by value")
}

func dataType(name string) value.DataType {
	for t, array := range arrayTypes {
		if strings.EqualFold(array.name, name) {
			return t
		}
	}
	return value.DataType(name)
}

func (h *Header) readProperty(owner, name string, v value.Value) catalog.Property {
	p := catalog.Property{Name: name, Type: dataType(v.Get("type").Text()), Of: dataType(v.Get("of").Text()),
		Mandatory: v.Get("mandatory").IsTrue(), NotNull: v.Get("notNull").IsTrue(), ReadOnly: v.Get("readonly").IsTrue(),
		Min: optional(v.Get("min")), Max: optional(v.Get("max")), Regexp: optional(v.Get("regexp"))}
	if _, err := regexp.Compile(p.Regexp); err != nil {
		h.leaveOut("the pattern %s of %s.%s", p.Regexp, owner, name)
		p.Regexp = ""
	}
	if expression := optional(v.Get("default")); expression != "" && !strings.EqualFold(expression, "null") {
		text, constant := constantOf(expression)
		converter := p.Type.Converter(p.Of)
		if _, fits := converter.Convert(value.OfString(text)); constant && fits {
			p.Default = &text
		} else {
			h.leaveOut("the default %s of %s.%s", expression, owner, name)
		}
	}
	return p
}

var (
	sqlString    = regexp.MustCompile(`(?s)^('([^'\\]|\\.)*'|"([^"\\]|\\.)*")$`)
	sqlUnescaper = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
)

// constantOf returns the text of an SQL literal, and false for any other expression.
func constantOf(expression string) (string, bool) {
	if sqlString.MatchString(expression) {
		return sqlUnescaper.Replace(expression[1 : len(expression)-1]), true
	}
	_, number := value.ParseNumber(expression)
	return expression, number || strings.EqualFold(expression, "true") || strings.EqualFold(expression, "false")
}
