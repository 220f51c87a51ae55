package library

import (
	"context"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func expandProcedures() []*functions.Procedure {
	return []*functions.Procedure{
		streaming("path.expand(start ANY?, relationshipFilter ANY?, labelFilter ANY?, minLevel INTEGER, maxLevel INTEGER) path PATH",
			"Yields the paths from some nodes that pass two filters.", func(c *functions.Call, a []val) functions.Rows {
				config := object().put("relationshipFilter", a[1]).put("labelFilter", a[2]).put("minLevel", a[3]).put("maxLevel", a[4])
				return newWalk(c.Env, a[0], config.done(), "path", "")
			}),
		streaming("path.expandConfig(start ANY?, config MAP={}) path PATH", "Yields the paths from some nodes, as a map of settings says.",
			func(c *functions.Call, a []val) functions.Rows { return newWalk(c.Env, a[0], a[1], "path", "") }),
		streaming("path.spanningTree(start ANY?, config MAP={}) path PATH", "Yields one path to each node that can be reached.",
			func(c *functions.Call, a []val) functions.Rows { return newWalk(c.Env, a[0], a[1], "path", nodeGlobal) }),
		streaming("path.subgraphNodes(start ANY?, config MAP={}) node NODE", "Yields each node that can be reached.",
			func(c *functions.Call, a []val) functions.Rows { return newWalk(c.Env, a[0], a[1], "node", nodeGlobal) }),
		procedure("path.subgraphAll(start ANY?, config MAP={}) nodes LIST, relationships LIST",
			"Yields the nodes that can be reached, and all relationships among them.", subgraph),
	}
}

// What a walk may not meet twice, on one path or at all.
const (
	relationshipPath   = "RELATIONSHIP_PATH"
	nodePath           = "NODE_PATH"
	relationshipGlobal = "RELATIONSHIP_GLOBAL"
	nodeGlobal         = "NODE_GLOBAL"
)

// step is the end of a path.
type step struct {
	before     *step
	edge, node value.RID
	depth      int64
}

// nodeFilter names nodes, by label and by identity.
type nodeFilter struct {
	labels [][]string // a node must have all the labels of one
	nodes  map[value.RID]bool
}

func (f *nodeFilter) isSet() bool { return len(f.labels)+len(f.nodes) > 0 }

func (f *nodeFilter) hasLabel(labels []string) bool {
	return slices.ContainsFunc(f.labels, func(all []string) bool {
		return !slices.ContainsFunc(all, func(label string) bool { return label != "*" && !slices.Contains(labels, label) })
	})
}

// walk finds paths as they are asked for.
type walk struct {
	*env
	column, uniqueness          string
	routes                      routes
	allow, deny, end, terminate nodeFilter
	least, most, limit          int64
	breadthFirst, filtersStart  bool
	owesRow                     bool // the setting optional asks for one, and there has been none
	waiting                     []*step
	seen                        map[value.RID]bool
	cursor                      table.Cursor
}

func newWalk(e *env, start, config val, column, uniqueness string) *walk {
	checkKeys(config, "relationshipFilter", "labelFilter", "minLevel", "maxLevel", "limit", "bfs", "uniqueness", "filterStartNode", "optional",
		"endNodes", "terminatorNodes", "allowlistNodes", "denylistNodes", "whitelistNodes", "blacklistNodes")
	given := settings{config}
	number := func(key string) int64 { return given.number(key, -1, -1) }
	nodes := func(keys ...string) nodeFilter {
		f := nodeFilter{nodes: map[value.RID]bool{}}
		for _, key := range keys {
			for _, node := range records(e.View, config.Get(key), catalog.Vertex) {
				f.nodes[node.RID()] = true
			}
		}
		return f
	}
	w := &walk{
		env: e, column: column, uniqueness: uniqueness, seen: map[value.RID]bool{},
		routes: parseRoutes(e.View.Catalog(), config.Get("relationshipFilter"), functions.Both),
		least:  number("minLevel"), most: number("maxLevel"), limit: number("limit"),
		breadthFirst: given.flag("bfs", true), filtersStart: given.flag("filterStartNode", false), owesRow: given.flag("optional", false),
		allow: nodes("allowlistNodes", "whitelistNodes"), deny: nodes("denylistNodes", "blacklistNodes"), end: nodes("endNodes"), terminate: nodes("terminatorNodes"),
	}
	w.parseLabels(config.Get("labelFilter"))
	if uniqueness == "" {
		known := []string{relationshipPath, nodePath, relationshipGlobal, nodeGlobal, "NONE"}
		if w.uniqueness = strings.ToUpper(given.text("uniqueness", relationshipPath)); !slices.Contains(known, w.uniqueness) {
			invalid("uniqueness is one of %s, not %q", strings.Join(known, ", "), w.uniqueness)
		}
	}
	for _, node := range records(e.View, start, catalog.Vertex) {
		w.waiting, w.seen[node.RID()] = append(w.waiting, &step{node: node.RID()}), true
	}
	return w
}

// parseLabels reads a filter such as +Person|-Bot|/Stop|>Goal.
func (w *walk) parseLabels(filter val) {
	signs := map[byte]*nodeFilter{'+': &w.allow, '-': &w.deny, '>': &w.end, '/': &w.terminate}
	for part := range strings.SplitSeq(strings.Join(texts(filter), "|"), "|") {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		checkNoSequence(part)
		f := &w.allow
		if signed := signs[part[0]]; signed != nil {
			f, part = signed, part[1:]
		}
		f.labels = append(f.labels, strings.Split(strings.TrimPrefix(part, ":"), ":"))
	}
}

// judge tells whether a path is a result, and whether longer ones may be.
func (w *walk) judge(s *step) (wanted, goesOn bool) {
	needsGoal, deepEnough := w.end.isSet() || w.terminate.isSet(), s.depth >= w.least
	if s.depth == 0 && !w.filtersStart {
		return deepEnough && !needsGoal, true
	}
	var labels []string
	if len(w.allow.labels)+len(w.deny.labels)+len(w.end.labels)+len(w.terminate.labels) > 0 {
		labels = w.View.TypeOf(s.node).Labels
	}
	is := func(f *nodeFilter) bool { return f.nodes[s.node] || f.hasLabel(labels) }
	switch {
	case is(&w.deny):
		return false, false
	case is(&w.terminate) && deepEnough:
		return true, false
	case is(&w.end) || is(&w.terminate):
		return deepEnough, true
	}
	allowed := (len(w.allow.labels) == 0 || w.allow.hasLabel(labels)) && (len(w.allow.nodes) == 0 || w.allow.nodes[s.node])
	return allowed && deepEnough && !needsGoal, allowed
}

// repeats reports whether a step from s breaks the rule of uniqueness, and notes that it is taken.
func (w *walk) repeats(s *step, edge, node value.RID) bool {
	met := edge
	switch w.uniqueness {
	case nodeGlobal:
		met = node
		fallthrough
	case relationshipGlobal:
		known := w.seen[met]
		w.seen[met] = true
		return known
	case nodePath, relationshipPath:
		for ; s != nil; s = s.before {
			if s.edge == edge || w.uniqueness == nodePath && s.node == node {
				return true
			}
		}
	}
	return false
}

func (w *walk) next() *step {
	for len(w.waiting) > 0 && w.limit != 0 {
		fault.Check(w.Context.Err())
		var s *step
		if w.breadthFirst {
			s, w.waiting = w.waiting[0], w.waiting[1:]
		} else {
			s, w.waiting = w.waiting[len(w.waiting)-1], w.waiting[:len(w.waiting)-1]
		}
		wanted, goesOn := w.judge(s)
		if goesOn && s.depth != w.most {
			w.routes.each(w.View, &w.cursor, s.node, func(edge, other value.RID) {
				if !w.repeats(s, edge, other) {
					w.waiting = append(w.waiting, &step{s, edge, other, s.depth + 1})
				}
			})
			checkItems(w.env, len(w.waiting)+len(w.seen)+int(s.depth))
		}
		if wanted {
			w.limit--
			return s
		}
	}
	return nil
}

// Next implements functions.Rows.
func (w *walk) Next(context.Context) (val, bool) {
	s, cell, owed := w.next(), value.Nil, w.owesRow
	if w.owesRow = false; s != nil && w.column == "node" {
		cell = value.OfRecord(s.node)
	} else if s != nil {
		path := make([]val, 2*s.depth+1)
		for at := s; at != nil; at = at.before {
			if path[2*at.depth] = value.OfRecord(at.node); at.depth > 0 {
				path[2*at.depth-1] = value.OfRecord(at.edge)
			}
		}
		cell = value.OfPath(path)
	}
	return value.OfMap([]value.Entry{{Key: w.column, Value: cell}}), s != nil || owed
}

// Close implements functions.Rows.
func (*walk) Close() {}

func subgraph(c *functions.Call, a []val, yield emit) {
	var nodes, edges []val
	w, reached := newWalk(c.Env, a[0], a[1], "node", nodeGlobal), map[value.RID]bool{}
	for s := w.next(); s != nil; s = w.next() {
		nodes, reached[s.node] = append(nodes, value.OfRecord(s.node)), true
	}
	outgoing := parseRoutes(c.View.Catalog(), value.Nil, functions.Out)
	for _, node := range nodes {
		outgoing.each(c.View, &w.cursor, node.RID(), func(edge, other value.RID) {
			if reached[other] {
				edges = append(edges, value.OfRecord(edge))
			}
		})
		checkItems(c.Env, len(nodes)+len(edges))
	}
	yield(list(nodes...), list(edges...))
}
