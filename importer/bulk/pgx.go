package bulk

import (
	"cmp"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/source"
)

// PGX is a load of files with the headers of Oracle PGX. Labels, or else the names of the tables, become types.
type PGX struct {
	Vertices, Edges []string
	// OnMissing is "error", "skip" or "create".
	OnMissing string
}

func (p *PGX) load(j *job, files *source.Scope) {
	if !slices.Contains([]string{failOnMissing, skipMissing, createMissing}, p.OnMissing) {
		fault.Raise(fault.Argument, `on_missing must be "error", "skip" or "create", not %q`, p.OnMissing)
	} else if len(p.Vertices) == 0 {
		fault.Raise(fault.Argument, "no vertex file is given")
	}
	var vertices, edges []*group
	for _, location := range p.Vertices {
		g := pgxGroup(files.Locate(location))
		at := g.find(identity)
		if g.empty() {
			continue
		} else if at < 0 || g.find(start) >= 0 || g.find(end) >= 0 {
			g.fail("", "a vertex file needs a :VID column, as in name:VID(string), and no :SRC or :DST")
		}
		g.table = cmp.Or(g.columns[at].space, g.table)
		g.columns[at].space, vertices = g.table, append(vertices, g)
	}
	for _, location := range p.Edges {
		g := pgxGroup(files.Locate(location))
		if edges = append(edges, g); !g.fitsEdges() {
			g.fail("", "an edge file needs a :SRC and a :DST column, and no :VID")
		}
	}
	j.indexed, j.onMissing = true, p.OnMissing
	if p.OnMissing == failOnMissing {
		j.remedy = `; pass on_missing="create" or "skip" to allow that`
	}
	j.run(vertices, edges, "")
}

func pgxGroup(file source.File) *group {
	g := newGroup([]source.File{file})
	g.table = stem(file)
	g.readHeader(describePGX)
	return g
}

func describePGX(h heading) column {
	first, second, _ := strings.Cut(h.arguments, ";")
	switch strings.ToUpper(h.keyword) {
	case "VID":
		return column{role: identity, name: cmp.Or(h.name, "id"), dataType: dataTypeNamed(first), space: strings.TrimSpace(second)}
	case "EID":
		return column{name: cmp.Or(h.name, "id"), dataType: value.TypeLong}
	case "SRC":
		return column{role: start, space: strings.TrimSpace(first)}
	case "DST":
		return column{role: end, space: strings.TrimSpace(first)}
	case "LABEL":
		return column{role: label}
	case "IGNORE":
		return column{role: ignored}
	}
	if h.array {
		fault.Raise(fault.Import, "PGX's headers have no arrays")
	}
	return column{name: h.name, dataType: dataTypeNamed(h.keyword, "VID", "EID", "SRC", "DST", "LABEL", "IGNORE")}
}
