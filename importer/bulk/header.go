package bulk

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/format"
	"arcadedb/importer/format/csv"
	"arcadedb/importer/source"
)

// role is what a column is for.
type role int

const (
	property role = iota
	ignored
	identity
	label
	start
	end
)

type column struct {
	heading string
	role    role
	// name is the property that the column is stored as, or "".
	name     string
	dataType value.DataType
	array    bool
	space    string
}

// heading is a header's cell taken apart: name:keyword[](arguments){options}.
type heading struct {
	name, keyword      string
	array              bool
	arguments, options string
}

var headingPattern = regexp.MustCompile(`^(.*?)(?::\s*(\w+)(\[\])?(?:\(([^)]*)\))?(?:\{(.*)\})?)?$`)

// dataTypes has both formats' names for types. Those that the engine has no value for stay text, exactly as written.
var dataTypes = map[string]value.DataType{
	"": value.TypeString, "string": value.TypeString, "str": value.TypeString, "char": value.TypeString,
	"byte": value.TypeByte, "short": value.TypeShort, "int": value.TypeInteger, "integer": value.TypeInteger, "long": value.TypeLong,
	"float": value.TypeDouble, "double": value.TypeDouble, "boolean": value.TypeBoolean,
	"date": value.TypeDate, "local_date": value.TypeDate, "datetime": value.TypeDateTime, "localdatetime": value.TypeDateTime,
	"timestamp": value.TypeDateTime, "timestamp_with_timezone": value.TypeDateTime,
	"time": value.TypeString, "localtime": value.TypeString, "time_with_timezone": value.TypeString,
	"duration": value.TypeString, "point": value.TypeString, "point2d": value.TypeString,
}

func dataTypeNamed(name string, keywords ...string) value.DataType {
	t, known := dataTypes[strings.ToLower(strings.TrimSpace(name))]
	if !known {
		fault.Raise(fault.Import, "%q is not a type or a keyword%s", name, fault.Suggest(name, slices.AppendSeq(keywords, maps.Keys(dataTypes))))
	}
	return t
}

// readHeader fills in the group's columns, each as describe understands its heading, and its delimiter if it has none.
func (g *group) readHeader(describe func(heading) column) {
	text := g.files[0].Open()
	defer text.Close()
	g.first = csv.FirstLineOf(text.Head())
	if g.csv.Delimiter = cmp.Or(g.csv.Delimiter, g.first.Delimiter); g.empty() && len(g.files) > 1 {
		g.fail("", "the first file of an entry must begin with the header, and this one is empty")
	}
	cells := splitHeader(g.first.Text, cmp.Or(g.csv.Delimiter, ","), g.csv.Quote)
	for _, delimiter := range []string{",", "\t", ";", "|"} {
		if other := splitHeader(g.first.Text, delimiter, g.csv.Quote); g.csv.Delimiter == "" && len(other) > 1 {
			cells, g.csv.Delimiter = other, delimiter
		}
	}
	g.csv.Delimiter = cmp.Or(g.csv.Delimiter, ",")
	for _, cell := range cells {
		parts := headingPattern.FindStringSubmatch(cell)
		err := fault.Try(func() {
			c := describe(heading{strings.TrimSpace(parts[1]), parts[2], parts[3] != "", parts[4], parts[5]})
			if c.heading = cell; c.role == property && c.name == "" {
				c.role = ignored
			}
			if c.name != "" && slices.ContainsFunc(g.columns, func(other column) bool { return other.name == c.name }) {
				fault.Raise(fault.Import, "another column is also stored as %q", c.name)
			} else if c.role != label && c.role > ignored && g.find(c.role) >= 0 {
				fault.Raise(fault.Import, "the header has such a column already")
			}
			g.columns = append(g.columns, c)
		})
		if err != nil {
			g.fail(cell, "%v", err)
		}
	}
}

func (g *group) empty() bool { return g.first.Text == "" }

func (g *group) fitsEdges() bool {
	return g.empty() || g.find(start) >= 0 && g.find(end) >= 0 && g.find(identity) < 0
}

func (g *group) fail(heading, message string, args ...any) {
	panic(format.Locate(g.files[0].Path, max(g.first.Number, 1), heading, fault.New(fault.Import, message, args...)))
}

// splitHeader cuts at the delimiters that are outside quotes and brackets, and drops empty cells at the end.
func splitHeader(line, delimiter string, quote byte) (cells []string) {
	var cell []byte
	for i, depth, quoted := 0, 0, false; i <= len(line); i++ {
		switch {
		case i == len(line) || !quoted && depth == 0 && strings.HasPrefix(line[i:], delimiter):
			cells, cell, i = append(cells, strings.TrimSpace(string(cell))), nil, i+len(delimiter)-1
		case line[i] == quote:
			quoted = !quoted
		default:
			if cell = append(cell, line[i]); !quoted {
				depth += strings.Count("({", line[i:i+1]) - min(depth, strings.Count(")}", line[i:i+1]))
			}
		}
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func (g *group) find(r role) int {
	return slices.IndexFunc(g.columns, func(c column) bool { return c.role == r })
}

// header returns the headings for the reader, which wants no two alike, as two :IGNORE columns are.
func (g *group) header() string {
	names := make([]string, len(g.columns))
	for i, c := range g.columns {
		if names[i] = c.heading; c.heading == "" || slices.ContainsFunc(g.columns[:i], func(other column) bool { return other.heading == c.heading }) {
			names[i] = fmt.Sprintf("%s (column %d)", c.heading, i+1)
		}
		names[i] = string(g.csv.Quote) + names[i] + string(g.csv.Quote)
	}
	return strings.Join(names, g.csv.Delimiter)
}

// wanted returns what the reader is to make of each column. One that is not stored gets a name that no property has.
func (g *group) wanted() []format.Column {
	wanted := make([]format.Column, len(g.columns))
	for i, c := range g.columns {
		read := catalog.Property{Name: cmp.Or(c.name, c.heading), Type: cmp.Or(c.dataType, value.TypeString)}
		if c.array {
			read.Type = value.TypeString
		}
		wanted[i] = format.Column{Name: value.NameOf(cmp.Or(c.name, fmt.Sprint("\x00", i))), Omit: c.role == ignored, Rule: catalog.NewRule(stem(g.files[0]), &read)}
	}
	return wanted
}

// stem returns a file's name without its folder and extensions.
func stem(file source.File) string {
	name, _, _ := strings.Cut(filepath.Base(file.Path), ".")
	return name
}

func newGroup(files []source.File) *group {
	g := &group{files: files, csv: csv.Defaults()}
	g.csv.Fixed = true
	return g
}
