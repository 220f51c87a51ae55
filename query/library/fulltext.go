package library

import (
	"arcadedb/core/catalog"
	"arcadedb/core/value"
	"arcadedb/query/functions"
	"arcadedb/query/search"
)

func fullTextProcedures() []*functions.Procedure {
	return []*functions.Procedure{
		fullTextQuery("queryNodes", "node NODE", "nodes", catalog.Vertex),
		fullTextQuery("queryRelationships", "relationship RELATIONSHIP", "relationships", catalog.Edge),
	}
}

func fullTextQuery(name, column, plural string, kind catalog.Kind) *functions.Procedure {
	signature := "db.index.fulltext." + name + "(indexName STRING, query STRING, options MAP={}) " + column + ", score FLOAT"
	return procedure(signature, "The "+plural+" that a full-text index finds, best first.", func(c *functions.Call, a []val, yield emit) {
		checkKeys(a[2], "skip", "limit")
		ix, hits := search.Ranked(c.Env, a[0], a[1])
		if c.View.Catalog().Type(ix.Owner).Kind != kind {
			invalid("index %s is not one of %s", ix.Name, plural)
		}
		option := func(key string, fallback int) int {
			n, whole := a[2].Get(key).AsInt()
			if a[2].Get(key).IsNull() {
				return fallback
			} else if !whole || n < 0 {
				invalid("%s is a whole number from 0, but not %s", key, a[2].Get(key).Quoted())
			}
			return int(min(n, int64(len(hits))))
		}
		hits = hits[option("skip", 0):]
		hits = hits[:option("limit", len(hits))]
		const itemsPerRow = 3
		checkItems(c.Env, itemsPerRow*len(hits))
		for _, hit := range hits {
			yield(value.OfRecord(value.RID(hit.RID)), value.OfFloat(hit.Score))
		}
	})
}
