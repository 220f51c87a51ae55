"""Procedures and functions in Python, and the built-in procedures that run statements."""

import gc
import itertools
import threading
import time
import weakref
from datetime import date

import arcadedb_embedded as arcadedb
import pytest


def cypher(db, text, *args, **options):
    return db.command("opencypher", text, *args, **options).to_list()


def numbers(db, label="N"):
    return sorted(row.get("i") for row in db.query("sql", f"SELECT i FROM {label}")) if db.count_type(label) else []


def create(db, i):
    db.command("opencypher", "CREATE (:N {i: $i})", {"i": i})


@pytest.fixture
def many(tmp_path):
    """A database whose scans are split between threads."""
    with arcadedb.create_database(tmp_path / "many", threads=4) as db:
        db.command("sql", "CREATE VERTEX TYPE N")
        with db.graph_batch() as batch:
            batch.create_vertices("N", [{"i": i} for i in range(200_000)])
        yield db


# Functions


def test_a_function_serves_both_languages_and_is_replaced(db):
    create(db, 4)
    for factor in (2, 3):
        db.register_function("scaled", lambda x, by=factor: None if x is None else x * by)
        assert db.query("sql", "SELECT scaled(i) AS x FROM N").to_list() == [{"x": 4 * factor}]
        assert cypher(db, "MATCH (n:N) RETURN scaled(n.i, 5) AS x, scaled(null) AS y") == [{"x": 20, "y": None}]


def test_a_function_takes_and_gives_any_value(db):
    create(db, 1)
    db.register_function("my.same", lambda x: x)
    given = {"day": date(2024, 2, 29), "items": [1, 2.5, None, "é"]}
    assert cypher(db, "RETURN my.same($x) AS x", {"x": given}) == [{"x": given}]
    [row] = cypher(db, "MATCH (n:N) RETURN my.same([n])[0] AS n, my.same(n).i AS i")
    assert isinstance(row["n"], arcadedb.Vertex) and row["n"].get("i") == row["i"] == 1


@pytest.mark.parametrize("name", ["count", "SIZE", "toInteger", "out", "two words", "", "a..b"])
def test_names_that_could_not_be_called_are_refused(db, name):
    with pytest.raises(arcadedb.ArgumentError):
        db.register_function(name, len)


def test_bad_registrations_and_results(db):
    with pytest.raises(arcadedb.ArgumentError, match="mode"):
        db.register_procedure("p", lambda db: None, mode="WRITE")
    with pytest.raises(arcadedb.ArgumentError, match="parameter for the database"):
        db.register_procedure("p", lambda: None)
    with pytest.raises(arcadedb.ArgumentError, match="a function"):
        db.register_function("f", 3)
    for result, message in ((object(), "type object"), (1 << 70, "64 bits")):
        db.register_function("f", lambda result=result: result)
        with pytest.raises(arcadedb.ArcadeDBError, match=message):
            cypher(db, "RETURN f()")


def test_a_function_runs_once_for_each_row(db):
    seen = []
    db.register_function("noted", lambda x: seen.append(x) or time.sleep(0.08 * (x == 5)) or x)
    db.command("sql", "CREATE VERTEX TYPE N")
    for i in range(8):
        db.command("sql", "INSERT INTO N SET i = noted(?)", i)
    assert seen == numbers(db) == list(range(8))


def test_a_function_is_reached_from_parallel_scans_and_later_pages(many):
    calls = itertools.count()
    many.register_function("odd", lambda i: next(calls) >= 0 and i % 2 == 1)
    assert many.query("sql", "SELECT count(*) AS n FROM N WHERE odd(i)").one().get("n") == 100_000
    assert next(calls) == 200_000
    many.register_function("total", lambda i: many.count_type("N") + i if i % 50_000 == 49_999 else 0)
    results = many.query("opencypher", "MATCH (n:N) RETURN total(n.i) AS x")
    create(many, -1)  # which the result's snapshot lacks
    assert [row["x"] for row in results.to_list() if row["x"]] == [249_999, 299_999, 349_999, 399_999]


def test_an_exception_on_a_later_page_is_chained(many):
    many.register_function("inverse", lambda i: 1 / (i - 150_000))
    results = many.query("sql", "SELECT i FROM N WHERE inverse(i) < 1")
    with pytest.raises(arcadedb.QueryError, match=r"inverse\(\) raised ZeroDivisionError") as caught:
        results.to_list()
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_function_may_close_but_not_read_its_own_result(many):
    for use in ("close", "count"):
        held = []
        many.register_function("meddle", lambda i, use=use, held=held: held and getattr(held.pop(), use)() and i)
        results = many.query("sql", "SELECT meddle(i) AS x FROM N")
        held.append(results)
        if use == "close":
            with pytest.raises(arcadedb.ClosedError, match="before all its rows"):
                results.to_list()
        else:
            with pytest.raises(arcadedb.ArgumentError, match="computing its rows"):
                results.to_list()


