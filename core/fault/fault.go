// Package fault defines the engine's errors and how they travel.
//
// Any read of a chunk can fail, so inner loops do not return errors: they Raise one, which unwinds to the nearest
// Catch. Every entry point (a statement, a commit, a goroutine, a C export) has one. Catch also turns a bug's panic
// into an Internal error, so that nothing takes the host process down.
package fault

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Kind classifies an error. The numbers are the C API's status codes. A Kind is itself an error, for errors.Is.
type Kind int

// The kinds of error.
const (
	Internal     Kind = iota + 1 // a bug in the engine
	Syntax                       // a statement that does not parse
	Query                        // a statement that parses but makes no sense, or fails while it runs
	Schema                       // an unknown or clashing type, property or index
	Validation                   // a value that does not fit its property
	DuplicateKey                 // a unique key taken twice
	NotFound                     // no record has that RID
	Conflict                     // lost a race with another transaction; retrying may succeed
	Transaction                  // a transaction used out of turn
	Storage                      // the file system refused
	Corruption                   // stored data fails its checks
	Locked                       // another process has the database open
	Closed                       // use after close
	MemoryLimit                  // the memory budget cannot cover the work
	Interrupted                  // cancelled by the caller
	Timeout                      // the caller's deadline passed
	Import                       // a file that cannot be loaded
	Argument                     // a bad argument to an API call
	Unsupported                  // a feature that this engine does not have
	Type                         // a value of a type that an operation cannot take
)

func (k Kind) Error() string { return fmt.Sprintf("error of kind %d", int(k)) }

// Error is a failure with a message written for the user: where, why, and what to do.
type Error struct {
	Kind    Kind
	Message string
	// Code is openCypher's name for the error, or "".
	Code string
	// RID is the record that the error is about, or 0. Loaders map it back to a line of their input.
	RID int64
	// At is the number, from 1, of the statement's token that the error is about, or 0.
	At int

	cause error
}

func (e *Error) Error() string { return e.Message }

// Is reports whether target is the error's Kind.
func (e *Error) Is(target error) bool { return target == error(e.Kind) }

// Unwrap returns the operating system's error, if that is where this one came from.
func (e *Error) Unwrap() error { return e.cause }

// New returns an error of the given kind.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Raise unwinds to the nearest Catch with a new error.
func Raise(kind Kind, format string, args ...any) { panic(New(kind, format, args...)) }

// RaiseAt is Raise for an error about one token of a statement.
func RaiseAt(at int, kind Kind, format string, args ...any) {
	err := New(kind, format, args...)
	err.At = at
	panic(err)
}

// Check raises err unless it is nil.
func Check(err error) {
	if err != nil {
		panic(From(err))
	}
}

// From gives any error a kind. Foreign errors come from the operating system or a context.
func From(err error) *Error {
	var known *Error
	switch {
	case errors.As(err, &known):
		return known
	case errors.Is(err, context.Canceled):
		return New(Interrupted, "interrupted")
	case errors.Is(err, context.DeadlineExceeded):
		return New(Timeout, "the statement ran past its timeout")
	}
	return &Error{Kind: Storage, Message: err.Error(), cause: err}
}

// IsAboutData reports whether an error lies in what a statement was given, so that going on with other rows makes sense.
func IsAboutData(err error) bool {
	return !slices.Contains([]Kind{Internal, Storage, Corruption, Closed, Interrupted, Timeout}, From(err).Kind)
}

// Catch stores a raised error in *err. It must be deferred.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		*err = New(Internal, "internal error, please report it: %v\n%s", cause, debug.Stack())
	}
}

// Try runs fn and returns what it raises.
func Try(fn func()) (err error) {
	defer Catch(&err)
	fn()
	return nil
}

// Suggest returns `; did you mean "x"?` for the candidate nearest to name, or "" when none is near.
func Suggest(name string, candidates []string) string {
	const longestName = 256 // the distance is quadratic
	if len(name) > longestName {
		return ""
	}
	best, bestDistance := "", (len(name)+1)/3+1
	if len(name) > 3 {
		bestDistance = max(bestDistance, 3) // two letters swapped
	}
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if candidate != name && 2*distance <= len(candidate) && (distance < bestDistance || distance == bestDistance && best != "" && candidate < best) {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}
