"""The worker's tasks for the routes that a Python loop drives: single calls, batches, and example 05."""

import runpy
import tempfile
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any

from movielens.files import TABLES, csv_path
from workloads import Table
from workloads.ratings import MOVIES, RATED, USERS

Result = dict[str, Any]

# Several rounds, since a JIT compiler makes the later ones much quicker than the first.
ROUNDS, CALLS, COMMITS = 5, 20_000, 500
EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def _timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = perf_counter()
    result = work(*arguments)
    return perf_counter() - start, result


def _require(found: object, right: object) -> None:
    if found != right:
        raise SystemExit(f"Expected {right!r:.200}, but got {found!r:.200}")


def calls(engine: Any, calls_a_round: str, manner: str = "") -> Result:
    """Seconds a call, in the best round. A write bears its share of the commit, and keys come in random order."""
    count, rng = int(calls_a_round), Random(0)
    times: dict[str, list[float]] = {name: [] for name in ("insert", "edge", "lookup", "row", "commit")}
    with tempfile.TemporaryDirectory(dir=".") as folder, closing(engine(Path(folder))) as db:
        spell: Any = db.adopt(manner) if manner else int
        db.declare_items()
        for first in range(0, ROUNDS * count, count):
            items = [(spell(key), f"item {key}") for key in range(first, first + count)]
            times["insert"].append(_timed(db.insert_items, items)[0] / count)
        for _ in range(ROUNDS):
            keys, others = (rng.sample(range(ROUNDS * count), count) for _ in range(2))
            pairs = [(spell(a), spell(b)) for a, b in zip(keys, others, strict=True)]
            times["edge"].append(_timed(db.link_items, pairs)[0] / count)
            seconds, names = _timed(db.look_up_names, [source for source, _ in pairs])
            _require(names, [f"item {key}" for key in keys])
            times["lookup"].append(seconds / count)
            seconds, length = _timed(db.sum_name_lengths)
            _require(length, sum(len(f"item {key}") for key in range(ROUNDS * count)))
            times["row"].append(seconds / (ROUNDS * count))
        _require(db.count_links(), ROUNDS * count)
        for first in range(-ROUNDS * COMMITS, 0, COMMITS) if db.syncs else ():
            items = [(spell(key), "late") for key in range(first, first + COMMITS)]
            times["commit"].append(_timed(db.commit_items, items)[0] / COMMITS)
    return {name: min(each) for name, each in times.items() if each}


def batches(engine: Any, data: str) -> Result:
    """The rows are in Python's memory before the clock starts, which stops when the database has closed."""
    users, movies, ratings = (list(table.rows(Path(data))) for table in (USERS, MOVIES, RATED))
    documents = [dict(zip(RATED.columns, row, strict=True)) for row in ratings]
    properties = [{"rating": rating, "timestamp": time} for _, _, rating, time in ratings]

    def insert_many(opened: Any) -> None:
        opened.declare(RATED._replace(ends=()))
        opened.db.insert_many("RATED", documents)

    def graph_batch(opened: Any) -> None:
        ends = []
        for table in (USERS, MOVIES, RATED):
            opened.declare(table)
        with opened.db.graph_batch() as batch:
            for at, (table, rows) in enumerate(((USERS, users), (MOVIES, movies))):
                made = batch.create_vertices(table.type, [dict(zip(table.columns, row, strict=True)) for row in rows])
                rids = {row[0]: rid for row, rid in zip(rows, made, strict=True)}
                ends.append([rids[row[at]] for row in ratings])
            batch.new_edges(ends[0], "RATED", ends[1], properties)

    def run(work: Callable[[Any], None], folder: Path) -> None:
        with closing(engine(folder)) as opened:
            work(opened)

    result = {}
    for work in (insert_many, graph_batch):
        with tempfile.TemporaryDirectory(dir=".") as folder:
            engine(Path(folder)).close()
            result[work.__name__], _ = _timed(run, work, Path(folder))
            with closing(engine(Path(folder))) as opened:
                _require(_sums(opened.db, "RATED"), [len(ratings), sum(row[3] for row in ratings)])
    return result


def _sums(db: Any, name: str) -> list[int]:
    row = db.query("sql", f"SELECT count(*) AS n, sum(timestamp) AS total FROM {name}").first()
    return [row.get("n"), row.get("total")]


def documents(engine: Any, data: str) -> Result:
    """Example 04's database, from which example 05 builds."""
    Path(folder := f"{Path(data).name}-documents").mkdir(exist_ok=True)
    with closing(engine(Path(folder))) as opened:
        for name, columns in TABLES.items():
            if not opened.db.schema.exists_type(name):
                opened.declare(table := Table(name, csv_path(Path(), name).name, columns))
                rows = (dict(zip(columns, row, strict=True)) for row in table.rows(Path(data)))
                while part := list(islice(rows, 500_000)):
                    opened.db.insert_many(name, part)
    return {}


def example(engine: Any, data: str, flags: str) -> Result:
    """Times example 05's own code for building its graph."""
    code = runpy.run_path(str(EXAMPLES / "05_csv_import_graph.py"))
    args = Namespace(method=flags.split()[1], no_async="--no-async" in flags, batch_size=5000, parallel=4)
    with (
        tempfile.TemporaryDirectory(dir=".") as folder,
        closing(engine(Path(f"{Path(data).name}-documents"))) as source,
    ):
        start = perf_counter()
        with closing(engine(Path(folder))) as opened:
            code["create_schema"](opened.db, "--no-index" not in flags)
            code["build_from_documents"](opened.db, source.db, args)
        seconds = perf_counter() - start
        with closing(engine(Path(folder))) as opened:
            _require(_sums(opened.db, "RATED"), _sums(source.db, "Rating"))
            return {"seconds": seconds, "edges": opened.db.count_type("RATED") + opened.db.count_type("TAGGED")}
