package library

import (
	"context"
	"strings"

	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func statementParam(name string) functions.Field {
	return functions.Field{Name: name, Type: functions.String}
}

var (
	paramsParam = functions.Field{Name: "params", Type: functions.Map, Default: value.OfMap(nil)}
	elseParam   = functions.Field{Name: "elseQuery", Type: functions.String, Default: value.OfString("")}
)

// controlProcedures run Cypher that they are given as text. Each has a form that only reads and one that may write.
func controlProcedures() (all []*functions.Procedure) {
	add := func(reading, writing, description string, choose func(args []value.Value) value.Value, params ...functions.Field) {
		for _, name := range []string{reading, writing} {
			all = append(all, &functions.Procedure{
				Name: name, Description: description, Writes: name == writing, Params: append(params, paramsParam), Outputs: valueOutput,
				Run: func(call *functions.Call, args []value.Value) functions.Rows {
					return runChosen(call, name, choose(args).Text(), args[len(args)-1].Map())
				},
			})
		}
	}
	add("apoc.cypher.run", "apoc.cypher.doIt", "Runs a statement, and yields each of its rows as a map.",
		func(args []value.Value) value.Value { return value.OfString(functions.TextOf(args[0])) }, statementParam("statement"))
	add("apoc.when", "apoc.do.when", "Runs one of two statements, and yields each of its rows as a map.",
		func(args []value.Value) value.Value { return firstTrue(args[:2], args[2]) },
		functions.Field{Name: "condition", Type: functions.Boolean}, statementParam("ifQuery"), elseParam)
	add("apoc.case", "apoc.do.case", "Runs the statement that follows the first true condition in a list, and yields each of its rows as a map.",
		func(args []value.Value) value.Value { return firstTrue(args[0].List(), args[1]) },
		functions.Field{Name: "conditionals", Type: functions.List}, elseParam)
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
	if prefix := "in a statement of " + procedure + ": "; !strings.Contains(told.Message, prefix) {
		told.Message = prefix + told.Message
	}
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
