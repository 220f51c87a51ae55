"""Build a vector index and search it, by cosine: vectors.py ENGINE SIZE.

Every engine gets the same clustered vectors, 32 links in the lowest layer, a build beam of 100 and all cores. Its
search beam is the narrowest at which recall@10 reaches 0.95. Queries run one at a time from Python, and return ids.
The build is timed from vectors that are already stored. The result goes to result.json.
"""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

from environments import HNSWLIB, JVM, KUZU, LADYBUG, OURS

if TYPE_CHECKING:
    from bench import Bench
    from report import Line

DIMENSIONS, LATENT, CLUSTERS, QUERIES, K, RECALL = 384, 32, 100, 500, 10, 0.95
LINKS, BUILD_BEAM, BEAMS = 32, 100, (10, 15, 20, 30, 40, 60, 80, 120, 160, 240, 400, 800)
Search = Callable[[Any, int], list[int]]


def generate(size: int) -> Any:
    """Overlapping clusters in a space of few dimensions, mapped into many and blurred, as embeddings of text are."""
    import numpy

    random = numpy.random.default_rng(1)

    def normal(*shape: int) -> Any:
        return random.standard_normal(shape, dtype="float32")

    latent = normal(CLUSTERS, LATENT)[random.integers(CLUSTERS, size=size)] + normal(size, LATENT)
    vectors = latent @ normal(LATENT, DIMENSIONS) + 2 * normal(size, DIMENSIONS)
    return vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)


def arcade(vectors: Any, folder: str) -> tuple[Callable[[], Any], Search]:
    import arcadedb_embedded as arcadedb

    db, bind = arcadedb.create_database(f"{folder}/db"), arcadedb.to_java_float_array
    db.command("sql", "CREATE DOCUMENT TYPE Doc")
    db.command("sql", "CREATE PROPERTY Doc.v ARRAY_OF_FLOATS")
    for start in range(0, len(vectors), 10_000):
        with db.transaction():
            for i, vector in enumerate(vectors[start : start + 10_000], start):
                db.command("sql", "INSERT INTO Doc SET id = ?, v = ?", i, bind(vector))

    def search(query: Any, beam: int) -> list[int]:
        text = f"SELECT id FROM (SELECT expand(vectorNeighbors('Doc[v]', ?, {K}, ?)))"
        return [row.get("id") for row in db.query("sql", text, query, beam)]

    return lambda: db.create_vector_index("Doc", "v", DIMENSIONS, max_connections=LINKS, beam_width=BUILD_BEAM), search


def kuzu(package: str, vectors: Any, folder: str) -> tuple[Callable[[], Any], Search]:
    """Ladybug is a fork of Kuzu, which has the extension built in."""
    import pyarrow
    from pyarrow import parquet

    engine = import_module(package)
    connection = engine.Connection(engine.Database(f"{folder}/db"))
    if package == "ladybug":
        connection.execute("LOAD vector")
    columns = {"id": range(len(vectors)), "v": pyarrow.FixedSizeListArray.from_arrays(vectors.ravel(), DIMENSIONS)}
    parquet.write_table(pyarrow.table(columns), f"{folder}/docs.parquet")
    connection.execute(f"CREATE NODE TABLE Doc(id INT64 PRIMARY KEY, v FLOAT[{DIMENSIONS}])")
    connection.execute(f"COPY Doc FROM '{folder}/docs.parquet'")
    build = f"CALL CREATE_VECTOR_INDEX('Doc', 'near', 'v', mu := {LINKS // 2}, ml := {LINKS}, efc := {BUILD_BEAM})"

    def search(query: Any, beam: int) -> list[int]:
        text = f"CALL QUERY_VECTOR_INDEX('Doc', 'near', $query, {K}, efs := {beam}) RETURN node.id"
        return [row[0] for row in connection.execute(text, {"query": query.tolist()})]

    return lambda: connection.execute(build), search


def hnswlib(vectors: Any, _: str) -> tuple[Callable[[], Any], Search]:
    import hnswlib

    index = hnswlib.Index("cosine", DIMENSIONS)
    index.init_index(len(vectors), LINKS // 2, BUILD_BEAM)

    def search(query: Any, beam: int) -> list[int]:
        index.set_ef(beam)
        return list(index.knn_query(query, K, num_threads=1)[0][0].tolist())

    return lambda: index.add_items(vectors, num_threads=len(os.sched_getaffinity(0))), search


def measure(engine: str, size: int, folder: str) -> dict[str, Any]:
    points = generate(size + QUERIES)
    vectors, queries = points[:size], list(points[size:])
    exact = [set((-row).argpartition(K)[:K].tolist()) for row in points[size:] @ vectors.T]
    others = {LADYBUG: partial(kuzu, "ladybug"), KUZU: partial(kuzu, "kuzu"), HNSWLIB: hnswlib}
    try:
        build, search = others.get(engine, arcade)(vectors, folder)
    except RuntimeError as error:
        if engine != LADYBUG or "extension" not in str(error).lower():
            raise
        return {"absent": "its vector extension is not installed; run INSTALL vector in it"}
    start = perf_counter()
    build()
    built = perf_counter() - start

    def run(beam: int) -> tuple[float, float]:
        start = perf_counter()
        found = [search(query, beam) for query in queries]
        seconds = (perf_counter() - start) / QUERIES
        return seconds, sum(len(right & set(ids)) for right, ids in zip(exact, found, strict=True)) / (K * QUERIES)

    beam = next((beam for beam in BEAMS if run(beam)[1] >= RECALL), BEAMS[-1])
    seconds, recall = min(run(beam) for _ in range(5))
    return {"build": built, "query": seconds, "beam": beam, "recall": recall}


def vectors(bench: "Bench") -> Iterator["Line"]:
    """An engine's times count only at the recall that is asked for."""
    from report import Line

    results, size = {}, bench.args.vectors
    for engine in bench.engines(JVM, LADYBUG, KUZU, HNSWLIB):
        result = bench.result(engine, "benchmarks/vectors.py", engine, size)
        if "absent" in result:
            print(f"{engine} is left out: {result['absent']}")
        elif result["recall"] < RECALL:
            bench.mistakes.append(f"{engine} reaches a recall of only {result['recall']:.3f}")
        else:
            results[engine] = result
    if OURS not in results:
        return
    for key, title, scale in (("build", "build the index, s", 1), ("query", f"the {K} nearest, µs", 1e6)):
        for peers, factor in (((JVM, LADYBUG, KUZU), 2), ((HNSWLIB,), 1)):
            values = {engine: scale * results[engine][key] for engine in (OURS, *peers) if engine in results}
            if len(values) > 1 or factor == 2:
                yield Line(f"{size:,} vectors: {title}", values, factor=factor)
    print("Beam and recall:", {engine: (each["beam"], each["recall"]) for engine, each in results.items()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        Path("result.json").write_text(json.dumps(measure(sys.argv[1], int(sys.argv[2]), scratch)))
