package main

import (
	"context"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/core/value"
	"arcadedb/importer/bulk"
)

func importGraph(s *session, request *decoder) work {
	request.tuple(4)
	queries, headers, vertices, edges, settings := s.open(), request.text(), texts(request.value()), texts(request.value()), request.value()
	var graph bulk.Graph
	switch headers {
	case "neo4j":
		set := items(settings, 7)
		graph = &bulk.Neo4j{
			Nodes: vertices, Relationships: edges,
			Delimiter: textOf(set[0]), ArrayDelimiter: textOf(set[1]), Quote: textOf(set[2]), IDType: textOf(set[3]),
			SkipBadRelationships: set[4].IsTrue(), SkipDuplicateNodes: set[5].IsTrue(), ReportFile: textOf(set[6]),
		}
	case "pgx":
		graph = &bulk.PGX{Vertices: vertices, Edges: edges, OnMissing: textOf(items(settings, 1)[0])}
	default:
		malformed()
	}
	return func(ctx context.Context) {
		fault.Check(queries.Do(ctx, func(tx *core.Tx) { s.reply.value(value.OfMap(bulk.Load(ctx, tx, graph).Entries())) }))
	}
}
