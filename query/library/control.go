package library

import (
	"context"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

// controlProcedures run Cypher that they are given as text. Each has a form that only reads and one that may write.
func controlProcedures() (all []*functions.Procedure) {
	add := func(reading, writing, params, description string, choose func(args []value.Value) value.Value) {
		for _, name := range []string{reading, writing} {
			p := streaming(name+"("+params+", params MAP={}) value MAP", description, func(call *functions.Call, args []value.Value) functions.Rows {
				return runChosen(call, name, choose(args).Text(), args[len(args)-1].Map())
			})
			p.Writes, all = name == writing, append(all, p)
		}
	}
	add("apoc.cypher.run", "apoc.cypher.doIt", "statement STRING", "Runs a statement, and yields each of its rows as a map.",
		func(args []value.Value) value.Value { return args[0] })
	add("apoc.when", "apoc.do.when", `condition BOOLEAN?, ifQuery STRING, elseQuery STRING=""`,
		"Runs one of two statements, and yields each of its rows as a map.",
		func(args []value.Value) value.Value { return firstTrue(args[:2], args[2]) })
	add("apoc.case", "apoc.do.case", `conditionals LIST, elseQuery STRING=""`,
		"Runs the statement that follows the first true condition in a list, and yields each of its rows as a map.",
		func(args []value.Value) value.Value { return firstTrue(args[0].List(), args[1]) })
	return all
}

func firstTrue(pairs []value.Value, otherwise value.Value) value.Value {
	if len(pairs)%2 != 0 {
		fault.Raise(fault.Argument, "the list must have a condition and a statement in turn, but has %d items", len(pairs))
	}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if functions.TextOf(pairs[1]); functions.Truth(pairs[0]).IsTrue() {
			return pairs[1]
		}
	}
	return otherwise
}

// binding returns a clause that makes a variable of each key, from what the prefix and its quoted name spell.
func binding(entries []value.Entry, prefix string) string {
	if len(entries) == 0 {
		return ""
	}
	items := make([]string, len(entries))
	for i, entry := range entries {
		name := "`" + strings.ReplaceAll(entry.Key, "`", "``") + "`"
		items[i] = prefix + name + " AS " + name
	}
	return "WITH " + strings.Join(items, ", ") + " "
}

// withVariables returns a statement in which the parameters are variables too, as they are in APOC.
func withVariables(statement string, params []value.Entry) (string, []value.Entry) {
	var named []value.Entry
	for _, entry := range params { // one that is only a parameter must not take a variable's name, or precede a command
		if strings.Count(statement, entry.Key) > strings.Count(statement, "$"+entry.Key) {
			named = append(named, entry)
		}
	}
	return binding(named, "$_params.") + statement, append([]value.Entry{{Key: "_params", Value: value.OfMap(named)}}, params...)
}

func runChosen(call *functions.Call, procedure, statement string, params []value.Entry) functions.Rows {
	if strings.TrimSpace(statement) == "" {
		return nil
	}
	rows := &nestedRows{session: call.Statements(procedure)}
	statement, params = withVariables(statement, params)
	if err := fault.Try(func() { rows.Rows = rows.session.Rows(call.Context, call.Warn, statement, params) }); err != nil {
		rows.session.Close()
		panic(within(procedure, err))
	}
	return rows
}

// within says whose statement an error is about.
func within(procedure string, err error) *fault.Error {
	told := *fault.From(err)
	prefix := "in a statement of " + procedure + ": "
	if _, inner, recursed := strings.Cut(told.Message, prefix); recursed { // one level says it all
		told.Message, _, _ = strings.Cut(inner, "\n")
	}
	told.Message = prefix + told.Message
	return &told
}

// nestedRows yields each row of a statement as a value.
type nestedRows struct {
	functions.Rows
	session functions.Statements
}

func (r *nestedRows) Next(ctx context.Context) (value.Value, bool) {
	row, ok := r.Rows.Next(ctx)
	return value.OfMap([]value.Entry{{Key: "value", Value: row}}), ok
}

func (r *nestedRows) Close() {
	r.Rows.Close()
	r.session.Close()
}
