package library

import (
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/functions"
)

func structureProcedures() []*functions.Procedure {
	return []*functions.Procedure{
		algorithm("wcc(relTypes ANY=null) node NODE, componentId INTEGER", "Yields the weakly connected component of each node.",
			func(c *algoCall) nextRow { return c.numbers(c.WeakComponents()) }),
		algorithm("scc(relTypes ANY=null) node NODE, componentId INTEGER", "Yields the strongly connected component of each node.",
			func(c *algoCall) nextRow { return c.numbers(c.StrongComponents()) }),
		algorithm("labelpropagation(config MAP={}) node NODE, communityId INTEGER", "Yields communities, in which nodes take their neighbours' label.",
			func(c *algoCall) nextRow {
				return c.numbers(c.PropagateLabels(c.direction("BOTH"), c.number("maxIterations", 1, 10)))
			}, "maxIterations", "direction"),
		algorithm("louvain(config MAP={}) node NODE, communityId INTEGER, modularity FLOAT", "Yields communities of high modularity.",
			func(c *algoCall) nextRow {
				communities, modularity := c.Louvain(c.text("weightProperty", ""), c.limits(10, 1e-4))
				return byVertex(c, communities, value.OfInt, value.OfFloat(modularity))
			}, "maxIterations", "tolerance", "weightProperty"),
		algorithm("triangleCount(relTypes ANY=null) node NODE, triangles INTEGER, clusteringCoefficient FLOAT",
			"Yields how many triangles each node is in.", func(c *algoCall) nextRow {
				counts, clustering := c.Triangles()
				return rowsOf(counts, func(cells []val, v int, count int64) []val {
					return append(cells, c.node(int32(v)), value.OfInt(count), value.OfFloat(clustering[v]))
				})
			}),
		algorithm("localClusteringCoefficient(relTypes ANY=null) node NODE, localClusteringCoefficient FLOAT",
			"Yields the share of the pairs of each node's neighbours that are linked.", func(c *algoCall) nextRow {
				_, clustering := c.Triangles()
				return c.scores(clustering)
			}),
		algorithm("kcore(relTypes ANY=null) node NODE, coreNumber INTEGER", "Yields the greatest k for which each node is in the k-core.",
			func(c *algoCall) nextRow { return byVertex(c, c.Cores(), value.OfInt) }),
		algorithm("topologicalSort(relTypes ANY=null) node NODE, order INTEGER",
			"Yields each node's place after all that lead to it, or -1 in or behind a cycle.",
			func(c *algoCall) nextRow { return c.numbers(c.TopologicalOrder()) }),
		algorithm("cycleDetection(relTypes ANY=null) node NODE, inCycle BOOLEAN, hasCycle BOOLEAN", "Yields whether each node is in a cycle.",
			func(c *algoCall) nextRow {
				inCycle := c.InCycle()
				return byVertex(c, inCycle, value.OfBool, value.OfBool(slices.Contains(inCycle, true)))
			}),
		inEitherOrder(algorithm("mst(relTypes ANY=null, weightProperty STRING=null) source NODE, target NODE, weight FLOAT, totalWeight FLOAT",
			"Yields the relationships of a minimum spanning forest.", func(c *algoCall) nextRow {
				edges, sum := c.SpanningForest(c.text("weightProperty", ""))
				return c.pairs(edges, value.OfFloat(sum))
			})),
	}
}

// inEitherOrder lets the weight come before the types, as ArcadeDB's manual has it and its engine does not.
func inEitherOrder(p *functions.Procedure) *functions.Procedure {
	run := p.Run
	p.Run = func(c *functions.Call, a []val) functions.Rows {
		isType := func(name string) bool { return isEdgeType(c.View.Catalog(), name) }
		first, second := typeNames(a[0]), typeNames(a[1])
		if len(first) <= 1 && !slices.ContainsFunc(first, isType) && slices.ContainsFunc(second, isType) {
			a = []val{a[1], a[0]}
		}
		return run(c, a)
	}
	return p
}