WRITES = {
    "command": lambda db: create(db, 9),
    "nothing matched": lambda db: db.command("sql", "DELETE FROM N WHERE i = 77"),
    "save": lambda db: db.new_vertex("N").set("i", 9).save(),
    "batch": lambda db: db.graph_batch().create_vertices("N", 2),
    "schema": lambda db: db.command("sql", "CREATE VERTEX TYPE M"),
    "import": lambda db: db.import_documents(__file__.replace("test_procedures.py", "cases/import/bins.csv"), "Bin"),
    "script": lambda db: db.run_script(":begin\nCREATE (:N {i: 9});\n:commit"),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
@pytest.mark.parametrize("statement", ["RETURN f()", "CALL p()"])
def test_a_reader_cannot_write(db, write, statement):
    db.register_function("f", lambda: write(db))
    db.register_procedure("p", write)
    with db.transaction():
        create(db, 1)
        with pytest.raises(arcadedb.TransactionError, match=r'may only read.*mode="write"'):
            cypher(db, statement)
        create(db, 2)
    assert numbers(db) == [1, 2]


def test_recursion_works_and_has_an_end(db):
    db.register_function("fact", lambda n: n == 0 or n * cypher(db, "RETURN fact($n) AS x", {"n": n - 1})[0]["x"])
    assert cypher(db, "RETURN fact(20) AS x") == [{"x": 2432902008176640000}]
    with pytest.raises(arcadedb.QueryError, match=r"levels deep|RecursionError"):
        cypher(db, "RETURN fact(-1)")
    assert cypher(db, "RETURN fact(3) AS x") == [{"x": 6}]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, SystemExit])
def test_an_interrupt_stays_one(db, stop):
    def interrupted(i):
        raise stop

    db.register_function("interrupted", interrupted)
    with pytest.raises(stop):
        cypher(db, "CREATE (n:N {i: 1}) SET n.j = interrupted(n.i)")
    assert numbers(db) == []


def test_a_database_with_routines_still_closes_when_forgotten(tmp_path):
    db = arcadedb.create_database(tmp_path / "db")
    db.register_function("one", lambda: 1)
    assert cypher(db, "RETURN one() AS x") == [{"x": 1}]
    gc.disable()
    try:
        reference, db = weakref.ref(db), None
        assert reference() is None
    finally:
        gc.enable()


# Procedures


@pytest.mark.parametrize(
    ("returned", "rows"), [(None, []), ({"x": 1}, [1]), ([{"x": 1}, {"y": 0}], [1, None]), (iter([{"x": 2}]), [2])]
)
def test_what_a_procedure_may_return(db, returned, rows):
    db.register_procedure("p", lambda db: returned)
    assert [row["x"] for row in cypher(db, "CALL p() YIELD x RETURN x")] == rows


def test_arguments_columns_and_listing(db):
    def span(db, start, count=2):
        """Counts up."""
        row = {}
        for row["n"] in range(start, start + count):
            yield row

    db.register_procedure("com.example.import.span", span)
    assert cypher(db, "CALL com.example.import.span(5)") == [{"n": 5}, {"n": 6}]
    rows = cypher(db, "UNWIND [0, 10] AS s CALL com.example.import.span(s, 5000) YIELD n RETURN s, sum(n) AS total")
    assert rows == [{"s": s, "total": sum(range(s, s + 5000))} for s in (0, 10)]
    with pytest.raises(arcadedb.QueryError, match='no column "m"'):
        cypher(db, "CALL com.example.import.span(1) YIELD m RETURN m")
    with pytest.raises(arcadedb.QueryError, match="argument"):
        cypher(db, "CALL com.example.import.span()")
    listed = {row["name"]: row["description"] for row in cypher(db, "SHOW PROCEDURES")}
    assert listed["com.example.import.span"] == "Counts up."


def test_a_limit_ends_an_endless_generator(db):
    ended = []

    def endless(db):
        try:
            with db.transaction():
                yield from ({"n": n} for n in itertools.count())
        finally:
            ended.append(True)

    db.register_procedure("endless", endless)
    with db.transaction():
        create(db, 1)
        assert cypher(db, "CALL endless() YIELD n RETURN n LIMIT 2") == [{"n": 0}, {"n": 1}]
        assert ended and db.is_transaction_active()
    assert numbers(db) == [1]


