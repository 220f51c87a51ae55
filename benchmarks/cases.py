"""The cases: who runs what, how the answers are checked, and which goal applies."""

import argparse
import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from algorithms import algorithms
from environments import DUCKDB, JVM, KUZU, LADYBUG, OURS, interpreter
from frames import frames
from lsqb import ABSENT, data_sets
from merging import ONE, SEVERAL, WAYS, right_sums
from movielens import answers
from movielens.checking import Answer, mismatch
from movielens.datasets import synthetic_set
from movielens.files import read_rows
from movielens.queries import GRAPH_QUERIES
from process import watch
from report import SQLITE, Line
from stackexchange.files import write_questions
from stackexchange.synthetic import questions
from vectors import vectors

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / ".build"
MIB = 1 << 20
SMALL_RATINGS = 100_836
PEER_ROWS, HUB_EDGES = 400_000, 200_000


class Bench:
    """What the cases of one run share: the data, and a scratch folder for each engine."""

    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args, self.scratch = args, scratch
        self.mistakes: list[str] = []  # those that do not keep the other lines from being measured

    @cached_property
    def data(self) -> Path:
        folder = synthetic_set(BUILD / "data", self.args.ratings, self.args.seed)
        users = folder / "users.csv"
        if not users.exists():
            # MovieLens has no such file. Kuzu and Ladybug need one, and are not charged for making it.
            ids = dict.fromkeys(row[0] for row in read_rows(folder, "Rating"))
            users.write_text("\n".join(["userId", *ids, ""]))
        return folder

    @cached_property
    def right(self) -> answers.Answers:
        folder = self.data
        print("Working out the right answers from the CSV files")
        return answers.from_files(folder, answers.for_graph)

    def engines(self, *peers: str) -> list[str]:
        return [OURS] if self.args.only_ours else [OURS, *peers]

    def folder(self, engine: str) -> Path:
        folder = self.scratch / engine.replace(" ", "-")
        folder.mkdir(exist_ok=True)
        return folder

    def empty_folder(self, engine: str, name: str) -> Path:
        folder = self.folder(engine) / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return folder

    def script(self, engine: str, script: str, *arguments: object) -> tuple[float, int]:
        python = interpreter(engine, self.args.peers, BUILD)
        print(f"{engine}: {script} {' '.join(map(str, arguments))}")
        return watch([*python, str(ROOT / script), *map(str, arguments)], self.folder(engine))

    def task(self, engine: str, task: str, *arguments: object) -> dict[str, Any]:
        """Run one of the worker's tasks in a new process, and add that process's peak memory to its result."""
        _, peak = self.script(engine, "benchmarks/worker.py", engine, task, *arguments)
        result: dict[str, Any] = json.loads((self.folder(engine) / "result.json").read_text())
        return result | {"peak": peak}

    def load(self, engine: str, kind: str) -> dict[str, Any]:
        """Load `kind` (graph or documents) into a new database of that name."""
        database = self.empty_folder(engine, kind)
        result = self.task(engine, "load", kind, self.data)
        # Blocks, not lengths: a preallocated file may be mostly hole.
        return result | {"disk": sum(512 * file.stat().st_blocks for file in database.rglob("*"))}

    def check(self, engine: str, name: str, fields: list[Any]) -> None:
        """Every engine must agree with the CSV files, and so with every other."""
        query = next(query for query in GRAPH_QUERIES if query.name == name)
        if problem := mismatch(query, Answer(*fields), self.right[name]):
            raise SystemExit(f"{engine} is wrong about {name}: {problem}")


def example(bench: Bench) -> Iterator[Line]:
    """The whole script's wall time. It checks its own answers."""
    real = bench.args.data_dir
    data = real.resolve() if real else synthetic_set(BUILD / "data", SMALL_RATINGS, bench.args.seed)
    seconds = {}
    for engine in bench.engines(JVM):
        bench.script(engine, "examples/04_csv_import_documents.py", "--data-dir", data)
        command = ("examples/05_csv_import_graph.py", "--method", "sql", "--export")
        seconds[engine] = min(bench.script(engine, *command)[0] for _ in range(bench.args.runs))
    yield Line(f"Example 05, `--method sql --export`, {data.name}, s", seconds, factor=10)


