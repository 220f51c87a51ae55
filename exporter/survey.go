package exporter

import (
	"bytes"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/task"
	"arcadedb/core/value"
)

// survey is what some records have in them. GraphML and Parquet must declare that before the first record.
type survey struct {
	rows       int64
	properties []*surveyed // in order of first appearance
	byName     map[value.Name]*surveyed
}

// surveyed is what was found of one property.
type surveyed struct {
	name          value.Name
	kinds         uint32 // a bit for each
	values, nulls int64
	oddYear       bool  // whether a date is outside the years 1 to 9999
	whole, scale  int32 // the most digits of a decimal before and after its point
}

// surveyEach surveys some groups of types, in parallel.
func (e *export) surveyEach(groups ...[]*catalog.Type) []*survey {
	surveys, shares := make([]*survey, len(groups)), make([]share, e.threads)
	task.Each(e.threads, len(groups), func(thread, i int) {
		s, w := &survey{byName: map[value.Name]*surveyed{}}, &window{}
		surveys[i], shares[thread].memory = s, e.memory
		for _, t := range groups[i] {
			for _, rule := range t.Rules {
				s.property(rule.Column)
			}
		}
		e.newScan("surveying", groups[i]...).each(w, func() {
			shares[thread].cover(w.bytes)
			s.rows += int64(w.batch.Rows)
			for c, name := range w.batch.Names {
				// A part may list the names of its neighbours, which can be of another type.
				if cells := w.batch.Columns[c]; !name.IsHidden() && hasCells(cells) {
					s.property(name).add(cells)
				}
			}
		})
	})
	return surveys
}

func count(cells *column.Vector, state column.State) int {
	return bytes.Count(cells.States, []byte{state})
}

func hasCells(cells *column.Vector) bool { return count(cells, column.IsAbsent) < cells.Len() }

func (s *survey) property(name value.Name) *surveyed {
	p := s.byName[name]
	if p == nil {
		p = &surveyed{name: name}
		s.byName[name], s.properties = p, append(s.properties, p)
	}
	return p
}

func (p *surveyed) has(kind value.Kind) bool { return p.kinds&(1<<kind) != 0 }

func (p *surveyed) add(cells *column.Vector) {
	nulls := count(cells, column.IsNull)
	values := cells.Len() - nulls - count(cells, column.IsAbsent)
	if p.nulls, p.values = p.nulls+int64(nulls), p.values+int64(values); values == 0 {
		return
	}
	if cells.Kind != column.Mixed && !cells.Kind.IsTime() {
		p.kinds |= 1 << cells.Kind
		return
	}
	for row := range cells.Len() {
		v := cells.At(row)
		if v.IsNull() {
			continue
		}
		if p.kinds |= 1 << v.Kind(); v.Kind().IsTime() {
			const year1, year10000 = -62_135_596_800e6, 253_402_300_800e6 // in microseconds
			p.oddYear = p.oddYear || v.Micros() < year1 || v.Micros() >= year10000
		} else if v.Kind() == value.Decimal {
			d := v.Decimal()
			p.whole, p.scale = max(p.whole, int32(d.NumDigits())+d.Exponent()), max(p.scale, -d.Exponent())
		}
	}
}

// heading returns a property's name, with underscores added if the format has a use of its own for it.
func (s *survey) heading(p *surveyed, reserved ...string) string {
	name := p.name.String()
	if slices.Contains(reserved, name) {
		for s.byName[value.NameOf(name)] != nil {
			name += "_"
		}
	}
	return name
}
