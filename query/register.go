package query

import (
	"slices"
	"strings"
	"unicode"

	"arcadedb/core/fault"
	"arcadedb/query/functions"
)

// RegisterProcedure makes a procedure callable, in place of any other of its name.
func (e *Engine) RegisterProcedure(p *functions.Procedure) error {
	return e.extend(p.Name, func(library *functions.Library) *functions.Library { return library.WithProcedures(p) })
}

// RegisterFunction makes a function callable in both languages, in place of any extended or registered one of its
// name. A name that belongs to a language, or to an aggregate, is refused.
func (e *Engine) RegisterFunction(f *functions.Function) error {
	return e.extend(f.Name, func(library *functions.Library) *functions.Library {
		if isReserved(strings.ToLower(f.Name)) || library.Aggregate(f.Name) != nil {
			fault.Raise(fault.Argument, "%s() is built in, and cannot be replaced; choose another name, such as my.%[1]s", f.Name)
		}
		return library.WithFunctions(f)
	})
}

// boundByName are the calls that a parser or a binder handles before it looks for a function.
var boundByName = []string{
	"all", "allshortestpaths", "any", "both", "bothe", "bothv", "distinct", "exists", "expand", "file", "if", "in", "ine", "inv",
	"linenumber", "none", "not", "out", "oute", "outv", "reduce", "shortestpath", "single",
}

func isReserved(name string) bool {
	has := func(l *functions.Language) bool { return l.Functions[name] != nil || l.Aggregates[name] != nil }
	return has(functions.SQL) || has(functions.Cypher) || slices.Contains(boundByName, name)
}

// extend replaces the library, and drops the plans that were bound to the old one.
func (e *Engine) extend(name string, with func(*functions.Library) *functions.Library) (err error) {
	defer fault.Catch(&err)
	if slices.ContainsFunc(strings.Split(name, "."), notIdentifier) {
		fault.Raise(fault.Argument, "%q cannot be called by name; use words joined by dots, such as com.example.load_cities", name)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.library.Store(with(e.library.Load()))
	clear(e.byText)
	clear(e.byShape)
	return nil
}

func notIdentifier(word string) bool {
	for i, r := range word {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return true
		}
	}
	return word == ""
}
