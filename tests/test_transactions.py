"""Transactions, alone and between threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

import arcadedb_embedded as arcadedb
import pytest

INSERT, INCREMENT = "INSERT INTO V SET id = ?, n = 0", "UPDATE V SET n = n + 1 WHERE id = 0"


@pytest.fixture(autouse=True)
def schema(db):
    db.command("sqlscript", "CREATE VERTEX TYPE V; CREATE EDGE TYPE E; CREATE PROPERTY V.id LONG")
    db.command("sql", "CREATE INDEX ON V (id) UNIQUE_HASH")
    db.command("sql", INSERT, 0)


def elsewhere(function, *args):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *args).result()


def column(db, name):
    return [row.get(name) for row in db.query("sql", "SELECT FROM V ORDER BY id")]


def test_a_block_commits_or_rolls_back(db):
    with db.transaction():
        db.command("sql", INSERT, 1)
        with pytest.raises(arcadedb.DuplicateKeyError):
            db.command("opencypher", "UNWIND [2, 1] AS i CREATE (:V {id: i})")
        db.command("sql", INSERT, 3)
    with pytest.raises(ZeroDivisionError), db.transaction():
        db.command("sql", INSERT, 4)
        raise ZeroDivisionError
    assert (column(db, "id"), db.is_transaction_active()) == ([0, 1, 3], False)


def test_an_inner_transaction_is_independent(db):
    db.begin()
    db.command("sql", INSERT, 1)
    with db.transaction():
        db.command("sql", INSERT, 2)
    with db.transaction():
        db.rollback()
    assert column(db, "id") == [0, 1]
    db.rollback()
    assert column(db, "id") == [0, 2]


def test_each_thread_has_its_own_transaction(db):
    with db.transaction():
        db.command("sql", INSERT, 1)
        assert (elsewhere(db.is_transaction_active), elsewhere(column, db, "id")) == (False, [0])
        elsewhere(db.command, "sql", INSERT, 2)
        elsewhere(lambda: (db.begin(), db.command("sql", INSERT, 3)))  # and that thread ends
        assert column(db, "id") == [0, 1]
    assert column(db, "id") == [0, 1, 2]


@pytest.mark.parametrize(
    ("mine", "theirs", "error"),
    [
        (INCREMENT, INCREMENT, arcadedb.ConflictError),
        ("CREATE EDGE E FROM (SELECT FROM V) TO (SELECT FROM V)", "DELETE FROM V", arcadedb.ConflictError),
        ("INSERT INTO V SET id = 1", "INSERT INTO V SET id = 1", arcadedb.DuplicateKeyError),
    ],
)
def test_the_loser_of_a_race_is_rolled_back(db, mine, theirs, error):
    with pytest.raises(error), db.transaction():
        db.command("sql", mine)
        db.command("sql", INSERT, 99)
        elsewhere(db.command, "sql", theirs)
    assert 99 not in column(db, "id")
    assert not db.is_transaction_active()


def test_retries_lose_no_update(db):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: db.run_in_transaction(lambda: db.command("sql", INCREMENT), retries=100), range(200)))
    assert column(db, "n") == [200]


def test_what_is_retried(db):
    def attempts(error, action):
        calls = []
        with pytest.raises(error):
            db.run_in_transaction(lambda: (calls.append(1), action()), retries=3, backoff_s=0)
        return len(calls)

    def lose():
        db.command("sql", INCREMENT)
        elsewhere(db.command, "sql", INCREMENT)

    assert attempts(arcadedb.ConflictError, lose) == 4
    assert attempts(arcadedb.DuplicateKeyError, lambda: db.command("sql", INSERT, 0)) == 2
    assert attempts(ZeroDivisionError, lambda: (db.command("sql", INCREMENT), 1 / 0)) == 1
    assert db.run_in_transaction(lambda: column(db, "n")) == [4]


@pytest.mark.parametrize("end", [None, "commit", "rollback"])
def test_a_result_ignores_the_writes_of_its_own_loop(db, end):
    if end:
        db.begin()
    db.command("opencypher", "UNWIND range(1, 19999) AS i CREATE (:V {id: i, n: 0})")
    seen = []
    for row in db.query("sql", "SELECT FROM V"):
        if len(seen) % 5000 == 0:
            db.command("sql", "UPDATE V SET n = n + 1")
            db.command("sql", "DELETE FROM V WHERE id = ?", 19_999 - len(seen))
            db.command("sql", INSERT, -1 - len(seen))
        if end and len(seen) == 5001:
            getattr(db, end)()
        seen.append((row.get("id"), row.get("n")))
    assert seen == [(i, 0) for i in range(20_000)]


def test_a_result_outlives_its_thread(db):
    assert len(elsewhere(db.query, "opencypher", "UNWIND range(1, 50000) AS i RETURN i").to_list()) == 50_000


def test_writers_that_share_a_vertex_do_not_conflict(db):
    hub, together = db.query("sql", "SELECT FROM V").one().get_vertex(), threading.Barrier(4, timeout=60)

    def link(i):
        with db.transaction():
            db.new_vertex("V").set("id", i).save().new_edge("E", hub)
            together.wait()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(link, range(1, 5)))
    assert len(hub.get_in_edges()) == 4