def graph(bench: Bench) -> Iterator[Line]:
    yield from _loads(bench, "graph", bench.engines(KUZU, LADYBUG), factor=3, ceiling=2048)


def documents(bench: Bench) -> Iterator[Line]:
    yield from _loads(bench, "documents", bench.engines(DUCKDB), factor=1, ceiling=None)


def _loads(bench: Bench, kind: str, engines: list[str], factor: int, ceiling: int | None) -> Iterator[Line]:
    runs = {}
    for engine in engines:
        runs[engine] = [bench.load(engine, kind) for _ in range(bench.args.runs)]
        # Counted in a new process, so the rows are known to have reached the files.
        bench.check(engine, "Q8", bench.task(engine, "distribution", kind)["answer"])

    def measure(name: str, pick: Callable[[list[float]], float], unit: int) -> dict[str, float]:
        return {engine: pick([run[name] for run in runs[engine]]) / unit for engine in engines}

    yield Line(f"CSV to {kind}, s", measure("seconds", min, 1), factor=factor)
    yield Line(f"CSV to {kind}, peak RssAnon, MiB", measure("peak", max, MIB), ceiling=ceiling)
    yield Line(f"CSV to {kind}, on disk, MiB", measure("disk", max, MIB))


def queries(bench: Bench) -> Iterator[Line]:
    results = {}
    for engine in bench.engines(KUZU, LADYBUG, DUCKDB):
        if not (bench.folder(engine) / "graph").exists():
            bench.load(engine, "graph")
        bench.task(engine, "load_tags", bench.data)
        results[engine] = bench.task(engine, "queries")
        for query in GRAPH_QUERIES:
            for answer in results[engine][query.name]["answers"]:
                bench.check(engine, query.name, answer)
    for run, factor in (("warm", 1), ("first", None)):
        for query in GRAPH_QUERIES:
            times = {engine: 1000 * result[query.name][run] for engine, result in results.items()}
            yield Line(f"{query.name} {query.title} ({bench.right[query.name].size:,} rows), {run}, ms", times, factor)


def calls(bench: Bench) -> Iterator[Line]:
    runs = {engine: [bench.task(engine, "calls") for _ in range(bench.args.runs)] for engine in bench.engines(JVM)}
    for call, work in (("insert", "One INSERT with an indexed key, in a transaction"), ("lookup", "One lookup by key")):
        for label, rounds, factor in (("warm", slice(1, None), 3), ("first round", slice(1), None)):
            times = {engine: 1e6 * min(min(run[call][rounds]) for run in runs[engine]) for engine in runs}
            yield Line(f"{work}, {label}, µs", times, factor)


def memory(bench: Bench) -> Iterator[Line]:
    result = bench.task(OURS, "limited", "512MB", bench.data)
    for name, answer in result["answers"].items():
        bench.check(OURS, name, answer)
    work = "Load, query, sort and group under `memory_limit='512MB'`, peak RssAnon, MiB"
    yield Line(work, {OURS: result["peak"] / MIB}, ceiling=768)


