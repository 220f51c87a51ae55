package jsonvalue

import (
	"strings"

	"arcadedb/importer/format"
)

// Layout is how the objects so far have led up to each of their values. Records tend to repeat that to the byte, and it then
// needs no parsing. It refers to their text, and must be emptied before that changes.
type Layout []lead

// lead is a brace or a comma, a name and a colon, with any space between them.
type lead struct{ text, name string }

// Record is Fields for an object that is a whole text, and one of many.
func (d *Decoder) Record(layout *Layout, fn func(name string)) {
	const most = 4096
	for i := 0; ; i++ {
		from := d.at
		if i < len(*layout) && strings.HasPrefix(format.Borrow(d.text[from:]), (*layout)[i].text) {
			d.at, d.depth = from+len((*layout)[i].text), 1
			fn((*layout)[i].name)
			continue
		}
		if i == 0 && !d.enter('{', "object") || i > 0 && !d.next('}') {
			d.members = from
			return
		}
		name := d.lastingName()
		if found := (lead{format.Borrow(d.text[from:d.at]), name}); i < len(*layout) {
			(*layout)[i] = found
		} else if i < most {
			*layout = append(*layout, found)
		}
		fn(name)
	}
}
