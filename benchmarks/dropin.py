"""Time each kind of SQL statement and each API route on whichever arcadedb_embedded is installed: dropin.py SIZE ...

The result goes to result.json: for each size and case, the best time and an answer to compare between the engines.
Neither engine waits for the disk at a commit, which is the JVM package's default. A write's time includes its commit.
"""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import arcadedb_embedded as arcadedb

CALLS = 5000  # of a route that deals with one record at a time
SCHEMA = [
    *(f"CREATE DOCUMENT TYPE {name}" for name in ("Item", "Work")),
    *(f"CREATE VERTEX TYPE {name}" for name in ("Node", "Spot", "Moved")),
    *(f"CREATE EDGE TYPE {name}" for name in ("Child", "Link")),
    *(f"CREATE PROPERTY {name}.id LONG" for name in ("Item", "Work", "Node")),
]
EMPTY_WORK = ["DROP TYPE Work UNSAFE", "CREATE DOCUMENT TYPE Work", "CREATE PROPERTY Work.id LONG"]
EMPTY_GRAPH = [
    *(f"DROP TYPE {name} UNSAFE" for name in ("Link", "Spot", "Moved")),
    *("CREATE VERTEX TYPE Spot", "CREATE VERTEX TYPE Moved", "CREATE EDGE TYPE Link"),
]
WORK = "SELECT count(*) AS n, sum(id) AS ids, sum(grp) AS grps FROM Work"
LINKS = "SELECT count(*) AS n, sum(w) AS w FROM Link"
SCAN = "SELECT id, grp, price, name FROM Item"


class Case(NamedTuple):
    name: str
    run: Callable[[], Any]
    before: Sequence[str] = ()  # not timed
    check: str | Callable[[Any], Any] = lambda answer: answer  # a query, or a summary of what was returned
    needs: str = "sys"


def item(i: int) -> dict[str, Any]:
    return {"id": i, "grp": i % 100, "price": i * 7919 % 10_007 / 4, "name": f"item {i}"}