def growth(bench: Bench) -> Iterator[Line]:
    """Ten times the work should cost about ten times as much. The goal allows twice that, for caches and merges."""
    sizes = {"tiny_commits": 1_000_000, "types": 5_000, "properties": 2_000}
    for work, size in (
        sizes | dict.fromkeys(("edges_of_one_vertex", "records_in_one_transaction"), 10_000_000)
    ).items():
        usual, large = (bench.task(OURS, "growth", work, n) for n in (size // 10, size))
        name = f"{size:,} {work.replace('_', ' ')}"
        yield Line(f"{name}, s", {OURS: large["seconds"]})
        for measure, label in (("seconds", "time"), ("peak", "memory")):
            yield Line(f"{name}, {label} over that of a tenth", {OURS: large[measure] / usual[measure]}, ceiling=20)


def bulk(bench: Bench) -> Iterator[Line]:
    """A Stack Overflow-shaped graph through import_graph, with MovieLens's rate in the same run as the yardstick."""
    ratings = sum((bench.data / name).stat().st_size for name in ("movies.csv", "ratings.csv"))
    yardstick = min(bench.load(OURS, "graph")["seconds"] for _ in range(bench.args.runs)) / ratings
    data, database = bench.folder("stackoverflow"), bench.folder(OURS) / "bulk"
    for id_type, flags in (("integer", []), ("string", ["-text-ids"])):
        command = ["go", "run", "./benchmarks/stackoverflow", f"-folder={data}", f"-nodes={bench.args.nodes}", *flags]
        right = json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)
        os.sync()  # or the load would pay for writing its input
        database.mkdir()
        result = bench.task(OURS, "bulk", data, id_type)
        found = bench.task(OURS, "bulk_sums")
        if any(found[name] != right[name] for name in right):
            raise SystemExit(f"import_graph gave {found}, not {right}")
        shutil.rmtree(database)
        size = sum(file.stat().st_size for file in data.iterdir())
        name = f"`import_graph`, {right['vertices']:,} nodes, {id_type} ids"
        yield Line(f"{name}, {size / 1e9:.2f} GB, s", {OURS: result["seconds"]}, ceiling=94)
        yield Line(f"{name}, peak RssAnon, MiB", {OURS: result["peak"] / MIB}, ceiling=4096)
        yield Line(f"{name}, time per byte over MovieLens's", {OURS: result["seconds"] / size / yardstick}, ceiling=2)


def merge(bench: Bench) -> Iterator[Line]:
    """Ladybug gets a smaller file of the same shape, so that it finishes in seconds."""
    rows, peer = bench.args.rows, {}
    if not bench.args.only_ours:
        few = min(rows, PEER_ROWS)
        peer[LADYBUG] = few / _merge(bench, LADYBUG, few, SEVERAL, "declare")["seconds"]
    name = f"Merge {rows:,} questions"

    def rate(variant: str, runs: list[dict[str, Any]]) -> Line:
        ours = rows / min(run["seconds"] for run in runs)
        return Line(f"{name}, {variant}, rows/s", {OURS: ours} | peer, factor=25, rate=True)

    def repeat(way: str, keys: str, again: bool = False) -> list[dict[str, Any]]:
        return [_merge(bench, OURS, rows, way, keys, again=again) for _ in range(bench.args.runs)]

    for way in WAYS:
        yield rate(way, repeat(way, "declare"))
    yield rate("a second time (all match)", repeat(ONE, "leave", again=True))
    for way in (ONE, SEVERAL):
        yield rate(f"{way}, no index", repeat(way, "leave"))
    limited, variant = _merge(bench, OURS, rows, ONE, "declare", "512MB"), f"{ONE}, `memory_limit='512MB'`"
    yield rate(variant, [limited])
    yield Line(f"{name}, {variant}, peak RssAnon, MiB", {OURS: limited["peak"] / MIB}, ceiling=768)


def _merge(bench: Bench, engine: str, rows: int, *arguments: str, again: bool = False) -> dict[str, Any]:
    file, right = _questions(rows, bench.args.seed)
    if not again:
        bench.empty_folder(engine, "merge")
    result = bench.task(engine, "merge", file, *arguments)
    print(f"  {result['seconds']:.2f} s, {result['peak'] / MIB:.0f} MiB")
    if (found := bench.task(engine, "merge_sums")["sums"]) != right:
        raise SystemExit(f"{engine} merged to {found}, not {right}")
    return result


@cache
def _questions(rows: int, seed: int) -> tuple[Path, list[list[int]]]:
    file = BUILD / "data" / f"questions-{rows}-{seed}.csv"
    if not file.exists():
        print(f"Generating {file}")
        file.parent.mkdir(exist_ok=True)
        write_questions(file.with_suffix(".partial"), questions(rows, seed))
        file.with_suffix(".partial").rename(file)
    return file, right_sums(file)


def hub(bench: Bench) -> Iterator[Line]:
    """Twice the edges should take twice as long. A search among the hub's edges would take four times."""
    for direction, edge in (("out of", "-[:E]->"), ("into", "<-[:E]-")):
        for manner, batch in (("one statement", None), ("batches of 1,000", 1000)):
            seconds = []
            for size in (HUB_EDGES // 2, HUB_EDGES):
                runs = [bench.task(OURS, "hub", edge, size, batch or size) for _ in range(bench.args.runs)]
                if any(run["sums"] != [size, size * (size + 1) // 2] for run in runs):
                    raise SystemExit(f"Merging {size} edges {direction} a hub gave {runs}")
                seconds.append(min(run["seconds"] for run in runs))
            name = f"Merge {HUB_EDGES:,} edges {direction} one vertex, {manner}"
            yield Line(f"{name}, s", {OURS: seconds[1]})
            yield Line(f"{name}, time over that of half", {OURS: seconds[1] / seconds[0]}, ceiling=2.5)


def lsqb(bench: Bench) -> Iterator[Line]:
    """Both data sets are checked. The times are those of the larger."""
    sets = data_sets()
    if not sets:
        print(f"Leaving out lsqb: {ABSENT}")
    for name, right in sets.items():
        result = bench.task(OURS, "lsqb_queries", name)
        for title, query in right["queries"].items():
            if (rows := result[title]["rows"]) != [[query["count"]]]:
                raise SystemExit(f"{title} on {name} gave {rows}, not {query['count']}")
            if right["edges"] == max(other["edges"] for other in sets.values()):
                yield Line(f"{name} {title} (count {query['count']:,}), warm, ms", {OURS: 1000 * result[title]["warm"]})


def dropin(bench: Bench) -> Iterator[Line]:
    """One script on both engines, which must give the same answers."""
    results = {}
    for engine in bench.engines(JVM):
        bench.script(engine, "benchmarks/dropin.py", *bench.args.records)
        results[engine] = json.loads((bench.folder(engine) / "result.json").read_text())
    for size, ours in results[OURS].items():
        lines = []
        for name in ours:
            found = {engine: sizes[size][name] for engine, sizes in results.items() if name in sizes[size]}
            if any("error" in each or each["answer"] != ours[name].get("answer") for each in found.values()):
                bench.mistakes.append(f"{name} at {size} records: {found}")
                continue
            if len(found) < len(results):
                print(f"{JVM} is left out of {name}: its environment lacks numpy, pandas or pyarrow")
            times = {engine: 1000 * each["seconds"] for engine, each in found.items()}
            lines.append(Line(f"{int(size):,} records: {name}, ms", times, factor=1))
        shared = [line.values for line in lines if len(line.values) == len(results)]
        means = {engine: geometric_mean(times[engine] for times in shared) for engine in results}
        yield from (*lines, Line(f"{int(size):,} records: geometric mean of {len(shared)}, ms", means, factor=10))


def text(bench: Bench) -> Iterator[Line]:
    """One process measures both engines, since SQLite comes with Python."""
    bench.script(OURS, "benchmarks/text.py", bench.args.texts)
    results = json.loads((bench.folder(OURS) / "result.json").read_text())
    for name, ours in results["ours"].items():
        theirs = results["sqlite"][name]
        if ours["answer"] != theirs["answer"] or (name.startswith("top") and not all(ok for _, ok in ours["answer"])):
            bench.mistakes.append(f"Full text, {name}: {ours['answer']}, and FTS5 has {theirs['answer']}")
        times = {OURS: 1000 * ours["seconds"], SQLITE: 1000 * theirs["seconds"]}
        yield Line(f"Full text, {bench.args.texts:,} documents: {name}, ms", times, factor=2)


CASES = {
    case.__name__: case
    for case in (
        *(example, graph, documents, queries, calls, memory, growth, bulk, merge, hub, lsqb, dropin),
        *(algorithms, text, vectors, frames),
    )
}
