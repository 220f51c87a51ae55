"""PageRank and weak components of the ratings graph: algorithms.py ENGINE DATA RUNS.

Our time includes reading the database in ./graph and fetching the rows. igraph's is that of the call alone, on a graph
in its memory. The result goes to result.json: for each case, the best time and a value for each vertex.
"""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

from environments import IGRAPH, OURS

if TYPE_CHECKING:
    from bench import Bench
    from report import Line

DIRECTED, UNDIRECTED, COMPONENTS = "PageRank", "PageRank, undirected", "Weak components"
# igraph's solver has this tolerance built in, for the sum over all vertices. Ours is for each, so it gets its share.
# The differences between the two answers must add up to less than a hundred times as much.
TOLERANCE = 1e-10


def best(runs: int, work: Callable[[], Any]) -> tuple[float, Any]:
    times = []
    for _ in range(runs):
        start = perf_counter()
        found = work()
        times.append(perf_counter() - start)
    return min(times), found


def ours(_: Path, runs: int) -> Iterator[tuple[str, float, dict[str, Any]]]:
    import arcadedb_embedded as arcadedb

    with arcadedb.open_database("graph/db") as db:
        vertices = db.query("opencypher", "MATCH (n) RETURN count(n) AS n").one().get("n")
        config = f"relTypes: 'RATED', maxIterations: 1000, tolerance: {TOLERANCE / vertices}"
        for name, call, column in (
            (DIRECTED, f"pagerank({{{config}}})", "score"),
            (UNDIRECTED, f"pagerank({{{config}, direction: 'BOTH'}})", "score"),
            (COMPONENTS, "wcc('RATED')", "componentId"),
        ):
            key = "coalesce(node.movieId, -node.userId)"
            text = f"CALL algo.{call} YIELD node, {column} RETURN {key} AS key, {column} AS value"
            seconds, found = best(runs, lambda text=text: db.query("opencypher", text).to_columns())
            yield name, seconds, dict(zip(found["key"].tolist(), found["value"].tolist(), strict=True))


def peer(data: Path, runs: int) -> Iterator[tuple[str, float, dict[str, Any]]]:
    import igraph
    import numpy
    from pyarrow import csv

    def ids(file: str, column: str) -> Any:
        return csv.read_csv(data / file, convert_options=csv.ConvertOptions(include_columns=[column]))[
            column
        ].to_numpy()

    ends = numpy.column_stack([-ids("ratings.csv", "userId"), ids("ratings.csv", "movieId")])
    keys = numpy.union1d(numpy.unique(ends), ids("movies.csv", "movieId"))
    ends, graph = numpy.searchsorted(keys, ends), igraph.Graph(len(keys), directed=True)
    for part in numpy.array_split(ends, 8):  # igraph makes Python objects of what it is given
        graph.add_edges(part)
    for name, work in (
        (DIRECTED, graph.pagerank),
        (UNDIRECTED, lambda: graph.pagerank(directed=False)),
        (COMPONENTS, lambda: graph.connected_components("weak").membership),
    ):
        # igraph remembers that a graph is connected, so a second search would do no work.
        seconds, found = best(1 if name == COMPONENTS else runs, work)
        yield name, seconds, dict(zip(keys.tolist(), found, strict=True))


def agree(name: str, a: dict[str, Any], b: dict[str, Any]) -> bool:
    if a.keys() != b.keys():
        return False
    if name == COMPONENTS:
        return len({(a[key], b[key]) for key in a}) == len(set(a.values())) == len(set(b.values()))
    return sum(abs(a[key] - b[key]) for key in a) < 100 * TOLERANCE


def algorithms(bench: "Bench") -> Iterator["Line"]:
    """Both engines must give the same answers."""
    from report import Line

    if not (bench.folder(OURS) / "graph").exists():
        bench.task(OURS, "load", "graph", bench.data)
    results = {}
    for engine in bench.engines(IGRAPH):
        results[engine] = bench.result(engine, "benchmarks/algorithms.py", engine, bench.data, bench.args.runs)
    for name, (_, answer) in results[OURS].items():
        if IGRAPH in results and not agree(name, answer, results[IGRAPH][name][1]):
            bench.mistakes.append(f"{name}: the answer is not igraph's")
        else:
            yield Line(f"{name}, ms", {engine: 1000 * found[name][0] for engine, found in results.items()}, factor=2)


if __name__ == "__main__":
    cases = (ours if sys.argv[1] == OURS else peer)(Path(sys.argv[2]), int(sys.argv[3]))
    Path("result.json").write_text(json.dumps({name: [seconds, answer] for name, seconds, answer in cases}))
