package library

import (
	"math"

	"arcadedb/core/value"
	"arcadedb/query/algorithms"
	"arcadedb/query/functions"
)

func (c *algoCall) walk(tolerance float64) algorithms.Walk {
	return algorithms.Walk{
		Limits: c.limits(20, tolerance), Damping: c.real("dampingFactor", 1, 0.85), Direction: c.direction("OUT"), Weight: c.text("weightProperty", ""),
	}
}

func rankProcedures() []*functions.Procedure {
	walkKeys := []string{"dampingFactor", "maxIterations", "tolerance", "weightProperty", "direction"}
	return []*functions.Procedure{
		algorithm("pagerank(config MAP={}) node NODE, score FLOAT", "Yields the PageRank of each node.",
			func(c *algoCall) nextRow { return c.scores(c.PageRank(c.walk(1e-4))) }, walkKeys...),
		algorithm("articlerank(config MAP={}) node NODE, score FLOAT", "Yields a PageRank in which nodes of few relationships pass on less.",
			func(c *algoCall) nextRow {
				w := c.walk(1e-4)
				w.Article = true
				return c.scores(c.PageRank(w))
			}, walkKeys...),
		algorithm("personalizedPageRank(sourceNode ANY, relTypes ANY=null, dampingFactor FLOAT=0.85, maxIterations INTEGER=20, "+
			"tolerance FLOAT=0.000001) nodeId NODE, score FLOAT", "Yields the PageRank of a walk that always jumps to one node.",
			func(c *algoCall) nextRow {
				w, home := c.walk(0), c.vertex("sourceNode")
				w.Home = &home
				return c.scores(c.PageRank(w))
			}),
		algorithm(`eigenvector(relTypes ANY=null, direction STRING="BOTH", maxIterations INTEGER=20, tolerance FLOAT=0.000001) node NODE, score FLOAT`,
			"Yields the eigenvector centrality of each node.",
			func(c *algoCall) nextRow { return c.scores(c.Eigenvector(c.direction(""), c.limits(0, 0))) }),
		algorithm("katz(relTypes ANY=null, alpha FLOAT=0.005, maxIterations INTEGER=100, tolerance FLOAT=0.000001) nodeId NODE, score FLOAT",
			"Yields the Katz centrality of each node.",
			func(c *algoCall) nextRow {
				return c.scores(c.Katz(c.real("alpha", math.MaxFloat64, 0), c.limits(0, 0)))
			}),
		algorithm("hits(relTypes ANY=null, maxIterations INTEGER=20, tolerance FLOAT=0.000001) node NODE, hubScore FLOAT, authorityScore FLOAT",
			"Yields how good a hub and an authority each node is.", func(c *algoCall) nextRow {
				hubs, authorities := c.HITS(c.limits(0, 0))
				return rowsOf(hubs, func(cells []val, v int, hub float64) []val {
					return append(cells, c.node(int32(v)), value.OfFloat(hub), value.OfFloat(authorities[v]))
				})
			}),
		algorithm(`degree(relTypes ANY=null, direction STRING="BOTH") node NODE, inDegree INTEGER, outDegree INTEGER, degree INTEGER, score FLOAT`,
			"Yields how many relationships each node has.", degrees),
	}
}

// others returns how many vertices there are beside one, as a divisor.
func (c *algoCall) others() float64 { return float64(max(c.Len()-1, 1)) }

func degrees(c *algoCall) nextRow {
	d, in, out := c.direction(""), c.Degrees(functions.In), c.Degrees(functions.Out)
	switch d {
	case functions.In:
		clear(out)
	case functions.Out:
		clear(in)
	}
	return rowsOf(in, func(cells []val, v int, in int64) []val {
		all := in + out[v]
		return append(cells, c.node(int32(v)), value.OfInt(in), value.OfInt(out[v]), value.OfInt(all), value.OfFloat(float64(all)/c.others()))
	})
}

func distanceProcedures() []*functions.Procedure {
	const byDistance = `(relTypes ANY=null, direction STRING="BOTH", normalized BOOLEAN=true) node NODE, score FLOAT`
	return []*functions.Procedure{
		algorithm("betweenness(config MAP={}) node NODE, score FLOAT", "Yields each node's share of the shortest paths between others.",
			func(c *algoCall) nextRow {
				pairs := 1.0
				if c.flag("normalized", true) {
					pairs = max(c.others()*(c.others()-1), 1)
				}
				return byVertex(c, c.Betweenness(), func(score float64) val { return value.OfFloat(score / pairs) })
			}, "normalized"),
		algorithm("closeness"+byDistance, "Yields the inverse of each node's mean distance to those that it reaches.", func(c *algoCall) nextRow {
			normalized := c.flag("normalized", true)
			return byVertex(c, c.Reaches(c.direction("")), func(r algorithms.Reach) val {
				score := float64(r.Vertices) / max(r.Sum, 1)
				if normalized {
					score *= float64(r.Vertices) / c.others()
				}
				return value.OfFloat(score)
			})
		}),
		algorithm("harmonic"+byDistance, "Yields the sum of the inverses of each node's distances.", func(c *algoCall) nextRow {
			others := 1.0
			if c.flag("normalized", true) {
				others = c.others()
			}
			return byVertex(c, c.Reaches(c.direction("")), func(r algorithms.Reach) val { return value.OfFloat(r.SumOfInverses / others) })
		}),
		algorithm(`eccentricity(relTypes ANY=null, direction STRING="BOTH") node NODE, eccentricity INTEGER, isCenter BOOLEAN, isPeripheral BOOLEAN`,
			"Yields each node's distance to the farthest that it reaches.", eccentricities),
	}
}

func eccentricities(c *algoCall) nextRow {
	reaches, radius, diameter := c.Reaches(c.direction("")), int32(math.MaxInt32), int32(1)
	for _, r := range reaches {
		if r.Farthest > 0 {
			radius, diameter = min(radius, r.Farthest), max(diameter, r.Farthest)
		}
	}
	return rowsOf(reaches, func(cells []val, v int, r algorithms.Reach) []val {
		return append(cells, c.node(int32(v)), value.OfInt(r.Farthest), value.OfBool(r.Farthest == radius), value.OfBool(r.Farthest == diameter))
	})
}
