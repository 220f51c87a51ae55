"""Move rows in from a pandas DataFrame, and out to Arrow, pandas and dicts: frames.py ENGINE ROWS.

A row has an integer, a float, a string and a timestamp. A load ends when its rows are on disk. Where an engine has
several routes, its quickest counts. Every route's answer is compared with the frame. The result goes to result.json.
"""

import gc
import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from time import perf_counter, process_time
from typing import TYPE_CHECKING, Any

from environments import DUCKDB, LADYBUG, OURS

if TYPE_CHECKING:
    from bench import Bench
    from report import Line

ROUNDS = 5
COLUMNS = ["id", "score", "name", "seen"]
LOAD, ARROW, PANDAS, DICTS = "in from pandas", "out to Arrow", "out to pandas", "out to a list of dicts"
Routes = dict[str, list[Callable[[], Any]]]


def generate(rows: int) -> Any:
    import numpy
    import pandas

    random = numpy.random.default_rng(1)
    names = [f"user {number}" for number in random.integers(10 * rows, size=rows)]
    seen = random.integers(10**15, 2 * 10**15, size=rows).astype("datetime64[us]")
    return pandas.DataFrame(dict(zip(COLUMNS, (numpy.arange(rows), random.random(rows), names, seen), strict=True)))


def ours(path: str, frame: Any) -> tuple[Routes, Callable[[], None]]:
    db = import_module("arcadedb_embedded").create_database(path)

    def query() -> Any:
        return db.query("sql", f"SELECT {', '.join(COLUMNS)} FROM T")

    return {
        LOAD: [lambda: db.import_documents(frame, "T")],
        ARROW: [lambda: query().to_arrow()],
        PANDAS: [lambda: query().to_dataframe()],
        DICTS: [lambda: query().to_list()],
    }, db.close


def duck(path: str, frame: Any) -> tuple[Routes, Callable[[], None]]:
    connection, text = import_module("duckdb").connect(path), f"SELECT {', '.join(COLUMNS)} FROM T"

    def arrow() -> Any:
        return connection.sql(text).to_arrow_table()

    def dicts() -> list[dict[str, Any]]:
        return [{"id": a, "score": b, "name": c, "seen": d} for a, b, c, d in connection.execute(text).fetchall()]

    return {
        LOAD: [
            lambda: connection.from_df(frame).create("T"),
            lambda: connection.from_arrow(import_module("pyarrow").table(frame)).create("T"),
        ],
        ARROW: [arrow],
        PANDAS: [lambda: connection.sql(text).df(), lambda: arrow().to_pandas()],
        DICTS: [dicts, lambda: arrow().to_pylist()],
    }, connection.close


def ladybug(path: str, frame: Any) -> tuple[Routes, Callable[[], None]]:
    module = import_module("ladybug")
    database = module.Database(path)
    connection, text = module.Connection(database), f"MATCH (t:T) RETURN {', '.join(f't.{c} AS {c}' for c in COLUMNS)}"
    connection.execute("CREATE NODE TABLE T (id INT64 PRIMARY KEY, score DOUBLE, name STRING, seen TIMESTAMP)")

    def arrow() -> Any:
        return connection.execute(text).get_as_arrow()

    def close() -> None:
        connection.close()
        database.close()

    routes: Routes = {
        LOAD: [lambda: connection.execute("COPY T FROM $rows", {"rows": import_module("pyarrow").table(frame)})],
        ARROW: [arrow],
        PANDAS: [lambda: connection.execute(text).get_as_df(), lambda: arrow().to_pandas()],
        DICTS: [lambda: connection.execute(text).rows_as_dict().get_all(), lambda: arrow().to_pylist()],
    }
    return routes, close


def agrees(answer: Any, frame: Any) -> bool:
    found = answer.to_pandas() if hasattr(answer, "to_pandas") else import_module("pandas").DataFrame(answer)
    found = found.sort_values("id", ignore_index=True)
    return list(found) == COLUMNS and len(found) == len(frame) and all((found[c] == frame[c]).all() for c in COLUMNS)


def measure(engine: str, rows: int, folder: str) -> dict[str, Any]:
    frame, connect = generate(rows), {OURS: ours, DUCKDB: duck, LADYBUG: ladybug}[engine]
    runs: dict[str, list[tuple[float, float]]] = {work: [] for work in (LOAD, ARROW, PANDAS, DICTS)}
    wrong = set()

    def timed(work: str, route: Callable[[], Any]) -> Any:
        gc.collect()
        start, used = perf_counter(), process_time()
        answer = route()
        runs[work].append((perf_counter() - start, process_time() - used))
        return answer

    for number in range(2 * ROUNDS):
        routes, close = connect(f"{folder}/db{number}", frame)
        loads = routes.pop(LOAD)
        timed(LOAD, loads[number % len(loads)])
        if number < 2 * ROUNDS - 1:
            close()
    for work, ways in routes.items():
        for way in ways:
            if not agrees(timed(work, way), frame):
                wrong.add(work)
            for _ in range(ROUNDS - 1):
                timed(work, way)
    close()
    return {work: {"seconds": min(t)[0], "cpu": min(t)[1], "right": work not in wrong} for work, t in runs.items()}


def frames(bench: "Bench") -> Iterator["Line"]:
    from report import Line

    results, rows = {}, bench.args.frame_rows
    for engine in bench.engines(LADYBUG, DUCKDB):
        results[engine] = bench.result(engine, "benchmarks/frames.py", engine, rows)
        bench.mistakes += [f"{engine} is wrong {work}" for work, run in results[engine].items() if not run["right"]]
    for work in results[OURS]:
        print(f"CPU time {work}, ms:", {engine: round(1000 * each[work]["cpu"]) for engine, each in results.items()})
        times = {engine: 1000 * each[work]["seconds"] for engine, each in results.items()}
        yield Line(f"{rows:,} rows {work}, ms", times, factor=2, level_with=(DUCKDB,))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        Path("result.json").write_text(json.dumps(measure(sys.argv[1], int(sys.argv[2]), scratch)))
