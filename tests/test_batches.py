"""graph_batch and async_executor."""

import random
import sys
import threading
from collections import defaultdict
from datetime import date
from typing import Any

import arcadedb_embedded as arcadedb
import pytest

INSERT = "INSERT INTO V SET id = ?"


@pytest.fixture(autouse=True)
def schema(db):
    db.command(
        "sqlscript",
        "CREATE VERTEX TYPE V; CREATE PROPERTY V.id LONG; CREATE INDEX ON V (id) UNIQUE; CREATE EDGE TYPE E",
    )


def degrees(db):
    return [
        (row.get("o"), row.get("i")) for row in db.query("sql", "SELECT out().size() AS o, in().size() AS i FROM V")
    ]


def test_graph_batch(db):
    with db.graph_batch(batch_size=3, use_wal=False) as batch:
        a = batch.create_vertex("V", id=0)
        b, c = batch.create_vertices("V", ({"id": i} for i in (1, 2)))
        assert (batch.create_vertices("V", []), db.lookup_by_rid(c).get("id")) == ([], 2)
        batch.new_edge(a, "E", b, w=1)
        assert (batch.get_buffered_edge_count(), db.count_type("E")) == (1, 0)
        batch.new_edges([a, arcadedb.RID(b)], "E", [c, c], [{"w": 2}, None])
        assert (batch.get_buffered_edge_count(), db.count_type("E")) == (0, 3)
        batch.new_edges([c], "E", batch.create_vertices("V", 1))
    assert (batch.get_total_edges_created(), degrees(db)) == (4, [(2, 0), (1, 1), (1, 2), (0, 1)])
    assert db.query("sql", "SELECT FROM E").to_list() == [{"w": 1}, {"w": 2}, {}, {}]
    with pytest.raises(arcadedb.ClosedError):
        batch.new_edge(a, "E", b)


def test_an_exception_drops_the_edges_that_were_not_flushed(db):
    with pytest.raises(ZeroDivisionError), db.graph_batch() as batch:
        a, b = batch.create_vertices("V", 2)
        batch.new_edge(a, "E", b).flush().new_edge(b, "E", a)
        raise ZeroDivisionError
    assert degrees(db) == [(1, 0), (0, 1)]


def test_a_flush_is_all_or_nothing_and_joins_the_transaction(db):
    batch = db.graph_batch()
    a, b, gone = batch.create_vertices("V", 3)
    db.lookup_by_rid(gone).delete()
    with pytest.raises(arcadedb.RecordNotFoundError, match=gone):
        batch.new_edges([a, a], "E", [b, gone]).flush()
    db.begin()
    batch.new_edge(a, "E", b).close()
    assert degrees(db) == [(1, 0), (0, 1)]
    db.rollback()
    assert degrees(db) == [(0, 0), (0, 0)]


def test_a_forgotten_batch_warns(db):
    a, b = db.graph_batch().create_vertices("V", 2)
    with pytest.warns(arcadedb.ArcadeDBWarning, match="1 edges were not stored"):
        db.graph_batch().new_edge(a, "E", b)


def test_values_are_taken_as_they_were_when_given(db):
    [a], tags = db.graph_batch().create_vertices("V", 1), []
    with db.graph_batch() as batch, db.async_executor() as executor:
        for i in range(2):
            tags[:] = [i]
            batch.new_edge(a, "E", a, tags=tags).new_edges([a], "E", [a], [{"tags": tags}])
            executor.command("sql", "INSERT INTO V SET tags = :tags", tags=tags)
    assert [row.get("tags") for row in db.query("sql", "SELECT FROM E")] == [[0], [0], [1], [1]]
    assert [row.get("tags") for row in db.query("sql", "SELECT FROM V")] == [None, [0], [1]]


def test_async_commands_run_in_order(db):
    executor, seen = db.async_executor().set_commit_every(7).set_parallel_level(4).set_transaction_use_wal(False), []
    for i in range(100):
        executor.command("sql", INSERT, lambda result: seen.append(result.get("id")), args=[i])
    executor.wait_completion()
    assert seen == [row.get("id") for row in db.query("sql", "SELECT FROM V")] == list(range(100))
    assert db.async_executor() is executor
    executor.close()
    with pytest.raises(arcadedb.ClosedError):
        executor.command("sql", INSERT, args=[100])
    assert db.async_executor() is not executor


@pytest.mark.parametrize("end", ["executor.wait_completion()", "executor.close()", "db.close()"])
def test_async_errors_are_raised_once_and_spare_the_other_commands(db, end):
    executor = db.async_executor()
    for i in (1, 1, 2, 2, 3):
        executor.command("sql", INSERT, args=(i,))
    with pytest.raises(arcadedb.DuplicateKeyError, match="2 commands failed"):
        eval(end)
    db.close()
    with arcadedb.open_database(db.get_database_path()) as again:
        assert again.count_type("V") == 3


def test_async_callbacks_that_fail(db):
    executor, handled = db.async_executor(), []
    executor.command("sql", "OOPS", error_callback=handled.append)
    executor.command("sql", INSERT, sys.exit, args=[1])
    with pytest.raises(SystemExit):
        executor.wait_completion(30_000)
    executor.command("sql", INSERT, lambda _: executor.wait_completion(), args=[2])
    with pytest.raises(arcadedb.ArgumentError, match="callback cannot wait"):
        executor.wait_completion(60_000)
    assert ([type(error) for error in handled], db.count_type("V")) == ([arcadedb.QuerySyntaxError], 2)


