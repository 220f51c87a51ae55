package csv

import (
	"fmt"

	"arcadedb/core/value"
)

// oddCells tallies a column that was inferred as text, to tell the user if it was probably meant to be numbers.
type oddCells struct {
	numbers, others int
	first           string // of the others
	line            int64
}

// findOddCells appends a tally for each field of the batch just parsed.
func (p *parser) findOddCells(tallies []oddCells) []oddCells {
	for i := range p.fields {
		var tally oddCells
		if f := &p.fields[i]; f.Rule == nil && !f.Omit && f.kind == value.String {
			tally = p.tally(f.vector.Texts)
		}
		tallies = append(tallies, tally)
	}
	return tallies
}

func (p *parser) tally(texts []string) (o oddCells) {
	const plenty = 16
	for row, text := range texts {
		switch shape, _ := classify(text, p.settings.Point); {
		case shape == sawEmpty:
		case shape&sawNumber != 0:
			o.numbers++
		case o.others == 0:
			o.others, o.first, o.line = 1, text, int64(p.batch.Lines[row])
		case o.others > plenty+o.numbers: // ordinary text, not worth a second look
			o.others += len(texts) - row
			return o
		default:
			o.others++
		}
	}
	return o
}

func (o *oddCells) add(next oddCells, firstLine int64) {
	if o.others == 0 {
		o.first, o.line = next.first, firstLine+next.line
	}
	o.numbers, o.others = o.numbers+next.numbers, o.others+next.others
}

func (o *oddCells) appendWarning(warnings []string, path, name string) []string {
	advice := "declare the property to have such rows refused"
	if commaNumber.MatchString(o.first) {
		advice = commaAdvice
	} else if o.others == 0 || o.numbers < 2*o.others {
		return warnings
	}
	return append(warnings, fmt.Sprintf("%s line %d: column %q was loaded as text, because %s is not a plain number; %s",
		path, o.line, name, value.OfString(o.first).Quoted(), advice))
}
