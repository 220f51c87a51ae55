"""Do one task with one engine, in that engine's Python: worker.py ENGINE TASK [ARGUMENT ...].

Databases are made in the current folder, and the result goes to result.json there because some engines print.
"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples"))

import asking
import calling
import merging
from engines import Engine, engine_class
from movielens.checking import summarize
from workloads import SQL, ratings

Result = dict[str, Any]


def limited(engine: type[Engine], limit: str, data: str) -> Result:
    """The load and the ten queries under a memory limit, then a sort and a grouping that cannot fit in it."""
    from arcadedb_embedded.jvm import start_jvm

    start_jvm(heap_size=limit)
    with tempfile.TemporaryDirectory(dir=".") as folder, closing(engine(Path(folder))) as opened:
        opened.load(ratings.WORKLOAD.tables, Path(data))
        db = opened.db  # type: ignore[attr-defined]
        answers = {}
        for question in ratings.WORKLOAD.questions:
            rows = db.query(*ratings.WORKLOAD.phrasings(question, [SQL])[0])
            answers[question.name] = summarize((tuple(map(row.get, question.columns)) for row in rows), question.query)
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
    asking.warm_up(engine)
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


TASKS: dict[str, Any] = {
    task.__name__: task
    for task in (
        *(asking.build, asking.load, asking.ask, asking.right_answers, asking.survey),
        *(calling.calls, calling.batches, calling.documents, calling.example),
        *(limited, growth, bulk, bulk_sums, merge, merge_sums, hub),
    )
}

if __name__ == "__main__":
    name, task, *arguments = sys.argv[1:]
    Path("result.json").write_text(json.dumps(TASKS[task](engine_class(name), *arguments)))
