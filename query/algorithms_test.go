package query

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"arcadedb/core"
	"arcadedb/core/fault"
	"arcadedb/query/library"
)

const ring = `UNWIND range(0, %d) AS id CREATE (n:N {id: id}) WITH collect(n) AS all
	UNWIND range(0, size(all) - 1) AS i UNWIND [1, 2, 7] AS step
	WITH all[i] AS a, all[(i + step) %% size(all)] AS b, step CREATE (a)-[:E {w: step}]->(b)`

// algorithmCalls returns a statement for each algorithm, which counts its rows.
func algorithmCalls() (calls []string) {
	samples := map[string]string{"relTypes": "''", "weightProperty": "'w'", "communityProperty": "'id'"}
	for _, p := range library.Builtin().Procedures {
		var args []string
		for _, param := range p.Params {
			if sample, named := samples[param.Name]; named {
				args = append(args, sample)
			} else if strings.Contains(strings.ToLower(param.Name), "node") {
				args = append(args, "n")
			} else {
				break
			}
		}
		if strings.HasPrefix(p.Name, "algo.") {
			calls = append(calls, fmt.Sprintf("MATCH (n {id: 0}) CALL %s(%s) YIELD `%s` RETURN count(*) AS rows",
				p.Name, strings.Join(args, ", "), p.Outputs[0].Name))
		}
	}
	return calls
}

func TestAlgorithmsGiveTheirMemoryBack(t *testing.T) {
	f := newFixture(t, core.Options{Threads: 4})
	f.rows("opencypher", fmt.Sprintf(ring, 299))
	must(t, f.DB().Checkpoint())
	spare := f.DB().Budget().Spare()
	for _, call := range algorithmCalls() {
		if rows := f.rows("opencypher", call); rows[0].Get("rows").Word() == 0 {
			t.Errorf("%s gave no rows", call)
		}
		if f.rows("opencypher", "RETURN 1"); f.DB().Budget().Spare() != spare {
			t.Fatalf("%s kept %d bytes", call, spare-f.DB().Budget().Spare())
		}
	}
}

func TestAlgorithmsTakeAGraphWithoutEdges(t *testing.T) {
	f := newFixture(t, core.Options{})
	for _, call := range algorithmCalls() {
		if !strings.Contains(call, "(n,") {
			f.rows("opencypher", strings.TrimPrefix(call, "MATCH (n {id: 0})"))
		}
	}
	f.rows("opencypher", "CREATE ({id: 0})")
	for _, call := range algorithmCalls() {
		f.rows("opencypher", call)
	}
	if score := f.rows("sql", "SELECT score FROM algo.pagerank()")[0].Get("score"); score.Float() != 1 {
		t.Errorf("the only vertex has the rank %s", score)
	}
}

func TestAlgorithmsHeedTheMemoryLimitAndTheirContext(t *testing.T) {
	f := newFixture(t, core.Options{})
	f.rows("opencypher", fmt.Sprintf(ring, 999))
	must(t, f.DB().Checkpoint())
	budget := f.DB().Budget()
	taken := budget.Spare() - 40_000
	budget.Charge(taken)
	_, err := f.try(t.Context(), "sql", "SELECT FROM algo.betweenness()")
	if budget.Release(taken); err == nil || fault.From(err).Kind != fault.MemoryLimit {
		t.Errorf("with little memory: %v", err)
	}

	// The scores of a directed cycle that is fed from outside go round it for ever.
	f.rows("opencypher", "CREATE (:N)-[:F]->(a:N)-[:F]->(:N)-[:F]->(a)")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := f.try(ctx, "sql", "SELECT FROM algo.eigenvector('F', 'IN', 1000000000000, 0)"); err == nil {
		t.Error("an endless iteration ended without an error")
	}
}
