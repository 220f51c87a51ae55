package sql

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/query/bind"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// patternBinder turns the paths of a MATCH into plan.Match nodes. Most patterns make one. A step that the optimizer
// cannot reorder, such as an optional one, ends the current Match and starts another on its rows.
type patternBinder struct {
	*binder
	rows    plan.Node
	match   *plan.Match
	pending []nodeFilter // bound when the Match ends, so that they can use any of its aliases
	aliases []plan.OutputColumn
	nodes   []plan.OutputColumn // each that is written, with its alias if it has one
}

type nodeFilter struct {
	slot plan.Slot
	node *nodeOptions
}

type nodeOptions struct {
	types    []string
	at       int
	alias    string
	where    []*syntax.Expr
	rids     []*syntax.Expr
	optional bool
	// These repeat the step that leads to the node. depth is then where $depth is.
	while, maxDepth       *expr
	depthAlias, pathAlias *name
	depth                 plan.Slot
	bucket                string
}

func (b *binder) match(m *match) (plan.Node, plan.Output) {
	b.scope.matched = map[string]plan.Slot{}
	p := &patternBinder{binder: b}
	for _, path := range m.Paths {
		if !path.Not {
			p.path(path)
		}
	}
	p.flush()
	for _, path := range m.Paths {
		if path.Not {
			known, excluded := maps.Clone(b.scope.matched), &patternBinder{binder: b}
			excluded.path(path)
			excluded.flush()
			b.scope.matched = known
			p.rows = filtered(p.rows, plan.Invoke(functions.Not, plan.Exists(excluded.rows)))
		}
	}
	b.scope.row = plan.Output{Columns: p.aliases}
	if len(m.Columns.Items) == 0 {
		fault.RaiseAt(m.Columns.Pos.Line, fault.Syntax, "RETURN needs something to return")
	}
	if e := m.Columns.Items[0].Value; len(m.Columns.Items) == 1 && e != nil && e.Form == syntax.Variable && p.returnsAll(e.Name) {
		m.Columns.Items = nil
	}
	return b.selected(p.rows, &m.Columns, m.Shape)
}

// returnsAll handles RETURN $matches and its kin.
func (p *patternBinder) returnsAll(variable string) bool {
	switch variable = strings.ToLower(variable); variable {
	case "elements", "pathelements":
		all := plan.Invoke(functions.MakeList)
		for _, node := range p.nodes {
			if node.Name != "" || variable == "pathelements" {
				all.Args = append(all.Args, plan.Ref(node.Slot))
			}
		}
		rows, element := p.unwind(p.rows, "element", all, false)
		p.rows = p.finishProjection(filtered(rows, plan.Invoke(functions.IsNotNull, plan.Ref(element))),
			&bind.Projection{Columns: []bind.Column{{Name: elementColumn, Expr: plan.Ref(element)}}}, nil)
	case "paths":
		for i, node := range slices.DeleteFunc(p.nodes, func(node plan.OutputColumn) bool { return node.Name != "" }) {
			p.scope.row.Columns = append(p.scope.row.Columns, plan.OutputColumn{Name: fmt.Sprint("$ARCADEDB_DEFAULT_ALIAS_", i), Slot: node.Slot})
		}
	default:
		return variable == "matches" || variable == "patterns"
	}
	return true
}

func (p *patternBinder) typeName(t *matchType) (string, int) {
	if t.Name != nil {
		return t.Name.Text, t.Name.At
	}
	return p.Constant(t.Quoted.Expr).String(), t.Quoted.At
}

