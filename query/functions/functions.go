// Package functions holds every function and operator, each written once, on values.
// The executor has typed kernels for the hottest, which must agree with the definitions here.
package functions

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"arcadedb/core"
	"arcadedb/core/column"
	"arcadedb/core/fault"
	"arcadedb/core/table"
	"arcadedb/core/value"
	"arcadedb/query/code"
)

// Env is what a function may use beside its arguments. Each goroutine has its own.
type Env struct {
	Context context.Context
	View    *core.View
	// Spare returns the bytes that the memory budget has left.
	Spare func() int64
	// Warn tells the user of something that succeeded, but perhaps not as was meant.
	Warn func(format string, args ...any)
	// Clock is the statement's.
	Clock *Clock
	// Strict is the statement's.
	Strict bool
	// Host runs statements inside this one.
	Host   Host
	cursor table.Cursor
}

// Clock is a statement's time, which stands still from when it is first read.
type Clock struct {
	// Transaction is the time of the transaction's first statement.
	Transaction time.Time
	once        sync.Once
	now         time.Time
}

// Reset starts on a statement, which may be its transaction's first.
func (c *Clock) Reset(transaction time.Time, first bool) {
	if *c = (Clock{Transaction: transaction}); first {
		c.once.Do(func() { c.now = transaction })
	}
}

// Now returns the statement's time.
func (c *Clock) Now() time.Time {
	c.once.Do(func() { c.now = time.Now() })
	return c.now
}

// noResult is null, with a warning. It is for the wrong arguments that ArcadeDB answers with null in silence.
func (env *Env) noResult(rule string, got value.Value) value.Value {
	env.Warn("%s, so it is null for the %s %s", rule, got.Kind(), got.Quoted())
	return value.Nil
}

// MostItems returns how long a list may be.
func (env *Env) MostItems() int { return int(max(env.Spare()/64, 1<<16)) }

// CheckItems refuses a list that memory cannot hold, and heeds an interrupt.
func (env *Env) CheckItems(items int) {
	if items < 1<<10 {
		return
	}
	if fault.Check(env.Context.Err()); items > env.MostItems() {
		fault.Raise(fault.MemoryLimit, "a result of %d items needs more memory than the limit allows", items)
	}
}

// Function is a scalar function or an operator.
type Function struct {
	Name, Description string
	// Takes has the types of the first arguments and Gives that of the result, for Cypher to check before it runs.
	Takes []Type
	Gives Type
	// Params, if not nil, describes the arguments to SHOW FUNCTIONS.
	Params []Field
	// Least and Most bound the number of arguments; a method's receiver is the first. Most is -1 for any number.
	Least, Most int
	// Call may not keep args.
	Call func(env *Env, args []value.Value) value.Value
	// Batch, if not nil, is called in place of Call. It appends a result to out for each of the arguments' rows.
	Batch func(env *Env, args []*column.Vector, rows int, out *column.Vector)
	// Prepare, for a function of two arguments, does once the work that depends only on the second.
	Prepare func(second value.Value) func(first value.Value) value.Value
	// OfEntry has, for some keys, the function of x that this one is of the map {key: x}, which then need not be made.
	OfEntry map[string]*Function
	// Keeps, if not nil, reports whether the function leaves all values of a kind as they are.
	Keeps func(env *Env, kind value.Kind) bool
	// Finder, if not nil, lists the records that pass as the first argument.
	Finder Finder
	// Degree is not nil for a function that counts a vertex's edges in that direction, of the types in its other arguments.
	Degree *Direction
	// EndKind is not Absent for a function that gives the column End of an edge, as that kind.
	End     value.Name
	EndKind value.Kind
	// ByType says that it is the same for all records of one type.
	ByType bool
	// Volatile says that two calls with the same arguments may differ.
	Volatile bool
	// Grows says that it makes lists that may be far larger than its arguments.
	Grows bool
	// Accepts is not 0 for a comparison, and Coerces says whether that is SQL's.
	Accepts Outcomes
	Coerces bool
	// Arithmetic is the sign of an operator that is the usual one on numbers, and SkipsNull says that it is not null
	// where only one operand is.
	Arithmetic byte
	SkipsNull  bool
	// OnFloat, if not nil, is what a call with one argument makes of an integer or a float.
	OnFloat func(float64) float64
	// Converts, if not Absent, is Int or Float for a function that casts the other of the two to it.
	Converts value.Kind
	// Matcher, if not nil, compiles the test that the function makes of a string, if its second argument is one too.
	Matcher func(pattern string) func(text string) bool
}

