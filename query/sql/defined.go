package sql

import (
	"context"
	"strings"

	"arcadedb/core"
	"arcadedb/core/catalog"
	vectors "arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/plan"
)

const functionKind = "function"

func (b *binder) defineFunction(f *newFunction) (plan.Node, plan.Output) {
	if f.Language == nil {
		fault.RaiseAt(f.Name.At, fault.Syntax, "DEFINE FUNCTION needs LANGUAGE sql or LANGUAGE opencypher")
	}
	function := catalog.Object{Kind: functionKind, Name: f.Library.Text + "." + f.Name.Text,
		Settings: map[string]string{"body": b.bodyOf(f.Body, f.Language, "cypher", "opencypher"), "language": strings.ToLower(f.Language.Text)}}
	for _, parameter := range f.Parameters {
		function.Settings["parameters"] += parameter.Text + "\n"
	}
	b.Library = b.Library.WithFunctions(defined(function.Name)) // for the rest of the script
	return b.command("create function", f.Name.At, func(_ context.Context, tx *core.Tx, _ []value.Value) report {
		isNew(tx, functionKind, function.Name, false)
		tx.PutObject(function)
		return report{}.text("libraryName", f.Library.Text).text("functionName", f.Name.Text)
	})
}

// WithDefined returns a library with the functions that a schema defines.
func WithDefined(library *functions.Library, c *catalog.Catalog) *functions.Library {
	var all []*functions.Function
	for _, function := range c.Objects(functionKind) {
		all = append(all, defined(function.Name))
	}
	if all == nil {
		return library
	}
	return library.WithFunctions(all...)
}

// defined returns a function that looks its definition up when it is called, so that plans outlive a change of that.
func defined(name string) *functions.Function {
	return &functions.Function{Name: name, Most: -1, Volatile: true, Batch: func(env *functions.Env, args []*vectors.Vector, rows int, out *vectors.Vector) {
		settings := objectNamed(env.View.Catalog(), functionKind, name).Settings
		names := strings.FieldsFunc(settings["parameters"], func(r rune) bool { return r == '\n' })
		if len(args) > len(names) {
			fault.Raise(fault.Query, "%s() is given too many arguments; its parameters are %q", name, names)
		}
		inside := env.Host.Nest("the function "+name, env.View, nil)
		defer inside.Close()
		for row := range rows {
			parameters := make([]value.Entry, len(names))
			for i := range names {
				if parameters[i] = (value.Entry{Key: names[i], Value: value.Nil}); i < len(args) {
					parameters[i].Value = args[i].At(row).OrNull()
				}
			}
			out.Append(resultOf(env, inside.RowsIn(env.Context, env.Warn, settings["language"], settings["body"], parameters)))
		}
	}}
}

// resultOf returns null for no row and a list for several. A row of one column, or with a "result", stands for that.
func resultOf(env *functions.Env, rows functions.Rows) value.Value {
	defer rows.Close()
	var results []value.Value
	for row, ok := rows.Next(env.Context); ok; row, ok = rows.Next(env.Context) {
		if len(row.Map()) == 1 {
			row = row.Map()[0].Value
		} else if row.Get("result").Kind() != value.Absent {
			row = row.Get("result")
		}
		if results = append(results, row); len(results) > 1<<16 && int64(len(results)) > env.Spare()/256 {
			fault.Raise(fault.MemoryLimit, "a function gives more rows than the memory limit allows")
		}
	}
	switch len(results) {
	case 0:
		return value.Nil
	case 1:
		return results[0]
	}
	return value.OfList(results)
}
