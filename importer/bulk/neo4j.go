package bulk

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/source"
)

// Neo4j is a load in the format of Neo4j's bulk importer. Its settings are spelled as on that command's line.
type Neo4j struct {
	// An entry is "Label:Other=header.csv,part-.*.csv", where the labels, or a relationship's type, may be left out.
	Nodes, Relationships []string
	// The defaults are a delimiter that is detected, ";" in arrays, double quotes, and "string" ids.
	Delimiter, ArrayDelimiter, Quote, IDType string
	SkipBadRelationships, SkipDuplicateNodes bool
	ReportFile                               string
}

func (n *Neo4j) load(j *job, files *source.Scope) {
	j.arrayDelimiter, j.skipDuplicates = cmp.Or(character(n.ArrayDelimiter), ";"), n.SkipDuplicateNodes
	j.onMissing, j.remedy = failOnMissing, "; pass skip_bad_relationships=True to leave such rows out"
	if n.SkipBadRelationships {
		j.onMissing, j.remedy = skipMissing, ""
	}
	if len(n.Nodes)+len(n.Relationships) == 0 {
		fault.Raise(fault.Argument, "no nodes or relationships are given")
	}
	var nodes, relationships []*group
	for _, entry := range n.Nodes {
		g := n.group(entry, files)
		if nodes = append(nodes, g); g.find(start) >= 0 || g.find(end) >= 0 {
			g.fail("", "this is the header of relationships, but is given among the nodes")
		}
	}
	for _, entry := range n.Relationships {
		g := n.group(entry, files)
		if relationships = append(relationships, g); !g.fitsEdges() || len(g.labels) > 1 {
			g.fail("", "relationships need a :START_ID and an :END_ID column, no :ID, and one type")
		}
	}
	j.run(nodes, relationships, n.ReportFile)
}

// character reads the spellings TAB, \t and U+007C.
func character(spelled string) string {
	if strings.EqualFold(spelled, "TAB") || spelled == `\t` {
		return "\t"
	}
	if hex, found := strings.CutPrefix(spelled, "U+"); found {
		if code, err := strconv.ParseUint(hex, 16, 21); err == nil {
			return string(rune(code))
		}
	}
	return spelled
}

func (n *Neo4j) group(entry string, files *source.Scope) *group {
	labels, list, labelled := strings.Cut(entry, "=")
	if !labelled || strings.ContainsAny(labels, `/\,`) { // the = is part of a path
		labels, list = "", entry
	}
	var paths []string
	for pattern := range strings.SplitSeq(list, ",") {
		earlier := paths
		paths = append(paths, slices.DeleteFunc(matching(strings.TrimSpace(pattern)), func(path string) bool { return slices.Contains(earlier, path) })...)
	}
	g := newGroup(nil)
	for _, path := range paths {
		g.files = append(g.files, files.Locate(path))
	}
	g.labels, g.csv.Delimiter = strings.FieldsFunc(labels, func(r rune) bool { return r == ':' }), character(n.Delimiter)
	if quote := character(n.Quote); len(quote) == 1 {
		g.csv.Quote = quote[0]
	} else if quote != "" {
		fault.Raise(fault.Argument, "the quote must be one ASCII character, not %q", quote)
	}
	g.readHeader(n.describe)
	return g
}

var digits = regexp.MustCompile(`\d+`)

// matching returns a path as it is if there is such a file, and otherwise the files in its folder whose names match
// it as a regular expression, with part-2 before part-10. If none does, opening the path will say so.
func matching(path string) (paths []string) {
	folder, name := filepath.Split(path)
	pattern, err := regexp.Compile("^(?:" + name + ")$")
	if _, missing := os.Stat(path); missing == nil || err != nil {
		return []string{path}
	}
	entries, _ := os.ReadDir(cmp.Or(folder, ".")) // a URL has none
	for _, entry := range entries {
		if !entry.IsDir() && pattern.MatchString(entry.Name()) {
			paths = append(paths, folder+entry.Name())
		}
	}
	padded := func(path string) string {
		return digits.ReplaceAllStringFunc(path, func(number string) string { return strings.Repeat("0", max(20-len(number), 0)) + number })
	}
	if slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(padded(a), padded(b)) }); paths == nil {
		return []string{path}
	}
	return paths
}

var neo4jRoles = map[string]role{"ID": identity, "START_ID": start, "END_ID": end, "LABEL": label, "TYPE": label, "IGNORE": ignored}

func (n *Neo4j) describe(h heading) column {
	c, idType := column{role: neo4jRoles[strings.ToUpper(h.keyword)], space: h.arguments}, n.IDType
	for option := range strings.SplitSeq(h.options, ",") {
		if key, setting, _ := strings.Cut(option, ":"); strings.TrimSpace(key) == "id-type" {
			idType = strings.Trim(setting, ` '"`)
		} else if option != "" {
			fault.Raise(fault.Unsupported, "the option %q is not supported", option)
		}
	}
	switch c.role {
	case property:
		c.name, c.array, c.dataType = h.name, h.array, dataTypeNamed(h.keyword, "ID", "START_ID", "END_ID", "LABEL", "TYPE", "IGNORE")
	case identity:
		c.name, c.dataType = h.name, idTypeNamed(idType)
	case start, end:
		c.dataType = idTypeNamed(idType)
	}
	return c
}

func idTypeNamed(name string) value.DataType {
	switch strings.ToLower(name) {
	case "", "string":
		return value.TypeString
	case "integer", "int", "long":
		return value.TypeLong
	}
	fault.Raise(fault.Argument, `id_type must be "string" or "integer", not %q`, name)
	return ""
}