def load(db: Any, size: int) -> None:
    """Items, and a tree of nodes with four children each."""
    for statement in SCHEMA:
        db.command("sql", statement)
    db.insert_many("Item", (item(i) | {"tags": [i % 3, i % 5]} for i in range(size)))
    with db.graph_batch() as batch:
        rids = batch.create_vertices("Node", [{"id": i} for i in range(size)])
        batch.new_edges([rids[(i - 1) // 4] for i in range(1, size)], "Child", rids[1:])
    for name in ("Item", "Node"):
        db.command("sql", f"CREATE INDEX ON {name} (id) UNIQUE")


def statements(db: Any, size: int, keys: list[int]) -> Iterator[Case]:
    tenth, root = size // 10, "(SELECT FROM Node WHERE id = 0)"

    def read(name: str, text: str) -> Case:
        return Case(name, lambda: db.query("sql", text).to_list())

    def write(name: str, text: str, before: Sequence[str], check: str = WORK, language: str = "sql") -> Case:
        return Case(name, lambda: db.run_in_transaction(lambda: db.command(language, text).count()), before, check)

    def each(name: str, text: str, before: Sequence[str], check: str = WORK) -> Case:
        def run() -> None:
            with db.transaction():
                for key in keys:
                    db.command("sql", text, {"k": key})

        return Case(f"{name} ({CALLS:,} calls)", run, before, check)

    by_key = "SELECT grp FROM Item WHERE id = ?"
    yield Case(
        f"SELECT by key ({CALLS:,} calls)", lambda: sum(db.query("sql", by_key, k).first().get("grp") for k in keys)
    )
    yield read("SELECT a range", f"SELECT sum(price) AS s FROM Item WHERE id >= {tenth} AND id < {2 * tenth}")
    yield read("Scan and filter", "SELECT count(*) AS n FROM Item WHERE price > 1000 AND name LIKE '%7%'")
    yield read("GROUP BY", "SELECT grp, count(*) AS n, max(price) AS most FROM Item GROUP BY grp ORDER BY grp")
    yield read("DISTINCT", "SELECT DISTINCT grp FROM Item ORDER BY grp")
    yield read("ORDER BY and LIMIT", "SELECT id FROM Item ORDER BY price DESC, id LIMIT 10")
    yield read("Subquery", "SELECT count(*) AS n FROM Item WHERE grp IN (SELECT grp FROM Item WHERE id < 10)")
    yield read("LET", "SELECT count(*) AS n FROM Item LET $twice = price * 2 WHERE $twice > 1000")
    yield read("UNWIND", "SELECT sum(tags) AS s FROM (SELECT tags FROM Item UNWIND tags)")
    yield read("Functions and methods", "SELECT sum(name.toUpperCase().length() + abs(grp - 50)) AS s FROM Item")
    yield read("out()", "SELECT sum(out('Child').size()) AS n FROM Node")
    yield read("TRAVERSE", f"SELECT count(*) AS n FROM (TRAVERSE out('Child') FROM {root})")
    yield read("MATCH", "SELECT count(*) AS n FROM (MATCH {type: Node, as: a}-Child->{as: b} RETURN a, b)")
    walk = "MATCH {type: Node, where: (id = 0)}.out('Child'){as: b, while: ($depth < 20)} RETURN b"
    yield read("MATCH with while", f"SELECT count(*) AS n FROM ({walk})")

    copy = f"INSERT INTO Work FROM SELECT id, grp, price, name FROM Item WHERE id < {tenth}"
    index, filled = "CREATE INDEX ON Work (id) UNIQUE", [*EMPTY_WORK, copy]
    spots = [*EMPTY_GRAPH, f"INSERT INTO Spot FROM SELECT id FROM Item WHERE id < {tenth}"]
    yield each("INSERT", "INSERT INTO Work SET id = :k, grp = 1, name = 'x'", EMPTY_WORK)
    yield write("INSERT FROM SELECT, a tenth", copy, EMPTY_WORK)
    yield write("UPDATE, a tenth", "UPDATE Work SET grp = grp + 1", filled)
    total = "SELECT sum(grp) AS s FROM Item"
    yield each("UPDATE by key", "UPDATE Item SET grp = grp + 1 WHERE id = :k", [], total)
    yield each("UPSERT", "UPDATE Work SET id = :k, grp = 7 UPSERT WHERE id = :k", [*filled, index])
    yield write("DELETE, a twentieth", "DELETE FROM Work WHERE grp < 50", filled)
    ends = "FROM (SELECT FROM Node WHERE id = :k) TO (SELECT FROM Spot)"
    yield each("CREATE VERTEX", "CREATE VERTEX Spot SET id = :k", EMPTY_GRAPH, "SELECT sum(id) AS s FROM Spot")
    yield each("CREATE EDGE", f"CREATE EDGE Link {ends} SET w = :k", [*EMPTY_GRAPH, "CREATE VERTEX Spot"], LINKS)
    move = "MOVE VERTEX (SELECT FROM Spot) TO TYPE:Moved"
    yield write("MOVE VERTEX, a tenth", move, spots, "SELECT count(*) AS n, sum(id) AS s FROM Moved")
    loop = f"LET $i = 0; WHILE ($i < {CALLS}) {{ INSERT INTO Work SET id = $i, grp = 1; LET $i = $i + 1; }}"
    yield write(f"A script's loop ({CALLS:,} turns)", loop, EMPTY_WORK, language="sqlscript")
    yield Case("CREATE INDEX, a tenth", lambda: db.command("sql", index), filled, f"{WORK} WHERE id = 7")
    count = "SELECT count(*) AS n FROM Work"
    yield Case("TRUNCATE, a tenth", lambda: db.command("sql", "TRUNCATE TYPE Work"), filled, count)


def routes(db: Any, size: int, keys: list[int]) -> Iterator[Case]:
    rows = [item(i) for i in range(size)]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    rids = [db.lookup_by_key("Node", ["id"], [key]).get_rid() for key in keys]
    calls = f"({CALLS:,} calls)"

    def scan() -> Any:
        return db.query("sql", SCAN)

    def arrays() -> None:
        import numpy

        ids = numpy.arange(size)
        db.insert_columns("Work", {"id": ids, "grp": ids % 100, "price": ids / 4})

    def save() -> None:
        with db.transaction():
            for key in keys:
                db.new_document("Work").set("id", key).set("grp", 1).save()

    def edges() -> None:
        with db.transaction():
            hub = db.new_vertex("Spot").save()
            for key in keys:
                db.new_vertex("Spot").set("id", key).save().new_edge("Link", hub, w=key)

    def graph() -> None:
        with db.graph_batch() as batch:
            spots = batch.create_vertices("Spot", rows[: size // 10])
            batch.new_edges(spots[1:], "Link", spots[:-1], [{"w": i} for i in range(1, len(spots))])

    def queue(submit: Callable[[Any, int], Any]) -> None:
        executor = db.async_executor()
        for key in keys:
            submit(executor, key)
        executor.wait_completion()

    def commands() -> None:
        queue(lambda executor, k: executor.command("sql", "INSERT INTO Work SET id = ?, grp = 1", args=[k]))

    def records() -> None:
        queue(lambda executor, k: executor.create_record(db.new_document("Work").set("id", k).set("grp", 1)))

    def total(found: list[dict[str, Any]]) -> float:
        return sum(row["price"] + len(row["name"]) for row in found)

    yield Case("insert_many", lambda: db.insert_many("Work", rows), EMPTY_WORK, WORK)
    yield Case("insert_columns, lists", lambda: db.insert_columns("Work", columns), EMPTY_WORK, WORK)
    yield Case("insert_columns, NumPy", arrays, EMPTY_WORK, WORK, "numpy")
    yield Case(f"lookup_by_key {calls}", lambda: sum(db.lookup_by_key("Item", ["id"], [k]).get("price") for k in keys))
    yield Case(f"lookup_by_rid {calls}", lambda: sum(db.lookup_by_rid(rid).get("id") for rid in rids))
    yield Case(f"get_out_edges {calls}", lambda: sum(len(db.lookup_by_rid(r).get_out_edges("Child")) for r in rids))
    yield Case(f"new_document and save {calls}", save, EMPTY_WORK, WORK)
    yield Case(f"new_vertex and new_edge {calls}", edges, EMPTY_GRAPH, LINKS)
    yield Case("graph_batch, a tenth", graph, EMPTY_GRAPH, LINKS)
    yield Case(f"Async command {calls}", commands, EMPTY_WORK, WORK)
    yield Case(f"Async create_record {calls}", records, EMPTY_WORK, WORK)
    yield Case("Iterating", lambda: sum(row.get("price") for row in scan()))
    yield Case("iter_dicts", lambda: sum(row["price"] for row in scan().iter_dicts()))
    yield Case("to_list", lambda: scan().to_list(), check=total)
    yield Case("to_json_list", lambda: scan().to_json_list(), check=total)
    yield Case("to_columns", lambda: scan().to_columns(), (), lambda found: found["price"].sum().item(), "numpy")
    yield Case("to_dataframe", lambda: scan().to_dataframe(), (), lambda found: found["price"].sum().item(), "pandas")
    yield Case("to_arrow", lambda: scan().to_arrow(), (), lambda found: sum(found["price"].to_pylist()), "pyarrow")


def measure(db: Any, case: Case, rounds: int) -> dict[str, Any]:
    times = []
    for _ in range(rounds):
        for statement in case.before:
            db.command("sql", statement)
        returned = None  # freeing one round's rows is no part of the next
        start = perf_counter()
        returned = case.run()
        times.append(perf_counter() - start)
    answer = db.query("sql", case.check).to_list() if isinstance(case.check, str) else case.check(returned)
    return {"seconds": min(times), "answer": answer}


def run(size: int) -> dict[str, Any]:
    """A case whose package is not installed is left out."""
    # Several rounds, since a JIT compiler makes the later ones quicker. It is warm by the time of a large size.
    rounds, found = 5 if size < 100_000 else 2, {}
    keys = [i * 7919 % size for i in range(CALLS)]
    with tempfile.TemporaryDirectory(dir=".") as folder, arcadedb.create_database(f"{folder}/db") as db:
        db.set_wal_flush("no")
        db.set_auto_transaction(True)
        load(db, size)
        for cases in (statements, routes):
            for case in cases(db, size, keys):
                try:
                    if find_spec(case.needs):
                        found[case.name] = measure(db, case, rounds)
                except arcadedb.ArcadeDBError as error:
                    found[case.name] = {"error": str(error)}
    return found


if __name__ == "__main__":
    Path("result.json").write_text(json.dumps({size: run(int(size)) for size in sys.argv[1:]}))
