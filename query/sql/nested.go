package sql

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// nestedProjection is the :{…} that picks from a record, a map, or each in a list.
type nestedProjection struct {
	columns []*column
	// prefixes are those of the properties to take; "" takes all, with @rid and @type.
	prefixes                    []string
	hiddenNames, hiddenPrefixes []string
}

// Parse implements participle.Parseable.
func (n *nestedProjection) Parse(tokens *lexer.PeekingLexer) error {
	p := Dialect.Parser(tokens)
	if !p.Sees(0, ":") {
		return participle.NextMatch
	}
	*n = *parseNested(p)
	return nil
}

func parseNested(p *syntax.Parser) *nestedProjection {
	n := &nestedProjection{}
	p.Expect(":")
	for p.Expect("{"); !p.Accept("}"); {
		switch {
		case p.Accept("*"):
			n.prefixes = append(n.prefixes, "")
		case p.Accept("!"):
			if hidden := p.Name(); p.Accept("*") {
				n.hiddenPrefixes = append(n.hiddenPrefixes, hidden)
			} else {
				n.hiddenNames = append(n.hiddenNames, hidden)
			}
		case p.Sees(1, "*") && (p.Sees(2, ",") || p.Sees(2, "}")):
			n.prefixes = append(n.prefixes, p.Name())
			p.Expect("*")
		default:
			c := &column{Value: &expr{p.Expression(syntax.Or)}}
			if n.columns = append(n.columns, c); p.Accept("AS") {
				c.Alias = &name{Text: p.Name()}
			}
		}
		if !p.Sees(0, "}") {
			p.Expect(",")
		}
	}
	if len(n.columns)+len(n.prefixes) == 0 {
		n.prefixes = []string{""}
	}
	return n
}

func (b *binder) nested(of *plan.Expr, n *nestedProjection) *plan.Expr {
	item := b.Slot("item")
	b.scope = &scope{row: plan.Output{Element: item}, outer: b.scope, sameQuery: true}
	picked := plan.Invoke(functions.MakeMap)
	b.Inner(func() {
		for _, c := range n.columns {
			if c.Alias == nil {
				c.Alias = &name{Text: b.columnName(c.Value.Expr)}
			}
			picked.Args = append(picked.Args, text(c.Alias.Text), b.Expr(c.Value.Expr))
		}
	})
	b.scope = b.scope.outer
	picked = plan.Invoke(functions.Reading("pick", 2, 2, n.pick), plan.Ref(item), picked)
	// The subject is named once, so that it is computed once.
	subject, always := b.Slot("subject"), plan.Constant(value.OfBool(true))
	each := &plan.Expr{Op: plan.Transform, Slot: item, Args: []*plan.Expr{plan.Ref(subject), always, picked}}
	if of.Op == plan.Column || of.Op == plan.Property {
		each.Args[0] = of
		return plan.Invoke(shapedLike, each, of)
	}
	return plan.Invoke(functions.Only, &plan.Expr{Op: plan.Transform, Slot: subject,
		Args: []*plan.Expr{plan.Invoke(functions.MakeList, of), always, plan.Invoke(shapedLike, each, plan.Ref(subject))}})
}

// pick returns what the prefixes take of a record or map, with the columns on top. Any other value stays as it is.
func (n *nestedProjection) pick(env *functions.Env, args []value.Value) value.Value {
	source, entries := args[0], args[0].Map()
	if !source.Kind().IsRID() && source.Kind() != value.Map {
		return source
	} else if len(n.prefixes) == 0 {
		return args[1]
	} else if source.Kind().IsRID() {
		entries = append(functions.Entries(env, source), value.Entry{Key: "@rid", Value: functions.Identity.Call(env, args)},
			value.Entry{Key: "@type", Value: functions.TypeName.Call(env, args)})
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry value.Entry) bool {
		begins := func(prefix string) bool { return strings.HasPrefix(entry.Key, prefix) }
		return !slices.ContainsFunc(n.prefixes, begins) || slices.ContainsFunc(n.hiddenPrefixes, begins) || slices.Contains(n.hiddenNames, entry.Key)
	})
	for _, entry := range args[1].Map() {
		entries = value.Put(entries, entry.Key, entry.Value)
	}
	return value.OfMap(entries)
}

var (
	// shapedLike returns a list of results, or its one item if they were made from a value that is no list.
	shapedLike = functions.Strict("shaped", 2, 2, func(args []value.Value) value.Value {
		if args[1].Kind() == value.List {
			return args[0]
		}
		return args[0].List()[0]
	})
	// namedValue gives a column's name to a value that is no row by itself.
	namedValue = functions.NullAware("named", 2, 2, func(args []value.Value) value.Value {
		if args[0].Kind() == value.Record || args[0].Kind() == value.Map {
			return args[0]
		}
		return value.OfMap([]value.Entry{{Key: args[1].Text(), Value: args[0]}})
	})
)
