package sql

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/code"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// tableCall is a graph algorithm as a target, such as algo.wcc('Road').
type tableCall struct {
	name string
	at   int
	args []*syntax.Expr
}

// Parse implements participle.Parseable.
func (c *tableCall) Parse(tokens *lexer.PeekingLexer) error {
	p := Dialect.Parser(tokens)
	if !strings.EqualFold(tokens.Peek().Value, "algo") || !p.Sees(1, ".") {
		return participle.NextMatch
	}
	c.at = tokens.Peek().Pos.Line
	for c.name = p.Name(); p.Accept("."); {
		c.name += "." + p.Name()
	}
	p.Expect("(")
	c.args = p.List(")")
	return nil
}

func (b *binder) tableCall(rows plan.Node, c *tableCall) (plan.Node, plan.Output) {
	p := b.Library.Procedure(c.name)
	if p == nil {
		functions.RefuseAbsent(c.name, c.at)
		code.ProcedureNotFound.RaiseAt(c.at, "there is no algorithm %s; Cypher's SHOW PROCEDURES lists them", c.name)
	} else if p.Writes {
		fault.RaiseAt(c.at, fault.Unsupported, "%s may write, so only Cypher's CALL runs it", p.Name)
	} else if !p.AnyParams && len(c.args) > len(p.Params) {
		code.InvalidNumberOfArguments.RaiseAt(c.at, "%s takes at most %d arguments, but is given %d", p.Name, len(p.Params), len(c.args))
	}
	node := &plan.Yield{Procedure: p, Slot: b.Slot(p.Name), At: c.at}
	for _, arg := range c.args {
		node.Args = append(node.Args, b.Expr(arg))
	}
	for _, param := range p.Params[min(len(c.args), len(p.Params)):] {
		if param.Default.Kind() == value.Absent {
			code.InvalidNumberOfArguments.RaiseAt(c.at, "%s is not given its argument %s", p.Name, param.Name)
		}
		node.Args = append(node.Args, plan.Constant(param.Default))
	}
	node.Node = rows
	return node, plan.Output{Element: node.Slot}
}
