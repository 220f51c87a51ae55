package functions

import (
	"cmp"
	"maps"
	"strings"
)

// Library holds the functions and procedures that belong to neither language, and serve both: the extended ones and
// the user's. It is immutable. Names are not case-sensitive, and each also answers after "apoc.", unless
// something else is registered under that longer name.
type Library struct {
	Functions  Registry
	Aggregates map[string]*Aggregate
	Procedures map[string]*Procedure
}

func find[T any](known map[string]*T, name string) *T {
	name = strings.ToLower(name)
	return cmp.Or(known[name], known[strings.TrimPrefix(name, "apoc.")])
}

func extended[T any](known map[string]T, added []T, name func(T) string) map[string]T {
	all := make(map[string]T, len(known)+len(added))
	maps.Copy(all, known)
	for _, each := range added {
		all[strings.ToLower(name(each))] = each
	}
	return all
}

// WithFunctions returns the library with more functions, which replace those of their names.
func (l Library) WithFunctions(added ...*Function) *Library {
	l.Functions = extended(l.Functions, added, func(f *Function) string { return f.Name })
	return &l
}

// WithAggregates is WithFunctions for aggregates.
func (l Library) WithAggregates(added ...*Aggregate) *Library {
	l.Aggregates = extended(l.Aggregates, added, func(a *Aggregate) string { return a.Name })
	return &l
}

// WithProcedures is WithFunctions for procedures.
func (l Library) WithProcedures(added ...*Procedure) *Library {
	l.Procedures = extended(l.Procedures, added, func(p *Procedure) string { return p.Name })
	return &l
}

// Function returns the function of a name, or nil.
func (l *Library) Function(name string) *Function { return find(l.Functions, name) }

// Aggregate returns the aggregate of a name, or nil.
func (l *Library) Aggregate(name string) *Aggregate { return find(l.Aggregates, name) }

// Procedure returns the procedure of a name, or nil. The prefix may be left out of one that was registered with it.
func (l *Library) Procedure(name string) *Procedure {
	return cmp.Or(find(l.Procedures, name), find(l.Procedures, "apoc."+name))
}
