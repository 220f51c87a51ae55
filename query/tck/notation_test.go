package tck

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"arcadedb/core/value"
)

// What a scenario expects and what the engine gives both become trees of these, and of nil, bool, int64, float64,
// string, []any and map[string]any. The engine takes no part in reading or comparing them.
type (
	node struct {
		labels     []string
		properties map[string]any
	}
	relationship struct {
		name       string
		properties map[string]any
	}
	// walk is a path: nodes, with a hop between each two.
	walk []any
	hop  struct {
		relationship
		backward bool
	}
)

// spelling writes trees in the TCK's notation, so that equal ones have equal text.
type spelling struct{ sortLists bool }

func (s spelling) each(items []any) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = s.of(item)
	}
	return texts
}

func (s spelling) of(tree any) string {
	switch v := tree.(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(v)
	case float64:
		if v == 0 {
			return "0.0" // of either sign
		}
		text := strconv.FormatFloat(v, 'g', -1, 64)
		if strings.Trim(text, "-0123456789") == "" {
			text += ".0"
		}
		return text
	case []any:
		items := s.each(v)
		if s.sortLists {
			slices.Sort(items)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		var entries []string
		for key, item := range v {
			entries = append(entries, "`"+key+"`: "+s.of(item))
		}
		slices.Sort(entries)
		return "{" + strings.Join(entries, ", ") + "}"
	case node:
		return "(" + s.entity(v.labels, v.properties) + ")"
	case relationship:
		return "[" + s.entity([]string{v.name}, v.properties) + "]"
	case hop:
		if v.backward {
			return "<-" + s.of(v.relationship) + "-"
		}
		return "-" + s.of(v.relationship) + "->"
	case walk:
		return "<" + strings.Join(s.each(v), "") + ">"
	}
	return fmt.Sprint(tree)
}

func (s spelling) entity(names []string, properties map[string]any) (text string) {
	for _, name := range slices.Sorted(slices.Values(names)) {
		text += ":" + name
	}
	if len(properties) > 0 {
		text += " " + s.of(properties)
	}
	return text
}

// reader reads the TCK's notation, and panics on anything else.
type reader struct{ rest string }

func parse(text string) any {
	r := reader{text}
	tree := r.value()
	if strings.TrimSpace(r.rest) != "" {
		panic("unread notation in " + text)
	}
	return tree
}

var (
	wordPattern   = regexp.MustCompile("^(`[^`]*`|[-+.\\pL\\d_]+)")
	stringPattern = regexp.MustCompile(`^(?s)(\\.|[^'\\])*'`)
	unescaper     = strings.NewReplacer(`\\`, `\`, `\'`, `'`)
)

func (r *reader) accept(token string) (found bool) {
	r.rest, found = strings.CutPrefix(strings.TrimLeft(r.rest, " "), token)
	return found
}

func (r *reader) expect(token string) {
	if !r.accept(token) {
		panic(fmt.Sprintf("expected %q at %q", token, r.rest))
	}
}

func (r *reader) take(pattern *regexp.Regexp) string {
	text := pattern.FindString(r.rest)
	if text == "" {
		panic("unknown notation at " + r.rest)
	}
	r.rest = r.rest[len(text):]
	return text
}

func (r *reader) word() string {
	r.accept("")
	return strings.Trim(r.take(wordPattern), "`")
}

func (r *reader) value() any {
	switch {
	case r.accept("'"):
		return unescaper.Replace(strings.TrimSuffix(r.take(stringPattern), "'"))
	case r.accept("{"):
		return r.entries()
	case r.accept("("):
		var n node
		for r.accept(":") {
			n.labels = append(n.labels, r.word())
		}
		n.properties = r.properties(")")
		return n
	case r.accept("[:"):
		return relationship{r.word(), r.properties("]")}
	case r.accept("["):
		items := []any{}
		for ; !r.accept("]"); r.accept(",") {
			items = append(items, r.value())
		}
		return items
	case r.accept("<"):
		return r.walk()
	}
	return scalar(r.word())
}

func scalar(word string) any {
	if word == "null" {
		return nil
	} else if word == "true" || word == "false" {
		return word == "true"
	} else if n, err := strconv.ParseInt(word, 10, 64); err == nil {
		return n
	}
	f, err := strconv.ParseFloat(word, 64)
	if err != nil {
		panic(err)
	}
	return f
}

func (r *reader) entries() map[string]any {
	entries := map[string]any{}
	for ; !r.accept("}"); r.accept(",") {
		key := r.word()
		r.expect(":")
		entries[key] = r.value()
	}
	return entries
}

func (r *reader) properties(closer string) (entries map[string]any) {
	if r.accept("{") {
		entries = r.entries()
	}
	r.expect(closer)
	return entries
}

func (r *reader) walk() walk {
	w := walk{r.value()}
	for !r.accept(">") {
		backward := r.accept("<")
		r.expect("-")
		next := hop{r.value().(relationship), backward}
		if r.expect("-"); !backward {
			r.expect(">")
		}
		w = append(w, next, r.value())
	}
	return w
}

// valueOf turns a tree into an argument for the engine.
func valueOf(tree any) value.Value {
	switch v := tree.(type) {
	case nil:
		return value.Nil
	case bool:
		return value.OfBool(v)
	case int64:
		return value.OfInt(v)
	case float64:
		return value.OfFloat(v)
	case string:
		return value.OfString(v)
	case []any:
		var items []value.Value
		for _, item := range v {
			items = append(items, valueOf(item))
		}
		return value.OfList(items)
	}
	var entries []value.Entry
	for key, item := range tree.(map[string]any) {
		entries = append(entries, value.Entry{Key: key, Value: valueOf(item)})
	}
	slices.SortFunc(entries, func(a, b value.Entry) int { return strings.Compare(a.Key, b.Key) })
	return value.OfMap(entries)
}
