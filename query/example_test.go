package query_test

import (
	"context"
	"fmt"
	"os"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/query"
	"arcadedb/query/functions"
)

func checked[T any](result T, err error) T {
	fault.Check(err)
	return result
}

// docs/procedures.md quotes this.
func ExampleEngine_RegisterFunction() {
	folder, ctx := checked(os.MkdirTemp("", "example")), context.Background()
	db := checked(core.Create(folder, core.Options{}))
	defer func() { fault.Check(db.Drop()) }()

	engine := query.NewEngine(db)
	err := engine.RegisterFunction(functions.Unary("my.double", func(v value.Value) value.Value {
		return value.OfInt(2 * functions.IntOf(v))
	}))
	fault.Check(err)

	result := checked(engine.NewSession().Query(ctx, "opencypher", "RETURN my.double(21) AS n"))
	fmt.Println(checked(result.All(ctx))[0].Quoted())
	// Output: {n: 42}
}
