package functions

import (
	"math"
	"slices"

	"arcadedb/core/catalog"
	"arcadedb/core/column"
	"arcadedb/core/value"
	"arcadedb/query/code"
)

// Cypher's functions of nodes and relationships.
var (
	Labels = checked(Node, ofType("labels", func(_ *Env, t *catalog.Type) value.Value { return value.OfStrings(t.Labels) })).typed(List, Node)
	// relationshipType goes by the bucket, which an edge never leaves, so it also knows one that is deleted.
	relationshipType = checked(Relationship, byType(Reading("type", 1, 1, func(env *Env, args []value.Value) value.Value {
		return value.OfString(env.View.Catalog().Type(args[0].RID().Bucket()).Label())
	}))).typed(String, Relationship)
	Properties = Reading("properties", 1, 1, func(env *Env, args []value.Value) value.Value {
		return value.OfMap(Entries(env, args[0]))
	}).typed(Map, Map|Entity)
)

// checked makes a function refuse a first argument that is not of a type.
func checked(wanted Type, f *Function) *Function {
	call := f.Call
	f.Call = func(env *Env, args []value.Value) value.Value {
		if has := TypeOf(env, args[0]); !wanted.Admits(has) {
			code.InvalidArgumentValue.Raise("%s() takes %s, but got the %s %s", f.Name, wanted, has, args[0].Quoted())
		}
		return call(env, args)
	}
	return f
}

// Functions that only Cypher's binder calls.
var (
	// Existing is its argument, which must not be a record that is deleted.
	Existing = Reading("existing", 1, 1, func(env *Env, args []value.Value) value.Value {
		if args[0].Kind() == value.Record && !env.View.Exists(args[0].RID()) {
			code.DeletedEntityAccess.Raise("record %s is read after it was deleted; read it in a WITH before the DELETE", args[0])
		}
		return args[0]
	})
	// NodesFirst is a sort key that puts nodes before relationships.
	NodesFirst = Reading("nodesFirst", 1, 1, func(env *Env, args []value.Value) value.Value {
		if TypeOf(env, args[0]) == Node {
			return value.OfRecord(args[0].RID() + math.MinInt64)
		}
		return args[0]
	}).keeping(func(_ *Env, kind value.Kind) bool { return !kind.IsRID() && kind != column.Mixed })
	// LabelList makes a list of a label, or of several.
	LabelList = NullAware("labelList", 1, 1, func(args []value.Value) value.Value {
		if args[0].IsNull() {
			Mismatch("a label or a list of them", args[0])
		}
		return Mapped(Items(args[0]), func(label value.Value) value.Value { return value.OfString(TextOf(label)) })
	})
	HasAnyLabel = ofType("hasAnyLabel", func(_ *Env, t *catalog.Type) value.Value {
		return value.OfBool(t.Kind == catalog.Edge || len(t.Labels) > 0)
	})
	// HasLabels tests a record for all the labels in a list or, if its third argument is false, for any.
	HasLabels = Reading("hasLabels", 3, 3, func(env *Env, args []value.Value) value.Value {
		t, all := env.View.TypeOf(RIDOf(args[0])), args[2].IsTrue()
		return value.OfBool(all != slices.ContainsFunc(args[1].List(), func(label value.Value) bool {
			wanted := env.View.Catalog().FindAs(label.Text(), env.View.Catalog().KindOf(args[0].RID().Bucket()))
			return all != (t != nil && wanted != nil && t.Is(wanted.ID))
		}))
	})
	// Entry is the map of one key and its value.
	Entry = NullAware("entry", 2, 2, func(args []value.Value) value.Value {
		return value.OfMap([]value.Entry{{Key: TextOf(args[0]), Value: args[1].OrNull()}})
	})
	// RowCount is its argument, which must be fit for SKIP or LIMIT.
	RowCount = NullAware("rowCount", 1, 1, func(args []value.Value) value.Value {
		const problem = "SKIP and LIMIT take a whole number that is not negative, but got %s"
		if args[0].Kind() != value.Int {
			code.NeverFits.Raise(problem, args[0].Quoted())
		} else if args[0].Word() < 0 {
			code.NegativeIntegerArgument.Raise(problem, args[0].Quoted())
		}
		return args[0]
	})
)

// MergeKey returns the function that gives a MERGE's value for a property as the records of some types would store it.
func MergeKey(kind catalog.Kind, types []string, property string) *Function {
	name := value.NameOf(property)
	ruleIn := func(env *Env) *catalog.Rule {
		for _, each := range types {
			if t := env.View.Catalog().FindAs(each, kind); t != nil && t.Rule(name) != nil {
				return t.Rule(name)
			}
		}
		return nil
	}
	f := &Function{Name: "key", Least: 1, Most: 1, Call: func(env *Env, args []value.Value) value.Value {
		if args[0].IsNull() || args[0].IsNaN() {
			code.MergeReadOwnWrites.Raise("MERGE cannot match or create by %s, which is %s; leave such rows out with WHERE, "+
				"or set the property with ON CREATE SET", property, args[0])
		} else if rule := ruleIn(env); rule != nil {
			return rule.Apply(args[0])
		}
		return args[0]
	}}
	return f.keeping(func(env *Env, kind value.Kind) bool {
		rule := ruleIn(env)
		return !kind.IsFloat() && kind != column.Mixed && (rule == nil || rule.Kind == kind)
	})
}
