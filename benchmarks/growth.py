"""Work at a usual size and at ten times that, to show that time and memory grow in line with it."""

from collections.abc import Callable

import arcadedb_embedded as arcadedb


def expect(found: object, right: object) -> None:
    if found != right:
        raise SystemExit(f"Expected {right}, but found {found}")


def tiny_commits(db: arcadedb.Database, n: int) -> None:
    db.set_wal_flush("no")  # or the disk's time would hide ours
    db.command("sqlscript", "CREATE VERTEX TYPE T; CREATE PROPERTY T.id LONG; CREATE INDEX ON T (id) UNIQUE")
    for i in range(n):
        db.command("sql", "INSERT INTO T SET id = ?", i * 7919 % n)
    expect(db.count_type("T"), n)


def types(db: arcadedb.Database, n: int) -> None:
    db.set_wal_flush("no")
    for i in range(n):
        db.command("sql", f"CREATE VERTEX TYPE T{i}")
        db.command("sql", f"CREATE PROPERTY T{i}.id LONG")
        db.command("sql", f"CREATE INDEX ON T{i} (id) UNIQUE")
        db.command("sql", f"INSERT INTO T{i} SET id = ?", i)
    expect(db.query("opencypher", "MATCH (n) RETURN sum(n.id) AS total").one().get("total"), sum(range(n)))


def properties(db: arcadedb.Database, n: int) -> None:
    row = {f"p{i}": i for i in range(n)}
    db.command("sqlscript", "CREATE DOCUMENT TYPE T;" + "".join(f"CREATE PROPERTY T.{name} LONG;" for name in row))
    with db.transaction():
        for _ in range(500):
            db.command("sql", "INSERT INTO T CONTENT ?", row)
    db.command("sql", "UPDATE T SET p0 = 1")
    expect(db.query("sql", "SELECT FROM T").to_list(), [row | {"p0": 1}] * 500)


def edges_of_one_vertex(db: arcadedb.Database, n: int) -> None:
    db.command("opencypher", "CREATE (h:Hub) WITH h UNWIND range(1, $n) AS i CREATE (:Leaf)-[:E]->(h)", {"n": n})
    expect(db.query("sql", "SELECT in().size() AS n FROM Hub").one().get("n"), n)
    db.command("sql", "DELETE FROM Hub")
    expect(db.count_type("E"), 0)


def records_in_one_transaction(db: arcadedb.Database, n: int) -> None:
    """Each statement is one transaction."""
    db.command("opencypher", "UNWIND range(1, $n / 2) AS i CREATE (:T {id: i})-[:E]->(:T {id: -i})", {"n": n})
    db.command("opencypher", "MATCH (t:T) SET t.twice = 2 * abs(t.id)")
    expect(db.query("sql", "SELECT sum(twice) AS total FROM T").one().get("total"), n * (n // 2 + 1))
    db.command("opencypher", "MATCH (t:T) DETACH DELETE t")
    expect((db.count_type("T"), db.count_type("E")), (0, 0))


WORK: dict[str, Callable[[arcadedb.Database, int], None]] = {
    work.__name__: work for work in (tiny_commits, types, properties, edges_of_one_vertex, records_in_one_transaction)
}
