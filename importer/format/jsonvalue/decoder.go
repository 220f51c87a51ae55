// Package jsonvalue reads JSON as values. Objects keep their order, and numbers their digits.
//
// The tokenizer is our own because a general one takes three times as long over short records, which is most of the
// time of their import. Beyond the standard it takes NaN and Infinity, as Python writes them.
package jsonvalue

import (
	"bytes"
	"math"
	"slices"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// Decoder reads one whole text after another, and raises an error at a fault. The zero Decoder is ready.
type Decoder struct {
	// Checked says that the texts are known to be valid UTF-8.
	Checked bool
	// Runs, if not nil, lets Each hand it records that are like the one that Record has just read.
	Runs *Runs

	text    []byte
	onward  []byte // text, and anything after it that may be looked at
	at      int
	depth   int
	members int  // where those of the last Record ended
	onlyLF  bool // whether the piece is lined, and has no CR
	arena   format.Arena
	scratch []byte
	// The parts of the containers that are open, so that each takes one allocation of the right size.
	names   []string
	items   []value.Value
	entries []value.Entry
}

// Parse returns the value of a text.
func Parse(text []byte) (v value.Value, err error) {
	defer fault.Catch(&err)
	var d Decoder
	d.Reset(text)
	v = d.Value(value.Absent)
	d.End()
	return v, nil
}

// Check raises the error of a JSON library, if there is one.
func Check(err error) {
	if err != nil {
		fault.Raise(fault.Import, "this is not valid JSON, or not of the expected form: %v", err)
	}
}

// Reset starts on a text.
func (d *Decoder) Reset(text []byte) {
	d.onward = text
	d.text, d.at, d.depth, d.names, d.items, d.entries = text, 0, 0, d.names[:0], d.items[:0], d.entries[:0]
}

// End raises an error unless the text is used up.
func (d *Decoder) End() {
	if d.Peek(); d.at < len(d.text) {
		fault.Raise(fault.Import, "this is not valid JSON: something follows the value")
	}
}

// Peek skips space and returns the next byte, or 0 at the end.
func (d *Decoder) Peek() byte {
	for ; d.at < len(d.text); d.at++ {
		if c := d.text[d.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (d *Decoder) expected(what string) {
	const shown = 20
	found := "the end"
	if rest := d.text[min(d.at, len(d.text)):]; len(bytes.TrimSpace(rest)) > 0 {
		found = value.OfString(string(bytes.ToValidUTF8(rest[:min(len(rest), shown)], nil))).Quoted()
	}
	fault.Raise(fault.Import, "this is not valid JSON: %s was expected, not %s", what, found)
}

// enter opens an object or an array, and reports whether it has anything in it.
func (d *Decoder) enter(opening byte, what string) bool {
	if d.Peek() != opening {
		fault.Raise(fault.Import, "a JSON %s was expected, not %s", what, d.Value(value.Absent).Quoted())
	}
	value.CheckDepth(d.depth - 1)
	d.at, d.depth = d.at+1, d.depth+1
	return d.Peek() != opening+2 || d.next(opening+2) // in ASCII each bracket closes two places on
}

// next goes past a comma and reports true, or else past the closing bracket.
func (d *Decoder) next(closing byte) bool {
	c := d.Peek()
	if c == closing {
		d.depth--
	} else if c != ',' {
		d.expected("a comma or " + string(closing))
	}
	d.at++
	return c == ','
}

// Name reads a member's name and its colon. The name is valid until the next call.
func (d *Decoder) Name() []byte {
	if d.Peek() != '"' {
		d.expected("a name in double quotes")
	}
	name := d.quoted()
	if d.Peek() != ':' {
		d.expected("a colon")
	}
	d.at++
	return name
}

// Fields reads an object. fn must read each member's value, may keep the name for as long as the text, and must itself
// look out for one that comes twice.
func (d *Decoder) Fields(fn func(name string)) {
	for more := d.enter('{', "object"); more; more = d.next('}') {
		fn(d.lastingName())
	}
}

func (d *Decoder) lastingName() string {
	name := d.Name()
	if len(name) > 0 && len(d.scratch) > 0 && &name[0] == &d.scratch[0] {
		name = bytes.Clone(name)
	}
	return format.Borrow(name)
}

// Members reads an object. fn must read each member's value, and is lent the name until it does.
func (d *Decoder) Members(fn func(name []byte)) {
	from := len(d.names)
	for more := d.enter('{', "object"); more; more = d.next('}') {
		name := d.Name()
		d.names = append(d.names, d.arena.Copy(name))
		fn(name)
	}
	d.closeNames(from)
}

// closeNames requires the names of an object to differ, and forgets them.
func (d *Decoder) closeNames(from int) {
	const few = 12
	names := d.names[from:]
	if len(names) > few {
		slices.Sort(names)
	}
	for i, name := range names {
		if slices.Contains(names[max(i-few, 0):i], name) {
			fault.Raise(fault.Import, "an object has the name %q twice", name)
		}
	}
	d.names = d.names[:from]
}

// Items reads an array. fn must read each item.
func (d *Decoder) Items(fn func()) {
	for more := d.enter('[', "array"); more; more = d.next(']') {
		fn()
	}
}

// Skip goes past a value, and checks no more of a container than that it closes.
func (d *Decoder) Skip() {
	if c := d.Peek(); c != '{' && c != '[' {
		d.Value(value.Absent)
	} else if n := Length(d.text[d.at:]); n > 0 {
		d.at += n
	} else {
		d.at = len(d.text)
		d.expected("a closing bracket")
	}
}

// Value reads a value. Its numbers are read as the given kind if that is Float, Float32 or Decimal.
func (d *Decoder) Value(numbers value.Kind) value.Value {
	switch c := d.Peek(); {
	case c-'0' <= 9 || c == '-':
		return d.number(numbers)
	case c == '"':
		return value.OfString(d.arena.Copy(d.quoted()))
	case c == '{':
		from, names := len(d.entries), len(d.names)
		for more := d.enter('{', "object"); more; more = d.next('}') {
			key := d.arena.Copy(d.Name())
			v := d.Value(numbers)
			d.names, d.entries = append(d.names, key), append(d.entries, value.Entry{Key: key, Value: v})
		}
		d.closeNames(names)
		return value.OfMap(pop(&d.entries, from))
	case c == '[':
		from := len(d.items)
		for more := d.enter('[', "array"); more; more = d.next(']') {
			v := d.Value(numbers)
			d.items = append(d.items, v)
		}
		return value.OfList(pop(&d.items, from))
	}
	return d.word()
}

func pop[T any](stack *[]T, from int) []T {
	top := append([]T(nil), (*stack)[from:]...)
	*stack = (*stack)[:from]
	return top
}

var words = [...]value.Entry{{Key: "null", Value: value.Nil}, {Key: "true", Value: value.OfBool(true)},
	{Key: "false", Value: value.OfBool(false)}, {Key: "NaN", Value: value.OfFloat(math.NaN())},
	{Key: "Infinity", Value: value.OfFloat(math.Inf(1))}, {Key: "-Infinity", Value: value.OfFloat(math.Inf(-1))}}

func (d *Decoder) word() value.Value {
	rest := d.text[d.at:]
	for i := range words {
		if w := &words[i]; len(rest) >= len(w.Key) && string(rest[:len(w.Key)]) == w.Key {
			d.at += len(w.Key)
			return w.Value
		}
	}
	d.expected("a value")
	return value.Nil
}
