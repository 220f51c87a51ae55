package mapping

import (
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// rule says what one JSON object becomes.
type rule struct {
	kind     catalog.Kind // "" for an object that stays a map
	typeName string
	id       string
	idType   value.DataType
	merge    bool
	distinct bool
	// An edge's target is made by a rule: from the edge's own object, or from its member inField.
	in      *rule
	inField string

	ignored map[string]bool
	nested  map[string]*rule
	added   []value.Entry
}

var (
	kinds = map[string]catalog.Kind{"v": catalog.Vertex, "e": catalog.Edge, "d": catalog.Document}
	tags  = []string{"@cat", "@type", "@id", "@idType", "@strategy", "@cardinality", "@in"}
)

func refuse(message string, args ...any) {
	fault.Raise(fault.Argument, "in the mapping, "+message, args...)
}

// parseRule takes an object, or a list of one.
func parseRule(v value.Value) *rule {
	if items := v.List(); len(items) == 1 {
		v = items[0]
	} else if len(items) > 1 || v.Kind() != value.Map && v.Kind() != value.List {
		refuse("a rule must be an object or a list of one, not %s", v.Quoted())
	}
	r := &rule{ignored: map[string]bool{}, nested: map[string]*rule{}}
	for _, member := range v.Map() {
		switch kind := member.Value.Kind(); {
		case strings.HasPrefix(member.Key, "@"):
			r.setTag(member.Key, member.Value)
		case member.Value.Text() == "@ignore":
			r.ignored[member.Key] = true
		case kind == value.Map || kind == value.List:
			r.nested[member.Key] = parseRule(member.Value)
		default:
			r.added = append(r.added, member)
		}
	}
	if r.inField != "" {
		r.in, r.ignored[r.inField] = r.nested[r.inField], true
	}
	if r.kind == "" && r.typeName != "" {
		r.kind = catalog.Document
	}
	if r.kind == catalog.Edge && (r.in == nil || r.in.kind != catalog.Vertex) {
		refuse(`an edge needs "@in": the rule of a vertex, or the name of a member that has one`)
	}
	return r
}

func (r *rule) setTag(tag string, v value.Value) {
	text, ok := v.Text(), v.Text() != ""
	switch tag {
	case "@cat":
		r.kind, ok = kinds[text]
	case "@type":
		r.typeName = text
	case "@id":
		r.id = text
	case "@idType":
		r.idType = value.DataType(strings.ToUpper(text))
		ok = r.idType.Converter("").Kind != value.Absent
	case "@strategy":
		r.merge, ok = true, text == "merge"
	case "@cardinality":
		r.distinct, ok = true, text == "no-duplicates"
	case "@in":
		if r.inField = text; !ok {
			r.in, ok = parseRule(v), true
		}
	default:
		refuse("%q is not a tag%s", tag, fault.Suggest(tag, tags))
	}
	if !ok {
		refuse("%s cannot be %s", tag, v.Quoted())
	}
}

// scope is a JSON value and those around it.
type scope struct {
	value.Value
	parent *scope
}

// resolve returns what <name> or <../name> stands for, and any other value as it is.
func (s *scope) resolve(v value.Value) value.Value {
	path := v.Text()
	if len(path) < 3 || path[0] != '<' || path[len(path)-1] != '>' {
		return v
	}
	for path = path[1 : len(path)-1]; strings.HasPrefix(path, "../") && s.parent != nil; s = s.parent {
		path = path[len("../"):]
	}
	return s.Get(path)
}
