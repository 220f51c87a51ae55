"""The cases of the routes that a Python loop drives, and of starting up."""

import compileall
from collections.abc import Iterator

from bench import ROOT, Bench
from calling import CALLS
from environments import DUCKDB, GRAFEO, JVM, KUZU, LADYBUG, NATIVE, OURS, SQLITE
from report import Line
from workloads import STRING_KEYS, UNDECLARED

WORKS = {
    "insert": "One insert with an indexed key, in a transaction",
    "edge": "One edge between two keys, in a transaction",
    "lookup": "One lookup by key",
    "row": "Reading one row of a scan",
    "commit": "One synced commit of one row",
}
MIDDLE_RATINGS = 3_400_000
CONFIGURATIONS = [
    *(f"--method java{rest}" for rest in ("", " --no-async", " --no-index", " --no-index --no-async")),
    *("--method sql", "--method sql --no-index"),
]


def calls(bench: Bench) -> Iterator[Line]:
    """The slowest engines get fewer. The goals are against the graph engines, and for a commit against SQLite."""
    peers = bench.engines(GRAFEO, JVM, NATIVE, LADYBUG, KUZU, DUCKDB, SQLITE)[1:]
    found = {
        peer: bench.attempt(peer, "calls", CALLS // (10 if peer in (LADYBUG, KUZU, DUCKDB) else 1)) for peer in peers
    }
    ours = {manner: bench.task(OURS, "calls", CALLS, manner) for manner in ("SQL", "Cypher", STRING_KEYS, UNDECLARED)}
    for name, work in WORKS.items():
        theirs = {peer: 1e6 * times[name] for peer, times in found.items() if name in times}
        for manner, times in ours.items():
            line = Line(f"{work}, {manner}, µs", {OURS: 1e6 * times[name]} | theirs, 2, beside=(DUCKDB, SQLITE))
            yield line._replace(factor=1 / 1.5, beside=()) if name == "commit" else line


def batches(bench: Bench) -> Iterator[Line]:
    size = min(MIDDLE_RATINGS, max(bench.args.ratings))
    data = bench.data_of("ratings", size)
    found = {engine: bench.attempt(engine, "batches", data) for engine in bench.engines(JVM, NATIVE)}
    for name in ("graph_batch", "insert_many"):
        times = {engine: result.get("failed") or result[name] for engine, result in found.items()}
        yield Line(f"{size:,} ratings through `{name}`, s", times, 10, beside=(NATIVE,))


def _example(bench: Bench, engine: str, size: int, flags: str) -> dict:
    bench.attempt(engine, "documents", data := bench.data_of("ratings", size))
    return bench.attempt(engine, "example", data, flags, patience=20 * bench.args.patience)


def configurations(bench: Bench) -> Iterator[Line]:
    size = min(MIDDLE_RATINGS, max(bench.args.ratings))
    for flags in (each for each in CONFIGURATIONS if bench.args.match in each):
        found = {engine: _example(bench, engine, size, flags) for engine in bench.engines(JVM)}
        times = {engine: result.get("failed") or result["seconds"] for engine, result in found.items()}
        yield Line(f"{size:,} ratings: example 05's build, `{flags}`, s", times, 10)


def per_edge(bench: Bench) -> Iterator[Line]:
    costs = []
    for size in (min(bench.args.ratings), max(bench.args.ratings)):
        result = _example(bench, OURS, size, "--method sql")
        costs.append(1e6 * result["seconds"] / result["edges"])
        yield Line(f"{size:,} ratings: example 05's build, `--method sql`, µs an edge", {OURS: costs[-1]})
    yield Line("The same: the largest set's cost over the smallest's", {OURS: costs[1] / costs[0]}, ceiling=1)


def start(bench: Bench) -> Iterator[Line]:
    """An installed package has its compiled files, which a checkout may lack."""
    compileall.compile_dir(ROOT / "python/arcadedb_embedded", quiet=1)
    runs = {}
    for engine in bench.engines(LADYBUG, KUZU):
        bench.attempt(engine, "load", "graph", bench.data, 0)
        runs[engine] = []
        for _ in range(10):
            runs[engine].append(bench.result(engine, "benchmarks/starting.py", engine))
    if len({run["title"] for each in runs.values() for run in each}) > 1:
        raise SystemExit(f"The engines found different titles: {runs}")
    imports, wholes = ({e: 1000 * min(run[part] for run in runs[e]) for e in runs} for part in ("import", "whole"))
    yield Line("Import the package, ms", imports, ceiling=30)
    yield Line(f"Import, open {max(bench.args.ratings):,} edges, and answer a lookup, ms", wholes, 2)
