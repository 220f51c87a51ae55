package library

import (
	"math"
	"slices"

	"arcadedb/core/value"
	"arcadedb/query/algorithms"
	"arcadedb/query/functions"
)

func (c *algoCall) trip(direction string) functions.Trip {
	return functions.Trip{From: c.vertex("startNode"), Direction: c.direction(direction), Types: c.types, Weight: c.text("weightProperty", "")}
}

func routeProcedures() []*functions.Procedure {
	const ends = "(startNode ANY, endNode ANY, relTypes ANY?, weightProperty STRING?"
	cheapest := func(c *algoCall) nextRow {
		trip, end := c.trip("BOTH"), c.vertex("endNode")
		if latitude, longitude := c.text("latProperty", ""), c.text("lonProperty", ""); latitude != "" && longitude != "" {
			trip.Guide = c.Compass(end, trip.Weight, latitude, longitude)
		}
		path, cost, _ := trip.Cheapest(c.env, end, false)
		if path.IsNull() {
			return noRows
		}
		return oneRow(path, value.OfFloat(cost))
	}
	return []*functions.Procedure{
		traversal("bfs", "Yields the nodes that one reaches, nearest first.", false),
		traversal("dfs", "Yields the nodes that one reaches, depth first.", true),
		algorithm("dijkstra"+ends+`, direction STRING="BOTH") path PATH, weight FLOAT`, "Yields the cheapest path between two nodes.", cheapest),
		algorithm("astar"+ends+", latProperty STRING=null, lonProperty STRING=null) path PATH, weight FLOAT",
			"Yields the cheapest path between two nodes, guided by their coordinates.", cheapest),
		algorithm("bellmanford"+ends+") path PATH, weight FLOAT, negativeCycle BOOLEAN",
			"Yields the cheapest path where weights may be negative.", func(c *algoCall) nextRow {
				path, cost, gains := c.trip("OUT").Cheapest(c.env, c.vertex("endNode"), true)
				if gains {
					return oneRow(value.Nil, value.Nil, value.OfBool(true))
				} else if path.IsNull() {
					return noRows
				}
				return oneRow(path, value.OfFloat(cost), value.OfBool(false))
			}),
		algorithm(`dijkstra.singleSource(startNode ANY, relTypes ANY?, weightProperty STRING?, direction STRING="OUT") node NODE, cost FLOAT`,
			"Yields the least cost from one node to each that it reaches.", func(c *algoCall) nextRow {
				vertices, cost := c.trip("").Costs(c.env)
				return rowsOf(vertices, func(cells []val, _ int, vertex int64) []val {
					return append(cells, value.OfRecord(value.RID(vertex)), value.OfFloat(cost(vertex)))
				})
			}),
	}
}

func traversal(name, description string, depthFirst bool) *functions.Procedure {
	return algorithm(name+`(startNode ANY, relTypes ANY=null, direction STRING="BOTH", maxDepth INTEGER=null) node NODE, depth INTEGER`,
		description, func(c *algoCall) nextRow {
			next := c.Traverse(c.vertex("startNode"), c.direction(""), c.number("maxDepth", 0, math.MaxInt64), depthFirst)
			return func(cells []val) []val {
				if visit, ok := next(); ok {
					return append(cells, value.OfRecord(visit.Vertex), value.OfInt(visit.Depth))
				}
				return nil
			}
		})
}

type scorer func(*algorithms.Graph, value.RID, functions.Direction) []algorithms.Match

// comparison defines a procedure that scores other vertices against one.
func comparison(name, column, description string, score scorer) *functions.Procedure {
	return algorithm(name+`(node ANY, relTypes ANY=null, direction STRING="BOTH", cutoff NUMBER=0) node1 NODE, node2 NODE, `+column,
		description, func(c *algoCall) nextRow {
			vertex, cutoff := c.vertex("node"), c.Get("cutoff").Float()
			matches := slices.DeleteFunc(score(c.Graph, vertex, c.direction("")), func(m algorithms.Match) bool { return m.Score < cutoff })
			return rowsOf(matches, func(cells []val, _ int, m algorithms.Match) []val {
				cell := value.OfFloat(m.Score)
				if c.columns[2].Type == functions.Integer {
					cell = value.OfInt(int64(m.Score))
				}
				return append(cells, value.OfRecord(vertex), value.OfRecord(m.Vertex), cell)
			})
		})
}

func similarityProcedures() []*functions.Procedure {
	return []*functions.Procedure{
		comparison("jaccard", "similarity FLOAT", "Yields the neighbours that other nodes share with one, over those that either has.",
			(*algorithms.Graph).Jaccard),
		comparison("commonNeighbors", "commonNeighbors INTEGER", "Yields how many neighbours other nodes share with one.",
			(*algorithms.Graph).CommonNeighbours),
		comparison("adamicAdar", "score FLOAT", "Yields the shared neighbours, where one that n nodes have counts 1/ln n.",
			(*algorithms.Graph).AdamicAdar),
		comparison("resourceAllocation", "score FLOAT", "Yields the shared neighbours, where one that n nodes have counts 1/n.",
			(*algorithms.Graph).ResourceAllocation),
		comparison("preferentialAttachment", "score INTEGER", "Yields the degree of other nodes times that of one.",
			(*algorithms.Graph).PreferentialAttachment),
		algorithm(`knn(k INTEGER=5, relTypes ANY=null, direction STRING="BOTH") node1 NODE, node2 NODE, similarity FLOAT`,
			"Yields for each node the k others of the highest Jaccard similarity.",
			func(c *algoCall) nextRow { return c.pairs(c.Nearest(int(c.number("k", 1, 0)), c.direction(""))) }),
		algorithm(`totalNeighbors(node1 ANY, node2 ANY, relTypes ANY=null, direction STRING="BOTH") node1 NODE, node2 NODE, coefficient INTEGER`,
			"Yields how many nodes are a neighbour of either of two.", func(c *algoCall) nextRow {
				a, b := c.vertex("node1"), c.vertex("node2")
				return oneRow(value.OfRecord(a), value.OfRecord(b), value.OfInt(c.TotalNeighbours(a, b, c.direction(""))))
			}),
		algorithm("sameCommunity(node1 ANY, node2 ANY, communityProperty STRING) node1 NODE, node2 NODE, coefficient FLOAT",
			"Yields 1 if two nodes have the same value in a property, and otherwise 0.", func(c *algoCall) nextRow {
				a, b, name, same := c.vertex("node1"), c.vertex("node2"), value.NameOf(c.text("communityProperty", "")), 0.0
				if own := c.env.View.Get(a, name); !own.IsNull() && value.Equal(own, c.env.View.Get(b, name)) {
					same = 1
				}
				return oneRow(value.OfRecord(a), value.OfRecord(b), value.OfFloat(same))
			}),
	}
}