func (p *patternBinder) options(node *matchNode) *nodeOptions {
	o := &nodeOptions{}
	for i := 0; node != nil && i < len(node.Options); i++ {
		switch option := node.Options[i]; {
		case option.Type != nil:
			name, at := p.typeName(option.Type)
			o.types, o.at, p.read = append(o.types, name), at, append(p.read, name)
		case option.Alias != nil:
			o.alias = option.Alias.Text
		case option.Where != nil:
			o.where = append(o.where, option.Where.Expr)
		case option.RID != nil:
			o.rids = append(o.rids, option.RID.Expr)
		case option.Optional != nil:
			o.optional = p.Constant(option.Optional.Expr).IsTrue()
		case option.Bucket != nil:
			o.bucket, o.at = p.typeName(option.Bucket)
		case option.Other != nil:
			fault.RaiseAt(option.Other.At, fault.Syntax, "a pattern has no option %s%s", option.Other.Text, fault.Suggest(option.Other.Text,
				[]string{"type", "bucket", "rid", "as", "where", "while", "maxDepth", "depthAlias", "pathAlias", "optional"}))
		default:
			o.while, o.maxDepth = cmp.Or(option.While, o.while), cmp.Or(option.MaxDepth, o.maxDepth)
			o.depthAlias, o.pathAlias = cmp.Or(option.Depth, o.depthAlias), cmp.Or(option.Path, o.pathAlias)
		}
	}
	return o
}

// vertex returns the current Match's vertex in a slot, adding it if need be.
func (p *patternBinder) vertex(slot plan.Slot, bound bool) *plan.PatternVertex {
	if p.match == nil {
		p.match = &plan.Match{}
	}
	at := slices.IndexFunc(p.match.Vertices, func(v *plan.PatternVertex) bool { return v.Slot == slot })
	if at < 0 {
		at, p.match.Vertices = len(p.match.Vertices), append(p.match.Vertices, &plan.PatternVertex{Slot: slot, Bound: bound})
	}
	return p.match.Vertices[at]
}

// slotFor returns the slot of a node's alias if that is known, and otherwise a new vertex's.
func (p *patternBinder) slotFor(o *nodeOptions) plan.Slot {
	if slot := p.scope.matched[o.alias]; slot != 0 {
		return p.vertex(slot, true).Slot
	}
	return p.vertex(p.Slot(o.alias), false).Slot
}

// describe applies a node's options to a slot.
func (p *patternBinder) describe(slot plan.Slot, o *nodeOptions, isVertex bool) {
	if isVertex {
		v := p.vertex(slot, true)
		v.Types, v.At, o.types = append(v.Types, o.types...), max(v.At, o.at), nil
	}
	p.pending, p.nodes = append(p.pending, nodeFilter{slot, o}), append(p.nodes, plan.OutputColumn{Name: o.alias, Slot: slot})
	if known := p.scope.matched[o.alias]; known == 0 && o.alias != "" {
		p.alias(o.alias, slot)
	} else if known != 0 && known != slot {
		p.match.Conditions = append(p.match.Conditions, plan.Invoke(functions.Equal, plan.Ref(known), plan.Ref(slot)))
	}
}

func (p *patternBinder) alias(name string, slot plan.Slot) {
	p.scope.matched[name], p.aliases = slot, append(p.aliases, plan.OutputColumn{Name: name, Slot: slot})
}

func (p *patternBinder) flush() {
	if p.match == nil {
		return
	}
	m := p.match
	for _, filter := range p.pending {
		p.scope.row = plan.Output{Element: filter.slot}
		if p.scope.define("depth", filter.node.depth); filter.node.bucket != "" {
			rows, row := p.scan(&plan.Scan{Bucket: filter.node.bucket, At: filter.node.at})
			m.Conditions = append(m.Conditions, plan.Invoke(functions.SQLIn, plan.Ref(filter.slot), plan.Rows(rows, plan.Ref(row.Element))))
		}
		for _, name := range filter.node.types {
			m.Conditions = append(m.Conditions, plan.IsA(plan.Ref(filter.slot), name))
		}
		for _, rid := range filter.node.rids {
			m.Conditions = append(m.Conditions, p.Operator(rid, "=", plan.Invoke(functions.Identity, plan.Ref(filter.slot)), p.Expr(rid)))
		}
		for _, where := range filter.node.where {
			m.Conditions = append(m.Conditions, plan.Conjuncts(p.Expr(where))...)
		}
	}
	m.Node, p.rows, p.match, p.pending = p.rows, m, nil, nil
}
