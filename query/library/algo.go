package library

import (
	"context"
	"math"
	"slices"
	"strings"

	"arcadedb/core/catalog"
	"arcadedb/core/sizes"
	"arcadedb/core/value"
	"arcadedb/query/algorithms"
	"arcadedb/query/functions"
)

func algoProcedures() []*functions.Procedure {
	return slices.Concat(rankProcedures(), distanceProcedures(), structureProcedures(), routeProcedures(), similarityProcedures())
}

// algoCall is one call of an algorithm, and then its rows. Arguments and the keys of a config are read alike, by name.
type algoCall struct {
	*algorithms.Graph
	settings
	env     *env
	types   []string
	columns []functions.Field
	next    nextRow
	cells   []val
	spare   []value.Entry // rows are cut from this, which saves an allocation for each
	given   int
}

// nextRow appends the cells of a row, or returns nil at the end.
type nextRow func(cells []val) []val

// algorithm defines a procedure. keys are those of its config, if it has one.
func algorithm(signature, description string, body func(c *algoCall) nextRow, keys ...string) (p *functions.Procedure) {
	p = streaming("algo."+signature, description, func(call *functions.Call, args []val) functions.Rows {
		named := object()
		for i, param := range p.Params {
			if named.put(param.Name, args[i]); param.Name == "config" {
				settingsOf(call, p.Name, args[i], append([]string{"relTypes"}, keys...)...)
				named.putAll(slices.DeleteFunc(slices.Clone(args[i].Map()), func(e value.Entry) bool {
					return e.Key != "relTypes" && !slices.Contains(keys, e.Key)
				}))
			}
		}
		c := &algoCall{settings: settings{named.done()}, env: call.Env, columns: p.Outputs}
		c.types = edgeTypes(call.View.Catalog(), c.Get("relTypes"))
		c.Graph = algorithms.Open(call.Context, call.DB, call.View, functions.EdgeBuckets(call.View.Catalog(), c.types))
		defer func() {
			if c.next == nil {
				c.Close()
			}
		}()
		c.next = body(c)
		return c
	})
	return p
}

// Next implements functions.Rows.
func (c *algoCall) Next(context.Context) (val, bool) {
	if c.cells = c.next(c.cells[:0]); c.cells == nil {
		return value.Nil, false
	}
	width := len(c.columns)
	if c.given++; len(c.spare) == 0 {
		c.spare = make([]value.Entry, width*min(c.given, sizes.Batch))
	}
	row := c.spare[:width:width]
	for i, cell := range c.cells {
		row[i] = value.Entry{Key: c.columns[i].Name, Value: cell}
	}
	c.spare = c.spare[width:]
	return value.OfMap(row), true
}

// typeNames reads a list of names, or a text that has them between commas.
func typeNames(given val) (names []string) {
	for _, text := range texts(given) {
		for name := range strings.SplitSeq(text, ",") {
			if name = strings.TrimSpace(name); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

func isEdgeType(c *catalog.Catalog, name string) bool {
	t := c.FindAs(name, catalog.Edge)
	return t != nil && t.Kind == catalog.Edge
}

// edgeTypes refuses an unknown name, which would otherwise pass for a graph without edges.
func edgeTypes(c *catalog.Catalog, given val) []string {
	names := typeNames(given)
	for _, name := range names {
		if !isEdgeType(c, name) {
			invalid("relTypes names %q, but there is no such edge type; '' stands for all", name)
		}
	}
	return names
}

func (c *algoCall) vertex(name string) value.RID {
	found := records(c.env.View, c.Get(name), catalog.Vertex)
	if len(found) != 1 {
		invalid("%s must be one vertex, not %d", name, len(found))
	}
	return found[0].RID()
}

func (c *algoCall) direction(otherwise string) functions.Direction {
	return directionOf(c.text("direction", otherwise))
}

// real returns a number from 0 to most.
func (c *algoCall) real(name string, most, otherwise float64) float64 {
	v := c.Get(name)
	if v.IsNull() {
		return otherwise
	} else if !v.IsFinite() || v.Float() < 0 {
		invalid("%s must be a number of at least 0, not %s", name, v.Quoted())
	} else if v.Float() > most {
		invalid("%s must be at most %v, not %s", name, most, v.Quoted())
	}
	return v.Float()
}

func (c *algoCall) limits(rounds int64, tolerance float64) algorithms.Limits {
	return algorithms.Limits{Rounds: c.number("maxIterations", 1, rounds), Tolerance: c.real("tolerance", math.MaxFloat64, tolerance)}
}

func (c *algoCall) node(v int32) val { return value.OfRecord(c.RID(v)) }

// rowsOf gives a row for each item.
func rowsOf[T any](items []T, row func(cells []val, i int, item T) []val) nextRow {
	i := -1
	return func(cells []val) []val {
		if i++; i >= len(items) {
			return nil
		}
		return row(cells, i, items[i])
	}
}

func oneRow(cells ...val) nextRow {
	return rowsOf([][]val{cells}, func(_ []val, _ int, row []val) []val { return row })
}

func noRows([]val) []val { return nil }

// byVertex gives each vertex with its result, and then the cells that are the same in all rows.
func byVertex[T any](c *algoCall, results []T, cell func(T) val, same ...val) nextRow {
	return rowsOf(results, func(cells []val, v int, result T) []val {
		return append(append(cells, c.node(int32(v)), cell(result)), same...)
	})
}

func (c *algoCall) scores(scores []float64) nextRow { return byVertex(c, scores, value.OfFloat) }

func (c *algoCall) numbers(numbers []int32) nextRow { return byVertex(c, numbers, value.OfInt) }

func (c *algoCall) pairs(pairs []algorithms.Pair, same ...val) nextRow {
	return rowsOf(pairs, func(cells []val, _ int, p algorithms.Pair) []val {
		return append(append(cells, c.node(p.From), c.node(p.To), value.OfFloat(p.Value)), same...)
	})
}
