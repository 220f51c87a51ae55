package csv

import (
	"bytes"
	"regexp"
	"strings"

	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/jsonvalue"
)

// convert stores a cell of a declared column that is not text.
func (p *parser) convert(f *field, content []byte, row int) {
	if content = bytes.TrimSpace(content); len(content) == 0 {
		f.setNull(row)
		return
	}
	text := format.Borrow(content)
	v, ok := p.read(content, f.Rule.Kind)
	if ok {
		v, ok = f.Rule.Convert(v)
	}
	switch {
	case !ok:
		p.refuse(f.heading, fault.New(fault.Validation, "%s does not fit %s, which is %s%s",
			value.OfString(text).Quoted(), f.Rule, f.Rule.Type, p.advice(text, f.Rule.Kind)))
	case f.kind == column.Mixed:
		f.values[row] = v
	default:
		f.words[row] = v.Word()
	}
}

// read returns a cell as something that converts to a kind. It borrows content only if the conversion will not.
func (p *parser) read(content []byte, kind value.Kind) (value.Value, bool) {
	text := format.Borrow(content)
	switch {
	case kind.IsNumber():
		if kind == value.Int { // spares it the way through a decimal
			if shape, n := classify(text, '.'); shape&(sawInt|sawLongInt) != 0 {
				return value.OfInt(n), true
			}
		}
		if point := p.settings.Point; point != '.' {
			return value.OfString(strings.Replace(text, string(point), ".", 1)), !strings.Contains(text, ".")
		}
	case kind.IsTime() && p.settings.TimePattern != nil:
		if m, err := p.settings.TimePattern.Parse(text); err == nil {
			return value.OfCoarseMoment(m), true
		}
	case kind == value.List || kind == value.Map || kind == value.Bytes:
		v, err := jsonvalue.Parse(content)
		return v, err == nil
	}
	return value.OfString(text), true
}

var commaNumber = regexp.MustCompile(`^-?\d{1,3}([.,\pZ]?\d{3})*,\d+(\.\d+)?$`)

func (p *parser) advice(text string, kind value.Kind) string {
	switch {
	case kind.IsTime():
		return "; dates are read as 2031-05-06" + p.offer(", or as the setting dateFormat says (such as 'dd/MM/yyyy')", "")
	case kind.IsNumber() && commaNumber.MatchString(text):
		return "; " + p.offer(commaAdvice, "numbers are read with a decimal point, and thousands may not be separated")
	}
	return ""
}

func (p *parser) offer(setting, otherwise string) string {
	if p.settings.Fixed {
		return otherwise
	}
	return setting
}

const commaAdvice = "a decimal comma needs the setting decimalSeparator = ',', and thousands may not be separated"
