package exporter

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
)

// graphMLTypes are GraphML's names for the kinds that it has. Any other value is a string.
var graphMLTypes = [value.Kinds]string{value.Bool: "boolean", value.Int: "long", value.Float: "double", value.Float32: "float"}

// graphMLDomain is the nodes or the edges.
type graphMLDomain struct {
	element string
	label   string // the key of the type's name, as TinkerPop calls it
	// tags has, by property and kind, the start of a data element.
	tags map[value.Name]*[value.Kinds]string
}

func (e *export) graphML() {
	writeFile(e.path, e.Overwrite, namesGzip(e.path), func(out *output) {
		domains := map[catalog.Kind]*graphMLDomain{
			catalog.Vertex: {element: "node", label: "labelV"}, catalog.Edge: {element: "edge", label: "labelE"},
		}
		surveys := e.surveyEach(e.types(catalog.Vertex), e.types(catalog.Edge))
		head := []byte(xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n")
		head = e.appendKeys(head, domains[catalog.Vertex], surveys[0])
		head = e.appendKeys(head, domains[catalog.Edge], surveys[1])
		out.add(append(head, `<graph id="G" edgedefault="directed">`+"\n"...))
		e.writeRecords(out, e.types(catalog.Vertex, catalog.Edge), func(w *worker, t *catalog.Type) appendRecord {
			return e.layOutGraphML(domains[t.Kind], &w.window, t)
		})
		out.add([]byte("</graph>\n</graphml>\n"))
	})
}

// appendKeys declares a key for each type that a property's values have, so that each keeps its own.
func (e *export) appendKeys(dst []byte, d *graphMLDomain, s *survey) []byte {
	declare := func(id, name, dataType string) {
		dst = fmt.Appendf(dst, `<key id="%s" for="%s" attr.name="%s" attr.type="%s"/>`+"\n", id, d.element, e.appendXML(nil, name), dataType)
	}
	declare(d.label, d.label, "string")
	d.tags = map[value.Name]*[value.Kinds]string{}
	for i, p := range s.properties {
		tags, declared := new([value.Kinds]string), map[string]bool{}
		d.tags[p.name] = tags
		for kind, dataType := range graphMLTypes {
			if dataType == "" {
				dataType = "string"
			}
			id := fmt.Sprintf("%c%d%c", d.element[0], i, dataType[0])
			if tags[kind] = `<data key="` + id + `">`; p.has(value.Kind(kind)) && !declared[id] {
				declared[id] = true
				declare(id, s.heading(p, d.label), dataType)
			}
		}
	}
	return dst
}

func (e *export) layOutGraphML(d *graphMLDomain, w *window, t *catalog.Type) appendRecord {
	type property struct {
		tags  *[value.Kinds]string
		cells *column.Vector
	}
	var properties []property
	for i, name := range w.batch.Names {
		if tags := d.tags[name]; tags != nil {
			properties = append(properties, property{tags, w.batch.Columns[i]})
		}
	}
	start, end := "<"+d.element+` id="`, "</"+d.element+">\n"
	label := fmt.Sprintf(`"><data key="%s">%s</data>`, d.label, e.appendXML(nil, t.Name))
	sources, targets := w.cells(value.OutColumn), w.cells(value.InColumn)
	return func(dst []byte, rid value.RID, row int) []byte {
		if dst = rid.Append(append(dst, start...)); sources != nil {
			dst = sources.At(row).RID().Append(append(dst, `" source="`...))
			dst = targets.At(row).RID().Append(append(dst, `" target="`...))
		}
		dst = append(dst, label...)
		for _, p := range properties {
			if v := p.cells.At(row); !v.IsNull() {
				dst = append(e.appendXML(append(dst, p.tags[v.Kind()]...), plainText(v)), "</data>"...)
			}
		}
		return append(dst, end...)
	}
}

// appendXML escapes text for content or an attribute. A character that XML forbids becomes U+FFFD, and is counted.
func (e *export) appendXML(dst []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r >= 0xfffd || r == '<' || r == '>' || r == '&' || r == '"' }) {
		return append(dst, text...)
	}
	const replacement = "\ufffd"
	escaped := bytes.NewBuffer(dst)
	fault.Check(xml.EscapeText(escaped, []byte(text)))
	if bytes.Count(escaped.Bytes()[len(dst):], []byte(replacement)) != strings.Count(text, replacement) {
		e.altered.Add(1)
	}
	return escaped.Bytes()
}
