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
	"arcadedb/core/vector"
	"arcadedb/importer/format/jsonvalue"
)

var firstLine = regexp.MustCompile(`^\s*\{\s*("t"\s*:\s*"(info|db|schema)"\s*,\s*"c"\s*:|"c"\s*:.*"t"\s*:\s*"info"\s*\})`)

// Recognize reports whether some text starts as an export does.
func Recognize(head []byte) bool { return firstLine.Match(head) }

// Header is what the lines before the records say.
type Header struct {
	// Types has parents before their subtypes.
	Types   []Type
	Objects []Object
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
	// Lightweight, Aliases, Custom and Selection are as in a catalog.Definition. Buckets is nil for the usual one.
	Lightweight      bool
	Aliases, Buckets []string
	Custom           catalog.Custom
	Selection        string
}

// Object is a trigger, a view, a function, a setting or the like.
type Object struct {
	catalog.Object
	types []string
}

// For returns the object with the numbers that a catalog gives its types.
func (o Object) For(schema *catalog.Catalog) catalog.Object {
	var ids []string
	for _, name := range o.types {
		ids = append(ids, fmt.Sprint(schema.Named(name).ID))
	}
	if key := typeSettings[o.Kind]; key != "" {
		o.Settings[key] = strings.Join(ids, " ")
	}
	return o.Object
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
	for _, v := range schema.Get(objectsKey).List() {
		o := Object{catalog.Object{Kind: v.Get("kind").Text(), Name: v.Get("name").Text(), Settings: map[string]string{}}, texts(v.Get("types"))}
		for _, entry := range v.Get("settings").Map() {
			o.Settings[entry.Key] = optional(entry.Value)
		}
		h.Objects = append(h.Objects, o)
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
	t := Type{Name: name, Parents: texts(v.Get("parents")), OneWay: v.Get("oneWay").IsTrue(), Lightweight: v.Get("noProperties").IsTrue(),
		Aliases: texts(v.Get("aliases")), Buckets: texts(v.Get("namedBuckets")), Selection: v.Get("selection").Text(), Custom: customOf(v)}
	for kind, letter := range kindLetters {
		if v.Get("type").Text() == letter {
			t.Kind = kind
		}
	}
	if t.Kind == "" {
		fault.Raise(fault.Unsupported, "type %q is of the kind %s, and only documents, vertices and edges are supported",
			name, v.Get("type").Quoted())
	}
	for _, entry := range v.Get("properties").Map() {
		t.Properties = append(t.Properties, h.readProperty(name, entry.Key, entry.Value))
	}
	for _, entry := range v.Get("indexes").Map() { // an index is listed once for each bucket
		ix := catalog.IndexDef{Name: entry.Value.Get("typeIndexName").Text(), Kind: catalog.IndexKind(entry.Value.Get("type").Text()),
			Unique: entry.Value.Get("unique").IsTrue(), Form: entry.Value.Get("form").Text(), Also: texts(entry.Value.Get("also"))}
		if nulls := catalog.NullStrategy(entry.Value.Get("nullStrategy").Text()); nulls == catalog.NullsRefused || nulls == catalog.NullsIndexed {
			ix.Nulls = nulls
		}
		for _, setting := range entry.Value.Get("analysis").Map() {
			if ix.Analysis == nil {
				ix.Analysis = map[string]string{}
			}
			ix.Analysis[setting.Key] = setting.Value.Text()
		}
		if ix.Kind == catalog.Vector && entry.Value.Get("encoding").Text() != "INT8" && !entry.Value.Get("dimensions").IsNull() {
			ix.Vector = readVectorSettings(entry.Value)
		}
		collations := texts(entry.Value.Get("collations"))
		for i, spelling := range texts(entry.Value.Get("properties")) {
			ix.AddSpelled(spelling, i < len(collations) && collations[i] == "CI", func(property string) bool { return h.declares(&t, property) })
		}
		switch {
		case slices.ContainsFunc(t.Indexes, func(known catalog.IndexDef) bool { return known.Name == ix.Name && known.Same(&ix) }):
		case !slices.Contains([]catalog.IndexKind{catalog.Ordered, catalog.Hash, catalog.FullText, catalog.Vector}, ix.Kind),
			len(ix.Properties) == 0, ix.Kind == catalog.Vector && ix.Vector == nil:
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

func customOf(v value.Value) catalog.Custom { return catalog.Custom{}.With(v.Get("custom").Map()...) }

// declares reports whether a type or one of its ancestors, which have been read, has a property.
func (h *Header) declares(t *Type, property string) bool {
	lineage := slices.Clone(t.Parents)
	has := func(p catalog.Property) bool { return p.Name == property }
	for _, above := range slices.Backward(h.Types) {
		if !slices.Contains(lineage, above.Name) {
			continue
		} else if slices.ContainsFunc(above.Properties, has) {
			return true
		}
		lineage = append(lineage, above.Parents...)
	}
	return slices.ContainsFunc(t.Properties, has)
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
		Min: optional(v.Get("min")), Max: optional(v.Get("max")), Regexp: optional(v.Get("regexp")), Custom: customOf(v),
		Hidden: v.Get("hidden").IsTrue(), External: v.Get("external").IsTrue(), Compression: v.Get("compression").Text()}
	if _, err := regexp.Compile(p.Regexp); err != nil {
		h.leaveOut("the pattern %s of %s.%s", p.Regexp, owner, name)
		p.Regexp = ""
	}
	if expression := optional(v.Get("default")); expression != "" && !strings.EqualFold(expression, "null") {
		text, constant := constantOf(expression)
		converter := p.Type.Converter(p.Of)
		if _, fits := converter.Convert(value.OfString(text)); constant && fits {
			p.Default = &text
		} else if computes(owner, p, expression) {
			p.Formula = expression
		} else {
			h.leaveOut("the default %s of %s.%s", expression, owner, name)
		}
	}
	return p
}

// computes reports whether an expression can be a property's default here.
func computes(owner string, p catalog.Property, expression string) bool {
	p.Formula, p.Mandatory = expression, false
	return fault.Try(func() { catalog.NewRule(owner, &p).Initial(value.Value{}) }) == nil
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

// readVectorSettings takes a vector index's settings from among its other keys.
func readVectorSettings(ix value.Value) *vector.Settings {
	metadata := slices.DeleteFunc(slices.Clone(ix.Map()), func(entry value.Entry) bool {
		return !slices.Contains(vector.MetadataKeys(), entry.Key)
	})
	return vector.FromMetadata(append(metadata, value.Entry{Key: "similarity", Value: ix.Get("similarityFunction")}))
}
