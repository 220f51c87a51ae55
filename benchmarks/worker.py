"""Do one task with one engine, in that engine's Python: worker.py ENGINE TASK [ARGUMENT ...].

Databases are made in the current folder, and the result goes to result.json there because some engines print.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples"))

import lsqb
import merging
from engines import Engine, engine_class
from movielens.checking import Answer, summarize
from movielens.queries import GRAPH_QUERIES, Query

Result = dict[str, Any]

# A query is repeated this often, or until it has used this much time.
WARM_RUNS, WARM_SECONDS = 20, 2.0


def load(engine: type[Engine], kind: str, data: str) -> Result:
    """Timed from opening to closing, and a graph is walked each way, so that no work can be put off until later."""
    _warm_up(engine)
    start = perf_counter()
    with closing(engine(Path(kind))) as db:
        if kind == "documents":
            db.load_documents(Path(data))
        else:
            db.load_graph(Path(data))
            if not all(db.degrees()):
                raise SystemExit("The graph cannot be walked both ways")
    return {"seconds": perf_counter() - start}


def load_tags(engine: type[Engine], data: str) -> Result:
    with closing(engine(Path("graph"))) as db:
        db.load_tags(Path(data))
    return {}


def distribution(engine: type[Engine], kind: str) -> Result:
    """Q8 has to read every rating, whether edge or document."""
    query = next(query for query in GRAPH_QUERIES if query.name == "Q8")
    with closing(engine(Path(kind))) as db:
        text = db.phrasings(query)[0]
        rows = db.fetch(query, text if kind == "graph" else text.replace("RATED", "Rating"))
        return {"answer": _answer(query, rows)}


def queries(engine: type[Engine]) -> Result:
    """Time every phrasing of every query. An engine is credited with its best."""
    result = {}
    with closing(engine(Path("graph"))) as db:
        for query in GRAPH_QUERIES:
            firsts, warms, answers = zip(*(_time(db, query, text) for text in db.phrasings(query)), strict=True)
            result[query.name] = {"first": min(firsts), "warm": min(warms), "answers": answers}
    return result


def calls(_: type[Engine]) -> Result:
    from engines.arcade import time_calls

    return time_calls()


def limited(engine: type[Engine], limit: str, data: str) -> Result:
    """The load and the ten queries under a memory limit, then a sort and a grouping that cannot fit in it."""
    from arcadedb_embedded.jvm import start_jvm

    start_jvm(heap_size=limit)
    with tempfile.TemporaryDirectory(dir=".") as folder, closing(engine(Path(folder))) as opened:
        opened.load_graph(Path(data))
        opened.load_tags(Path(data))
        db = opened.db  # type: ignore[attr-defined]
        answers = {}
        for query in GRAPH_QUERIES:
            rows = db.query(query.language, query.text)
            answers[query.name] = summarize((tuple(map(row.get, query.columns)) for row in rows), query)
        for text in ("SELECT timestamp FROM RATED ORDER BY timestamp", "SELECT DISTINCT @out, @in FROM RATED"):
            if db.query("sql", text).count() != db.count_type("RATED"):
                raise SystemExit(f"Rows were lost by {text}")
    return {"answers": answers}


def growth(engine: type[Engine], work: str, size: str) -> Result:
    from growth import WORK

    with tempfile.TemporaryDirectory(dir=".") as folder:
        start = perf_counter()
        with closing(engine(Path(folder))) as opened:
            WORK[work](opened.db, int(size))  # type: ignore[attr-defined]
        return {"seconds": perf_counter() - start}


def bulk(engine: type[Engine], data: str, id_type: str) -> Result:
    """Timed from opening to closing."""
    nodes = [f"{label}={data}/{label.lower()}s.csv" for label in ("Post", "User", "Tag")]
    relationships = [f"PARENT_OF={data}/parents.csv", f"POSTED={data}/posted.csv", f"HAS_TAG={data}/tagged.csv"]
    start = perf_counter()
    with closing(engine(Path("bulk"))) as opened:
        opened.db.import_graph(nodes, relationships, id_type=id_type)  # type: ignore[attr-defined]
    return {"seconds": perf_counter() - start}


def bulk_sums(engine: type[Engine]) -> Result:
    """What the generator prints. The second sum walks its edges backwards."""
    with closing(engine(Path("bulk"))) as opened:
        db = opened.db  # type: ignore[attr-defined]
        vertices, edges, *sums = (
            db.query("cypher", text + " AS n").one().get("n")
            for text in (
                "MATCH (v) RETURN count(*)",
                "MATCH ()-[e]->() RETURN count(*)",
                "MATCH (a:Post)-[:PARENT_OF]->(b) RETURN sum(a.score * b.score)",
                "MATCH (a:Post)<-[:POSTED]-(b) RETURN sum(a.score * b.reputation)",
                "MATCH (a:Post)-[:HAS_TAG]->(b) RETURN sum(a.score * b.rank)",
            )
        )
    return {"vertices": vertices, "edges": edges, "sums": sums}


def merge(engine: type[Engine], file: str, way: str, keys: str, limit: str = "") -> Result:
    """Timed from opening to closing. `keys` is "declare" or "leave"."""
    if limit:
        from arcadedb_embedded.jvm import start_jvm

        start_jvm(heap_size=limit)
    _warm_up(engine)
    start = perf_counter()
    with closing(engine(Path("merge"))) as db:
        if keys == "declare":
            db.declare_questions()
        db.merge_questions(way, Path(file))
    return {"seconds": perf_counter() - start}


def merge_sums(engine: type[Engine]) -> Result:
    with closing(engine(Path("merge"))) as db:
        return {"sums": [list(map(int, db.cypher(text)[0])) for text in merging.SUMS]}


def hub(engine: type[Engine], edge: str, size: str, batch: str) -> Result:
    """Only the merging of the edges is timed. Merging them all again must add none."""
    count, step = int(size), int(batch)
    merge = f"MATCH (h:Hub) UNWIND range($first, $last) AS i MATCH (l:Leaf {{id: i}}) MERGE (h){edge}(l)"
    with tempfile.TemporaryDirectory(dir=".") as folder, closing(engine(Path(folder))) as db:
        db.cypher("CREATE CONSTRAINT FOR (l:Leaf) REQUIRE l.id IS UNIQUE")
        db.cypher("CREATE (:Hub) WITH 1 AS one UNWIND range(1, $n) AS i CREATE (:Leaf {id: i})", {"n": count})
        start = perf_counter()
        for first in range(1, count + 1, step):
            db.cypher(merge, {"first": first, "last": first + step - 1})
        seconds = perf_counter() - start
        db.cypher(merge, {"first": 1, "last": count})
        return {"seconds": seconds, "sums": db.cypher(f"MATCH (:Hub){edge}(l) RETURN count(*), sum(l.id)")[0]}


def lsqb_queries(engine: type[Engine], name: str) -> Result:
    result = {}
    with tempfile.TemporaryDirectory(dir=".") as folder, closing(engine(Path(folder))) as db:
        db.db.import_graph(**lsqb.import_settings(name))  # type: ignore[attr-defined]
        for title, query in lsqb.data_sets()[name]["queries"].items():
            _, warm, rows = _repeat(partial(db.cypher, query["cypher"]))
            result[title] = {"warm": warm, "rows": rows}
    return result


def _warm_up(engine: type[Engine]) -> None:
    """Some engines load their library on first use, which is not the work being measured."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        engine(Path(folder)).close()


def _time(db: Engine, query: Query, text: str) -> tuple[float, float, Answer]:
    first, warm, rows = _repeat(partial(db.fetch, query, text))
    return first, warm, _answer(query, rows)


def _repeat(fetch: Callable[[], list[Any]]) -> tuple[float, float, list[Any]]:
    """The first time, the best of the others, and the rows."""
    times: list[float] = []
    while True:
        start = perf_counter()
        rows = fetch()
        times.append(perf_counter() - start)
        if len(times) > WARM_RUNS or (len(times) > 2 and sum(times) > WARM_SECONDS):
            return times[0], min(times[1:]), rows
        # Freeing one run's rows is no part of the next.
        del rows


def _answer(query: Query, rows: list[dict[str, Any]]) -> Answer:
    return summarize((tuple(map(row.get, query.columns)) for row in rows), query)


TASKS: dict[str, Any] = {
    task.__name__: task
    for task in (
        *(load, load_tags, distribution, queries, calls, limited, growth, bulk, bulk_sums),
        *(merge, merge_sums, hub, lsqb_queries),
    )
}

if __name__ == "__main__":
    name, task, *arguments = sys.argv[1:]
    Path("result.json").write_text(json.dumps(TASKS[task](engine_class(name), *arguments)))
