package bulk

import (
	"cmp"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	vector "arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/load"
)

// records is what storing one file's vertices and storing its edges have in common: arrays, and a type for each row.
type records struct {
	*job
	*load.Loader
	g *group
	// kept are the columns that a batch has, in its order, and unstored the places of those that are no property.
	kept     []column
	unstored []int
	// typeOf returns the type for a row's labels.
	typeOf     func(labels []string) *catalog.Type
	byText     map[string]*typeWriter
	writers    []*typeWriter
	duplicates int
}

type typeWriter struct {
	*load.Writer
	t    *catalog.Type
	rows []int32
}

func newRecords(j *job, g *group, l *load.Loader) *records {
	r := &records{job: j, Loader: l, g: g, byText: map[string]*typeWriter{}}
	r.kept = slices.DeleteFunc(slices.Clone(g.columns), func(c column) bool { return c.role == ignored })
	for place, c := range r.kept {
		if c.name == "" {
			r.unstored = append(r.unstored, place)
		}
	}
	return r
}

func (r *records) place(wanted role) int {
	return slices.IndexFunc(r.kept, func(c column) bool { return c.role == wanted })
}

// prepare splits arrays, and makes empty cells no property at all, as both formats have it.
func (r *records) prepare(b *format.Batch) {
	b.Columns = slices.Clone(b.Columns)
	var faulty []int
	for place, c := range r.kept {
		if c.array {
			b.Columns[place], faulty = r.arrays(b, place, faulty)
		}
		for row, state := range b.Columns[place].States {
			if state == vector.IsNull {
				b.Columns[place].States[row] = vector.IsAbsent
			}
		}
	}
	slices.Sort(faulty)
	b.Drop(slices.Compact(faulty))
}

func (r *records) arrays(b *format.Batch, place int, faulty []int) (*vector.Vector, []int) {
	c, lists := r.kept[place], &vector.Vector{}
	converter := c.dataType.Converter("")
	for row := range b.Rows {
		cell := b.Columns[place].At(row)
		var items []value.Value
		for text := range strings.SplitSeq(cell.Text(), r.arrayDelimiter) {
			item, fits := converter.Convert(value.OfString(text))
			if cell.Text() == "" {
				break
			} else if items = append(items, item); !fits {
				cause := fault.New(fault.Validation, "the item %q is not of the type %s", text, c.dataType)
				faulty, b.Rejects = append(faulty, row), append(b.Rejects, format.Reject{Line: b.Lines[row], Column: c.heading, Cause: cause})
			}
		}
		if !cell.IsNull() {
			cell = value.OfList(items)
		}
		lists.Append(cell)
	}
	return lists, faulty
}

// writerOf returns the writer for the type of a row.
func (r *records) writerOf(b *format.Batch, row int) *typeWriter {
	text := ""
	for place, c := range r.kept {
		if c.role == label && text == "" {
			text = b.Columns[place].At(row).Text()
		} else if c.role == label {
			text += r.arrayDelimiter + b.Columns[place].At(row).Text()
		}
	}
	if w := r.byText[text]; w != nil {
		return w
	}
	text = strings.Clone(text)
	var labels []string
	for name := range strings.SplitSeq(text, cmp.Or(r.arrayDelimiter, "\x00")) {
		if name = strings.TrimSpace(name); name != "" {
			labels = append(labels, name)
		}
	}
	var t *catalog.Type
	if err := fault.Try(func() { t = r.typeOf(labels) }); err != nil {
		panic(r.Locate(b.FirstLine+int64(b.Lines[row]), "", fault.From(err)))
	}
	at := slices.IndexFunc(r.writers, func(w *typeWriter) bool { return w.t.ID == t.ID })
	if at < 0 {
		at, r.writers = len(r.writers), append(r.writers, &typeWriter{Writer: r.NewWriter(t), t: t})
	}
	r.byText[text] = r.writers[at]
	return r.writers[at]
}

// store adds each row to its type, and tells added the RID that each got.
func (r *records) store(b *format.Batch, added func(row int, rid value.RID)) {
	var used []*typeWriter
	labelled := r.place(label) >= 0
	for row := 0; row < b.Rows && (labelled || row == 0); row++ {
		w := r.writerOf(b, row)
		if len(w.rows) == 0 {
			used = append(used, w)
		}
		w.rows = append(w.rows, int32(row))
	}
	for _, w := range used {
		part := b
		if len(used) > 1 {
			part = b.Take(w.rows)
		}
		first := w.Add(part, r.unstored...)
		for i := 0; added != nil && i < part.Rows; i++ {
			if len(used) == 1 {
				added(i, first+value.RID(i))
			} else {
				added(int(w.rows[i]), first+value.RID(i))
			}
		}
		w.rows = w.rows[:0]
	}
}
