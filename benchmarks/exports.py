"""Times the JSONL export of one generated graph, here and in ArcadeDB's JVM package, and prints a table."""

import argparse
import gzip
import json
import tempfile
from pathlib import Path
from time import perf_counter, process_time

import environments
import process
import report

EDGES_PER_VERTEX = 4
GOAL = 10
SCHEMA = ["CREATE VERTEX TYPE Person", "CREATE EDGE TYPE Knows"]


def measure(vertices: int) -> None:
    """Runs in the child, with either package. The best of three leaves out the JVM's warming up."""
    import arcadedb_embedded as arcadedb

    with arcadedb.create_database("db") as db:
        for statement in SCHEMA:
            db.command("sql", statement)
        with db.graph_batch() as batch:
            people = [{"id": n, "name": f"Person {n}", "score": n % 997 / 8} for n in range(vertices)]
            rids = batch.create_vertices("Person", people)
            edges = range(EDGES_PER_VERTEX * vertices)
            sources = [rids[n // EDGES_PER_VERTEX] for n in edges]
            targets = [rids[n * 7919 % vertices] for n in edges]
            batch.new_edges(sources, "Knows", targets, [{"since": 1970 + n % 53} for n in edges])
        runs = []
        for _ in range(3):
            start, cpu = perf_counter(), process_time()
            db.export_database("out.jsonl.tgz", overwrite=True)
            runs.append((perf_counter() - start, process_time() - cpu))
    Path("seconds.json").write_text(json.dumps(min(runs)))


def run(engine: str, options: argparse.Namespace) -> list[float]:
    python = environments.interpreter(engine, options.peers, Path(__file__).parents[1] / ".build")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        process.watch([*python, str(Path(__file__).resolve()), "--child", f"--vertices={options.vertices}"], folder)
        with gzip.open(folder / "exports/out.jsonl.tgz") as lines:
            records = sum(b'"Person"' in line or b'"Knows"' in line for line in lines) - 1  # less the schema
        if records != (1 + EDGES_PER_VERTEX) * options.vertices:
            raise SystemExit(f"{engine} exported {records} records")
        return json.loads((folder / "seconds.json").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vertices", type=int, default=100_000)
    parser.add_argument("--peers", type=Path, help="a folder with an environment named jvm, to spare installing it")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        return measure(options.vertices)
    results = {engine: run(engine, options) for engine in (environments.OURS, environments.JVM)}
    lines = [
        report.Line(f"JSONL export, {unit}", {engine: pair[i] for engine, pair in results.items()}, GOAL)
        for i, unit in enumerate(("s", "CPU s"))
    ]
    print(f"{options.vertices:,} vertices and {EDGES_PER_VERTEX * options.vertices:,} edges, into gzip.")
    print(report.table(lines))


if __name__ == "__main__":
    main()
