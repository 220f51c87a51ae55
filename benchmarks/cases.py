"""The cases beyond loading and querying: limits, growth, merging, full text, and standing in for the JVM package."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from bench import MIB, ROOT, Bench
from contest import Contest
from environments import JVM, LADYBUG, OURS, SQLITE
from merging import ONE, SEVERAL, WAYS, right_sums
from report import Line
from stackexchange.files import write_questions
from stackexchange.synthetic import questions

PEER_ROWS, HUB_EDGES = 400_000, 200_000


def memory(bench: Bench) -> Iterator[Line]:
    contest = Contest(bench, "ratings", max(bench.args.ratings))
    result = bench.task(OURS, "limited", "512MB", bench.data)
    for name, answer in result["answers"].items():
        contest.is_right(OURS, contest.workload.question(name), answer)
    work = "Load, query, sort and group under `memory_limit='512MB'`, peak memory, MiB"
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
    yardstick = min(bench.task(OURS, "load", "graph", bench.data)["seconds"] for _ in range(bench.args.runs)) / ratings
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
        yield Line(f"{name}, peak memory, MiB", {OURS: result["peak"] / MIB}, ceiling=4096)
        yield Line(f"{name}, time per byte over MovieLens's", {OURS: result["seconds"] / size / yardstick}, ceiling=2)


def merge(bench: Bench) -> Iterator[Line]:
    """Ladybug gets a smaller file of the same shape, so that it finishes in seconds."""
    rows, peer = bench.args.rows, {}
    if LADYBUG in bench.engines(LADYBUG):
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
    yield Line(f"{name}, {variant}, peak memory, MiB", {OURS: limited["peak"] / MIB}, ceiling=768)


def _merge(bench: Bench, engine: str, rows: int, *arguments: str, again: bool = False) -> dict[str, Any]:
    file, right = _questions(bench.args.data, rows, bench.args.seed)
    if not again:
        bench.empty_folder(engine, "merge")
    result = bench.task(engine, "merge", file, *arguments)
    print(f"  {result['seconds']:.2f} s, {result['peak'] / MIB:.0f} MiB")
    if (found := bench.task(engine, "merge_sums")["sums"]) != right:
        raise SystemExit(f"{engine} merged to {found}, not {right}")
    return result


@cache
def _questions(data: Path, rows: int, seed: int) -> tuple[Path, list[list[int]]]:
    file = data / f"questions-{rows}-{seed}.csv"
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


def dropin(bench: Bench) -> Iterator[Line]:
    """One script on both engines, which must give the same answers."""
    results = {}
    for engine in bench.engines(JVM):
        results[engine] = bench.result(engine, "benchmarks/dropin.py", *bench.args.records)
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
    results = bench.result(OURS, "benchmarks/text.py", bench.args.texts)
    for name, ours in results["ours"].items():
        theirs = results["sqlite"][name]
        if ours["answer"] != theirs["answer"] or (name.startswith("top") and not all(ok for _, ok in ours["answer"])):
            bench.mistakes.append(f"Full text, {name}: {ours['answer']}, and FTS5 has {theirs['answer']}")
        times = {OURS: 1000 * ours["seconds"], SQLITE: 1000 * theirs["seconds"]}
        yield Line(f"Full text, {bench.args.texts:,} documents: {name}, ms", times, factor=2)
