// Package code names the errors that openCypher tells apart. A program can rely on a name, as it cannot on a message.
package code

import "arcadedb/core/fault"

// Code is a name, and the kind of error that goes with it.
type Code struct {
	kind fault.Kind
	name string
}

// RaiseAt raises the error, about one token of the statement.
func (c Code) RaiseAt(at int, format string, args ...any) {
	err := fault.New(c.kind, format, args...)
	err.At, err.Code = at, c.name
	panic(err)
}

// Raise raises the error.
func (c Code) Raise(format string, args ...any) { c.RaiseAt(0, format, args...) }

func syntax(name string) Code { return Code{fault.Syntax, name} }

// Faults of a statement's text.
var (
	UnexpectedSyntax        = syntax("UnexpectedSyntax")
	InvalidNumberLiteral    = syntax("InvalidNumberLiteral")
	IntegerOverflow         = syntax("IntegerOverflow")
	FloatingPointOverflow   = syntax("FloatingPointOverflow")
	InvalidUnicodeLiteral   = syntax("InvalidUnicodeLiteral")
	InvalidUnicodeCharacter = syntax("InvalidUnicodeCharacter")

	InvalidClauseComposition = syntax("InvalidClauseComposition")
	DifferentColumnsInUnion  = syntax("DifferentColumnsInUnion")
	ColumnNameConflict       = syntax("ColumnNameConflict")
	NoExpressionAlias        = syntax("NoExpressionAlias")
	NoVariablesInScope       = syntax("NoVariablesInScope")
	UndefinedVariable        = syntax("UndefinedVariable")
	VariableAlreadyBound     = syntax("VariableAlreadyBound")
	VariableTypeConflict     = syntax("VariableTypeConflict")

	InvalidRelationshipPattern      = syntax("InvalidRelationshipPattern")
	RelationshipUniquenessViolation = syntax("RelationshipUniquenessViolation")
	NoSingleRelationshipType        = syntax("NoSingleRelationshipType")
	RequiresDirectedRelationship    = syntax("RequiresDirectedRelationship")
	CreatingVarLength               = syntax("CreatingVarLength")
	InvalidParameterUse             = syntax("InvalidParameterUse")
	InvalidDelete                   = syntax("InvalidDelete")

	InvalidAggregation             = syntax("InvalidAggregation")
	NestedAggregation              = syntax("NestedAggregation")
	AmbiguousAggregationExpression = syntax("AmbiguousAggregationExpression")
	NonConstantExpression          = syntax("NonConstantExpression")
	NegativeIntegerArgument        = syntax("NegativeIntegerArgument")

	UnknownFunction            = syntax("UnknownFunction")
	InvalidNumberOfArguments   = syntax("InvalidNumberOfArguments")
	InvalidArgumentPassingMode = syntax("InvalidArgumentPassingMode")
	// NeverFits is an argument that is of the wrong type whatever the data.
	NeverFits = syntax("InvalidArgumentType")
)

// Faults of the values that a statement meets.
var (
	InvalidArgumentType         = Code{fault.Type, "InvalidArgumentType"}
	InvalidArgumentValue        = Code{fault.Type, "InvalidArgumentValue"}
	InvalidPropertyType         = Code{fault.Type, "InvalidPropertyType"}
	MapElementAccessByNonString = Code{fault.Type, "MapElementAccessByNonString"}

	NumberOutOfRange   = Code{fault.Query, "NumberOutOfRange"}
	InvalidRangeBound  = Code{fault.Query, "InvalidArgumentType"}
	MergeReadOwnWrites = Code{fault.Query, "MergeReadOwnWrites"}
	MissingParameter   = Code{fault.Query, "MissingParameter"}
	ProcedureNotFound  = Code{fault.Query, "ProcedureNotFound"}

	DeletedEntityAccess = Code{fault.NotFound, "DeletedEntityAccess"}
	DeleteConnectedNode = Code{fault.Validation, "DeleteConnectedNode"}
)