def test_a_procedure_sees_the_statement_and_is_seen_by_it(db):
    def follow(db, node):
        seen = db.count_type("N")
        yield {"made": db.new_vertex("N").set("i", node.get("i") + 1).save(), "seen": seen}

    db.register_procedure("follow", follow, mode="write")
    text = (
        "CREATE (a:N {i: 1}) WITH a CALL follow(a) YIELD made, seen CREATE (a)-[:NEXT]->(made) RETURN made.i AS i, seen"
    )
    result = db.command("opencypher", text)
    assert result.to_list() == [{"i": 2, "seen": 1}]
    assert (result.stats.nodes_created, result.stats.relationships_created) == (2, 1)
    with pytest.raises(arcadedb.QueryError, match="only reads"):
        db.query("opencypher", "CALL follow(null)")


def batches(db, fail):
    for i in range(3):
        with db.transaction():
            create(db, i)
    db.begin()
    create(db, 50)
    db.rollback()
    create(db, 3)
    if fail:
        raise ValueError("bad row")


def test_a_failure_keeps_the_committed_batches_and_is_chained(db):
    db.register_procedure("batches", batches, mode="write")
    with pytest.raises(arcadedb.QueryError, match="batches raised ValueError: bad row") as caught:
        cypher(db, "CALL batches(true)")
    assert isinstance(caught.value.__cause__, ValueError)
    assert numbers(db) == [0, 1, 2]


def test_batches_never_commit_the_users_transaction(db):
    db.register_procedure("batches", batches, mode="write")
    db.begin()
    assert db.command("opencypher", "CALL batches(false)").stats.nodes_created == 4
    with pytest.raises(arcadedb.QueryError):
        cypher(db, "CALL batches(true)")
    assert numbers(db) == [0, 1, 2, 3]
    db.rollback()
    assert numbers(db) == []


def test_a_procedure_cannot_commit_part_of_its_callers_batch(db):
    def step(db, i):
        with db.transaction():
            create(db, i)
        db.begin()
        if 1 / (i - 3):
            db.commit()

    db.register_procedure("step", step, mode="write")
    with pytest.warns(arcadedb.ArcadeDBWarning, match="ZeroDivisionError"):
        cypher(db, "UNWIND range(0, 5) AS i CALL (i) { CALL step(i) } IN TRANSACTIONS OF 2 ROWS ON ERROR CONTINUE")
    assert numbers(db) == [0, 1, 4, 5]


def test_a_transaction_left_open_is_an_error(db):
    db.register_procedure("forgets", lambda db: db.begin() or create(db, 1), mode="write")
    with pytest.raises(arcadedb.TransactionError, match="transaction open"):
        cypher(db, "CALL forgets()")
    assert numbers(db) == [] and not db.is_transaction_active()


def on_a_thread(work):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


def test_a_batch_that_conflicts_can_be_retried(db):
    create(db, 0)
    attempts = []

    def add():
        attempts.append(db.command("sql", "UPDATE N SET i = i + 1"))
        if len(attempts) == 1:
            on_a_thread(lambda: db.command("sql", "UPDATE N SET i = i + 10"))

    db.register_procedure("add", lambda db: db.run_in_transaction(add), mode="write")
    cypher(db, "CALL add()")
    assert (numbers(db), len(attempts)) == ([11], 2)


def test_a_result_outlives_the_commits_that_replace_its_chunks(many):
    def rewrite(db):
        rows = db.query("sql", "SELECT i FROM N")
        for _ in range(2):
            with db.transaction():
                db.command("sql", "DELETE FROM N")
                db.graph_batch().create_vertices("N", [{"i": -1}] * 50_000)
        yield {"total": sum(row["i"] for row in rows.to_list())}

    many.register_procedure("rewrite", rewrite, mode="write")
    assert cypher(many, "CALL rewrite()") == [{"total": sum(range(200_000))}]
    assert many.count_type("N") == 50_000


def test_results_end_with_their_writes_and_with_the_call(many):
    kept = []

    def leaky(db):
        db.begin()
        create(db, -1)
        undone = db.query("sql", "SELECT i FROM N")
        db.rollback()
        with pytest.raises(arcadedb.TransactionError, match="rolled back"):
            undone.to_list()
        kept.append(db.query("sql", "SELECT i FROM N"))

    many.register_procedure("leaky", leaky, mode="write")
    cypher(many, "CALL leaky()")
    with pytest.raises(arcadedb.TransactionError, match="has ended"):
        kept[0].to_list()


