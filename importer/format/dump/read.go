package dump

import (
	"bytes"
	"slices"

	json "github.com/goccy/go-json"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/jsonvalue"
)

// RIDColumn is the first column of a Group: each record's RID in the file. An edge's two ends come next.
var RIDColumn = value.NameOf("\x00rid")

// Group is the records of one type in a block. Their links and ends are still the file's RIDs.
type Group struct {
	Type *catalog.Type
	format.Batch
	fields []field
	byName map[string]int
	spare  []*column.Vector
}

type field struct {
	name    string
	shape   Shape
	numbers value.Kind
}

type cell struct {
	column int
	value  value.Value
}

// Parser turns blocks of record lines into batches, and reuses them for the next block.
type Parser struct {
	// Groups are in order of first appearance.
	Groups  []*Group
	Rejects []format.Reject
	// Lines is the number in the block.
	Lines int32

	header  *Header
	schema  *catalog.Catalog
	groups  map[string]*Group
	decoder jsonvalue.Decoder
	line    recordLine
	cells   []cell
}

// recordLine borrows its strings from the block. The ends are raw because a vertex may list its edges there.
type recordLine struct {
	Kind    string `json:"t"`
	Content struct {
		Properties json.RawMessage `json:"p"`
		RID        string          `json:"r"`
		Type       string          `json:"t"`
		In         json.RawMessage `json:"i"`
		Out        json.RawMessage `json:"o"`
		Hints      json.RawMessage `json:"k"`
	} `json:"c"`
}

// NewParser returns a parser for the records that follow a header. The schema has the header's types.
func NewParser(header *Header, schema *catalog.Catalog) *Parser {
	return &Parser{header: header, schema: schema, groups: map[string]*Group{}}
}

// Whole returns the length of the whole lines at the start of some text.
func Whole(text []byte) int { return bytes.LastIndexByte(text, '\n') + 1 }

// Parse reads a block of whole lines.
func (p *Parser) Parse(block []byte) {
	for _, g := range p.Groups {
		g.Names = nil
	}
	p.Groups, p.Rejects, p.Lines = p.Groups[:0], p.Rejects[:0], 0
	for len(block) > 0 {
		err := fault.Try(func() {
			for ; len(block) > 0; p.Lines++ {
				var line []byte
				if line, block, _ = bytes.Cut(block, []byte{'\n'}); len(bytes.TrimSpace(line)) > 0 {
					p.parseLine(line)
				}
			}
		})
		if err != nil {
			p.Rejects = append(p.Rejects, format.Reject{Line: p.Lines, Cause: fault.From(err)})
			p.Lines++
		}
	}
	for _, g := range p.Groups {
		for _, vector := range g.Columns {
			vector.AppendMissing(column.IsAbsent, g.Rows-vector.Len())
		}
	}
}

var borrowing = []json.DecodeOptionFunc{json.DecodeNoCopyString()}

// parseLine adds a record whole, or not at all.
func (p *Parser) parseLine(line []byte) {
	c := &p.line.Content
	p.line.Kind, c.RID, c.Type = "", "", ""
	c.Properties, c.In, c.Out, c.Hints = c.Properties[:0], c.In[:0], c.Out[:0], c.Hints[:0]
	jsonvalue.Check(json.UnmarshalOf(line, &p.line, borrowing...))
	g := p.group(p.line.Kind, c.Type)
	rid, named := value.ParseRID(c.RID)
	if !named || c.RID[len(c.RID)-2] == '-' { // a lightweight edge has the position -1, and nothing links to it
		rid = value.NoRID
	}
	p.cells = append(p.cells[:0], cell{0, value.OfLink(rid)})
	if g.Type.Kind == catalog.Edge {
		p.cells = append(p.cells, cell{1, end(c.Out)}, cell{2, end(c.In)})
	}
	var hints value.Value
	if len(c.Hints) > 0 {
		p.decoder.Reset(c.Hints)
		hints = p.decoder.Value(value.Absent)
	}
	if len(c.Properties) > 0 {
		p.parseProperties(g, c.Properties, hints)
	}
	for i := range p.cells {
		vector := g.Columns[p.cells[i].column]
		vector.AppendMissing(column.IsAbsent, g.Rows-vector.Len())
		vector.Append(p.cells[i].value)
	}
	g.Rows, g.Lines = g.Rows+1, append(g.Lines, p.Lines)
}

