"""Export a generated graph as JSONL, with this package or the JVM one. The result goes to result.json."""

import gzip
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from environments import JVM
from report import Line

if TYPE_CHECKING:
    from bench import Bench

VERTICES, EDGES = 100_000, 400_000
SCHEMA = ["CREATE VERTEX TYPE Person", "CREATE EDGE TYPE Knows"]


def measure(folder: str) -> dict[str, float]:
    """The best of three leaves out the JVM's warming up."""
    import arcadedb_embedded as arcadedb

    with arcadedb.create_database(f"{folder}/db") as db:
        for statement in SCHEMA:
            db.command("sql", statement)
        with db.graph_batch() as batch:
            people = [{"id": n, "name": f"Person {n}", "score": n % 997 / 8} for n in range(VERTICES)]
            rids = batch.create_vertices("Person", people)
            sources = [rids[n * VERTICES // EDGES] for n in range(EDGES)]
            targets = [rids[n * 7919 % VERTICES] for n in range(EDGES)]
            batch.new_edges(sources, "Knows", targets, [{"since": 1970 + n % 53} for n in range(EDGES)])
        runs = []
        for _ in range(3):
            start = perf_counter()
            db.export_database("out.jsonl.tgz", overwrite=True)
            runs.append(perf_counter() - start)
    with gzip.open("exports/out.jsonl.tgz") as lines:
        records = sum(b'"Person"' in line or b'"Knows"' in line for line in lines) - 1  # less the schema
    if records != VERTICES + EDGES:
        raise SystemExit(f"{records} records were exported")
    return {"seconds": min(runs)}


def exports(bench: "Bench") -> Iterator[Line]:
    seconds = {engine: bench.result(engine, "benchmarks/exporting.py")["seconds"] for engine in bench.engines(JVM)}
    yield Line(f"Export {VERTICES + EDGES:,} records as JSONL, into gzip, s", seconds, 10)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        Path("result.json").write_text(json.dumps(measure(scratch)))
