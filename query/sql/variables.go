package sql

import (
	"slices"
	"strings"

	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
	"arcadedb/query/syntax"
)

// A variable holds records as RIDs, but must show them as they were when it was set. So in a script that changes
// records, one that a query sets has a twin, with maps for the records, from which properties are read.

func twinOf(variable string) string { return plan.TwinPrefix + variable }

var changingVerbs = syntax.Words("UPDATE,DELETE,MOVE,TRUNCATE,DROP")

// changesRecords reports whether the script may.
func (b *binder) changesRecords() bool {
	if b.changing == nil {
		b.changing = new(bool)
		for _, token := range b.Source.Tokens {
			*b.changing = *b.changing || changingVerbs[strings.ToUpper(token.Value)]
		}
	}
	return *b.changing
}

// setting completes a statement that gives a variable a value, which written spells unless it is a statement's.
func (b *binder) setting(bound *plan.Statement, variable string, e *plan.Expr, written *syntax.Expr) *plan.Statement {
	bound.Assign = strings.TrimPrefix(variable, "$")
	bound.Root, bound.Output.Element = b.project(nil, bound.Assign, e)
	inherited := b.fromTwin(written)
	queried := !bound.Writes && e.Any(func(part *plan.Expr) bool { return part.Op == plan.Subquery })
	if bound.Twin = b.declared[twinOf(bound.Assign)] || (inherited != nil || queried) && b.changesRecords(); bound.Twin {
		own := plan.Ref(bound.Output.Element)
		twin := plan.Invoke(frozen, own)
		if inherited != nil { // a subscript on records may find other items than on their twins
			twin = choice(plan.Invoke(sameShape, own, inherited), inherited, twin)
		}
		bound.Root, bound.Output.Element = b.project(bound.Root, "twins", plan.Invoke(functions.MakeList, own, twin))
		b.declared[twinOf(bound.Assign)] = true
	}
	b.declared[bound.Assign] = true
	return bound
}

// fromTwin binds a variable, or a part of one, on its twin. It returns nil for anything else.
func (b *binder) fromTwin(e *syntax.Expr) *plan.Expr {
	switch {
	case e == nil:
	case e.Form == syntax.Variable && b.declared[twinOf(e.Name)] && b.scope.variable(e.Name) == nil:
		return &plan.Expr{Op: plan.Parameter, Name: twinOf(e.Name), Value: value.Nil}
	case e.Form == syntax.Index || e.Form == syntax.Slice || e.Form == syntax.Method && slices.Contains([]string{"first", "last"}, strings.ToLower(e.Name)):
		root := e
		for root.Form == e.Form && len(root.Args) > 0 {
			root = root.Args[0]
		}
		if root.Form == syntax.Variable && b.fromTwin(root) != nil {
			return b.Expr(renamed(e, root))
		}
	}
	return nil
}

func renamed(e, variable *syntax.Expr) *syntax.Expr {
	copied := *e
	if e == variable {
		copied.Name = twinOf(e.Name)
	} else {
		copied.Args = append([]*syntax.Expr{renamed(e.Args[0], variable)}, e.Args[1:]...)
	}
	return &copied
}

// remembered binds an expression that stands for whole records, of which those that have changed come from a twin.
func (b *binder) remembered(e *syntax.Expr) *plan.Expr {
	if twin := b.fromTwin(e); twin != nil {
		return plan.Invoke(survivors, b.Expr(e), twin)
	}
	return b.Expr(e)
}

func freeze(env *functions.Env, v value.Value) value.Value {
	if v.Kind() == value.List {
		return functions.Mapped(v.List(), func(item value.Value) value.Value { return freeze(env, item) })
	} else if v.Kind() != value.Record {
		return v
	}
	entries := functions.Entries(env, v)
	for _, attribute := range [...]string{"@rid", "@type", "@cat", "@out", "@in"} {
		if found := functions.Attributes[attribute].Call(env, []value.Value{v}); !found.IsNull() {
			entries = append(entries, value.Entry{Key: attribute, Value: found})
		}
	}
	return value.OfMap(entries)
}

func surviving(env *functions.Env, v, twin value.Value) value.Value {
	switch {
	case v.Kind() == value.Record && twin.Kind() == value.Map && !value.Equal(freeze(env, v), twin):
		return value.OfMap(slices.DeleteFunc(slices.Clone(twin.Map()), func(entry value.Entry) bool { return functions.Attributes[entry.Key] != nil }))
	case v.Kind() == value.List && len(twin.List()) == len(v.List()):
		items := slices.Clone(v.List())
		for i := range items {
			items[i] = surviving(env, items[i], twin.List()[i])
		}
		return value.OfList(items)
	}
	return v
}

var (
	frozen    = functions.Reading("frozen", 1, 1, func(env *functions.Env, args []value.Value) value.Value { return freeze(env, args[0]) })
	sameShape = functions.Strict("sameShape", 2, 2, func(args []value.Value) value.Value {
		return value.OfBool(args[0].Kind() == args[1].Kind() && len(args[0].List()) == len(args[1].List()) && len(args[0].Map()) == len(args[1].Map()) ||
			args[0].Kind() == value.Record && args[1].Kind() == value.Map && !args[1].Get("@rid").IsNull())
	})
	survivors = &functions.Function{Name: "remembered", Call: func(env *functions.Env, args []value.Value) value.Value { return surviving(env, args[0], args[1]) }}
)