func end(raw []byte) value.Value {
	if len(raw) > len(`""`) {
		if rid, ok := value.ParseRID(format.Borrow(raw[1 : len(raw)-1])); ok {
			return value.OfLink(rid)
		}
	}
	panic(fault.New(fault.Import, `an edge needs the RIDs of its ends, under "o" and "i"`))
}

func (p *Parser) parseProperties(g *Group, text []byte, hints value.Value) {
	p.decoder.Reset(text)
	p.decoder.Members(func(name []byte) {
		at := len(p.cells) // records tend to have the same properties in the same order
		if at >= len(g.fields) || g.fields[at].name != string(name) {
			at = p.column(g, name)
		}
		f := &g.fields[at]
		v := restore(p.decoder.Value(f.numbers), f.shape, hints.Get(f.name))
		if !p.header.hinted && v.Kind() >= value.List {
			v = p.unwrapEmbedded(v)
		}
		p.cells = append(p.cells, cell{at, v})
	})
}

// unwrapEmbedded turns ArcadeDB's {"p": properties, "t": type} into a map with the key "@type". It reuses v's items.
func (p *Parser) unwrapEmbedded(v value.Value) value.Value {
	items, entries := v.List(), v.Map()
	for i := range items {
		items[i] = p.unwrapEmbedded(items[i])
	}
	for i := range entries {
		entries[i].Value = p.unwrapEmbedded(entries[i].Value)
	}
	if properties := v.Get("p"); len(entries) == 2 && properties.Kind() == value.Map && p.schema.Find(v.Get("t").Text()) != nil {
		return value.OfMap(value.Put(properties.Map(), "@type", v.Get("t")))
	}
	return v
}

func (p *Parser) group(letter, typeName string) *Group {
	g := p.groups[typeName]
	if g == nil {
		if letter != "v" && letter != "e" && letter != "d" {
			fault.Raise(fault.Import, "a line of the kind %q is not a vertex, an edge or a document", letter)
		}
		g = &Group{Type: p.schema.Named(typeName), byName: map[string]int{}}
		p.groups[g.Type.Name] = g
	}
	if (letter == "e") != (g.Type.Kind == catalog.Edge) {
		fault.Raise(fault.Import, "a line of the kind %q cannot be of the %s type %q", letter, g.Type.Kind, g.Type.Name)
	}
	if g.Names == nil { // its first record in this block
		g.Batch, g.fields = format.Batch{Lines: g.Lines[:0]}, g.fields[:0]
		clear(g.byName)
		g.add(RIDColumn, field{name: RIDColumn.String()})
		if g.Type.Kind == catalog.Edge {
			g.add(value.OutColumn, field{name: value.OutColumn.String()})
			g.add(value.InColumn, field{name: value.InColumn.String()})
		}
		p.Groups = append(p.Groups, g)
	}
	return g
}

func (p *Parser) column(g *Group, text []byte) int {
	if at, known := g.byName[string(text)]; known {
		return at
	}
	f := field{name: string(text)}
	catalog.CheckName("property", f.name)
	name := value.NameOf(f.name)
	rule := g.Type.Rule(name)
	if f.shape = ShapeOf(rule); !p.header.hinted && f.shape.kind == value.Map {
		f.shape.item = rule.Of.Converter("").Kind // ArcadeDB holds a map's values to that type; this engine does not
	}
	if f.numbers = f.shape.kind; f.shape.item != value.Absent {
		f.numbers = f.shape.item
	}
	g.byName[f.name] = len(g.fields)
	g.add(name, f)
	return len(g.fields) - 1
}

func (g *Group) add(name value.Name, f field) {
	at := len(g.fields)
	if at == len(g.spare) {
		g.spare = append(g.spare, &column.Vector{})
	}
	g.spare[at].Clear()
	g.fields, g.Names, g.Columns = append(g.fields, f), append(g.Names, name), slices.Clip(g.spare[:at+1])
}
