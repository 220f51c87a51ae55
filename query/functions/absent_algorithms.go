package functions

import (
	"slices"
	"strings"

	"arcadedb/core/fault"
)

const absentAlgorithms = `allsimplepaths apsp articulationPoints assortativity biconnectedComponents bipartite
	bipartiteMatching bridges clique conductance densestSubgraph fastrp graphColoring graphSummary graphsage hashgnn
	hierarchicalClustering influenceMaximization kShortestPaths kTruss leiden longestPath maxFlow maxKCut modularityScore msa node2vec
	randomWalk richClub simRank slpa steinerTree voteRank`

// RefuseAbsent raises an error if a procedure is one of ArcadeDB's algorithms that are left out.
func RefuseAbsent(name string, at int) {
	if slices.ContainsFunc(strings.Fields(absentAlgorithms), func(absent string) bool { return strings.EqualFold(name, "algo."+absent) }) {
		fault.RaiseAt(at, fault.Unsupported, "the algorithm %s is not supported; SHOW PROCEDURES lists those that are", name)
	}
}