// IsComparison reports whether the function is =, < or one of their kin. It may be called on nil.
func (f *Function) IsComparison() bool { return f != nil && f.Accepts != 0 }

// Registry holds a language's functions, methods or operators by name, in lower case.
type Registry map[string]*Function

func (r Registry) with(functions ...*Function) Registry {
	for _, f := range functions {
		r[strings.ToLower(f.Name)] = f
	}
	return r
}

// Names lists the registered names as they are spelled in the manual.
func (r Registry) Names() (names []string) {
	for _, key := range slices.Sorted(maps.Keys(r)) {
		names = append(names, r[key].Name)
	}
	return names
}

func (f *Function) growing() *Function {
	f.Grows = true
	return f
}

func (f *Function) keeping(keeps func(env *Env, kind value.Kind) bool) *Function {
	f.Keeps = keeps
	return f
}

func (f *Function) typed(gives Type, takes ...Type) *Function {
	f.Gives, f.Takes = gives, takes
	return f
}

func (f *Function) as(name string) *Function {
	renamed := *f
	renamed.Name = name
	return &renamed
}

// NullAware defines a function that sees null arguments.
func NullAware(name string, least, most int, fn func(args []value.Value) value.Value) *Function {
	return &Function{Name: name, Least: least, Most: most, Call: func(_ *Env, args []value.Value) value.Value { return fn(args) }}
}

// Strict defines a function that is null if any argument is.
func Strict(name string, least, most int, fn func(args []value.Value) value.Value) *Function {
	return Reading(name, least, most, func(_ *Env, args []value.Value) value.Value { return fn(args) })
}

// Reading is Strict, for a function that uses its Env. Were it inlined, nothing would be into its closure.
//
//go:noinline
func Reading(name string, least, most int, fn func(env *Env, args []value.Value) value.Value) *Function {
	return &Function{Name: name, Least: least, Most: most, Call: func(env *Env, args []value.Value) value.Value {
		for i := range args {
			if args[i].IsNull() {
				return value.Nil
			}
		}
		return fn(env, args)
	}}
}

// Unary is Strict for one argument.
func Unary(name string, fn func(value.Value) value.Value) *Function {
	return Strict(name, 1, 1, func(args []value.Value) value.Value { return fn(args[0]) })
}

// Prepared defines a function of two arguments that does once the work that depends only on the second.
func Prepared(name string, prepare func(second value.Value) func(first value.Value) value.Value) *Function {
	f := NullAware(name, 2, 2, func(args []value.Value) value.Value { return prepare(args[1])(args[0]) })
	f.Prepare = prepare
	return f
}

// Mismatch raises the error for a value of the wrong kind.
func Mismatch(wanted string, got value.Value) {
	if got.IsNull() {
		code.InvalidArgumentType.Raise("expected %s, but got null", wanted)
	}
	code.InvalidArgumentType.Raise("expected %s, but got the %s %s", wanted, got.Kind(), got.Quoted())
}

// TextOf returns a string's text, or raises an error.
func TextOf(v value.Value) string {
	if v.Kind() != value.String {
		Mismatch("a string", v)
	}
	return v.Text()
}

// IntOf returns a whole number, or raises an error.
func IntOf(v value.Value) int64 {
	n, whole := v.AsInt()
	if !whole {
		Mismatch("an integer", v)
	}
	return n
}

// FloatOf returns a number as a float, or raises an error.
func FloatOf(v value.Value) float64 {
	if !v.Kind().IsNumber() {
		Mismatch("a number", v)
	}
	return v.Float()
}

// ListOf returns a list's items, or raises an error.
func ListOf(v value.Value) []value.Value {
	if v.Kind() != value.List {
		Mismatch("a list", v)
	}
	return v.List()
}

// Items returns a list's items, no items for null, and any other value as the one item.
func Items(v value.Value) []value.Value {
	if v.Kind() == value.List || v.IsNull() {
		return v.List()
	}
	return []value.Value{v}
}

// Mapped returns the list of what fn makes of each item.
func Mapped(items []value.Value, fn func(value.Value) value.Value) value.Value {
	results := make([]value.Value, len(items))
	for i, item := range items {
		results[i] = fn(item)
	}
	return value.OfList(results)
}
