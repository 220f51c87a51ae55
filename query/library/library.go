// Package library holds the extended functions and the procedures that every database starts with.
package library

import (
	"slices"
	"sync"

	"arcadedb/query/functions"
)

// Builtin returns them. They are gathered on first use, which keeps loading the engine quick.
var Builtin = sync.OnceValue(func() *functions.Library {
	return functions.Library{}.WithFunctions(slices.Concat(
		textFunctions(), patternFunctions(), distanceFunctions(), collFunctions(), mapFunctions(), convertFunctions(),
		mathFunctions(), utilFunctions(), aggFunctions(), elementFunctions(), pathFunctions(), dateFunctions(), vectorFunctions(),
		neighborFunctions(),
	)...).WithAggregates(append(aggregates(), vectorAggregates()...)...).WithProcedures(slices.Concat(
		loadProcedures(), periodicProcedures(), controlProcedures(), collProcedures(), utilProcedures(), expandProcedures(),
		createProcedures(), mergeProcedures(), refactorProcedures(), metaProcedures(), showProcedures(), algoProcedures(),
		fullTextProcedures(),
		neighborProcedures(),
	)...)
})
