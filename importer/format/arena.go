package format

import "unsafe"

// Arena makes strings with one allocation for many. The engine keeps the strings that it is given, while a reader
// reuses its block, so they have to be copied. The zero Arena is ready.
type Arena struct{ page []byte }

// Copy returns text as a string of its own.
func (a *Arena) Copy(text []byte) string {
	const smallest, largest = 1 << 10, 256 << 10
	if len(text) == 0 {
		return ""
	}
	if len(text) > cap(a.page)-len(a.page) {
		a.page = make([]byte, 0, max(len(text), smallest, min(2*cap(a.page), largest)))
	}
	from := len(a.page)
	a.page = append(a.page, text...)
	return Borrow(a.page[from:])
}

// Borrow returns text as a string that is valid until the bytes change.
func Borrow(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