def test_waiting_with_a_timeout(db):
    executor, go_on = db.async_executor(), threading.Event()
    executor.command("sql", INSERT, lambda _: go_on.wait(60), args=[1])
    with pytest.raises(TimeoutError, match="pending"):
        executor.wait_completion(0)
    go_on.set()
    executor.wait_completion()
    assert not executor.is_pending()


def test_exit_finishes_async_commands_and_reports_their_errors(db, python):
    db.close()
    script = """
        executor = arcadedb.open_database("db").async_executor()
        executor.command("sql", "INSERT INTO Nowhere SET a = 1")
        executor.command("sql", "INSERT INTO V SET id = 1")
    """
    assert "Nowhere" in python(script, quiet=False).stderr
    with arcadedb.open_database(db.get_database_path()) as again:
        assert again.count_type("V") == 1


def _uneven_rows(seed: int, count: int) -> list[dict[str, Any]]:
    """Long stretches with the same keys, in which a few rows differ in their keys, order, class or kinds of value."""
    rng = random.Random(seed)
    rows: list[dict[str, Any]] = [
        {"n": n, "x": rng.randrange(9) / 2, "s": f"text {rng.randrange(3000)}"} for n in range(count)
    ]
    oddities = [
        lambda row: {"n": row["n"], "x": row["x"], "other": 1},
        lambda row: {"n": row["n"]},
        lambda row: dict(reversed(row.items())),
        lambda row: defaultdict(int, n=row["n"], x=1.0, other=2),
        *(
            lambda row, odd=odd: row | {"x": odd}
            for odd in (None, 7, 1 << 40, True, -0.0, b"x", [1, 2], date(2020, 1, 2))
        ),
    ]
    for oddity in oddities:
        at = rng.randrange(count)
        rows[at] = oddity({"n": at, "x": 0.5, "s": "odd"})
    return rows


def _spelled(rows: list[dict[str, Any]]) -> list[str]:
    return [repr(sorted(row.items())) for row in rows]


@pytest.mark.parametrize(("seed", "count"), [(1, 40), (2, 5000), (3, 60_000)])
def test_rows_come_back_as_they_went_in_whatever_their_shape(db, seed, count):
    rows = _uneven_rows(seed, count)
    for kind, name in (("DOCUMENT", "Uneven"), ("VERTEX", "UnevenVertex"), ("EDGE", "UnevenEdge")):
        db.command("sql", f"CREATE {kind} TYPE {name}")
    db.insert_many("Uneven", rows)
    with db.graph_batch() as batch:
        rids = batch.create_vertices("UnevenVertex", rows)
        batch.new_edge(rids[0], "UnevenEdge", rids[-1], **rows[0])
        batch.new_edges(rids[1:-1], "UnevenEdge", rids[-2:0:-1], rows[1:-1])
        batch.new_edge(rids[-1], "UnevenEdge", rids[0], **rows[-1])
    for name in ("Uneven", "UnevenVertex", "UnevenEdge"):
        assert _spelled(db.query("sql", f"SELECT FROM {name}").to_list()) == _spelled(rows)
    assert _spelled([row.to_dict() for row in db.query("sql", "SELECT FROM Uneven")]) == _spelled(rows)
    assert [row.get_rid() for row in db.query("sql", "SELECT FROM UnevenVertex")] == rids
    ends = db.query("opencypher", "MATCH (a)-[e:UnevenEdge]->(b) RETURN a.n AS a, b.n AS b ORDER BY e.n").to_list()
    assert ends == [{"a": n, "b": count - 1 - n} for n in range(count)]


def test_an_error_in_a_page_that_was_made_ahead_reaches_the_reader(db):
    results = db.query("opencypher", "UNWIND range(60000, 0, -1) AS n RETURN 1 / n AS x")
    with pytest.raises(arcadedb.QueryError, match="zero"):
        results.to_list()
    with pytest.raises(arcadedb.ClosedError):
        results.to_list()


class Shouting(str):
    def __str__(self):
        return self.upper()


@pytest.mark.parametrize("odd", ["", "a\0b", "\0", "é😀", Shouting("quiet"), None, 7, b"x", ["a"]])
@pytest.mark.parametrize("at", [0, 20, 39])
def test_a_column_of_strings_keeps_one_that_is_odd(db, odd, at):
    db.command("sql", "CREATE DOCUMENT TYPE Texts")
    rows = [{"n": n, "text": odd if n == at else f"text {n}"} for n in range(40)]
    db.insert_many("Texts", rows)
    assert db.query("sql", "SELECT FROM Texts").to_list() == rows


def test_numbers_in_bulk_become_the_declared_floats(db):
    db.command("sqlscript", "CREATE DOCUMENT TYPE F; CREATE PROPERTY F.single FLOAT; CREATE PROPERTY F.double DOUBLE")
    rows = [{"single": n / 10, "double": 2**53 + n} for n in range(40)]
    db.insert_many("F", rows)
    for row in rows:
        db.command("sql", "INSERT INTO F CONTENT ?", [row])
    found = db.query("sql", "SELECT FROM F").to_list()
    assert repr(found[:40]) == repr(found[40:])
    with pytest.raises(arcadedb.ValidationError, match="does not fit"):
        db.insert_many("F", [*rows, {"single": 1e39, "double": 1}])
