// Package jsonvalue reads JSON as values. Objects keep their order, and numbers their digits.
package jsonvalue

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/goccy/go-json/jsontext"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
)

// Decoder reads one whole text after another, and raises an error at a fault. The zero Decoder is ready.
type Decoder struct {
	input   bytes.Buffer // the tokenizer reads this in place, so no token is ever split between two reads
	tokens  jsontext.Decoder
	arena   format.Arena
	scratch []byte
}

// Parse returns the value of a text.
func Parse(text []byte) (v value.Value, err error) {
	defer fault.Catch(&err)
	var d Decoder
	d.Reset(text)
	v = d.Value(value.Absent)
	if _, err := d.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return value.Nil, fault.New(fault.Import, "this is not valid JSON: something follows the value")
	}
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
	d.input = *bytes.NewBuffer(text)
	d.tokens.Reset(&d.input)
}

func (d *Decoder) skipToken() {
	_, err := d.tokens.ReadToken()
	Check(err)
}

func (d *Decoder) raw() []byte {
	raw, err := d.tokens.ReadValue()
	Check(err)
	return raw
}

// text reads a string, which is valid until the next call.
func (d *Decoder) text() []byte {
	raw := d.raw()
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	var err error
	d.scratch, err = jsontext.AppendUnquote(d.scratch[:0], raw)
	Check(err)
	return d.scratch
}

// Members reads an object. fn must read each member's value, and is lent the name until it does.
func (d *Decoder) Members(fn func(name []byte)) {
	if d.tokens.PeekKind() != '{' {
		fault.Raise(fault.Import, "a JSON object was expected, not %s", d.Value(value.Absent).Quoted())
	}
	for d.skipToken(); d.tokens.PeekKind() != '}'; {
		fn(d.text())
	}
	d.skipToken()
}

// Value reads a value. Its numbers are read as the given kind if that is Float, Float32 or Decimal.
func (d *Decoder) Value(numbers value.Kind) value.Value {
	switch kind := d.tokens.PeekKind(); kind {
	case '"':
		return value.OfString(d.arena.Copy(d.text()))
	case '0':
		return number(format.Borrow(d.raw()), numbers)
	case '{':
		value.CheckDepth(d.tokens.StackDepth() - 1)
		var entries []value.Entry
		d.Members(func(name []byte) {
			key := d.arena.Copy(name)
			entries = append(entries, value.Entry{Key: key, Value: d.Value(numbers)})
		})
		return value.OfMap(entries)
	case '[':
		value.CheckDepth(d.tokens.StackDepth() - 1)
		var items []value.Value
		for d.skipToken(); d.tokens.PeekKind() != ']'; {
			items = append(items, d.Value(numbers))
		}
		d.skipToken()
		return value.OfList(items)
	case 't', 'f':
		d.skipToken()
		return value.OfBool(kind == 't')
	}
	d.skipToken()
	return value.Nil
}

// number falls back to a decimal for what an integer or a float would not hold.
func number(text string, kind value.Kind) value.Value {
	switch {
	case kind == value.Decimal:
	case kind == value.Float32:
		if f, err := strconv.ParseFloat(text, 32); err == nil {
			return value.OfFloat(f).RoundedFor(value.Float32)
		}
	case kind != value.Float && isWhole(text):
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return value.OfInt(n)
		}
	case kind == value.Float || !isLong(text):
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return value.OfFloat(f)
		}
	}
	v, ok := value.ParseDecimal(text)
	if !ok {
		fault.Raise(fault.Validation, "the number %s is too large", value.OfString(text).Quoted())
	}
	return v
}

func isWhole(text string) bool {
	for i := range len(text) {
		if text[i] == '.' || text[i] > '9' {
			return false
		}
	}
	return true
}

// isLong reports whether a number has more digits than a printed float64 has.
func isLong(text string) bool {
	const printedDigits = 17
	if len(text) <= printedDigits {
		return false
	}
	if exponent := strings.IndexAny(text, "eE"); exponent >= 0 {
		text = text[:exponent]
	}
	text = strings.Trim(text, "-0.")
	return len(text)-strings.Count(text, ".") > printedDigits
}