def test_a_timeout_reaches_a_procedures_statements(db):
    def forever(db):
        for i in itertools.count():
            create(db, i)

    db.register_procedure("forever", forever, mode="write")
    with pytest.raises(arcadedb.QueryTimeoutError):
        cypher(db, "CALL forever()", timeout=0.05)
    assert numbers(db) == []


@pytest.mark.parametrize("close", [lambda db: db.close(), lambda db: on_a_thread(db.close)], ids=["here", "elsewhere"])
def test_closing_the_database_inside_a_procedure(db, close):
    db.register_procedure("inner", lambda db: create(db, 1) or close(db), mode="write")
    db.register_procedure("outer", lambda db: cypher(db, "CALL inner()"), mode="write")
    with pytest.raises(arcadedb.ClosedError):
        cypher(db, "CALL outer()")
    with arcadedb.open_database(db.get_database_path()) as again:
        assert numbers(again) == []


def test_threads_call_procedures_side_by_side(db):
    create(db, -1)
    db.register_procedure("make", lambda db, i: create(db, i), mode="write")
    call = "UNWIND range($t, 199, 4) AS i CALL make(i) RETURN count(*)"
    threads = [threading.Thread(target=cypher, args=(db, call, {"t": t})) for t in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert numbers(db) == list(range(-1, 200))


# Built in


def iterate(db, source, action, **config):
    [row] = cypher(db, "CALL apoc.periodic.iterate($a, $b, $c)", {"a": source, "b": action, "c": config})
    return row


@pytest.mark.parametrize(
    ("action", "config"),
    [
        ("CREATE (:N {i: `the i`})", {"parallel": True}),
        ("CREATE (n:N {i: `the i`}) RETURN count(*)", {}),
        ("CREATE (:N {i: `the i`})", {"iterateList": False}),
        ("UNWIND $_batch AS r CREATE (:N {i: r.`the i`})", {"batchMode": "BATCH_SINGLE"}),
    ],
)
def test_periodic_iterate(db, action, config):
    row = iterate(db, "UNWIND range(1, $n) AS i RETURN i AS `the i`", action, batchSize=4, params={"n": 10}, **config)
    assert (row["batches"], row["total"], row["committedOperations"], row["errorMessages"]) == (3, 10, 10, {})
    assert row["updateStatistics"]["nodesCreated"] == 10
    assert numbers(db) == list(range(1, 11))


def test_periodic_iterate_reports_a_failed_batch_and_goes_on(db):
    with pytest.warns(arcadedb.ArcadeDBWarning, match="1 of 3 batches failed"):
        row = iterate(
            db, "UNWIND range(0, 5) AS i RETURN i", "CREATE (:N {i: i, j: 1 / (i - 3)})", batchSize=2, retries=2
        )
    assert (row["failedBatches"], row["failedOperations"], row["retries"]) == (1, 2, 2)
    assert numbers(db) == [0, 1, 4, 5]
    with pytest.raises(arcadedb.QuerySyntaxError, match=r"apoc\.periodic\.iterate"):
        iterate(db, "RETURN 1 AS i", "CRATE (n)")


def test_periodic_procedures_read_on_across_their_commits(many):
    assert iterate(many, "MATCH (n:N) RETURN n", "SET n.i = n.i + 1", batchSize=30_000)["total"] == 200_000
    assert numbers(many) == list(range(1, 200_001))
    text = "MATCH (n:N) WITH n LIMIT $limit DELETE n RETURN count(*)"
    [row] = cypher(many, "CALL apoc.periodic.commit($text, {limit: 70000})", {"text": text})
    assert (row["updates"], row["executions"], many.count_type("N")) == (200_000, 3, 0)


def test_conditional_and_dynamic_statements(db):
    text = """UNWIND [1, 2] AS i
        CALL apoc.do.when(i = 1, 'CREATE (n:N {i: i}) RETURN n.i AS x', 'RETURN -$i AS x', {i: i}) YIELD value
        RETURN value.x AS x"""
    assert cypher(db, text) == [{"x": 1}, {"x": -2}]
    assert cypher(db, "CALL do.when(false, 'RETURN 1', null, {})") == []
    assert cypher(db, "CALL apoc.case([false, 'RETURN 1 AS x', true, 'RETURN 2 AS x'])") == [{"value": {"x": 2}}]
    with pytest.raises(arcadedb.TransactionError, match="only read"):
        cypher(db, "CALL apoc.cypher.run('CREATE (:N)', {})")
    with pytest.raises(arcadedb.QueryError, match="levels deep"):
        cypher(db, "CALL apoc.cypher.run($q, {q: $q})", {"q": "CALL apoc.cypher.run($q, {q: $q})"})
